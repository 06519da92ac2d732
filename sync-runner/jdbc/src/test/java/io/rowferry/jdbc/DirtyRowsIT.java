package io.rowferry.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowferry.api.run.RunReport;
import io.rowferry.testkit.Database;
import io.rowferry.testkit.Engine;
import io.rowferry.testkit.OnEachEngine;
import io.rowferry.testkit.OnEachPath;
import io.rowferry.testkit.OnEachServer;
import io.rowferry.testkit.Sync;
import io.rowferry.testkit.WithDatabases;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tolerating, counting and keeping the rows that cannot arrive. */
class DirtyRowsIT extends WithDatabases {
    private static final String STRICT = "CREATE TABLE t (id int PRIMARY KEY, v smallint CHECK (v >= 0))";

    /** Of 2,000 rows, 10 break the check, and 10 have a value that Rowferry itself refuses. */
    private Database source() {
        Database from = database(Engine.POSTGRESQL, "CREATE TABLE t (id int PRIMARY KEY, v int)");
        from.run("INSERT INTO t SELECT i, CASE i % 200 WHEN 0 THEN -i WHEN 1 THEN NULL ELSE 1 END FROM "
                + from.numbers(2000));
        return from;
    }

    private Database target(Engine engine) {
        return database(engine, STRICT.replace("smallint", "smallint NOT NULL"));
    }

    @OnEachPath
    void toleratedRowsAreKeptWithTheirReason(Engine engine) {
        Database to = target(engine);
        Sync sync = Sync.of(source(), to, "Overwrite").with("check: Checksum, channel: {dirtyRows: {max: 20}}");
        for (int run = 1; run <= 2; run++) {
            RunReport report = sync.succeeds();
            assertThat(List.of(report.rowsRead(), report.rowsWritten(), report.rowsRejected()))
                    .containsExactly(2000L, 1980L, 20L);
            assertThat(to.count("t")).isEqualTo(1980);
            assertThat(to.count("rowferry_rejects")).isEqualTo(20L * run);
        }
        assertThat(to.rows("SELECT column_name, reason, row_data FROM rowferry_rejects"))
                .contains("v|it is NULL, and the column is NOT NULL|{\"id\":\"201\",\"v\":null}")
                .anyMatch(row -> row.toLowerCase(Locale.ROOT).contains("constraint")
                        && row.endsWith("{\"id\":\"400\",\"v\":\"-400\"}"));
        to.run("UPDATE rowferry_rejects SET rejected_at = '2001-01-01 00:00:00'");
        sync.succeeds();
        assertThat(to.count("rowferry_rejects")).isEqualTo(20);
    }

    @Test
    void aRejectNamesAnExpressionByItsColumn() {
        Database to = target(Engine.POSTGRESQL);
        Sync.of(source(), to, "Append")
                .with("columns: {map: [{expression: 'abs(v)', to: v}]}, channel: {dirtyRows: {max: 10}}")
                .succeeds();
        assertThat(to.rows("SELECT row_data FROM rowferry_rejects")).contains("{\"id\":\"201\",\"v\":null}");
    }

    /** The rows travel in the binary format. The old row with the key 0 is from before the domain had its check. */
    @ParameterizedTest
    @ValueSource(strings = {"SELECT", "INSERT INTO t VALUES (0, 'old')"})
    void aDomainRefusesRowsAsAnyOtherConstraintDoes(String oldRows) {
        Database from = database(
                Engine.POSTGRESQL,
                "CREATE TABLE t (id int PRIMARY KEY, v char(3))",
                "INSERT INTO t VALUES (-1, 'a'), (1, 'a'), (2, 'bad')");
        Database to = database(
                Engine.POSTGRESQL,
                "CREATE DOMAIN positive AS int",
                "CREATE DOMAIN good AS char(3) CHECK (VALUE <> 'bad')",
                "CREATE TABLE t (id positive PRIMARY KEY, v good)",
                oldRows,
                "ALTER DOMAIN positive ADD CHECK (VALUE > 0) NOT VALID");
        Sync.of(from, to, "Overwrite").with("channel: {dirtyRows: {max: 2}}").succeeds();
        assertThat(to.rows()).containsExactly("1|a  ");
        assertThat(to.rows("SELECT row_data FROM rowferry_rejects"))
                .containsExactlyInAnyOrder("{\"id\":\"-1\",\"v\":\"a  \"}", "{\"id\":\"2\",\"v\":\"bad\"}");
    }

    @Test
    void aDeferredConstraintRefusesRowsAsAnyOtherDoes() {
        Database from =
                database(Engine.POSTGRESQL, "CREATE TABLE t (id int PRIMARY KEY)", "INSERT INTO t VALUES (1), (2)");
        Database to = database(
                Engine.POSTGRESQL,
                "CREATE TABLE parent (id int PRIMARY KEY)",
                "INSERT INTO parent VALUES (1)",
                "CREATE TABLE t (id int PRIMARY KEY REFERENCES parent DEFERRABLE INITIALLY DEFERRED)");
        Sync sync = Sync.of(from, to, "Upsert");
        sync.fails("ParentMissing", "t_id_fkey", to.schema + ".t", to.schema + ".parent");
        Sync tolerant = sync.with("channel: {dirtyRows: {max: 1}}");
        assertThat(tolerant.succeeds().rowsRejected()).isEqualTo(1);
        assertThat(to.rows()).containsExactly("1");
        tolerant.with("target: {postSql: [INSERT INTO " + to.schema + ".parent VALUES (2)]}")
                .copies();
    }

    @OnEachEngine
    void pastTheThresholdNothingIsChanged(Engine engine) {
        Database to = target(engine);
        Sync sync = Sync.of(source(), to, "Append");
        sync.with("channel: {dirtyRows: {max: 19}}").fails("DirtyRows", "more than 19", "channel.dirtyRows.max");
        sync.with("channel: {dirtyRows: {maxPercent: 0.99}}").fails("DirtyRows", "maxPercent");
        sync.with("channel: {dirtyRows: {max: 5, maxPercent: 50}}").fails("DirtyRows", "more than 5");
        assertThat(to.count("t") + to.count("rowferry_rejects")).isZero();
        assertThat(sync.with("channel: {dirtyRows: {maxPercent: 1, keep: Log}}")
                        .succeeds()
                        .rowsRejected())
                .isEqualTo(20);
        assertThat(to.count("rowferry_rejects")).isZero();
    }

    @Test
    void aRunEndsAsSoonAsItHasTooMany() {
        Database from = database(Engine.POSTGRESQL, "CREATE TABLE t (id int, v int)");
        from.run("INSERT INTO t SELECT i, 99999 FROM " + from.numbers(100_000));
        RunReport report = Sync.of(from, target(Engine.POSTGRESQL), "Append")
                .with("channel: {concurrency: 1, dirtyRows: {maxPercent: 1}}")
                .fails("DirtyRows");
        assertThat(report.rowsRejected()).isEqualTo(1001);
    }

    @OnEachEngine
    void aDirtyRowDoesNotDeleteTheOlderRowWithItsKey(Engine engine) {
        Database to = target(engine);
        to.run("INSERT INTO t VALUES (200, 7), (201, 7), (5000, 7)");
        assertThat(Sync.of(source(), to, "Overwrite")
                        .with("channel: {dirtyRows: {max: -1, keep: None}}")
                        .succeeds()
                        .rowsDeleted())
                .isEqualTo(1);
        assertThat(to.rows("SELECT id FROM t WHERE v = 7 ORDER BY 1")).containsExactly("200", "201");
    }

    @Test
    void defaultPrivilegesDoNotExposeRejectedRows() {
        Database to = target(Engine.POSTGRESQL);
        to.run("ALTER DEFAULT PRIVILEGES IN SCHEMA " + to.schema + " GRANT SELECT ON TABLES TO PUBLIC");
        Sync.of(source(), to, "Append").with("channel: {dirtyRows: {max: -1}}").succeeds();
        assertThat(to.one("SELECT has_table_privilege('public', 'rowferry_rejects', 'SELECT')"))
                .isEqualTo("f");
    }

    /** Between equal tables, PostgreSQL's rows travel in binary and MariaDB leaves bad ones out by itself. */
    @OnEachServer
    void rowsThatOnlyTheServerRefusesAreKeptWithTheirOwnReasons(Engine engine) {
        String columns = "(id int PRIMARY KEY, v int, parent int, price decimal(9,2), words text";
        Database from = database(engine, "CREATE TABLE t " + columns + ")");
        from.run(
                "INSERT INTO t SELECT i, CASE WHEN i % 200 = 0 THEN -1 ELSE 1 END, CASE WHEN i % 200 = 7 THEN 2 ELSE 1 END, i / 4.0, '订' FROM "
                        + from.numbers(2000));
        Database to = database(
                engine,
                "CREATE TABLE parents (id int PRIMARY KEY)",
                "INSERT INTO parents VALUES (1)",
                "CREATE TABLE t " + columns
                        + ", CONSTRAINT positive CHECK (v > 0), CONSTRAINT known FOREIGN KEY (parent) REFERENCES parents (id))");
        List<String> steps = new CopyOnWriteArrayList<>();
        RunReport report = Sync.of(from, to, "Append")
                .with("channel: {dirtyRows: {max: 20}}")
                .watched(steps::add)
                .succeeds();
        if (engine == Engine.MYSQL && !to.isOraclesMysql()) {
            assertThat(steps)
                    .filteredOn("write"::equals)
                    .as("the rows, and each bad one alone")
                    .hasSize(21);
        }
        assertThat(List.of(report.rowsWritten(), report.rowsRejected(), to.count("t")))
                .containsExactly(1980L, 20L, 1980L);
        assertThat(to.rows("SELECT reason, row_data FROM rowferry_rejects"))
                .hasSize(20)
                .doesNotHaveDuplicates()
                .allMatch(row -> row.contains(row.contains("\"v\":\"-1\"") ? "positive" : "known"))
                .contains(
                        "it breaks the constraint known|{\"id\":\"207\",\"v\":\"1\",\"parent\":\"2\",\"price\":\"51.75\",\"words\":\"订\"}");
    }

    @Test
    void whatATriggerDidForADirtyRowIsUndone() {
        Database to = target(Engine.MYSQL);
        to.run("CREATE TABLE audit (id int)");
        to.run("CREATE TRIGGER audited BEFORE INSERT ON t FOR EACH ROW INSERT INTO audit VALUES (NEW.id)");
        to.loginWith("SELECT, INSERT, UPDATE, DELETE, CREATE, CREATE TEMPORARY TABLES");
        Sync.of(source(), to, "Append").with("channel: {dirtyRows: {max: 20}}").succeeds();
        assertThat(List.of(to.count("t"), to.count("audit"))).containsExactly(1980L, 1980L);
    }

    /** Enough rows for several writes, so that later ones are screened. The trigger makes a third of the suspects sound. */
    @ParameterizedTest
    @ValueSource(strings = {"int", "bigint"})
    void aSuspectIsDirtyOnlyIfTheServerRefusesIt(String type) {
        Database from = database(
                Engine.POSTGRESQL,
                "CREATE TABLE t (id int PRIMARY KEY, v int, words text)",
                "INSERT INTO t SELECT i, CASE i % 300 WHEN 0 THEN -1 WHEN 100 THEN -2 WHEN 200 THEN NULL ELSE 1 END, repeat('x', 1000) FROM generate_series(1, 15000) i");
        Database to = database(
                Engine.POSTGRESQL,
                "CREATE TABLE t (id int PRIMARY KEY, v " + type
                        + " NOT NULL CHECK (v > 0), words text, own int NOT NULL DEFAULT 1 CHECK (own > 0))",
                "CREATE FUNCTION mend() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.v = 2; RETURN NEW; END'",
                "CREATE TRIGGER mend BEFORE INSERT ON t FOR EACH ROW WHEN (NEW.v = -2) EXECUTE FUNCTION mend()");
        List<String> steps = new CopyOnWriteArrayList<>();
        RunReport report = Sync.of(from, to, "Append")
                .with("channel: {dirtyRows: {max: 100}}, target: {triggers: Trust}")
                .watched(steps::add)
                .succeeds();
        assertThat(steps).contains("suspects");
        assertThat(List.of(report.rowsWritten(), report.rowsRejected())).containsExactly(14_900L, 100L);
        assertThat(to.rows("SELECT v, count(*) FROM t GROUP BY 1 ORDER BY 1")).containsExactly("1|14850", "2|50");
        assertThat(
                        to.rows(
                                "SELECT (row_data::json ->> 'id')::int % 300, count(DISTINCT row_data) FROM rowferry_rejects GROUP BY 1 ORDER BY 1"))
                .containsExactly("0|50", "200|50");
    }
}
