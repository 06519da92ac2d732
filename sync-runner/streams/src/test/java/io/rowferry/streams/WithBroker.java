package io.rowferry.streams;

import io.rowferry.api.spec.ConnectionSpec;
import io.rowferry.engine.connector.Endpoint;
import io.rowferry.testkit.Yaml;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** A broker for the class, and a topic for each test. */
abstract class WithBroker extends IntoPostgres {
    static Broker broker;
    static KafkaProducer<String, String> producer;

    String topic = name;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        broker = new Broker(folder);
        producer = broker.producer(Map.of("compression.type", "lz4"));
    }

    @AfterAll
    static void stop() {
        producer.close();
        broker.close();
    }

    @Override
    Endpoint source() {
        return endpoint("host: 127.0.0.1, port: " + broker.port + ", tls: {mode: Disable}", null, null, null);
    }

    static Endpoint endpoint(String spec, String user, String password, String ca) {
        return new Endpoint("from", Yaml.parse("type: kafka, " + spec, ConnectionSpec.class), user, password, ca);
    }

    void topic(int partitions, Map<String, String> settings) throws Exception {
        broker.admin
                .createTopics(List.of(new NewTopic(topic, partitions, (short) 1).configs(settings)))
                .all()
                .get();
    }

    void topic(int partitions) throws Exception {
        topic(partitions, Map.of("retention.ms", "-1"));
    }

    void send(int partition, String key, String value) {
        send(producer, partition, null, key, value);
    }

    void send(KafkaProducer<String, String> by, int partition, Long time, String key, String value) {
        try {
            by.send(new ProducerRecord<>(topic, partition, time, json(key), json(value)))
                    .get();
        } catch (InterruptedException | ExecutionException e) {
            throw new IllegalStateException(e);
        }
    }

    void numbers(int partition, int from, int through) {
        IntStream.rangeClosed(from, through).forEach(n -> send(partition, null, "{'n': " + n + "}"));
    }

    List<String> numbers() throws SQLException {
        return sql("SELECT string_agg(n::text, ' ' ORDER BY n) FROM t");
    }

    void expire(long before) throws Exception {
        broker.admin
                .deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(before)))
                .all()
                .get();
    }
}
