package io.rowferry.files.contract;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rowferry.testkit.Database;
import io.rowferry.testkit.Endpoints;
import io.rowferry.testkit.Sync;
import io.rowferry.testkit.contract.Results;
import io.rowferry.testkit.contract.StoredFiles;
import io.rowferry.testkit.contract.TargetUnderTest;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Files of one format in a folder. DuckDB reads them, except JSON, whose long numbers it would round. */
final class FolderTarget implements TargetUnderTest {
    private final Path root;
    private final String extension;
    private final StoredFiles files;

    FolderTarget(Path parent, String extension) {
        root = parent.resolve("out");
        assertThat(root.toFile().mkdir()).isTrue();
        this.extension = extension;
        files = new StoredFiles(root);
    }

    @Override
    public boolean can(Ability ability) {
        return false;
    }

    @Override
    public Sync sync(Database from, String mode) {
        return Sync.of(from, () -> Endpoints.folder(root), "fileName: t." + extension + ", mode: " + mode);
    }

    @Override
    public Sync back(Database to) {
        return Sync.of(
                Endpoints.folder(root),
                "path: '*." + extension + "'",
                to.endpoint("to"),
                "schema: " + to.schema + ", table: t, mode: Overwrite");
    }

    @Override
    public List<Map<String, String>> read() {
        List<Path> written = files.matching("(?!_rowferry/).*");
        try {
            return written.isEmpty()
                    ? List.of()
                    : extension.equals("jsonl") ? readJson(written) : readWithDuckDb(written);
        } catch (IOException | SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private List<Map<String, String>> readWithDuckDb(List<Path> written) throws SQLException {
        List<String> paths = written.stream().map(file -> "'" + file + "'").toList();
        String from = extension.equals("csv")
                ? "read_csv(" + paths + ", union_by_name = true, all_varchar = true, allow_quoted_nulls = false,"
                        + " header = true, delim = ',', quote = '\"', escape = '\"')"
                : "read_parquet(" + paths + ", union_by_name = true)";
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:;autoinstall_known_extensions=false")) {
            // DuckDB makes the text itself, since its driver would put old dates on the Julian calendar.
            String columns = Results.of(duckDb, "DESCRIBE FROM " + from).stream()
                    .map(column -> (column.get("column_type").equals("BLOB")
                                    ? "'\\x' || lower(hex(\"%1$s\"))"
                                    : "\"%1$s\"::VARCHAR")
                            .concat(" AS \"%1$s\"")
                            .formatted(column.get("column_name")))
                    .collect(joining(", "));
            return Results.of(duckDb, "SELECT " + columns + " FROM " + from);
        }
    }

    private static List<Map<String, String>> readJson(List<Path> written) throws IOException {
        List<Map<String, String>> rows = new ArrayList<>();
        Set<String> columns = new LinkedHashSet<>();
        for (Path file : written) {
            try (JsonParser json = new ObjectMapper().createParser(file.toFile())) {
                while (json.nextToken() != null) {
                    Map<String, String> row = new LinkedHashMap<>();
                    for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
                        row.put(
                                name,
                                json.nextToken().isStructStart()
                                        ? json.readValueAsTree().toString()
                                        : json.getValueAsString());
                    }
                    columns.addAll(row.keySet());
                    rows.add(row);
                }
            }
        }
        rows.forEach(row -> columns.forEach(column -> row.putIfAbsent(column, null)));
        return rows;
    }

    @Override
    public List<String> rejects() {
        return files.text("_rowferry/.*rejects.*").lines().toList();
    }

    @Override
    public String metadata() {
        return files.text("_rowferry/.*");
    }

    @Override
    public long stateSize() {
        return files.text("_rowferry/.*/state/.*").length();
    }

    @Override
    public List<String> leftovers() {
        return files.matching(".*\\.tmp").stream().map(Path::toString).toList();
    }
}
