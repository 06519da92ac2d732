package io.rowferry.lake;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowferry.api.run.RowChanges;
import io.rowferry.testkit.Sync;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a run writes when few of its rows have changed, and how it marks deleted ones. */
class ChangedRowsIT extends WithLake {
    private static final String THREE_ROWS =
            "CREATE TABLE t (id int PRIMARY KEY, v text); INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c')";

    private String addedRows() {
        return table().currentSnapshot().summary().get("added-records");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Overwrite", "Upsert", "Upsert, deleteMissing: true, partitionBy: [day]"})
    void anUnchangedRunWritesNoFileAndTheSmallestChangeArrives(String mode) {
        sql("""
                CREATE TABLE t (id int PRIMARY KEY, day date, d float8, n numeric(9,2), at timestamptz, list int[], v text);
                INSERT INTO t SELECT i, date '2027-01-01' + i % 2, 0, 1.5, '2027-01-01 10:00:00.5+00', '{1,NULL}', '' FROM generate_series(1, 9) i""");
        Sync task = load("mode: " + mode);
        task.succeeds();
        List<Path> first = files(home, ".parquet");

        sql("UPDATE t SET id = id WHERE id < 5");
        assertThat(task.before(
                                "commit",
                                () -> assertThat(files(home, ".parquet")).isEqualTo(first))
                        .counts())
                .isEqualTo("+9 -0");
        task.with("check: Checksum").succeeds();
        assertThat(files(home, ".parquet")).isEqualTo(first);
        assertThat(table().snapshots()).hasSize(1);

        sql("UPDATE t SET d = '-0' WHERE id = 1");
        assertThat(task.succeeds().changes()).isEqualTo(mode.equals("Overwrite") ? null : new RowChanges(0, 1, 8));
        assertThat(addedRows()).isEqualTo(mode.equals("Overwrite") ? "9" : "1");
        assertThat(rows().get(0)).contains("|-0.0|");
        sql("UPDATE t SET v = NULL WHERE id = 2");
        task.copies();
    }

    /** The two values are the keys of two rows. Then one of them takes the other's place in a second column. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            boolean       | true                                 | false
            int           | -1                                   | 2147483647
            bigint        | 4294967296                           | 1
            real          | NaN                                  | 0.1
            float8        | 0.1                                  | 0.10000000000000002
            numeric(9,2)  | -0.01                                | 0.01
            numeric(30,3) | 123456789012345678901234567.001      | -0.001
            date          | 0001-01-01                           | 9999-12-31
            time          | 00:00:00                             | 00:00:00.000001
            timestamptz   | 1969-12-31 23:59:59.999999+00        | 1970-01-01 00:00:00+00
            uuid          | a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11 | a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a12
            bytea         | \\x                                  | \\x00
            text          | sixteen bytes ok                     | sixteen bytes ok!
            int[]         | {1,NULL}                             | {1}
            """)
    void valuesThatDifferLeastAreToldApartAsKeysAndInRows(String type, String one, String other) {
        sql("CREATE TABLE t (k %1$s PRIMARY KEY, v %1$s); INSERT INTO t VALUES ('%2$s', '%2$s'), ('%3$s', NULL)"
                .formatted(type, one, other));
        Sync task = load("mode: Upsert, key: [k]");
        task.succeeds();
        assertThat(task.succeeds().changes()).isEqualTo(new RowChanges(0, 0, 2));

        sql("UPDATE t SET v = '" + other + "' WHERE v IS NOT NULL");
        assertThat(task.succeeds().changes()).isEqualTo(new RowChanges(0, 1, 1));
        assertThat(rows()).hasSize(2);
    }

    @Test
    void rowsAreRecognisedInFilesFromBeforeTheirColumnsWereWidenedOrAdded() {
        sql("""
                CREATE TABLE t (id int PRIMARY KEY, f real, n numeric(9,2));
                INSERT INTO t VALUES (1, 0.5, 1.5), (2, 0.5, 1.5), (3, NULL, NULL)""");
        Sync task = load("mode: Upsert");
        task.succeeds();
        table().updateSchema()
                .updateColumn("id", Types.LongType.get())
                .updateColumn("f", Types.DoubleType.get())
                .updateColumn("n", Types.DecimalType.of(30, 2))
                .addColumn("v", Types.StringType.get())
                .commit();
        sql("ALTER TABLE t ALTER id TYPE bigint, ALTER f TYPE float8, ADD v text; UPDATE t SET v = 'b' WHERE id = 2");

        assertThat(task.succeeds().changes()).isEqualTo(new RowChanges(0, 1, 2));
        assertThat(task.succeeds().changes()).isEqualTo(new RowChanges(0, 0, 3));
        assertThat(rows()).containsExactly("1|0.5|1.50|null", "2|0.5|1.50|b", "3|null|null|null");
    }

    @Test
    void aKeyOfZeroReplacesOneOfNegativeZero() {
        sql("CREATE TABLE t (k float8 PRIMARY KEY); INSERT INTO t VALUES ('-0')");
        Sync task = load("mode: Upsert, key: [k]");
        task.succeeds();
        sql("UPDATE t SET k = 0");
        task.succeeds();
        assertThat(rows()).containsExactly("0.0");
    }

    /** A run that brings most of the table's rows compares them in one reading, and a smaller one in two. */
    @ParameterizedTest
    @ValueSource(ints = {10, 100})
    void anUpsertOfFewOrOfAllRowsWritesOnlyThoseThatDiffer(int brought) {
        sql("CREATE TABLE t (v text, id int PRIMARY KEY); INSERT INTO t SELECT 'a', generate_series(1, 100)");
        Sync task = load("mode: Upsert");
        task.succeeds();
        sql("UPDATE t SET v = 'b' WHERE id IN (3, 9); INSERT INTO t VALUES ('new', 0)");

        assertThat(task.with("source: {where: 'id <= " + brought + "'}")
                        .succeeds()
                        .changes())
                .isEqualTo(new RowChanges(1, 2, brought - 2));

        assertThat(addedRows()).isEqualTo("3");
        assertThat(task.differences()).isEmpty();
    }

    @Test
    void anOverwriteMendsWhatAnotherTaskHasEditedAndTellsRepeatedRowsApart() {
        sql("CREATE TABLE t (id int, v text); INSERT INTO t VALUES (1, 'a'), (1, 'a'), (2, 'b')");
        Sync task = load("mode: Overwrite");
        task.succeeds();
        sql("DELETE FROM t; INSERT INTO t VALUES (1, 'a'), (2, 'b'), (2, 'b')");
        task.succeeds();
        assertThat(rows()).containsExactly("1|a", "2|b", "2|b");

        load("query: \"SELECT 1 AS id, 'theirs' AS extra\"", "mode: Upsert, key: [id]")
                .succeeds();
        task.succeeds();
        assertThat(rows()).containsExactly("1|a|null", "2|b|null", "2|b|null");
    }

    @Test
    void aRowThatWasUnchangedIsWrittenIfAnotherWriterChangesItBeforeTheCommit() {
        sql(THREE_ROWS);
        Sync ours = load("mode: Upsert, key: [id], shared: true");
        ours.succeeds();
        Sync theirs = load("query: \"SELECT 2 AS id, 'theirs' AS v\"", "mode: Upsert, key: [id], shared: true");

        ours.before("commit", theirs::succeeds).succeeds();

        assertThat(rows()).containsExactly("1|a", "2|b", "3|c");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "target: {mode: Overwrite}",
                "target: {deleteMissing: true, partitionBy: [v]}, incremental: {cursor: 'n'}",
                "incremental: {triggers: {}}"
            })
    void markedRowsKeepTheirLastValuesAndTheirTimeUntilTheyReturn(String fields) {
        sql(
                "CREATE TABLE t (id int PRIMARY KEY, v text, n bigserial); INSERT INTO t SELECT generate_series(0, 7), '0'");
        Sync task = load("mode: Upsert, deletes: Mark").with(fields);
        Random random = new Random(3);
        Map<String, String> lastSeen = new TreeMap<>();
        Map<String, String> markedAt = new TreeMap<>();
        for (int round = 0; round < 4; round++) {
            for (int i = 0; i < 6; i++) {
                int id = random.nextInt(8);
                sql("DELETE FROM t WHERE id = " + id
                        + (random.nextBoolean()
                                ? "; INSERT INTO t VALUES (" + id + ", '" + random.nextInt(2) + "')"
                                : ""));
            }
            List<String> now = sql("SELECT * FROM t");
            now.forEach(row -> lastSeen.put(row.substring(0, 1), row));

            long deleted = (round == 2 ? task.refresh() : task.copies()).rowsDeleted();

            List<String> stored = rows();
            assertThat(stored)
                    .map(row -> row.substring(0, row.lastIndexOf('|')))
                    .containsExactlyElementsOf(lastSeen.values());
            for (String row : stored) {
                String values = row.substring(0, row.lastIndexOf('|'));
                assertThat(row.endsWith("|null")).as(row).isEqualTo(now.contains(values));
                if (!now.contains(values)) {
                    deleted -= markedAt.putIfAbsent(values, row) == null ? 1 : 0;
                    assertThat(row).isEqualTo(markedAt.get(values));
                }
            }
            assertThat(deleted).as("deletes that were counted and not marked").isZero();
        }
        assertThat(markedAt).hasSizeGreaterThan(2);
    }

    @Test
    void anExistingTableGetsTheMarkAndMarkedRowsLoseAnExcludedColumn() {
        sql(THREE_ROWS);
        load("mode: Overwrite").succeeds();
        Sync task = load("mode: Overwrite, deletes: Mark");
        sql("DELETE FROM t WHERE id = 2");
        assertThat(task.syncs()).isEqualTo("+2 -1");
        assertThat(task.syncs()).isEqualTo("+2 -0");
        assertThat(table().snapshots()).hasSize(2);

        sql("DELETE FROM t WHERE id = 3");
        Sync withheld = task.with("columns: {exclude: [v]}");
        withheld.refresh();
        assertThat(duckDb("SELECT id, v, _deleted_at IS NULL FROM t ORDER BY id"))
                .containsExactly("1|null|true", "2|null|false", "3|null|false");
        table().newScan().planFiles().forEach(file -> assertThat(file.deletes()).isEmpty());

        sql("DELETE FROM t");
        withheld.fails("EmptySource");
        assertThat(withheld.with("target: {allowEmpty: true}").counts()).isEqualTo("+0 -1");
        assertThat(withheld.counts()).as("marked rows need no guard").isEqualTo("+0 -0");
    }
}
