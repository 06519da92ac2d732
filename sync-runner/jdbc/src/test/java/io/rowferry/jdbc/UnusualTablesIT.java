package io.rowferry.jdbc;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowferry.testkit.Database;
import io.rowferry.testkit.Engine;
import io.rowferry.testkit.OnEachServer;
import io.rowferry.testkit.Sync;
import io.rowferry.testkit.WithDatabases;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tables and values that are valid in their source, and that a target takes only with some care. */
class UnusualTablesIT extends WithDatabases {
    @ParameterizedTest
    @CsvSource({"200, varchar(50), 50", "120, char(30), 30", "400, varchar(8), 8"})
    void aWideTableFitsInnoDbsPage(int count, String type, int length) {
        Database from = database(
                Engine.POSTGRESQL,
                IntStream.range(0, count)
                        .mapToObj(i -> ", c" + i + " " + type)
                        .collect(joining("", "CREATE TABLE t (id int PRIMARY KEY", ")")),
                "INSERT INTO t VALUES (1"
                        + (", repeat('" + (length > 8 ? "订" : "x") + "', " + length + ")").repeat(count) + ")");
        Database to = database(Engine.MYSQL);
        Sync.of(from, to, "Overwrite").succeeds();
        from.run("UPDATE t SET c0 = repeat('y', " + length + ")");
        Sync.of(from, to, "Overwrite").succeeds();
        assertThat(to.rows()).isEqualTo(from.rows());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            POSTGRESQL | MYSQL      | "Val" int, val int, "end " int, "😀" int | 3
            POSTGRESQL | MYSQL      | "İl" int, il int, "ΟΣ" int, "οσ" int, "ß" int, ss int, "é" int, e int | 2
            POSTGRESQL | SQLITE     | "Val" int, val int, "VAL" int, "É" int, "é" int | 2
            SQLITE     | POSTGRESQL | xmin int, "订单订单订单订单订单订单订单订单订单订单订单" int, "" int | 3""")
    void aPlanGivesTheMapThatMendsEveryName(Engine source, Engine target, String columns, int faults) {
        Database from = database(source, "CREATE TABLE t (id int, " + columns + ")", "INSERT INTO t (id) VALUES (1)");
        Sync sync = Sync.of(from, database(target), "Overwrite");
        String message = sync.preview(0).problems().get(0).message();
        assertThat(message.split("because", -1)).hasSize(faults + 1);
        sync.with("columns: {map: " + message.substring(message.indexOf('['), message.length() - 1) + "}")
                .copies();
    }

    @Test
    void aPlanForeseesATableThatCannotBeCreated() {
        Database from = database(
                Engine.POSTGRESQL,
                IntStream.range(0, 480)
                        .mapToObj(i -> "c" + i + " numeric(38, 10)")
                        .collect(joining(", ", "CREATE TABLE t (", ")")));
        assertThat(Sync.of(from, database(Engine.MYSQL), "Append").plan().problems())
                .singleElement()
                .satisfies(problem -> assertThat(problem.message()).contains("decimals", "columns.exclude"));
        Sync reserved = Sync.of(from, database(Engine.SQLITE), "Append").with("target: {table: SQLite_t}");
        assertThat(reserved.plan().problems())
                .singleElement()
                .satisfies(problem -> assertThat(problem.message()).contains("reserves", "target.table"));
    }

    @Test
    void sixteenBytesAndAUuidConvertBothWays() {
        Database mysql = database(
                Engine.MYSQL,
                "CREATE TABLE t (id binary(16) PRIMARY KEY)",
                "INSERT INTO t VALUES (x'00112233445566778899aabbccddeeff')");
        Database postgres = database(Engine.POSTGRESQL, "CREATE TABLE t (id uuid PRIMARY KEY)");
        Sync.of(mysql, postgres, "Overwrite").copies();
        assertThat(postgres.rows()).containsExactly("00112233-4455-6677-8899-aabbccddeeff");
        postgres.run("UPDATE t SET id = 'ff112233-4455-6677-8899-aabbccddee00'");
        Sync.of(postgres, mysql, "Overwrite").copies();
        assertThat(mysql.rows("SELECT hex(id) FROM t")).containsExactly("FF112233445566778899AABBCCDDEE00");
    }

    @ParameterizedTest
    @CsvSource({"MYSQL, false", "MYSQL, true", "POSTGRESQL, false", "POSTGRESQL, true"})
    void anEnumKeepsItsEmojiAndItsEmptyValue(Engine engine, boolean onlyReads) {
        Database from = database(
                Engine.MYSQL,
                "CREATE TABLE t (id int PRIMARY KEY, e enum('😀', '😎', 'why?'), s set('a', '😀', '😎'), p enum('it''s')) COLLATE utf8mb4_bin",
                "INSERT IGNORE INTO t VALUES (1, '😎', 'a,😎', 'it''s'), (2, 'why?', '', 'wrong')");
        if (onlyReads) {
            from.loginWith("SELECT");
        }
        Database to = database(engine);
        Sync sync = Sync.of(from, to, "Overwrite, structure: Full");
        sync.copies();
        from.run("UPDATE t SET e = '😀' WHERE id = 2");
        sync.copies();
        assertThat(to.rows("SELECT * FROM t ORDER BY id")).containsExactly("1|😎|a,😎|it's", "2|😀||");
    }

    @Test
    void anEmojiIsNotTakenForAnotherLabel() {
        Database from = database(Engine.SQLITE, "CREATE TABLE t (e text)", "INSERT INTO t VALUES ('😀')");
        Database to = database(Engine.MYSQL, "CREATE TABLE t (e enum('😀', 'b') COLLATE utf8mb4_general_ci)");
        Sync.of(from, to, "Overwrite").copies();
        from.run("UPDATE t SET e = '😎'");
        Sync.of(from, to, "Overwrite").fails("DirtyRows", "labels");
    }

    @OnEachServer
    void sqlitesLettersAreBooleansAndItsNumbersNeedAUnit(Engine engine) {
        Database from = database(
                Engine.SQLITE,
                "CREATE TABLE t (id int PRIMARY KEY, b BOOLEAN, at DATETIME)",
                "INSERT INTO t VALUES (1, 't', 1700000000), (2, 'f', NULL), (3, 'TRUE', NULL), (4, 0, NULL)");
        Database to = database(
                engine,
                "CREATE TABLE t (id int PRIMARY KEY, b boolean, at " + engine.pick("timestamp", "datetime", "") + ")");
        Sync sync = Sync.of(from, to, "Overwrite");
        sync.fails("DirtyRows", "datetime(\"at\", 'unixepoch')");
        sync.with("columns: {map: [{to: at, expression: \"datetime(at, 'unixepoch')\"}]}")
                .succeeds();
        assertThat(to.rows("SELECT id FROM t WHERE b ORDER BY 1")).containsExactly("1", "3");
        assertThat(to.rows("SELECT id FROM t WHERE at = '2023-11-14 22:13:20'")).containsExactly("1");
    }

    @Test
    void anIdentityThatCannotBeUpdatedHasARemedy() {
        Database from =
                database(Engine.SQLITE, "CREATE TABLE t (id int PRIMARY KEY, n int)", "INSERT INTO t VALUES (1, 7)");
        Database to = database(
                Engine.POSTGRESQL,
                "CREATE TABLE t (id int PRIMARY KEY, n int GENERATED ALWAYS AS IDENTITY)",
                "INSERT INTO t (id) VALUES (1)");
        Sync.of(from, to, "Upsert").fails("ColumnMismatch", "\"n\"", "GENERATED BY DEFAULT", "columns.exclude");
    }

    @Test
    void aNumberWithoutAPrecisionIsACursorAsLongAsItIsWhole() {
        Database from = database(
                Engine.POSTGRESQL, "CREATE TABLE t (id numeric PRIMARY KEY)", "INSERT INTO t VALUES (1), (2.0)");
        Sync sync = Sync.of(from, database(Engine.POSTGRESQL), "Append").with("incremental: {cursor: id}");
        sync.succeeds();
        from.run("INSERT INTO t VALUES (3)");
        assertThat(sync.copies().rowsWritten()).isEqualTo(1);
        from.run("INSERT INTO t VALUES (3.5)");
        sync.fails("InvalidSpec", "no integer");
    }
}
