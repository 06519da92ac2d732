package io.rowferry.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowferry.api.run.Json;
import io.rowferry.api.spec.ConnectionType;
import io.rowferry.cli.running.Shutdown;
import io.rowferry.engine.connector.Endpoint;
import io.rowferry.testkit.CapturedLog;
import io.rowferry.testkit.Database;
import io.rowferry.testkit.Endpoints;
import io.rowferry.testkit.Engine;
import io.rowferry.testkit.OnEachEngine;
import io.rowferry.testkit.Sql;
import io.rowferry.testkit.WithDatabases;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** A wildcard passes over no table in silence. */
class WildcardsIT extends WithDatabases {
    private record Answer(int status, String text) {}

    private Answer rowferry(String command, Endpoint source, String select) throws IOException {
        String head = "---\napiVersion: rowferry.io/v1alpha1\nkind: ";
        ObjectNode connection = Json.MAPPER.valueToTree(source.spec());
        if (source.username() != null && source.spec().type() != ConnectionType.SQLITE) {
            connection.putObject("credentials").put("secretName", "login");
        }
        Path file = Files.writeString(
                folder.resolve("sync.yaml"),
                "{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {username: '" + source.username()
                        + "', password: '" + source.password() + "'}}\n"
                        + head + "SyncConnection\nmetadata: {name: from}\nspec: " + connection + "\n"
                        + head
                        + "SyncConnection\nmetadata: {name: to}\nspec: {type: sqlite, access: ReadWrite, database: "
                        + folder.resolve("to.db") + "}\n"
                        + head + "BatchSyncTask\nmetadata: {name: all}\nspec: {" + batch(select) + "}\n");
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (CapturedLog log = new CapturedLog()) {
            int status = Main.execute(
                    new PrintStream(out, true, UTF_8), new Shutdown(), (command + " -f " + file).split(" ", -1));
            return new Answer(status, out.toString(UTF_8) + log.text());
        }
    }

    private static String batch(String select) {
        return "source: {connection: from}, target: {connection: to, mode: Overwrite}, select: {" + select + "}";
    }

    private Database twoTables(Engine engine) {
        Database from = database(
                engine, "CREATE TABLE a (id int)", "CREATE TABLE b (id int)", "CREATE VIEW v AS SELECT 1 AS one");
        if (engine.isPostgres()) {
            from.spec.putObject("properties").put("currentSchema", from.schema);
        }
        return from;
    }

    private void failsOnTheTableB(Endpoint source) throws IOException {
        Answer run = rowferry("run", source, "");
        assertThat(run.status()).as(run.text()).isEqualTo(2);
        assertThat(run.text())
                .containsPattern("all-a.*Succeeded")
                .containsPattern("all-b.*(PermissionDenied|SourceMissing).*SELECT");
        assertThat(rowferry("verify", source, "").status()).isEqualTo(2);
        assertThat(rowferry("plan", source, "").status()).isEqualTo(2);
    }

    @Test
    void aTableThatPostgresqlsLoginMayNotReadFailsItsTask() throws IOException {
        Database from = twoTables(Engine.POSTGRESQL);
        from.loginWith("SELECT");
        from.run("REVOKE SELECT ON b FROM " + from.user);
        failsOnTheTableB(from.endpoint("from"));
        assertThat(rowferry("run", from.endpoint("from"), "exclude: [b]").status())
                .isZero();
    }

    @Test
    void aMysqlLoginFromWhichTablesMayBeHiddenIsToldHowToSeeThem() throws IOException {
        Database from = twoTables(Engine.MYSQL);
        from.loginWith("USAGE");
        from.run("GRANT SELECT ON a TO " + from.user);
        Answer run = rowferry("run", from.endpoint("from"), "");
        assertThat(run.status()).isEqualTo(2);
        assertThat(run.text()).contains("all-a: Succeeded", "GRANT REFERENCES ON `" + from.schema + "`.*");
        assertThat(rowferry("run", from.endpoint("from"), "include: [a]").status())
                .isZero();

        from.run("GRANT REFERENCES ON " + from.schema + ".* TO " + from.user);
        failsOnTheTableB(from.endpoint("from"));
    }

    @Test
    void aTableThatH2sLoginMayNotReadFailsItsTask() throws IOException {
        Path file = folder.resolve("h2");
        Sql.script(
                "jdbc:h2:" + file + ";USER=SA;PASSWORD=s",
                "CREATE TABLE \"a\" (id int)",
                "CREATE TABLE \"b\" (id int)",
                "CREATE USER PLAIN PASSWORD 'p'",
                "GRANT SELECT ON \"a\" TO PLAIN");
        failsOnTheTableB(Endpoints.of("type: h2, database: '" + file + "'", "PLAIN", "p"));
    }

    @Test
    void sqlitesVirtualTablesAreCopiedIfTheirRowsAreTheirOwn() throws IOException {
        Database from = database(
                Engine.SQLITE,
                "CREATE VIRTUAL TABLE notes USING fts5(title, content)",
                "INSERT INTO notes VALUES ('a', 'one two'), ('b', NULL)",
                "CREATE VIRTUAL TABLE boxes USING rtree(id, low, high)",
                "INSERT INTO boxes VALUES (1, 0.5, 2)",
                "CREATE TABLE secrets (words text)",
                "CREATE VIRTUAL TABLE search USING fts5(words, content = 'secrets')");
        Answer run = rowferry("run", from.endpoint("from"), "exclude: [secrets]");
        assertThat(run.status()).as(run.text()).isZero();
        assertThat(Sql.script(
                        "jdbc:sqlite:" + folder.resolve("to.db"),
                        "SELECT * FROM notes",
                        "SELECT * FROM boxes",
                        "SELECT name FROM sqlite_schema WHERE name GLOB '[bns]*' AND type = 'table' ORDER BY 1"))
                .containsExactly("a|one two", "b|null", "1|0.5|2.0", "boxes", "notes");
        assertThat(rowferry("plan", from.endpoint("from"), "").text())
                .contains(
                        "main.search: it is a virtual table with no rows of its own",
                        "main.notes_data: it is the storage of a virtual table");
    }

    @OnEachEngine
    void planListsWhatAWildcardLeavesOutAndWhy(Engine engine) throws IOException {
        Database from = twoTables(engine);
        assertThat(rowferry("plan", from.endpoint("from"), "exclude: ['b*']").text())
                .containsSubsequence(
                        "Left out:", from.schema + ".b: select excludes 'b*'", from.schema + ".v: it is a view");
        assertThat(rowferry("plan -o json", from.endpoint("from"), "").text())
                .contains("\"leftOut\":[{\"table\":\"" + from.schema + ".v\",\"why\":\"it is a view\"}]");
        assertThat(rowferry("plan", from.endpoint("from"), "include: ['*', v]").text())
                .doesNotContain("Left out");
    }
}
