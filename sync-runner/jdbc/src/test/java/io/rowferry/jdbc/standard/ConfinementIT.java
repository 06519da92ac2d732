package io.rowferry.jdbc.standard;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowferry.api.run.RunReport;
import io.rowferry.api.spec.TableName;
import io.rowferry.testkit.Database;
import io.rowferry.testkit.Engine;
import io.rowferry.testkit.Sync;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TimeZone;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A database that runs inside the runner gives a task's SQL no way to the runner's files. */
class ConfinementIT {
    private final TimeZone zone = TimeZone.getDefault();

    @TempDir
    Path folder;

    private Path secret;
    private Database other;

    @BeforeEach
    void start() throws IOException {
        secret = Files.writeString(folder.resolve("password"), "hunter2");
        other = Database.create(Engine.POSTGRESQL, folder);
        other.run("CREATE TABLE t (id int)", "INSERT INTO t VALUES (1)");
    }

    @AfterEach
    void stop() {
        other.close();
        TimeZone.setDefault(zone);
    }

    private Subject owner(String type) {
        return new Subject(
                EnginesIT.endpoint("type: " + type + ", database: '" + folder.resolve("db") + "'", null, null),
                Map.of());
    }

    private Sync in(Subject subject) {
        return subject.sync(
                other.endpoint("from"),
                new TableName(other.schema, "t"),
                subject.endpoint,
                new TableName(subject.schema(), "t"),
                "Append");
    }

    private Sync out(Subject subject) {
        return subject.sync(
                subject.endpoint,
                new TableName(subject.schema(), "t"),
                other.endpoint("to"),
                new TableName(other.schema, "back"),
                "Append");
    }

    @ParameterizedTest
    @ValueSource(strings = {"h2", "hsqldb"})
    void anAdministratorCopiesTablesButRunsNoSqlOfTheTasks(String type) {
        try (Subject subject = owner(type)) {
            in(subject).succeeds();
            out(subject).succeeds();
            Stream.of(
                            out(subject).with("source: {table: null, query: 'VALUES 1'}"),
                            out(subject).with("source: {where: 1 = 1}"),
                            out(subject).with("columns: {map: [{to: x, expression: '1'}]}"),
                            in(subject).with("columns: {map: [{from: id, to: id, type: INT}]}"),
                            in(subject).with("target: {mode: Overwrite, overwriteWhere: 1 = 1}"),
                            in(subject).with("target: {ddl: CREATE TABLE x (i INT)}"),
                            in(subject).with("target: {preSql: [DELETE FROM x]}"),
                            in(subject).with("target: {postSql: [DELETE FROM x]}"))
                    .forEach(trip ->
                            assertThat(trip.fails("InvalidSpec").message()).contains("as an administrator"));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            h2     | FILE_READ('FILE', NULL)                     | Admin rights
            hsqldb | LOAD_FILE('password', 'UTF-8')              | admin rights
            derby  | (SELECT max(logtext) FROM TABLE(syscs_diag.error_log_reader('FILE')) r) | ERROR_LOG_READER is refused
            duckdb | (SELECT content FROM read_text('FILE'))     | disabled by configuration
            sqlite | readfile('FILE')                            | no such function
            sqlite | load_extension('FILE')                      | not authorized
            """)
    void noQueryReadsAFile(String type, String value, String words) {
        try (Subject subject = type.startsWith("h")
                ? new Subject(EnginesIT.plainLogin(type, folder.resolve("db")), Map.of())
                : owner(type)) {
            in(subject).succeeds();
            RunReport report = out(subject)
                    .with("source: {table: null}")
                    .with(
                            "source",
                            "query",
                            "SELECT " + value.replace("FILE'", secret + "'") + " AS v FROM " + subject.quoted("t"))
                    .run("test:read");
            assertThat(report.message()).contains(words);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            h2     | CREATE ALIAS env FOR 'java.lang.System.getenv(java.lang.String)' | Admin rights
            hsqldb | SCRIPT 'FILE.sql' | admin rights
            derby  | CALL SYSCS_UTIL.syscs_import_table(NULL, 'T', 'FILE', NULL, NULL, NULL, 0) | is refused
            derby  | CREATE FUNCTION env(n VARCHAR(9)) RETURNS VARCHAR(99) LANGUAGE JAVA PARAMETER STYLE JAVA EXTERNAL/**/NAME 'java.lang.System.getenv' | is refused
            duckdb | SET enable_external_access = true; COPY (SELECT 1) TO 'FILE' | target.ddl
            sqlite | backup to 'FILE' | may not back up
            sqlite | ATTACH 'FILE' AS x | too many attached
            """)
    void noDdlReachesAFileOrJava(String type, String ddl, String words) {
        try (Subject subject = type.startsWith("h")
                ? new Subject(EnginesIT.plainLogin(type, folder.resolve("db")), Map.of())
                : owner(type)) {
            RunReport report = in(subject)
                    .with("target", "ddl", ddl.replace("FILE", secret.toString()))
                    .run("test:ddl");
            assertThat(report.result()).isEqualTo(RunReport.Result.FAILED);
            assertThat(report.message()).contains(words);
            assertThat(secret).hasContent("hunter2");
        }
    }
}
