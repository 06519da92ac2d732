package io.rowferry.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowferry.testkit.Database;
import io.rowferry.testkit.Engine;
import io.rowferry.testkit.OnEachEngine;
import io.rowferry.testkit.OnEachPath;
import io.rowferry.testkit.Sync;
import io.rowferry.testkit.WithDatabases;
import java.util.List;

/** preSql, postSql and the run log commit with the rows, or not at all. */
class HooksIT extends WithDatabases {
    private Database source() {
        return database(
                Engine.POSTGRESQL,
                "CREATE TABLE t (id int PRIMARY KEY, signed_at timestamp(0))",
                "INSERT INTO t VALUES (1, '2026-01-01 10:00:00'), (2, '2026-02-01 10:00:00')");
    }

    @OnEachPath
    void postSqlRecordsTheStagedRowsHighestTime(Engine engine) {
        Database to = database(engine, "CREATE TABLE audit (what varchar(200))");
        String audit = "INSERT INTO " + to.schema + ".audit ";
        Sync.of(source(), to, "Overwrite")
                .with("target: {preSql: [\"" + audit + "SELECT count(*) FROM @target_tbl_nm_full\"], postSql: [\""
                        + audit + "SELECT max(signed_at) FROM @temp_tbl_nm_full\", \"" + audit
                        + "SELECT 100 + count(*) FROM @temp_schema_nm.@temp_tbl_nm; " + audit
                        + "VALUES ('@target_schema_nm/@target_tbl_nm/$bizdate')\"]}")
                .copies();
        assertThat(to.rows("SELECT * FROM audit"))
                .containsExactlyInAnyOrder("0", "2026-02-01 10:00:00", "102", to.schema + "/t/20270104");
        assertThat(to.tables()).containsExactlyInAnyOrder("audit", "t", "rowferry_runs", "rowferry_state");
    }

    @OnEachPath
    void aFailingPostSqlLeavesEverythingAsItWas(Engine engine) {
        Database to = database(
                engine,
                "CREATE TABLE t (id int PRIMARY KEY, signed_at " + engine.pick("timestamp", "datetime", "datetime")
                        + ")",
                "INSERT INTO t VALUES (9, NULL)",
                "CREATE TABLE audit (n int)");
        Sync sync = Sync.of(source(), to, "Overwrite")
                .with("target: {preSql: [INSERT INTO " + to.schema
                        + ".audit VALUES (1)], postSql: [SELECT * FROM nowhere]}");
        assertThat(sync.slot("2027-01-01T00:00:00Z").message()).contains("target.postSql[0]", "nowhere");
        assertThat(to.rows()).containsExactly("9|NULL");
        assertThat(to.count("audit")).isZero();
        assertThat(to.rows("SELECT result, reason FROM rowferry_runs")).containsExactly("Failed|InvalidSql");
        Sync.succeeded(sync.with("target: {postSql: []}").slot("2027-01-01T00:00:00Z"));
    }

    @OnEachEngine
    void noStatementCommitsHalfARun(Engine engine) {
        Database to = database(
                engine,
                "CREATE TABLE t (id int, signed_at " + engine.pick("timestamp", "datetime", "datetime") + ")",
                "INSERT INTO t VALUES (9, NULL)");
        Sync sync = Sync.of(source(), to, "Overwrite");
        sync.with("target: {postSql: ['SELECT 1; /* now */ commit', nonsense]}")
                .fails("InvalidSql", "may not begin or end");
        if (engine.isMysql()) {
            to.run("CREATE PROCEDURE sneak() COMMIT");
            for (String statement : List.of(
                    "ANALYZE TABLE t", "ALTER TABLE t ADD x int", "CALL sneak()", "/*! CREATE TABLE x */ SELECT 1")) {
                sync.with("target: {postSql: ['" + statement + "']}").fails("InvalidSql", "commit the run halfway");
            }
        }
        assertThat(to.rows()).containsExactly("9|NULL");
    }

    @OnEachEngine
    void theRunLogGoesWhereItIsAskedAndIsPruned(Engine engine) {
        Database from = database(engine, "CREATE TABLE t (id int)", "INSERT INTO t VALUES (1)");
        Database to = database(engine);
        Sync sync = Sync.of(from, to, "Append");
        sync.with("runLog: None").succeeds();
        sync.with("runLog: Source").succeeds();
        assertThat(to.tables()).doesNotContain("rowferry_runs");
        assertThat(from.rows("SELECT task, result, rows_written FROM rowferry_runs"))
                .containsExactly("task|Succeeded|1");
        sync.succeeds();
        to.run("UPDATE rowferry_runs SET started_at = '2001-01-01 00:00:00'");
        sync.succeeds();
        assertThat(to.count("rowferry_runs")).isEqualTo(1);
    }
}
