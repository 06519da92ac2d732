package io.rowferry.streams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowferry.testkit.Ports;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Time;

/** A real broker on loopback, with an open listener and one that wants TLS and a login. */
final class Broker implements AutoCloseable {
    static final String PASSWORD = "p\"a\\ss;wörd";

    final int port = Ports.free();
    final int securePort = Ports.free();
    final Certificate certificate;
    final Admin admin;
    private final KafkaRaftServer server;

    Broker(Path folder) throws Exception {
        certificate = Certificate.in(folder);
        int controller = Ports.free();
        Path file = Files.writeString(folder.resolve("server.properties"), """
        process.roles=broker,controller
        node.id=1
        controller.quorum.voters=1@127.0.0.1:%3$d
        controller.listener.names=CONTROLLER
        listeners=PLAINTEXT://127.0.0.1:%1$d,SASL_SSL://127.0.0.1:%2$d,CONTROLLER://127.0.0.1:%3$d
        advertised.listeners=PLAINTEXT://127.0.0.1:%1$d,SASL_SSL://localhost:%2$d
        listener.security.protocol.map=PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL,CONTROLLER:PLAINTEXT
        log.dirs=%4$s/log
        ssl.keystore.location=%5$s
        ssl.keystore.password=%6$s
        sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-512
        listener.name.sasl_ssl.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required user_plain="secret";
        listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required;
        authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer
        allow.everyone.if.no.acl.found=true
        super.users=User:ANONYMOUS
        transaction.state.log.replication.factor=1
        transaction.state.log.min.isr=1
        transaction.state.log.num.partitions=1
        log.cleaner.backoff.ms=50
        log.cleaner.dedupe.buffer.size=2097152
        """.formatted(
                        port, securePort, controller, folder, certificate.store(), Certificate.PASSWORD));
        assertThat(StorageTool.execute(
                        new String[] {"format", "-t", Uuid.randomUuid().toString(), "-c", file.toString()},
                        new java.io.PrintStream(java.io.OutputStream.nullOutputStream(), false, UTF_8)))
                .isZero();
        Properties properties = new Properties();
        try (var text = Files.newBufferedReader(file)) {
            properties.load(text);
        }
        server = new KafkaRaftServer(KafkaConfig.fromProps(properties), Time.SYSTEM);
        server.startup();
        admin = Admin.create(Map.of("bootstrap.servers", "127.0.0.1:" + port));
    }

    KafkaProducer<String, String> producer(Map<String, Object> more) {
        Map<String, Object> settings = new HashMap<>(more);
        settings.put("bootstrap.servers", "127.0.0.1:" + port);
        settings.put("retry.backoff.ms", 10);
        // A batch may not overtake the first, which a topic that is just being made refuses.
        settings.put("max.in.flight.requests.per.connection", 1);
        return new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
    }

    @Override
    public void close() {
        admin.close();
        server.shutdown();
        server.awaitShutdown();
    }
}
