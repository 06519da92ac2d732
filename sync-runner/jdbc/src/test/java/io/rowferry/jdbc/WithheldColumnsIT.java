package io.rowferry.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowferry.testkit.Database;
import io.rowferry.testkit.Engine;
import io.rowferry.testkit.OnEachEngine;
import io.rowferry.testkit.Sync;
import io.rowferry.testkit.WithDatabases;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Excluded and hidden columns stay behind, also when the task is edited or fails. */
class WithheldColumnsIT extends WithDatabases {
    private Database source(Engine engine) {
        return database(
                engine,
                "CREATE TABLE t (id int PRIMARY KEY, email varchar(40), v int)",
                "INSERT INTO t VALUES (1, 'secret-1', 1), (2, 'secret-2', 2)");
    }

    @OnEachEngine
    void aColumnThatBecomesExcludedStopsTheTaskUntilItsOldValuesAreClearedOrKept(Engine engine) {
        for (String mode : List.of("Overwrite", "Upsert")) {
            Database from = source(engine);
            Database to = database(engine);
            Sync.of(from, to, mode).succeeds();
            Sync sync = Sync.of(from, to, mode).with("columns: {exclude: [email]}");
            sync.fails("FullRefreshNeeded", "'email'", "target.keepColumns");
            sync.with("target: {keepColumns: [email]}").succeeds();
            assertThat(to.rows()).containsExactly("1|secret-1|1", "2|secret-2|2");

            sync.fails("FullRefreshNeeded");
            sync.refresh();
            sync.succeeds();
            assertThat(to.rows()).containsExactly("1|NULL|1", "2|NULL|2");
        }
    }

    @OnEachEngine
    void aColumnThatBecomesHiddenIsRewrittenAndOldRejectsGo(Engine engine) {
        Database from = source(engine);
        Database to = database(engine, "CREATE TABLE t (id int PRIMARY KEY, email varchar(40), v int CHECK (v < 2))");
        Sync plain = Sync.of(from, to, "Append").with("incremental: {cursor: id}, channel: {dirtyRows: {max: 5}}");
        plain.succeeds();
        assertThat(to.count("rowferry_rejects WHERE row_data LIKE '%secret%'")).isEqualTo(1);
        from.run("UPDATE t SET v = 0");
        Sync hiding = plain.with("columns: {map: [{expression: \"substr(email, 8)\", to: email}]}");
        hiding.fails("FullRefreshNeeded", "'email'");
        hiding.refresh();
        hiding.succeeds();
        assertThat(to.rows()).containsExactly("1|1|0", "2|2|0");
        assertThat(to.count("rowferry_rejects")).isZero();
    }

    @Test
    void aColumnThatIsCopiedCannotBeKept() {
        Sync.of(source(Engine.SQLITE), database(Engine.SQLITE), "Upsert, keepColumns: [email]")
                .fails("InvalidSpec", "columns.exclude");
    }

    @Test
    void aRejectShowsOnlyTheColumnsThatAreCopied() {
        Database from = database(
                Engine.POSTGRESQL,
                "CREATE TABLE t (ssn text PRIMARY KEY, at timestamptz DEFAULT now(), v text)",
                "INSERT INTO t (ssn, v) VALUES ('secret-1', '1')");
        Database to = database(Engine.POSTGRESQL, "CREATE TABLE t (ssn text, v int)");
        Sync sync = Sync.of(from, to, "Append")
                .with(
                        "incremental: {cursor: at}, channel: {dirtyRows: {max: 5}}, columns: {map: [{expression: md5(ssn), to: ssn}], exclude: [at]}");
        sync.succeeds();
        from.run("INSERT INTO t (ssn, v) VALUES ('secret-2', 'no number')");
        assertThat(sync.succeeds().cursor()).isNull();
        assertThat(to.one("SELECT row_data FROM rowferry_rejects"))
                .contains("no number")
                .doesNotContain("secret", "\"at\"");
    }

    @Test
    void aSlipInTheNameOfAHiddenColumnIsRefused() {
        Database to = database(Engine.SQLITE);
        Sync sync = Sync.of(source(Engine.SQLITE), to, "Overwrite");
        for (String entry : List.of(
                "{expression: hex(email), to: emial}",
                "{expression: hex(email), to: e_mails}",
                "{value: none, to: emal}")) {
            sync.with("columns: {map: [" + entry + "]}").fails("ColumnMismatch", "to: email");
        }
        assertThat(to.tables()).doesNotContain("t");
        sync.with("columns: {map: [{expression: hex(email), to: emails}, {from: email}, {expression: v + 1, to: v2}]}")
                .succeeds();
    }

    @Test
    void defaultPrivilegesLetOnlyOtherWritersChangeTheState() {
        Database from = source(Engine.POSTGRESQL);
        Database to = database(Engine.POSTGRESQL);
        List<String> roles =
                Stream.of("_one", "_two", "_anon").map(name -> to.schema + name).toList();
        for (String role : roles) {
            to.run(
                    "CREATE ROLE " + role + " LOGIN PASSWORD '" + to.password + "'",
                    "GRANT " + (role.endsWith("anon") ? "USAGE" : "ALL") + " ON SCHEMA " + to.schema + " TO " + role);
        }
        to.run("ALTER DEFAULT PRIVILEGES FOR ROLE " + roles.get(0) + " IN SCHEMA " + to.schema
                + " GRANT ALL ON TABLES TO " + roles.get(1) + ", " + roles.get(2));
        try {
            for (String writer : roles.subList(0, 2)) {
                to.user = writer;
                to.run(
                        "CREATE TABLE " + writer + " (id int, email text, v int CHECK (v < 2))",
                        "GRANT ALL ON " + writer + " TO " + writer);
                Sync.of(from, to, "Overwrite")
                        .with("target", "table", writer)
                        .with("channel: {dirtyRows: {max: 5}}")
                        .succeeds();
            }
            for (String table : List.of("rowferry_state", "rowferry_runs", "rowferry_rejects")) {
                assertThat(to.one("SELECT has_table_privilege('" + roles.get(2) + "', '" + table
                                + "', 'INSERT, UPDATE, DELETE, TRUNCATE')"))
                        .as(table)
                        .isEqualTo("f");
            }
        } finally {
            roles.forEach(role -> to.run("DROP OWNED BY " + role, "DROP ROLE " + role));
        }
    }
}
