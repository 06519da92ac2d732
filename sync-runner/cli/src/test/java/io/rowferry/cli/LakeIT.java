package io.rowferry.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rowferry.cli.running.Shutdown;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The example and the recipe that write to a lake. */
class LakeIT {
    private static final Path ROOT = Path.of("../..").toAbsolutePath().normalize();
    private static final String USER = System.getenv("ROWFERRY_TEST_USER");
    private static final String PASSWORD = System.getenv("ROWFERRY_TEST_PASSWORD");
    private static final String PORT = System.getenv("ROWFERRY_TEST_PG_PORT");
    private static final String WAITING =
            " FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";

    private final String database = "recipe_" + UUID.randomUUID().toString().substring(0, 8);

    @TempDir
    Path folder;

    private static Connection connect(String name) throws SQLException {
        return DriverManager.getConnection("jdbc:postgresql://127.0.0.1:" + PORT + "/" + name, USER, PASSWORD);
    }

    /** Whether the statement gives a row. */
    private static boolean sql(String name, String text) throws SQLException {
        try (Connection connection = connect(name);
                Statement statement = connection.createStatement();
                ResultSet rows = statement.execute(text) ? statement.getResultSet() : null) {
            return rows != null && rows.next();
        }
    }

    @BeforeEach
    void createDatabase() throws SQLException {
        sql("postgres", "CREATE DATABASE " + database);
    }

    @AfterEach
    void dropDatabase() throws SQLException {
        sql("postgres", "DROP DATABASE " + database + " WITH (FORCE)");
    }

    private String rowferry(String words) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        int status = Main.execute(
                new PrintStream(out, true, UTF_8),
                new Shutdown(),
                (words + " -o json -f " + folder.resolve("sync.yaml")).split(" ", -1));
        assertThat(status).as(out.toString(UTF_8)).isZero();
        return out.toString(UTF_8);
    }

    @Test
    void theExampleRunsAndABatchFindsItsTablesAgain() throws IOException {
        String example = Files.readString(ROOT.resolve("examples/lake/sync.yaml"))
                .replace("examples/lake", folder.toString())
                .replace("examples/sqlite", ROOT.resolve("examples/sqlite").toString());
        Files.writeString(folder.resolve("sync.yaml"), example);
        assertThat(rowferry("run").lines()).hasSize(3);
        rowferry("verify");
        Files.writeString(folder.resolve("sync.yaml"), example.substring(0, example.lastIndexOf("kind: ")) + """
                kind: BatchSyncTask
                metadata: {name: back}
                spec: {source: {connection: lake}, target: {connection: lake-files, mode: Overwrite}, select: {include: ["shop.*s"], exclude: [shop.orders]}}
                """);
        assertThat(rowferry("run").lines()).hasSize(2);
        assertThat(Files.readAllLines(folder.resolve("warehouse/products.csv")))
                .hasSize(11)
                .contains("P-2,Product 2,4.50");
    }

    @Test
    void theRecipeExportsEachDayOnceThoughItsRunIsKilledInTheCommit() throws Exception {
        sql(
                database,
                "CREATE SCHEMA raw; CREATE TABLE raw.orders (id int PRIMARY KEY, created_at timestamptz);"
                        + " INSERT INTO raw.orders SELECT n, timestamptz '2026-01-01 00:00+00' + n * interval '1 hour' FROM generate_series(0, 71) n");
        String recipes = Files.readString(ROOT.resolve("docs/guides/recipes.md"));
        String recipe = recipes.split("```(yaml)?", -1)[1] + "---"
                + recipes.split("## An export to a lake", -1)[1].split("```(yaml)?", -1)[1];
        Files.writeString(
                folder.resolve("sync.yaml"),
                recipe.replace(
                                        "host: dw.example.com, database: dw",
                                        "host: 127.0.0.1, port: " + PORT + ", database: " + database
                                                + ", tls: {mode: Disable}")
                                .replace(
                                        "dw.example.com/catalog\"}",
                                        "127.0.0.1:" + PORT + "/" + database + "\"}\n  tls: {mode: Disable}")
                                .replaceFirst(
                                        "\\{type: s3.*", "{type: file, root: '" + folder + "', access: ReadWrite}")
                        + "---\n{apiVersion: v1, kind: Secret, metadata: {name: dw-login}, stringData: {username: '"
                        + USER + "', password: '" + PASSWORD + "'}}\n");
        assertThat(rowferry("run --slot 2026-01-02T04:00:00Z")).contains("\"rowsWritten\":24");

        killInTheCommit("2026-01-03T04:00:00Z", false);
        assertThat(rowferry("run --slot 2026-01-03T04:00:00Z"))
                .contains("Succeeded", "\"rowsWritten\":24", "\"rowsDeleted\":0");
        killInTheCommit("2026-01-04T04:00:00Z", true);
        assertThat(rowferry("run --slot 2026-01-04T04:00:00Z")).contains("AlreadyDone");

        Files.writeString(
                folder.resolve("sync.yaml"),
                Files.readString(folder.resolve("sync.yaml")).replaceAll(" +(where|overwriteWhere): .*\n", ""));
        assertThat(rowferry("verify")).contains("\"sourceRows\":72", "\"targetRows\":72");
    }

    /** Holds the catalog's row until the process waits for it, and then lets the dead process's update through or ends it. */
    private void killInTheCommit(String slot, boolean goesThrough) throws Exception {
        try (Connection holder = connect(database);
                Statement lock = holder.createStatement()) {
            holder.setAutoCommit(false);
            lock.execute("SELECT FROM iceberg_tables FOR UPDATE");
            Process run = new ProcessBuilder(
                            Path.of(System.getProperty("java.home"), "bin", "java")
                                    .toString(),
                            "-XX:TieredStopAtLevel=1",
                            "-jar",
                            "target/rowferry-cli.jar",
                            "run",
                            "--slot",
                            slot,
                            "-f",
                            folder.resolve("sync.yaml").toString())
                    .inheritIO()
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start();
            try {
                await().atMost(Duration.ofMinutes(1))
                        .failFast(() -> !run.isAlive())
                        .until(() -> sql(database, "SELECT" + WAITING));
            } finally {
                run.destroyForcibly().waitFor();
            }
            if (!goesThrough) {
                sql(database, "SELECT pg_terminate_backend(pid, 5000)" + WAITING);
            }
            holder.rollback();
        }
        await().until(() -> !sql(
                database,
                "SELECT FROM pg_stat_activity WHERE datname = current_database() AND query LIKE 'UPDATE iceberg%'"));
    }
}
