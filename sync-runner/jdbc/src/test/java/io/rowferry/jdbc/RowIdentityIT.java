package io.rowferry.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.rowferry.testkit.Database;
import io.rowferry.testkit.Engine;
import io.rowferry.testkit.OnEachEngine;
import io.rowferry.testkit.Sync;
import io.rowferry.testkit.WithDatabases;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Each row of the source is one row of the target, whatever keys the two tables have. */
class RowIdentityIT extends WithDatabases {

    @OnEachEngine
    void anUpsertFollowsARowWhoseValueChangesInTheTargetsWiderKey(Engine engine) {
        Database from = database(
                engine, "CREATE TABLE t (id int PRIMARY KEY, day int NOT NULL)", "INSERT INTO t VALUES (1, 1), (2, 1)");
        Database to = database(
                engine,
                "CREATE TABLE t (id int, day int, PRIMARY KEY (id, day))"
                        + engine.pick(" PARTITION BY RANGE (day)", " PARTITION BY HASH (day) PARTITIONS 2", ""));
        if (engine.isPostgres()) {
            to.run(
                    "CREATE TABLE early PARTITION OF t FOR VALUES FROM (0) TO (2)",
                    "CREATE TABLE late PARTITION OF t DEFAULT");
        }
        Sync sync = Sync.of(from, to, "Upsert");
        sync.succeeds();
        from.run("UPDATE t SET day = 2 WHERE id = 1");
        sync.succeeds();
        assertThat(to.rows()).containsExactly("1|2", "2|1");

        sync.with("columns: {map: [{expression: day + 0, to: day}]}, target: {keepColumns: [day]}")
                .fails("KeyMissing", "target.key");
        from.run("UPDATE t SET day = 3 WHERE id = 1");
        sync.with("target: {key: [id, day]}").succeeds();
        assertThat(to.count("t WHERE id = 1")).isEqualTo(2);
    }

    @Test
    void aKeyOfTextOrBlobInMysqlIsAsUniqueAsAnyOther() {
        for (String type : List.of("text", "blob")) {
            Database from = database(
                    Engine.MYSQL,
                    "CREATE TABLE t (code " + type + ", v int)",
                    "INSERT INTO t VALUES (CONCAT(REPEAT('x', 3000), 'a'), 1), (CONCAT(REPEAT('x', 3000), 'b'), 2)");
            Database to = database(Engine.MYSQL, "CREATE TABLE t (code " + type + ", v int)");
            assertThat(Sync.of(from, to, "Append, key: [code], onConflict: Skip")
                            .succeeds()
                            .rowsWritten())
                    .isEqualTo(2);
            Sync.of(from, to, "Overwrite, key: [code]").succeeds();
            from.run("INSERT INTO t VALUES ('twice', 3), ('twice', 4)");
            Sync.of(from, to, "Upsert, key: [code]").fails("DuplicateKey");
            Sync.of(from, to, "Overwrite, key: [code]").fails("DuplicateKey");
            assertThat(to.rows("SELECT v FROM t ORDER BY 1")).containsExactly("1", "2");
        }
    }

    @Test
    void triggersFollowADeleteFromASystemVersionedTable() {
        Database from = database(Engine.MYSQL);
        assumeFalse(from.isOraclesMysql());
        from.run(
                "CREATE TABLE t (id int PRIMARY KEY, v int, since timestamp(6) GENERATED ALWAYS AS ROW START, till timestamp(6) GENERATED ALWAYS AS ROW END, PERIOD FOR SYSTEM_TIME (since, till)) WITH SYSTEM VERSIONING",
                "INSERT INTO t (id, v) VALUES (1, 1), (2, 2)");
        Database to = database(Engine.POSTGRESQL);
        Sync sync = Sync.of(from, to, "Upsert").with("incremental: {triggers: {}}");
        sync.succeeds();
        from.run("DELETE FROM t WHERE id = 1", "UPDATE t SET v = 3");
        sync.succeeds();
        assertThat(to.rows("SELECT id, v FROM t")).containsExactly("2|3");
    }

    @Test
    void aTableAndThoseThatInheritFromItEachKeepTheirOwnRows() {
        String[] tables = {
            "CREATE TABLE t (id int PRIMARY KEY, v int)", "CREATE TABLE child (PRIMARY KEY (id)) INHERITS (t)"
        };
        Database from = database(Engine.POSTGRESQL, tables);
        from.run("INSERT INTO t VALUES (1, 1)", "INSERT INTO child VALUES (2, 2)");
        Database to = database(Engine.POSTGRESQL, tables);
        to.run("INSERT INTO t VALUES (9, 9)", "INSERT INTO child VALUES (1, 7), (8, 8)");
        Sync parent = Sync.of(from, to, "Overwrite");
        parent.copies();
        assertThat(to.rows("SELECT * FROM ONLY t")).containsExactly("1|1");
        assertThat(to.rows("SELECT * FROM child ORDER BY 1")).containsExactly("1|7", "8|8");

        Database flat = database(Engine.MYSQL);
        Sync.of(from, flat, "Overwrite").with("source: {inherited: true}").succeeds();
        assertThat(flat.rows()).containsExactly("1|1", "2|2");
    }

    @Test
    void aTaskOfTheFirstReleaseMustSayWhetherItGoesOnReadingInheritingTables() {
        Database from = database(
                Engine.POSTGRESQL,
                "CREATE TABLE t (id int)",
                "CREATE TABLE child () INHERITS (t)",
                "INSERT INTO child VALUES (2)");
        Database to = database(Engine.POSTGRESQL);
        Sync sync = Sync.of(from, to, "Overwrite");
        sync.with("source: {inherited: true}").succeeds();
        to.run(
                "UPDATE rowferry_state SET content = (content::jsonb #- '{source,copied}')::text WHERE entry = 'memory'");
        sync.fails("InvalidSpec", "source.inherited: true");
        sync.with("source: {inherited: true}").succeeds();
        assertThat(to.rows()).containsExactly("2");
    }

    @OnEachEngine
    void namesThatDifferOnlyInCaseAndSeparatorsAreOne(Engine engine) {
        Database from = database(
                engine,
                "CREATE TABLE t (id int, \"Ordered On\" int, \"unit-price\" int)",
                "INSERT INTO t VALUES (1, 2, 3)");
        Database to = database(engine, "CREATE TABLE t (id int, ordered_on int, \"UnitPrice\" int)");
        Sync sync = Sync.of(from, to, "Overwrite");
        sync.succeeds();
        assertThat(to.rows()).containsExactly("1|2|3");
        from.run("ALTER TABLE t ADD unit_price int");
        sync.fails("ColumnMismatch", "'unit-price', 'unit_price'", "columns.map");
    }
}
