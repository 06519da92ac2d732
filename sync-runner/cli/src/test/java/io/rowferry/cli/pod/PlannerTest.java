package io.rowferry.cli.pod;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowferry.api.expansion.Names;
import io.rowferry.api.run.Json;
import io.rowferry.api.run.PlanResult;
import io.rowferry.api.run.PlanSpec;
import io.rowferry.api.spec.BatchSpec;
import io.rowferry.api.spec.ConnectionSpec;
import io.rowferry.api.spec.TableName;
import io.rowferry.api.validation.Problem;
import io.rowferry.cli.running.InstalledConnectors;
import io.rowferry.engine.connector.Endpoint;
import io.rowferry.engine.failure.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlannerTest {
    private static final String ENDS =
            "\"source\": {\"connection\": \"shop\"}, \"target\": {\"connection\": \"copy\", \"mode\": \"Overwrite\", \"create\": \"UpFront\"}, ";

    @TempDir
    private Path folder;

    private PlanResult previous;
    private List<String> existing = List.of();

    @BeforeEach
    void databases() throws SQLException {
        sql(
                "shop",
                "CREATE TABLE orders (id INTEGER PRIMARY KEY)",
                "CREATE TABLE users (id INTEGER PRIMARY KEY, password TEXT)");
        sql("copy", "CREATE TABLE other (id INTEGER)");
    }

    private void sql(String database, String... statements) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + folder.resolve(database));
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    private PlanSpec spec(PlanSpec.Work work, String fields) {
        Map<String, ConnectionSpec> connections = Stream.of("shop", "copy")
                .collect(toMap(
                        name -> name,
                        name -> Json.MAPPER.convertValue(
                                Map.of(
                                        "type",
                                        "sqlite",
                                        "database",
                                        folder.resolve(name).toString(),
                                        "access",
                                        "ReadWrite"),
                                ConnectionSpec.class)));
        return new PlanSpec(
                PlanSpec.VERSION,
                "b",
                Json.read("{" + ENDS + fields.replace('\'', '"') + "}", BatchSpec.class),
                connections,
                "ns",
                "b-plan",
                work,
                new PlanSpec.Question("selection", "listing", "detail", "id", "", "2027-01-01T00:00:00Z"),
                existing);
    }

    private Map<String, String> plan(PlanSpec.Work work, String fields) {
        Map<String, String> keys = new Planner(
                        spec(work, fields),
                        new InstalledConnectors(),
                        connection -> new Endpoint(connection.name(), connection.spec(), null, null, null))
                .answer(previous);
        previous = PlanResult.read(keys.get(PlanResult.KEY)).orElseThrow();
        return keys;
    }

    @Test
    void aPreviewHasEachTasksTargetProblemsAndDdlAndChangesNothing() throws IOException {
        byte[] before = Files.readAllBytes(folder.resolve("copy"));
        Map<String, String> keys = plan(
                PlanSpec.Work.PREVIEW,
                "'select': {}, 'columns': {'exclude': ['password']}, 'mappings': [{'source': {'table': 'gone'}}]");
        assertThat(keys.get(PlanPages.TEXT))
                .containsSubsequence(
                        "Tasks: 3. With problems: 1.",
                        "b-gone: ",
                        "  SourceMissing: ",
                        "b-orders: main.orders -> main.orders, Overwrite, create the table");
        assertThat(keys.get(PlanPages.DDL))
                .containsSubsequence("-- b-users\n", "CREATE TABLE")
                .doesNotContain("password");
        assertThat(previous.failed()).containsOnlyKeys("b-gone");
        assertThat(previous.excluded()).containsExactly("password");
        assertThat(folder.resolve("copy")).hasBinaryContent(before);
    }

    @Test
    void upFrontCreatesTheTablesOfTasksThatDoNotExistAndOneFailureStopsNoOther() throws SQLException {
        existing = List.of(Names.mark("b-orders"));
        String fields = "'select': {}, 'mappings': [{'source': {'table': 'gone'}}]";
        assertThat(plan(PlanSpec.Work.CREATE, fields).get(PlanPages.TEXT))
                .contains("b-gone: failed", "b-orders: the task exists", "b-users: its table was created");
        sql("copy", "SELECT id, password FROM users", "CREATE TABLE orders (id INTEGER)");
        sql("shop", "CREATE TABLE gone (id INTEGER)");
        assertThat(plan(PlanSpec.Work.CREATE, fields).get(PlanPages.TEXT))
                .contains("b-gone: its table was created", "b-users: its table was there");
        assertThat(previous.failed()).isEmpty();
    }

    @Test
    void anExclusionThatMatchesNowhereFailsBeforeAnyTableIsCreated() throws SQLException {
        assertThatThrownBy(() -> plan(PlanSpec.Work.CREATE, "'select': {}, 'columns': {'exclude': ['pasword']}"))
                .isInstanceOf(Failure.class)
                .hasMessageContaining("pasword");
        sql("copy", "CREATE TABLE users (id INTEGER)");
    }

    @Test
    void thePlanListsWhatAWildcardLeavesOutAndAnExcludedTableMustExist() throws SQLException {
        sql("shop", "CREATE VIEW v AS SELECT 1 AS one", "CREATE VIRTUAL TABLE notes USING fts5(words)");
        assertThat(plan(PlanSpec.Work.NONE, "'select': {'exclude': ['users']}").get(PlanPages.TEXT))
                .containsSubsequence("Left out:", "main.users: select excludes 'users'", "main.v: it is a view");
        assertThat(previous.tables()).extracting(TableName::name).containsExactly("notes", "orders");
        assertThatThrownBy(() -> plan(PlanSpec.Work.NONE, "'select': {'exclude': ['user']}"))
                .hasMessageContaining("select.excludeIfPresent");
    }

    @Test
    void aMaskMustMatchInSomeTable() {
        assertThatThrownBy(() -> plan(
                        PlanSpec.Work.NONE, "'select': {}, 'columns': {'mask': [{'name': 'pasw*', 'with': 'Clear'}]}"))
                .isInstanceOf(Failure.class)
                .hasMessageContaining("pasw*");
        plan(PlanSpec.Work.CREATE, "'select': {}, 'columns': {'mask': [{'name': 'PASS*', 'with': 'Clear'}]}");
        assertThat(previous.excluded()).containsExactly("mask: PASS*");
        assertThat(previous.failed()).isEmpty();
    }

    @Test
    void neverKeepsToTheTablesFirstFound() throws SQLException {
        plan(PlanSpec.Work.NONE, "'select': {'refreshEvery': 'Never'}");
        sql("shop", "CREATE TABLE later (id INTEGER)");
        plan(PlanSpec.Work.NONE, "'select': {'refreshEvery': 'Never'}");
        assertThat(previous.tables()).hasSize(2);
        plan(PlanSpec.Work.NONE, "'select': {}");
        assertThat(previous.tables()).hasSize(3);
    }

    @Test
    void theLargestBatchFitsAConfigMapAndSaysWhatIsLeftOut() {
        PlanPages pages = new PlanPages();
        List<TableName> tables = IntStream.range(0, 5000)
                .mapToObj(i -> new TableName("a_schema", "a_table_with_a_rather_long_name_" + i))
                .toList();
        tables.forEach(table -> pages.task(
                "batch-" + table.name(),
                "failed",
                "x".repeat(2000),
                List.of(new Problem("PermissionDenied", "é".repeat(300)))));
        PlanSpec spec = spec(PlanSpec.Work.PREVIEW, "'select': {}");
        Map<String, String> keys =
                pages.keys(spec, new PlanResult(spec.question(), "a_schema", tables, List.of(), pages.failed()));
        assertThat(String.join("", keys.values()).getBytes(UTF_8).length).isLessThan(1 << 20);
        assertThat(PlanResult.read(keys.get(PlanResult.KEY)).orElseThrow().failed())
                .hasSize(5000);
        assertThat(keys.get(PlanPages.DDL)).contains("more do not fit");
    }
}
