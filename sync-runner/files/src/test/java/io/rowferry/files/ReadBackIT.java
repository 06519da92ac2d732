package io.rowferry.files;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowferry.engine.connector.Endpoint;
import io.rowferry.testkit.Database;
import io.rowferry.testkit.Endpoints;
import io.rowferry.testkit.Engine;
import io.rowferry.testkit.Sync;
import io.rowferry.testkit.WithDatabases;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rowferry reads back whatever it writes, also where that is past the limits for other people's files. */
class ReadBackIT extends WithDatabases {
    private static final List<String> POSTGRESQL = List.of(
            "numeric|repeat('9', 3000)::numeric",
            "numeric|('-0.' || repeat('1', 2000))::numeric",
            "float8|'-0'",
            "json|'\"\\ud800\"'",
            "jsonb|(repeat('[', 1500) || repeat(']', 1500))::jsonb",
            "jsonb|repeat('9', 1500)::jsonb",
            "jsonb|('{\"' || repeat('k', 60000) || '\":1}')::jsonb");
    private static final List<String> MYSQL =
            List.of("text|x'006100'", "year|0", "bigint unsigned|18446744073709551615", "time(6)|'-838:59:59'");

    @ParameterizedTest
    @ValueSource(strings = {"t.csv, format: {header: false}", "t.jsonl", "t.parquet"})
    void extremeValuesComeBackUnchanged(String file) {
        roundTrip(database(Engine.POSTGRESQL), POSTGRESQL, file);
        roundTrip(database(Engine.MYSQL), MYSQL, file);
    }

    private void roundTrip(Database database, List<String> typesAndValues, String file) {
        IntFunction<String[]> column = i -> typesAndValues.get(i).split("\\|", 2);
        int count = typesAndValues.size();
        String definition = list(count, i -> "c" + i + " " + column.apply(i)[0]);
        database.run(
                "CREATE TABLE t (" + definition + ")",
                "CREATE TABLE back (" + definition + ")",
                "INSERT INTO t VALUES (" + list(count, i -> column.apply(i)[1]) + ")");
        Endpoint files = Endpoints.folder(folder.resolve(database.schema));
        Sync.of(database, () -> files, "mode: Overwrite, fileName: " + file).succeeds();
        Sync.of(files, "path: 't.*'", database.endpoint("to"), "mode: Append, table: back, schema: " + database.schema)
                .succeeds();
        String select = "SELECT " + list(count, i -> "concat(c" + i + ")") + " FROM ";
        assertThat(database.rows(select + "back")).isEqualTo(database.rows(select + "t"));
    }

    private static String list(int count, IntFunction<String> item) {
        return IntStream.range(0, count).mapToObj(item).collect(joining(", "));
    }
}
