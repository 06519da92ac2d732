package io.rowferry.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowferry.testkit.Database;
import io.rowferry.testkit.Engine;
import io.rowferry.testkit.OnEachEngine;
import io.rowferry.testkit.Sync;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Sources on which a cursor would lose or double rows if it trusted its position alone. */
class CursorTrapsIT extends WithCursors {

    @Test
    void anAppendWithoutAKeyIsRefusedWhenItsRowsChangeWithEachReading() {
        for (String value : List.of("clock_timestamp()", "moment()", "CASE WHEN id = 1 THEN moment() END")) {
            Database from =
                    source(Engine.POSTGRESQL, "(1, now() - interval '2 min', 1), (2, now() - interval '1 min', 2)");
            from.run(
                    "CREATE FUNCTION moment() RETURNS timestamptz LANGUAGE sql AS 'SELECT now()'",
                    "CREATE VIEW v AS SELECT *, " + value + " AS loaded FROM t");
            Database to = database(
                    Engine.POSTGRESQL, "CREATE TABLE t (id bigint, at timestamptz, v int, loaded timestamptz)");
            Sync sync = Sync.of(from, to, "Append").with("source: {table: v}, incremental: {cursor: at}");
            sync.run();
            sync.fails("KeyMissing", "target.key");
            assertThat(ids(to)).doesNotHaveDuplicates();

            sync = sync.with("target: {key: [id]}");
            sync.refresh();
            sync.succeeds();
            assertThat(ids(to)).containsExactly("1", "2");
        }
    }

    @OnEachEngine
    void anAppendWithoutAKeyGoesOnWhenRowsAreDeletedOrMove(Engine engine) {
        Database from = source(
                engine, "(1, '2026-01-01 10:00:00', 1), (2, '2026-01-01 10:01:00', 2), (3, '2026-01-01 10:02:00', 3)");
        Database to = keyless();
        Sync sync = Sync.of(from, to, "Append").query("SELECT * FROM @t").with("incremental: {cursor: at}");
        sync.succeeds();
        from.run(
                "DELETE FROM t WHERE id = 1",
                "UPDATE t SET at = '2026-01-01 10:03:00' WHERE id = 2",
                "INSERT INTO t VALUES (4, '2026-01-01 10:02:00', 4)");
        sync.succeeds();
        assertThat(ids(to)).containsExactly("1", "2", "2", "3", "4");
    }

    @Test
    void aFollowerWaitsForAnotherTaskThatIsLoadingItsSource() {
        Database origin = database(
                Engine.POSTGRESQL, "CREATE TABLE t (id bigint PRIMARY KEY)", "INSERT INTO t VALUES (100), (101)");
        Database middle = database(
                Engine.POSTGRESQL,
                "CREATE TABLE t (id bigint PRIMARY KEY, at timestamptz DEFAULT now(), v int)",
                "INSERT INTO t (id) VALUES (1)");
        Database to = keyless();
        Sync follower = Sync.of(middle, to, "Append").with("incremental: {cursor: at, lookback: 1s}");
        follower.succeeds();
        Sync.of(origin, middle, "Upsert")
                .before("publish", () -> {
                    middle.run("SELECT pg_sleep(1.2)", "INSERT INTO t (id) VALUES (2)");
                    follower.succeeds();
                    follower.succeeds();
                })
                .succeeds();
        follower.succeeds();
        assertThat(ids(to)).containsExactly("1", "2", "100", "101");
    }

    @OnEachEngine
    void aTableThatIsMadeAnewAndFilledPastTheCursorIsNoticed(Engine engine) {
        String create = "CREATE TABLE t (id " + engine.pick("serial", "int AUTO_INCREMENT", "INTEGER")
                + " PRIMARY KEY, name varchar(20), state int)";
        Database from = database(engine, create);
        from.run("INSERT INTO t (name, state) SELECT 'old ' || i, 0 FROM " + from.numbers(100) + " ORDER BY i");
        Database upserted = database(Engine.POSTGRESQL);
        Database appended = database(Engine.POSTGRESQL);
        Sync upsert = Sync.of(from, upserted, "Upsert").with("incremental: {cursor: id}");
        Sync append = Sync.of(from, appended, "Append").with("incremental: {cursor: id}");
        upsert.succeeds();
        append.succeeds();
        from.run("UPDATE t SET state = 1", "DELETE FROM t WHERE id < 5");
        assertThat(append.succeeds().rowsWritten()).as("after ordinary updates").isZero();

        from.run(
                "DROP TABLE t",
                create,
                "INSERT INTO t (name, state) SELECT 'new ' || i, 0 FROM " + from.numbers(120) + " ORDER BY i");
        append.fails("FullRefreshNeeded", "ids anew");
        upsert.succeeds();
        assertThat(upserted.count("t WHERE name LIKE 'new %'")).isEqualTo(120);
    }

    @Test
    void aSpaceWithinAStringIsAnEditAndOneOutsideIsNot() {
        Database from = source(Engine.POSTGRESQL, "(1, now(), 1)");
        Sync sync = Sync.of(from, database(Engine.POSTGRESQL), "Upsert").with("incremental: {cursor: at}");
        sync.where("v::text <> 'a  b'").succeeds();
        sync.where("v::text\n  <>  'a  b'").succeeds();
        sync.where("v::text <> 'a b'").fails("FullRefreshNeeded");
    }

    @Test
    void aForeignTablesNotNullIsNotTrusted() {
        Database from = source(Engine.POSTGRESQL, "(1, now(), 1), (2, NULL, NULL), (3, now(), 3), (4, now(), 4)");
        createServerForItself(from);
        from.run("CREATE FOREIGN TABLE f (id bigint, at timestamptz NOT NULL, v int NOT NULL) SERVER " + from.schema
                + " OPTIONS (schema_name '" + from.schema + "', table_name 't')");
        for (String fields :
                List.of("source: {table: f, splitBy: v}", "source: {table: f}, incremental: {cursor: at}")) {
            Database to = database(Engine.POSTGRESQL);
            Sync.of(from, to, "Append").with(fields).succeeds();
            assertThat(ids(to)).containsExactly("1", "2", "3", "4");
        }
    }

    @Test
    void triggersOnMysqlNoticeValuesThatAnAlterHasChanged() {
        Database from = source(Engine.MYSQL, "(1, NULL, 1)");
        Database to = database(Engine.POSTGRESQL);
        Sync sync = Sync.of(from, to, "Upsert").with("incremental: {triggers: {}}");
        sync.succeeds();
        from.run("DO SLEEP(1)", "ALTER TABLE t DROP v, ADD v int DEFAULT 7");
        sync.succeeds();
        assertThat(to.rows()).containsExactly("1|NULL|7");
    }
}
