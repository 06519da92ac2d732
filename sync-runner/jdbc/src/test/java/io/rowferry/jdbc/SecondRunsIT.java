package io.rowferry.jdbc;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rowferry.api.run.RowChanges;
import io.rowferry.api.run.RunReport;
import io.rowferry.testkit.Database;
import io.rowferry.testkit.Engine;
import io.rowferry.testkit.OnEachServer;
import io.rowferry.testkit.Sql;
import io.rowferry.testkit.Sync;
import io.rowferry.testkit.WithDatabases;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A run into a table that has most of the rows already, which sends only those that differ. */
class SecondRunsIT extends WithDatabases {
    /** Runs the task, and returns true if it wrote any row, even to a staging table. */
    private static boolean sendsRows(Sync sync) {
        AtomicBoolean wrote = new AtomicBoolean();
        sync.before("write", () -> wrote.set(true)).copies();
        return wrote.get();
    }

    @ParameterizedTest
    @CsvSource({"POSTGRESQL, POSTGRESQL", "POSTGRESQL, MYSQL", "MYSQL, PGBOUNCER", "MYSQL, MYSQL"})
    void anUnchangedTableSendsNoRowAndAnEditedTargetIsMended(Engine source, Engine target) {
        Database from = database(
                source,
                "CREATE TABLE t (id varchar(9) PRIMARY KEY, n decimal(9,2), f float, d double precision, c char(5), day date, clock time(3), at "
                        + source.pick("timestamptz", "datetime(6)", "") + ")");
        from.run(
                "INSERT INTO t SELECT 'k' || i, i / 4.0, i / 3.0, i * 1e20, 'ab', '2026-03-08', '02:30:00.5', '2026-03-08 02:30:00.25' FROM "
                        + from.numbers(30_000));
        from.run(source.pick("ANALYZE t", "ANALYZE TABLE t", ""));
        Database to = database(target);
        Sync sync = Sync.of(from, to, "Overwrite");
        assertThat(sendsRows(sync)).isTrue();
        assertThat(sync.plan().path()).anyMatch(line -> line.contains("sends only the rows that differ"));
        assertThat(sendsRows(sync)).isFalse();
        assertThat(sendsRows(sync.with("target: {mode: Upsert}"))).isFalse();

        List<String> rows = to.rows();
        to.run(
                "UPDATE t SET c = 'AB' WHERE id = 'k7'",
                "DELETE FROM t WHERE id = 'k29000'",
                "INSERT INTO t (id) VALUES ('mine')");
        assertThat(sync.differences()).hasSize(3);
        RunReport report = sync.copies();
        assertThat(report.changes()).isEqualTo(new RowChanges(1, 1, 29_998));
        assertThat(report.rowsDeleted()).isOne();
        assertThat(to.rows()).isEqualTo(rows);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "POSTGRESQL; uuid; md5(i::text)::uuid; MYSQL; char(36)",
                "POSTGRESQL; uuid; md5(i::text)::uuid; MYSQL; binary(16)",
                "POSTGRESQL; char(9); concat('k', i); MYSQL; char(12)",
                "MYSQL; char(9); concat('k', i); POSTGRESQL; char(9)",
                "MYSQL; bigint unsigned; i; POSTGRESQL; numeric(20)",
                "MYSQL; binary(16); unhex(md5(i)); POSTGRESQL; uuid",
                "MYSQL; int; i; POSTGRESQL; text"
            })
    void keysOfAnotherTypeAreComparedIfTheyStayDistinct(
            Engine source, String type, String key, Engine target, String newType) {
        Database from = database(source, "CREATE TABLE t (id " + type + " PRIMARY KEY, n int)");
        from.run("INSERT INTO t SELECT " + key + ", i FROM " + from.numbers(500));
        Database to = database(target, "CREATE TABLE t (id " + newType + " PRIMARY KEY, n int)");
        Sync sync = Sync.of(from, to, "Overwrite");
        assertThat(sendsRows(sync)).isTrue();
        assertThat(sendsRows(sync)).isFalse();
        from.run("DELETE FROM t WHERE n = 7", "UPDATE t SET n = 0 WHERE n = 8");
        assertThat(sync.copies().changes()).isEqualTo(new RowChanges(0, 1, 498));
        assertThat(to.one("SELECT count(*), sum(n) FROM t")).isEqualTo("499|" + (500 * 501 / 2 - 15));
    }

    /** The text of {@code n} tells 1.0 from 1.00, and {@code j} has no equality. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "columns: {}",
                "source: {where: 'copy < 9'}, target: {overwriteWhere: 'copy < 9'}",
                "channel: {dirtyRows: {max: 1}}"
            })
    void aTableWithoutAKeyLosesAndGainsOnlyTheCopiesThatDiffer(String fields) {
        String table = "CREATE TABLE t (copy int, image text, n numeric, j json)";
        Database from = database(Engine.POSTGRESQL, table);
        Database to = database(
                Engine.POSTGRESQL,
                table + " PARTITION BY LIST (copy)",
                "CREATE TABLE t0 PARTITION OF t FOR VALUES IN (0)",
                "CREATE TABLE t1 PARTITION OF t DEFAULT");
        Sync sync = Sync.of(from, to, "Overwrite").with(fields);
        String all = "SELECT t::text FROM t ORDER BY 1";
        Random random = new Random(5);
        for (int round = 0; round < 8; round++) {
            List<String> before = to.rows(all);
            from.run(
                    "SELECT setseed(" + random.nextDouble() + ")",
                    "DELETE FROM t WHERE random() < 0.2",
                    "UPDATE t SET n = n * 1.0 WHERE random() < 0.1",
                    "INSERT INTO t SELECT random()::int, (ARRAY['', NULL, 'a', 'A'])[1 + i % 4], 1.0, '{}' FROM generate_series(1, 20) i");
            List<String> wanted = from.rows(all);
            List<String> gone = new ArrayList<>(before);
            wanted.forEach(gone::remove);
            int kept = before.size() - gone.size();

            RunReport report = sync.copies();

            assertThat(to.rows(all)).isEqualTo(wanted);
            assertThat(report.rowsDeleted()).isEqualTo(gone.size());
            assertThat(report.changes()).isEqualTo(new RowChanges(wanted.size() - kept, 0, kept));
        }
        assertThat(sendsRows(sync)).isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "POSTGRESQL, i % 100 = 0, 200",
        "MYSQL, i % 100 = 0, 200",
        "POSTGRESQL, i % 5 = 0, 20000",
        "POSTGRESQL, i > 15000, 5000"
    })
    void aLargeTableWithoutAKeyIsLoadedAgainIfManyOfItsFirstRowsHaveChanged(
            Engine source, String changed, int deleted) {
        Database from = database(source, "CREATE TABLE t (i int, d double precision, v varchar(200))");
        from.run("INSERT INTO t SELECT i, i / 8.0, repeat('x', 200) FROM " + from.numbers(20_000) + " ORDER BY i");
        Database to = database(Engine.POSTGRESQL);
        Sync sync = Sync.of(from, to, "Overwrite");
        sync.copies();
        from.run("UPDATE t SET v = upper(v) WHERE " + changed);
        assertThat(sync.counts()).isEqualTo("+20000 -" + deleted);
        assertThat(sync.differences()).isEmpty();
    }

    @Test
    void aTableWithoutAKeyIsLoadedAgainIfTheRunLeavesOutAColumnOrARowToDeleteIsGoneFromItsPlace() {
        Database from = database(Engine.POSTGRESQL, "CREATE TABLE t AS SELECT generate_series(1, 3) AS n");
        Database to = database(
                Engine.POSTGRESQL,
                "CREATE TABLE t (n int, other int DEFAULT 7)",
                "INSERT INTO t VALUES (1, 0), (2, 0), (9, 0)");
        Sync sync = Sync.of(from, to, "Overwrite");
        assertThat(sync.counts()).isEqualTo("+3 -3");
        assertThat(to.rows("SELECT * FROM t ORDER BY 1")).containsExactly("1|7", "2|7", "3|7");

        to.run("ALTER TABLE t DROP other", "INSERT INTO t VALUES (9)");
        Sql editor = to.session();
        editor.run("BEGIN", "UPDATE t SET n = 10 WHERE n = 9");
        CompletableFuture<RunReport> run = CompletableFuture.supplyAsync(sync::run);
        await().atMost(Duration.ofMinutes(1))
                .until(() -> to.count("pg_stat_activity WHERE wait_event_type = 'Lock' AND query LIKE 'DELETE%"
                                + to.schema + "%'")
                        == 1);
        editor.run("COMMIT");
        Sync.succeeded(run.join());
        assertThat(to.rows("SELECT * FROM t ORDER BY 1")).containsExactly("1", "2", "3");
    }

    /** The place of a foreign row need not be unique. */
    @Test
    void aTableWithoutAKeyIsLoadedAgainIfAPartitionOfItIsForeign() {
        Database from = database(Engine.POSTGRESQL, "CREATE TABLE t AS SELECT generate_series(0, 1) AS n");
        Database to = database(Engine.POSTGRESQL);
        createServerForItself(to);
        to.run(
                "CREATE TABLE t (n int) PARTITION BY LIST (n)",
                "CREATE TABLE near PARTITION OF t FOR VALUES IN (0)",
                "CREATE TABLE behind (n int)",
                "CREATE FOREIGN TABLE far PARTITION OF t DEFAULT SERVER " + to.schema
                        + " OPTIONS (table_name 'behind')",
                "INSERT INTO t VALUES (0), (1), (2)");
        try {
            assertThat(Sync.of(from, to, "Overwrite").counts()).isEqualTo("+2 -3");
        } finally {
            to.run("DROP SERVER " + to.schema + " CASCADE");
        }
    }

    @Test
    void textKeysThatCountUpwardsAreComparedThoughTheIndexSortsThemOtherwise() {
        Database from = database(
                Engine.POSTGRESQL,
                "CREATE TABLE t (id text PRIMARY KEY, v text)",
                "INSERT INTO t SELECT 'order-' || i, repeat('x', 500) FROM generate_series(8000, 47999) i");
        Sync sync = Sync.of(from, database(Engine.POSTGRESQL), "Overwrite");
        assertThat(sendsRows(sync)).isTrue();
        assertThat(sendsRows(sync)).isFalse();
    }

    /** The newest rows come first, as in a table whose oldest rows have made room for them. */
    @OnEachServer
    void rowsThatTheTargetStoresAtItsOtherEndAreCompared(Engine engine) {
        Database from = database(
                Engine.POSTGRESQL,
                "CREATE TABLE t (id int PRIMARY KEY, v text)",
                "INSERT INTO t SELECT i, repeat('x', 2000) FROM generate_series(1, 8000) i");
        Database to = database(engine);
        Sync sync = Sync.of(from, to, "Overwrite").with("target: {overwriteWhere: 'id > 0'}");
        assertThat(sendsRows(sync)).isTrue();
        to.run(engine.pick("ANALYZE t", "ANALYZE TABLE t", ""));
        from.run(
                "TRUNCATE t",
                "INSERT INTO t SELECT i, repeat('x', 2000) FROM generate_series(1, 8000) i ORDER BY i < 7000, i");
        assertThat(sendsRows(sync)).isFalse();
    }

    @Test
    void aKeyThatTheTargetRefusesIsOnlyDirtyWhenItIsLookedUp() {
        Database from = database(
                Engine.POSTGRESQL,
                "CREATE TABLE t (kind text, id int, v text, PRIMARY KEY (kind, id))",
                "INSERT INTO t SELECT CASE i WHEN 0 THEN 'b' ELSE 'a' END, i, repeat('x', 2000) FROM generate_series(0, 8000) i");
        Database to = database(
                Engine.POSTGRESQL,
                "CREATE TYPE kind AS ENUM ('a')",
                "CREATE TABLE t (kind kind, id int, v text, PRIMARY KEY (kind, id))",
                "INSERT INTO t VALUES ('a', 9000, 'old')");
        assertThat(Sync.of(from, to, "Overwrite")
                        .with("channel: {dirtyRows: {max: 1}}")
                        .counts())
                .isEqualTo("+8000 -1 rejected 1");
    }

    /** The source is slow enough that further readers would join. */
    @Test
    void theFirstLoadOfATextKeyKeepsTheSourcesOrder() {
        Database from = database(
                Engine.POSTGRESQL,
                "CREATE TABLE t (id text PRIMARY KEY, v text)",
                "INSERT INTO t SELECT i, repeat('x', 1500) FROM generate_series(1000, 2999) i",
                "ANALYZE t");
        Database to = database(Engine.POSTGRESQL);
        Sync.of(from, to, "Overwrite")
                .with("source: {fetchSize: 200, where: 'id::int % 4 > 0 OR pg_sleep(0.005) IS NOT NULL'}")
                .copies();
        assertThat(to.rows("SELECT id FROM t ORDER BY ctid")).hasSize(2000).isSorted();
    }

    @Test
    void aKeyThatNoIndexCanHoldStillMatchesRows() {
        String many = IntStream.range(0, 33).mapToObj(i -> "i AS c" + i).collect(joining(", "));
        String huge = "(SELECT string_agg(md5(n || ' ' || i), '') FROM generate_series(1, 200) n) AS c0";
        for (String columns : List.of(many, huge)) {
            Database from = database(
                    Engine.POSTGRESQL, "CREATE TABLE t AS SELECT " + columns + " FROM generate_series(1, 600) i");
            Database to = database(Engine.POSTGRESQL, "CREATE TABLE t AS SELECT * FROM " + from.schema + ".t LIMIT 1");
            String key = IntStream.range(0, columns.equals(many) ? 33 : 1)
                    .mapToObj(i -> "c" + i)
                    .collect(joining(", "));
            Sync.of(from, to, "Append, onConflict: Skip, key: [" + key + "]").succeeds();
            assertThat(to.count("t")).isEqualTo(600);
        }
    }

    @Test
    void arraysFromJsonAreRecognisedThoughTheServerWritesThemOtherwise() {
        Database from = database(
                Engine.MYSQL,
                "CREATE TABLE t (id int PRIMARY KEY, n json, v json)",
                "INSERT INTO t VALUES (1, '[1, null]', '[\"a\", null]')");
        Database to = database(Engine.POSTGRESQL, "CREATE TABLE t (id int PRIMARY KEY, n int[], v text[])");
        Sync sync = Sync.of(from, to, "Overwrite");
        assertThat(sendsRows(sync)).isTrue();
        assertThat(sendsRows(sync)).isFalse();
        to.run("UPDATE t SET v = '{a,\"NULL\"}'");
        assertThat(sync.copies().changes()).isEqualTo(new RowChanges(0, 1, 0));
    }

    @Test
    void valuesThatOnlyMeanTheSameAreStillWritten() {
        for (String columns : List.of("columns: {}", "columns: {map: [{value: x, to: constant}]}")) {
            Database from = database(
                    Engine.POSTGRESQL,
                    "CREATE TABLE t (id int PRIMARY KEY, n numeric, d float8, j jsonb)",
                    "INSERT INTO t SELECT generate_series(1, 3), 1.0, 0, '1.0'");
            Database to = database(Engine.POSTGRESQL);
            Sync sync = Sync.of(from, to, "Overwrite").with(columns);
            sync.copies();
            from.run(
                    "UPDATE t SET n = 1.00 WHERE id = 1",
                    "UPDATE t SET d = '-0' WHERE id = 2",
                    "UPDATE t SET j = '1.00' WHERE id = 3");
            sync.copies();
            assertThat(to.rows("SELECT id, n::text, d::text, j FROM t ORDER BY 1"))
                    .containsExactly("1|1.00|0|1.0", "2|1.0|-0|1.0", "3|1.0|0|1.00");
        }
    }

    @ParameterizedTest
    @CsvSource({"'', ''", "BLOB, ''", "ANY, STRICT"})
    void sqliteTellsAnIntegerFromAnEqualRealWhereAColumnCanHoldBoth(String type, String option) {
        String table = "CREATE TABLE t (id INTEGER PRIMARY KEY, v " + type + ", w TEXT COLLATE NOCASE) " + option;
        Database from = database(Engine.SQLITE, table, "INSERT INTO t VALUES (1, 1.0, 'a'), (2, 2, 'A'), (3, 3, 'a')");
        Database to = database(Engine.SQLITE, table, "INSERT INTO t VALUES (1, 1, 'a'), (2, 2, 'a'), (3, 3, 'a')");
        assertThat(Sync.of(from, to, "Overwrite").copies().changes()).isEqualTo(new RowChanges(0, 2, 1));
        assertThat(to.rows("SELECT typeof(v), w FROM t ORDER BY id"))
                .containsExactly("real|a", "integer|A", "integer|a");
    }

    /** The widest rows pass the limit on disk space, after which the rest of the rows are written unseen. */
    @ParameterizedTest
    @CsvSource({"20000, 1000, id % 100 = 0", "20000, 1000, true", "1500, 100000, id > 100 AND id % 2 = 0"})
    void rowsInAnotherOrderOrMostlyChangedArriveAllTheSame(int count, int width, String changed) {
        Database from = database(
                Engine.POSTGRESQL,
                "CREATE TABLE t (id int PRIMARY KEY, n int, v text)",
                "INSERT INTO t SELECT i, 0, repeat('x', " + width + ") FROM generate_series(1, " + count + ") i");
        Database to = database(
                Engine.POSTGRESQL,
                "CREATE TABLE t (id int PRIMARY KEY, n int, v text)",
                "INSERT INTO t SELECT * FROM " + from.schema + ".t ORDER BY id > " + count / 10 + ", md5(id::text)",
                "UPDATE t SET n = 1 WHERE " + changed,
                "INSERT INTO t VALUES (0, 0, 'extra')");
        assertThat(Sync.of(from, to, "Overwrite").counts()).isEqualTo("+" + count + " -1");
        assertThat(to.one("SELECT count(*), sum(n), min(id) FROM t")).isEqualTo(count + "|0|1");
    }

    @OnEachServer
    void theOlderVersionOfADirtyRowStaysWhileOthersAreDeleted(Engine engine) {
        Database from = database(
                Engine.POSTGRESQL,
                "CREATE TABLE t (id int PRIMARY KEY, v text)",
                "INSERT INTO t VALUES (1, 'a'), (2, 'too long')");
        Database to = database(
                engine,
                "CREATE TABLE t (id int PRIMARY KEY, v varchar(3))",
                "INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c')");
        assertThat(Sync.of(from, to, "Overwrite")
                        .with("channel: {dirtyRows: {max: 1}}")
                        .counts())
                .isEqualTo("+1 -1 rejected 1");
        assertThat(to.rows()).containsExactly("1|a", "2|b");
    }

    @Test
    void twoKeysThatTheTargetWouldPadToOneAreNotHiddenByAnUnchangedRow() {
        Database from = database(
                Engine.POSTGRESQL,
                "CREATE TABLE t (id text PRIMARY KEY, v int)",
                "INSERT INTO t VALUES ('a', 1), ('a ', 2)");
        Database to = database(
                Engine.POSTGRESQL, "CREATE TABLE t (id char(3) PRIMARY KEY, v int)", "INSERT INTO t VALUES ('a', 1)");
        Sync.of(from, to, "Overwrite").fails("DirtyRows");
        assertThat(to.rows("SELECT v FROM t")).containsExactly("1");
    }

    /** In each case the first row of the key is unchanged, so it is not sent. A collation makes the last two keys equal. */
    @ParameterizedTest
    @CsvSource({
        "POSTGRESQL, k7, 7, DuplicateKey",
        "PGBOUNCER, k7, 0, DuplicateKey",
        "MYSQL, k7, 7, DuplicateKey",
        "MYSQL, K7, 0, DirtyRows"
    })
    void aQueryIsComparedTooAndItsRepeatedKeyIsFound(Engine target, String key, int value, String reason) {
        Database from = database(
                Engine.POSTGRESQL,
                "CREATE TABLE t (id varchar(9), n int)",
                "INSERT INTO t SELECT 'k' || i, i FROM generate_series(1, 500) i");
        Database to = database(target, "CREATE TABLE t (id varchar(9) PRIMARY KEY, n int)");
        Sync sync = Sync.of(
                from.endpoint("from"),
                "query: SELECT * FROM " + from.schema + ".t",
                to.endpoint("to"),
                "mode: Overwrite, table: t, schema: " + to.schema);
        assertThat(sendsRows(sync)).isTrue();
        assertThat(sendsRows(sync)).isFalse();
        from.run("DELETE FROM t WHERE n = 3", "UPDATE t SET n = -4 WHERE n = 4", "INSERT INTO t VALUES ('new', 1)");
        assertThat(sync.copies().changes()).isEqualTo(new RowChanges(1, 1, 498));

        List<String> rows = to.rows();
        from.run("DELETE FROM t WHERE n = 5", "INSERT INTO t VALUES ('newer', 1), ('" + key + "', " + value + ")");
        sync.fails(reason, "repeats a key");
        assertThat(to.rows()).isEqualTo(rows);
    }

    /** Each change but the first makes the target refuse an update straight from staging, or could mislead one. */
    @ParameterizedTest
    @CsvSource({"POSTGRESQL, Overwrite", "POSTGRESQL, Upsert", "MYSQL, Overwrite", "MYSQL, Upsert"})
    void manyMixedChangesAreCountedAndArriveWhole(Engine engine, String mode) {
        for (String unique : List.of("", " UNIQUE")) {
            Database from = database(
                    Engine.POSTGRESQL,
                    "CREATE TABLE t (id int PRIMARY KEY, u int, v varchar(9))",
                    "INSERT INTO t SELECT i, i, 'a' FROM generate_series(1, 3000) i");
            Database to = database(engine, "CREATE TABLE t (id int PRIMARY KEY, u int" + unique + ", v varchar(9))");
            Sync sync = Sync.of(from, to, mode);
            sync.copies();

            from.run(
                    "UPDATE t SET v = 'A' WHERE id <= 2000",
                    "INSERT INTO t SELECT i, i, 'new' FROM generate_series(3001, 3100) i");
            assertThat(sync.copies().changes()).isEqualTo(new RowChanges(100, 2000, 1000));
            assertThat(to.rows()).isEqualTo(from.rows());

            from.run("UPDATE t SET u = 2001 - u WHERE id <= 2000");
            assertThat(sync.copies().changes()).isEqualTo(new RowChanges(0, 2000, 1100));
            assertThat(to.rows()).isEqualTo(from.rows());

            from.run("UPDATE t SET u = -u WHERE id <= 2000", "INSERT INTO t VALUES (0, 7, 'takes 7')");
            assertThat(sync.copies().changes()).isEqualTo(new RowChanges(1, 2000, 1100));
            assertThat(to.rows()).isEqualTo(from.rows());
        }
    }

    @OnEachServer
    void rowsThatAnIncrementBringsUnchangedAreNotCountedAsUpdated(Engine engine) {
        Database from = database(
                Engine.POSTGRESQL,
                "CREATE TABLE t (id int PRIMARY KEY, at timestamptz NOT NULL DEFAULT now(), v varchar(9))",
                "INSERT INTO t (id, v) SELECT generate_series(1, 3000), 'a'");
        Database to = database(engine);
        Sync sync = Sync.of(from, to, "Upsert").with("incremental: {cursor: at}");
        sync.copies();
        from.run("UPDATE t SET v = 'a ' WHERE id <= 1500", "INSERT INTO t (id) VALUES (0)");
        to.run("UPDATE t SET v = 'a ' WHERE id <= 300");
        assertThat(sync.copies().changes()).isEqualTo(new RowChanges(1, 1200, 300));
        assertThat(sync.differences()).isEmpty();
    }

    @Test
    void manyChangedRowsReachMysqlWithoutFiringItsInsertTriggersOrCascading() {
        String table = "CREATE TABLE t (id int PRIMARY KEY, u int UNIQUE, v int)";
        Database from =
                database(Engine.POSTGRESQL, table, "INSERT INTO t SELECT i, i, 0 FROM generate_series(1, 2000) i");
        Database to = database(
                Engine.MYSQL, table, "CREATE TABLE child (p int, FOREIGN KEY (p) REFERENCES t (id) ON DELETE CASCADE)");
        Sync sync = Sync.of(from, to, "Overwrite");
        sync.copies();
        to.run("INSERT INTO child VALUES (1)");
        for (String change : List.of("v = 1", "u = -u")) {
            from.run("UPDATE t SET " + change);
            assertThat(sync.copies().changes()).isEqualTo(new RowChanges(0, 2000, 0));
        }
        to.run("CREATE TRIGGER counting BEFORE INSERT ON t FOR EACH ROW INSERT INTO child VALUES (NULL)");
        from.run("UPDATE t SET v = 2");
        sync.copies();
        assertThat(to.rows("SELECT * FROM child")).containsExactly("1");
    }
}
