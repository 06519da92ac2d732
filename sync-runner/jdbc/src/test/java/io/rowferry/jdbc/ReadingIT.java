package io.rowferry.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rowferry.api.spec.Source;
import io.rowferry.api.spec.TableName;
import io.rowferry.engine.connector.ReadPlan;
import io.rowferry.engine.connector.ReadSession;
import io.rowferry.engine.connector.Scan;
import io.rowferry.engine.connector.SplitSource;
import io.rowferry.engine.connector.TableSource;
import io.rowferry.engine.table.Table;
import io.rowferry.testkit.Database;
import io.rowferry.testkit.Engine;
import io.rowferry.testkit.OnEachEngine;
import io.rowferry.testkit.OnEachServer;
import io.rowferry.testkit.Relay;
import io.rowferry.testkit.Sql;
import io.rowferry.testkit.Sync;
import io.rowferry.testkit.WithDatabases;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Splits, snapshots and limits. */
class ReadingIT extends WithDatabases {
    private List<Long> splitSizes(Database from, String splitBy) {
        try (TableSource source = new JdbcConnector().source(from.endpoint("from"), 4)) {
            Scan extract = Scan.of(new TableName(from.schema, "t"), null);
            Table shape = source.describe(extract);
            ReadPlan plan =
                    new ReadPlan(extract, shape, shape.columns(), splitBy, Source.Snapshot.PER_SPLIT, 4, false, 0);
            try (ReadSession session = source.snapshot(List.of(plan));
                    SplitSource snapshot = session.scan(plan);
                    SplitSource.Reader reader = snapshot.reader(0).orElseThrow()) {
                return snapshot.splits().stream()
                        .map(split -> {
                            AtomicLong rows = new AtomicLong();
                            reader.read(split, row -> rows.incrementAndGet());
                            return rows.get();
                        })
                        .toList();
            }
        }
    }

    @OnEachEngine
    void eachRowIsInOneOfSeveralSimilarSplits(Engine engine) {
        Database from = database(
                engine,
                "CREATE TABLE t (id bigint, sparse int, name varchar(20) "
                        + engine.pick("", "COLLATE utf8mb4_general_ci", "COLLATE NOCASE") + ")");
        from.run(
                "INSERT INTO t SELECT i, nullif(i % 5, 0) * 1000 + i, CASE i % 2 WHEN 0 THEN 'K' ELSE 'k' END || i FROM "
                        + from.numbers(999),
                "INSERT INTO t VALUES (4611686018427387904, 1, 'it''s')");
        for (String column : List.of("id", "sparse", "name")) {
            List<Long> sizes = splitSizes(from, column);
            assertThat(sizes.stream().mapToLong(size -> size).sum()).isEqualTo(1000);
            assertThat(sizes.subList(0, 4)).as(column).allMatch(size -> size >= 190 && size <= 260);
            Sync.of(from, database(Engine.POSTGRESQL), "Append")
                    .with("source: {snapshot: PerSplit, fetchSize: 7, splitBy: " + column + "}")
                    .copies();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "POSTGRESQL, Single, 4 readers",
        "PGBOUNCER, Single, 4 readers",
        "MYSQL, BriefLock, 4 readers",
        "MYSQL, Single, one reader"
    })
    void aParallelCopyHasTheRightTotalWhileAmountsMove(Engine engine, String snapshot, String readers) {
        Database from = database(engine, "CREATE TABLE t (id int PRIMARY KEY, amount int, filler varchar(200))");
        from.run(
                "INSERT INTO t SELECT i, 100, repeat('x', 150) FROM " + from.numbers(20_000),
                engine.pick("ANALYZE t", "ANALYZE TABLE t", ""));
        Database to = database(Engine.POSTGRESQL);
        Sync sync = Sync.of(from, to, "Overwrite").with("source: {snapshot: " + snapshot + "}");
        assertThat(sync.preview(0).path().get(0)).contains(readers);
        Sql teller = from.session();
        AtomicBoolean done = new AtomicBoolean();
        CompletableFuture<Void> transfers = CompletableFuture.runAsync(() -> {
            for (Random random = new Random(1); !done.get(); ) {
                int payer = 1 + random.nextInt(5000);
                teller.run("UPDATE t SET amount = amount + CASE id WHEN " + payer + " THEN -7 ELSE 7 END WHERE id IN ("
                        + payer + ", " + (payer + 5000 * (1 + random.nextInt(3))) + ")");
            }
        });
        try {
            await().until(() -> from.count("t WHERE amount <> 100") > 0);
            for (int i = 0; i < 2; i++) {
                sync.succeeds();
                assertThat(to.one("SELECT count(*), sum(amount) FROM t")).isEqualTo("20000|2000000");
            }
        } finally {
            done.set(true);
            transfers.join();
        }
    }

    @Test
    void briefLockGivesWayToAnOpenWriter() {
        Database from = database(
                Engine.MYSQL, "CREATE TABLE t (id int PRIMARY KEY)", "INSERT INTO t VALUES (1), (2), (3), (4), (5)");
        from.session().run("BEGIN", "DELETE FROM t WHERE id = 1");
        assertThat(Sync.of(from, database(Engine.SQLITE), "Append")
                        .with("source: {snapshot: BriefLock, splitBy: id}")
                        .copies()
                        .rowsRead())
                .isEqualTo(5);
    }

    @Test
    void aRunHoldsNoMoreConnectionsThanWereCountedForIt() throws IOException {
        Database from = database(Engine.POSTGRESQL, "CREATE TABLE t (id int)");
        from.run("INSERT INTO t SELECT i FROM " + from.numbers(5000));
        Database to = database(Engine.MYSQL);
        Relay source = closedLater(new Relay(from));
        Relay target = closedLater(new Relay(to));
        Sync.of(from, to, "Append")
                .with("source: {splitBy: id}, channel: {concurrency: 3, rateLimit: {rowsPerSecond: 10000}}")
                .succeeds();
        assertThat(source.peak()).isBetween(1, 4);
        assertThat(target.peak()).isEqualTo(1);
    }

    @Test
    void rowSecurityFailsRatherThanHidesRows() {
        Database from = database(
                Engine.POSTGRESQL,
                "CREATE TABLE t (id int)",
                "INSERT INTO t VALUES (1), (2)",
                "ALTER TABLE t ENABLE ROW LEVEL SECURITY",
                "CREATE POLICY few ON t USING (id = 1)");
        from.loginWith("SELECT");
        Database to = database(Engine.SQLITE);
        Sync.of(from, to, "Overwrite").fails("PermissionDenied", "row-level security");
        from.spec.putObject("properties").put("row_security", "on");
        assertThat(Sync.of(from, to, "Overwrite").succeeds().rowsRead()).isEqualTo(1);
    }

    @OnEachServer
    void aRunThatOutlastsItsTimeoutRollsBack(Engine engine) {
        Database from = database(engine, "CREATE TABLE t (id int)");
        from.run("INSERT INTO t SELECT i FROM " + from.numbers(10_000));
        Database to = database(engine, "CREATE TABLE t (id int)", "INSERT INTO t VALUES (0)");
        Sync.of(from, to, "Overwrite")
                .with("timeout: 1s, channel: {rateLimit: {bytesPerSecond: 100}}")
                .fails("Timeout", "timeout");
        assertThat(to.rows()).containsExactly("0");
    }
}
