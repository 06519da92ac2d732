package io.rowferry.testkit.contract;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowferry.testkit.Database;
import io.rowferry.testkit.Engine;
import io.rowferry.testkit.OnEachEngine;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Whatever Rowferry writes, an independent reader gets the source's values back, and so does Rowferry. */
public interface ValuesContract extends Contract {
    @OnEachEngine
    default void randomValuesOfEveryTypeComeBackUnchanged(Engine source) {
        Random random = new Random(SEED);
        List<RandomColumn> columns = RandomColumn.of(source);
        Database from = database(
                source,
                columns.stream()
                        .map(column -> column.name() + " " + column.type())
                        .collect(joining(", ", "CREATE TABLE t (id int PRIMARY KEY, ", ")")),
                "BEGIN");
        List<List<Object>> written = new ArrayList<>();
        for (int id = 0; id < 150; id++) {
            List<Object> values = new ArrayList<>();
            for (RandomColumn column : columns) {
                values.add(random.nextInt(10) == 0 ? null : column.generator().apply(random));
            }
            written.add(values);
            from.insert("t", Stream.concat(Stream.of(id), values.stream()).toArray());
        }
        from.run("COMMIT");

        sync(from, "Overwrite").succeeds();
        hasValues("an independent reader", target().read(), columns, written);
        Database back = database(Engine.POSTGRESQL);
        target().back(back).succeeds();
        hasValues("Rowferry", Results.of(back.connection(), "SELECT * FROM t"), columns, written);
    }

    private static void hasValues(
            String reader, List<Map<String, String>> rows, List<RandomColumn> columns, List<List<Object>> written) {
        assertThat(rows.stream().map(row -> Integer.valueOf(row.get("id"))).sorted())
                .containsExactlyElementsOf(
                        IntStream.range(0, written.size()).boxed().toList());
        Map<String, String> wrong = new TreeMap<>();
        for (Map<String, String> row : rows) {
            for (int i = 0; i < columns.size(); i++) {
                RandomColumn column = columns.get(i);
                Object value = written.get(Integer.parseInt(row.get("id"))).get(i);
                String wanted = value instanceof byte[] bytes ? Results.hex(bytes) : Objects.toString(value, null);
                if (!column.same(wanted, row.get(column.name()))) {
                    wrong.putIfAbsent(column.name(), "<" + wanted + "> became <" + row.get(column.name()) + ">");
                }
            }
        }
        assertThat(wrong).as("what %s read, with seed %d", reader, SEED).isEmpty();
    }
}
