package io.rowferry.jdbc;

import static java.util.stream.Collectors.joining;

import io.rowferry.testkit.Database;
import io.rowferry.testkit.Engine;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Random tables with cycles, self-references, composite keys, cascades and unique columns, and rows for them that keep
 * every constraint. Only the target declares the constraints, so the source can take its changes in any order.
 */
final class RandomSchema {
    private static final List<String> ACTIONS =
            List.of("", " ON DELETE RESTRICT", " ON DELETE CASCADE", " ON DELETE SET NULL");

    private record Reference(int parent, boolean required, String action) {}

    /** A parent is the id of a row, or 0 for NULL. */
    private record Row(int unique, int value, List<Integer> parents) {}

    private record Table(
            String name, boolean composite, boolean unique, List<Reference> references, TreeMap<Integer, Row> rows) {}

    private final Random random;
    private final List<Table> tables = new ArrayList<>();
    private int nextNumber = 1;

    RandomSchema(Random random) {
        this.random = random;
        int count = 4 + random.nextInt(2);
        for (int i = 0; i < count; i++) {
            List<Reference> references = new ArrayList<>();
            for (int n = random.nextInt(3); n > 0; n--) {
                int parent = random.nextInt(count);
                boolean required = parent < i && random.nextBoolean();
                references.add(new Reference(parent, required, ACTIONS.get(random.nextInt(required ? 3 : 4))));
            }
            tables.add(new Table("t" + i, random.nextInt(3) == 0, random.nextBoolean(), references, new TreeMap<>()));
        }
    }

    /** In an order that has nothing to do with the foreign keys. */
    List<String> names() {
        List<String> names = new ArrayList<>(tables.stream().map(Table::name).toList());
        Collections.shuffle(names, random);
        return names;
    }

    void create(Database database, boolean constraints) {
        List<String> later = new ArrayList<>();
        for (Table table : tables) {
            List<String> parts =
                    new ArrayList<>(List.of("id int NOT NULL", "part int NOT NULL", "u int NOT NULL", "v int"));
            List<String> keys = new ArrayList<>(List.of("PRIMARY KEY (" + key(table) + ")"));
            if (constraints && table.unique()) {
                keys.add("UNIQUE (u)");
            }
            for (int i = 0; i < table.references().size(); i++) {
                Reference reference = table.references().get(i);
                Table parent = tables.get(reference.parent());
                String required = reference.required() ? " NOT NULL" : "";
                parts.add("r" + i + " int" + required);
                parts.add("p" + i + " int" + required);
                String key = "FOREIGN KEY (r" + i + (parent.composite() ? ", p" + i : "") + ") REFERENCES "
                        + parent.name() + " (" + key(parent) + ")" + reference.action();
                if (constraints && database.engine == Engine.SQLITE) {
                    keys.add(key);
                } else if (constraints) {
                    later.add("ALTER TABLE " + table.name() + " ADD " + key);
                }
            }
            parts.addAll(keys);
            database.run("CREATE TABLE " + table.name() + " (" + String.join(", ", parts) + ")");
        }
        later.forEach(database::run);
    }

    private static String key(Table table) {
        return table.composite() ? "id, part" : "id";
    }

    /** Deletes, adds, changes and re-parents rows in one transaction. Some rows swap their unique values. */
    void change(Database source) {
        List<Map<Integer, Row>> before =
                tables.stream().map(table -> Map.copyOf(table.rows())).toList();
        for (Table table : tables) {
            List<Integer> freed = new ArrayList<>();
            table.rows().values().removeIf(row -> random.nextInt(4) == 0 && freed.add(row.unique()));
            for (int n = 2 + random.nextInt(3); n > 0; n--) {
                int unique = !freed.isEmpty() && random.nextBoolean() ? freed.remove(0) : nextNumber++;
                table.rows()
                        .put(
                                nextNumber++,
                                new Row(
                                        unique,
                                        0,
                                        Collections.nCopies(table.references().size(), -1)));
            }
            int one = anyId(table);
            int other = anyId(table);
            Row first = table.rows().get(one);
            Row second = table.rows().get(other);
            table.rows().put(one, new Row(second.unique(), first.value(), first.parents()));
            table.rows().put(other, new Row(first.unique(), random.nextInt(100), second.parents()));
        }
        for (Table table : tables) {
            table.rows()
                    .replaceAll((id, row) -> new Row(
                            row.unique(),
                            row.value(),
                            IntStream.range(0, row.parents().size())
                                    .mapToObj(i -> parent(
                                            table.references().get(i),
                                            row.parents().get(i)))
                                    .toList()));
        }
        source.run("BEGIN");
        for (int i = 0; i < tables.size(); i++) {
            write(source, tables.get(i), before.get(i));
        }
        source.run("COMMIT");
    }

    private int parent(Reference reference, int present) {
        Table parent = tables.get(reference.parent());
        if (parent.rows().containsKey(present) && random.nextInt(5) > 0) {
            return present;
        }
        return !reference.required() && random.nextInt(4) == 0 ? 0 : anyId(parent);
    }

    private int anyId(Table table) {
        return List.copyOf(table.rows().keySet())
                .get(random.nextInt(table.rows().size()));
    }

    private static void write(Database source, Table table, Map<Integer, Row> before) {
        new TreeMap<>(before).forEach((id, row) -> {
            if (!row.equals(table.rows().get(id))) {
                source.run("DELETE FROM " + table.name() + " WHERE id = " + id);
            }
        });
        table.rows().forEach((id, row) -> {
            if (!row.equals(before.get(id))) {
                source.run("INSERT INTO " + table.name() + " VALUES (" + id + ", " + id % 3 + ", " + row.unique() + ", "
                        + row.value()
                        + row.parents().stream()
                                .map(parent -> parent == 0 ? ", NULL, NULL" : ", " + parent + ", " + parent % 3)
                                .collect(joining())
                        + ")");
            }
        });
    }

    List<List<String>> contents(Database database) {
        return tables.stream()
                .map(table -> database.rows("SELECT * FROM " + table.name() + " ORDER BY id"))
                .toList();
    }

    @Override
    public String toString() {
        return tables.toString();
    }
}
