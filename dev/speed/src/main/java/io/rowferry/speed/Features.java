package io.rowferry.speed;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Tables of other shapes than the usual one, and the features that change how rows are written. All are from PostgreSQL. */
record Features(Race race, Orders orders, Tools tools) {
    private static final Server PG = Server.POSTGRESQL;
    private static final String TABLE = "shaped";
    private static final String OVERWRITE = ", mode: Overwrite";
    private static final int SMALL_ROWS = 1000;

    /**
     * A table whose first column is its key, and which has the integer {@code v}.
     *
     * @param select its columns, from the row's number {@code n}
     * @param divisor it has the benchmark's rows divided by this
     */
    private record Shape(String name, String select, int divisor, List<String> indexes) {}

    private static final Shape KEYLESS =
            new Shape("no key", "n AS id, n AS v, repeat(md5(n::text), 2) AS note", 1, List.of());

    private static final List<Shape> SHAPES = List.of(
            new Shape(
                    "200 columns",
                    IntStream.range(0, 99)
                            .mapToObj(i -> "n * " + i + " % 9973 AS n" + i + ", left(md5(n::text), " + (1 + i % 12)
                                    + ") AS t" + i)
                            .collect(joining(", ", "n AS id, n AS v, ", "")),
                    10,
                    List.of()),
            new Shape(
                    "JSON",
                    "n AS id, n AS v, jsonb_build_object('sku', md5(n::text), 'sizes', jsonb_build_array(n, n % 7, 1.5), 'maker', jsonb_build_object('name', 'Müller', 'since', n % 99)) AS body",
                    2,
                    List.of()),
            new Shape(
                    "a text key",
                    "concat('user', n * 7919::bigint % 100000007, '@example.com') AS id, n AS v, md5(n::text) AS note",
                    1,
                    List.of()),
            new Shape("a UUID key", "md5(n::text)::uuid AS id, n AS v, repeat(md5(n::text), 2) AS note", 1, List.of()),
            new Shape(
                    "three secondary indexes",
                    "n AS id, n AS v, md5(n::text) AS code, n % 1000 AS shop, date '2020-01-01' + n % 2000 AS day",
                    2,
                    List.of("code", "shop", "day")),
            KEYLESS);

    void shapes() {
        for (Shape shape : SHAPES) {
            for (int rows : List.of(SMALL_ROWS, orders.rows() / shape.divisor())) {
                PG.create(Server.FROM);
                PG.sql(Server.FROM, "DROP TABLE IF EXISTS " + TABLE);
                PG.sql(Server.FROM, statements(shape, rows));
                PG.sql(Server.FROM, "VACUUM (FREEZE, ANALYZE) " + TABLE);
                String digest = "SELECT count(*), sum(hashtext(t::text)) FROM " + TABLE + " t";
                String expected = PG.sql(Server.FROM, digest);
                Runnable check = () -> Race.require(PG.sql(Server.TO, digest), expected);
                Runnable empty = () -> PG.reset(statements(shape, 0));
                String rowferry = tools.rowferry(PG, PG, TABLE, OVERWRITE, "");
                race.run(
                        shape.name() + ", " + rows + " rows",
                        List.of(
                                Race.Entry.checked("the pipe", empty, Tools.pipe(PG, PG, TABLE), check),
                                Race.Entry.checked("the first load", empty, rowferry, check),
                                Race.Entry.checked(
                                        "1% changed",
                                        () -> PG.sql(
                                                Server.TO,
                                                "UPDATE " + TABLE + " SET v = 0 WHERE v % 100 = 0",
                                                "VACUUM ANALYZE " + TABLE,
                                                "CHECKPOINT"),
                                        rowferry,
                                        check)));
            }
        }
        PG.sql(Server.FROM, "DROP TABLE " + TABLE);
    }

    private static String[] statements(Shape shape, int rows) {
        return Stream.concat(
                        Stream.of(
                                "CREATE TABLE " + TABLE + " AS SELECT " + shape.select() + " FROM generate_series(1, "
                                        + rows + ") n",
                                shape.equals(KEYLESS) ? "SELECT" : "ALTER TABLE " + TABLE + " ADD PRIMARY KEY (id)"),
                        shape.indexes().stream().map(column -> "CREATE INDEX ON " + TABLE + " (" + column + ")"))
                .toArray(String[]::new);
    }

    /** Each feature makes a first load into a table that it creates, and then a run in which nothing has changed. */
    void features() {
        for (int rows : List.of(SMALL_ROWS, orders.rows())) {
            String table = Orders.table(PG, rows);
            Runnable complete =
                    () -> Race.require(String.valueOf((long) race.reported("rowsWritten")), String.valueOf(rows));
            Map<String, String> commands = new LinkedHashMap<>();
            commands.put("a plain Overwrite", tools.rowferry(PG, PG, table, OVERWRITE, ""));
            commands.put(
                    "two masks",
                    tools.rowferry(
                            PG,
                            PG,
                            table,
                            OVERWRITE,
                            ", columns: {mask: [{name: note, with: Email}, {name: status, with: Hash}]}"));
            commands.put("History", tools.rowferry(PG, PG, table, ", mode: History", ""));
            commands.put("triggers", tools.rowferry(PG, PG, table, ", mode: Upsert", ", incremental: {triggers: {}}"));
            commands.put("into SQLite", tools.intoSqlite(table));
            List<Race.Entry> entries = new ArrayList<>();
            commands.forEach((feature, command) -> {
                entries.add(Race.Entry.checked(feature, this::reset, command, complete));
                entries.add(Race.Entry.checked(
                        feature + ", none changed",
                        () -> PG.sql(Server.TO, "VACUUM ANALYZE", "CHECKPOINT"),
                        command,
                        () -> {}));
            });
            entries.add(Race.Entry.checked("psql into sqlite3", this::reset, tools.pipeIntoSqlite(table), () -> {}));
            race.run("features, " + rows + " rows", entries);
            race.execute(
                    "bash", "-c", requireNonNull(commands.get("triggers")).replace("rowferry run", "rowferry cleanup"));
        }
    }

    private void reset() {
        PG.reset();
        race.execute("rm", "-f", tools.sqliteFile().toString());
    }
}
