package io.rowferry.streams;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rowferry.testkit.Sync;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each record arrives once, or the run says why it cannot. */
class OffsetsIT extends WithBroker {
    @Test
    void eachRecordArrivesOnceThoughRunsDieAndWritersGoOn() throws Exception {
        topic(2);
        Sync sync = sync("mode: Append");
        assertThat(sync.succeeds().message()).contains("No record");
        numbers(0, 1, 2);
        numbers(1, 3, 3);
        sync.meanwhile(() -> numbers(0, 4, 5)).succeeds();
        assertThat(numbers()).containsExactly("1 2 3");
        assertThat(sync.differences()).hasSize(2);

        sync("mode: Append, postSql: ['SELECT pg_terminate_backend(pg_backend_pid())']")
                .fails("ConnectionLost", "");
        assertThat(numbers()).containsExactly("1 2 3");

        broker.admin
                .createPartitions(Map.of(name, NewPartitions.increaseTo(3)))
                .all()
                .get();
        try (KafkaProducer<String, String> later = broker.producer(Map.of())) {
            send(later, 2, null, null, "{'n': 6}");
        }
        assertThat(sync.copies().rowsWritten()).isEqualTo(3);
        assertThat(sync.copies().rowsRead()).isZero();
        assertThat(numbers()).containsExactly("1 2 3 4 5 6");
    }

    @Test
    void onlyCommittedTransactionsAreReadAndAnOpenOneIsWaitedFor() throws Exception {
        topic(1);
        Sync sync = sync("mode: Append");
        try (KafkaProducer<String, String> careful = broker.producer(Map.of("transactional.id", name))) {
            careful.initTransactions();
            numbers(0, 1, 1);
            careful.beginTransaction();
            send(careful, 0, null, null, "{'n': -1}");
            careful.abortTransaction();
            careful.beginTransaction();
            send(careful, 0, null, null, "{'n': 2}");
            numbers(0, 3, 3);
            sync.succeeds();
            assertThat(numbers()).containsExactly("1");
            careful.commitTransaction();
        }
        await().until(() -> sync.succeeds().cursor().equals("6"));
        assertThat(numbers()).containsExactly("1 2 3");
        assertThat(sync.differences()).isEmpty();
    }

    @Test
    void recordsThatExpireUnreadFailTheRunUntilTheGapIsAccepted() throws Exception {
        topic(2);
        numbers(0, 1, 2);
        numbers(1, 3, 3);
        Sync sync = sync("mode: Append");
        sync.copies();
        expire(2);
        sync.copies();
        numbers(0, 4, 6);
        expire(4);
        sync.fails("FullRefreshNeeded", "offsets 2 to 3 of partition 0");
        Sync accepted = sync.with("incremental: {initialValue: '2020-01-01'}");
        accepted.copies();
        numbers(1, 7, 7);
        accepted.copies();
        assertThat(numbers()).containsExactly("1 2 3 6 7");
        numbers(0, 8, 9);
        accepted.meanwhile(() -> org.assertj.core.api.Assertions.assertThatCode(() -> expire(6))
                        .doesNotThrowAnyException())
                .fails("SourceChanged", "removed");
    }

    @Test
    void aTableThatTombstonesHaveEmptiedHidesNoGapAndADroppedOneIsLoadedAgain() throws Exception {
        topic(1);
        Sync sync = sync("mode: Upsert");
        send(0, "a", "{'n': 1}");
        sync.succeeds();
        send(0, "a", null);
        assertThat(sync.succeeds().rowsDeleted()).isEqualTo(1);
        send(0, "b", "{'n': 2}");
        send(0, "c", "{'n': 3}");
        expire(3);
        sync.fails("FullRefreshNeeded", "removed");
        sql("DROP TABLE t");
        sync.succeeds();
        assertThat(numbers()).containsExactly("3");
    }

    @Test
    void aTopicThatWasMadeAgainIsNotTakenForTheOldOne() throws Exception {
        topic(1);
        numbers(0, 1, 1);
        Sync sync = sync("mode: Append");
        sync.copies();
        broker.admin.deleteTopics(List.of(name)).all().get();
        await().until(() -> !selectable().contains(name));
        sync.fails("SourceMissing", name);
        topic(1);
        try (KafkaProducer<String, String> later = broker.producer(Map.of())) {
            send(later, 0, null, null, "{'n': 2}");
            send(later, 0, null, null, "{'n': 3}");
        }
        sync.fails("FullRefreshNeeded", "made again");
        sync.with("incremental: {initialValue: '2020-01-01'}").copies();
        assertThat(numbers()).containsExactly("1 2 3");
        sync.refresh();
        assertThat(numbers()).containsExactly("2 3");
    }

    @Test
    void aTombstoneThatCompactionRemovedUnreadStillDeletes() throws Exception {
        topic(
                1,
                Map.of(
                        "cleanup.policy",
                        "compact",
                        "delete.retention.ms",
                        "1",
                        "segment.ms",
                        "1",
                        "min.cleanable.dirty.ratio",
                        "0"));
        send(0, "a", "{'n': 1}");
        send(0, "b", "{'n': 2}");
        Sync sync = sync("mode: Upsert");
        sync.copies();
        Sync byField = sync("mode: Upsert, key: [n]").with("target", "schema", name + "_2");
        try {
            byField.copies();
            send(0, "a", null);
            await().atMost(Duration.ofSeconds(30)).until(() -> {
                send(0, "c", "{'n': 3}");
                return sync("mode: Overwrite, key: [_offset, _partition]")
                        .where("_key = 'a'")
                        .plan()
                        .sample()
                        .isEmpty();
            });
            byField.fails("FullRefreshNeeded", "delete.retention.ms");
        } finally {
            sql("DROP SCHEMA " + name + "_2 CASCADE");
        }
        assertThat(sync.succeeds().message()).contains("compared");
        assertThat(numbers()).containsExactly("2 3");
    }

    @Test
    void aLoadStartsAtATimeAndCommitsInSteps() throws Exception {
        topic(2);
        for (int n = 0; n < 8; n++) {
            send(producer, n % 2, 1000L * n, null, "{'n': " + n + "}");
        }
        Sync sync = sync("mode: Append").with("incremental: {initialValue: '1970-01-01 00:00:02', maxRowsPerRun: 4}");
        assertThat(sync.succeeds().rowsWritten()).isEqualTo(4);
        sync.copies();
        assertThat(numbers()).containsExactly("2 3 4 5 6 7");
        sql("DELETE FROM rowferry_state");
        sync("mode: Append").fails("FullRefreshNeeded", "no offsets");
    }

    /** The scripts in {@code src/test/released} make a target as each release left it. Never edit those. */
    @ParameterizedTest
    @ValueSource(strings = "0.1.0")
    void goesOnFromAReleasesOffsetsAndFields(String release) throws Exception {
        topic = "released";
        topic(2);
        send(producer, 0, 1000L, "a", "{'n': 1, 'price': 1.5}");
        send(producer, 0, 2000L, "b", "{'n': 2}");
        send(producer, 1, 3000L, "c", "{'n': 3}");
        Sync sync = sync("mode: Append").with("source: {table: released}").where("price IS NULL OR price > 0");
        sql("CREATE SCHEMA " + name + "; " + Files.readString(Path.of("src/test/released", release + ".sql")));
        // A broker chooses a topic's id.
        Uuid id = broker.admin
                .describeTopics(List.of(topic))
                .allTopicNames()
                .get()
                .get(topic)
                .topicId();
        sql("UPDATE rowferry_state SET content = replace(content, 'TOPIC_ID', '" + id + "')");
        numbers(1, 4, 4);
        assertThat(sync.copies().rowsRead()).isEqualTo(1);
        assertThat(numbers()).containsExactly("1 2 3 4");
    }
}
