package io.rowferry.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowferry.testkit.Database;
import io.rowferry.testkit.Engine;
import io.rowferry.testkit.OnEachEngine;
import io.rowferry.testkit.OnEachServer;
import io.rowferry.testkit.Sql;
import io.rowferry.testkit.Sync;
import io.rowferry.testkit.WithDatabases;

/** Mapping columns, and following a source whose columns change. */
class ColumnsIT extends WithDatabases {
    private Database source(Engine engine) {
        return database(
                engine,
                "CREATE TABLE t (id int PRIMARY KEY, cust int, mail varchar(9), secret varchar(9))",
                "INSERT INTO t VALUES (1, 7, 'a@b', 'pw')");
    }

    @OnEachEngine
    void columnsAreRenamedComputedAndLeftOut(Engine engine) {
        Database to = database(engine);
        Sync.of(source(engine), to, "Overwrite")
                .with(
                        "columns: {exclude: [SECRET], map: [{from: cust, to: customer_id, type: bigint}, {expression: upper(mail), to: mail}, {value: '${slot:yyyy-MM-dd}', to: loaded_on, type: date}]}")
                .copies();
        assertThat(to.rows()).containsExactly("1|7|A@B|2027-01-05");
        assertThat(to.type("t", "customer_id")).startsWithIgnoringCase("bigint");
    }

    @OnEachEngine
    void columnsMatchByNameByPositionOrOnlyAsMapped(Engine engine) {
        Database from = source(Engine.POSTGRESQL);
        Database byName =
                database(engine, "CREATE TABLE t (\" Secret\" varchar(9), \"MAIL\" varchar(9), cust int, id int)");
        Sync.of(from, byName, "Append").copies();
        assertThat(byName.rows()).containsExactly("pw|a@b|7|1");
        Database other = database(engine, "CREATE TABLE t (a int, b int, c varchar(9), d varchar(9))");
        Sync.of(from, other, "Append").fails("ColumnMismatch", "ByPosition");
        Sync.of(from, other, "Append").with("columns: {match: ByPosition}").succeeds();
        // Another source table, so that the task does not take over the columns that the first one has filled.
        Sync.of(source(Engine.POSTGRESQL), other, "Append")
                .with("columns: {match: Explicit, map: [{from: cust, to: a}]}")
                .succeeds();
        assertThat(other.rows()).containsExactly("1|7|a@b|pw", "7|NULL|NULL|NULL");
    }

    @OnEachEngine
    void ddlReplacesTheGeneratedStatement(Engine engine) {
        Database to = database(engine);
        Sync sync = Sync.of(source(engine), to, "Upsert").with("columns: {exclude: [mail, secret]}");
        sync.with("target", "ddl", "CREATE TABLE @target_schema_nm.elsewhere (id int)")
                .fails("InvalidSql", "did not create");
        sync.with("target", "ddl", "CREATE TABLE @target_tbl_nm_full (cust int PRIMARY KEY, id int, own int DEFAULT 3)")
                .copies();
        assertThat(to.rows()).containsExactly("7|1|3");
    }

    @OnEachServer
    void aWidenedColumnWidensTheTarget(Engine engine) {
        Database from = source(Engine.POSTGRESQL);
        Database to = database(engine);
        Sync sync = Sync.of(from, to, "Upsert");
        sync.copies();
        from.run(
                "ALTER TABLE t ALTER cust TYPE bigint, ALTER mail TYPE varchar(40)",
                "INSERT INTO t VALUES (2, 5000000000, 'a.long.address@example.com', 'x')");
        sync.copies();
        assertThat(to.type("t", "mail")).endsWith("(40)");
    }

    @OnEachEngine
    void aDroppedColumnKeepsItsOldValuesUnlessNewRowsNeedIt(Engine engine) {
        Database from = database(
                Engine.POSTGRESQL,
                "CREATE TABLE t (id int PRIMARY KEY, a int, b int NOT NULL)",
                "INSERT INTO t VALUES (1, 2, 3)");
        Database to = database(engine);
        Sync sync = Sync.of(from, to, "Overwrite");
        sync.copies();
        from.run("ALTER TABLE t DROP a", "UPDATE t SET b = 4");
        sync.copies();
        assertThat(to.rows()).containsExactly("1|2|4");
        from.run("ALTER TABLE t DROP b");
        sync.copies();
        assertThat(to.rows()).containsExactly("1|2|4");
        Sync.of(from, database(engine, "CREATE TABLE t (id int PRIMARY KEY, b int NOT NULL)"), "Overwrite")
                .fails("ColumnMismatch", "new rows need a value for 'b'");
    }

    @OnEachServer
    void addingAColumnGivesUpRatherThanBlockReaders(Engine engine) {
        Database to = database(engine, "CREATE TABLE t (id int PRIMARY KEY)");
        Sql reader = to.session().run("BEGIN", "SELECT * FROM t");
        Sync sync = Sync.of(source(engine), to, "Upsert");
        sync.fails("Locked", "Adding the column");
        reader.run("COMMIT");
        sync.copies();
    }
}
