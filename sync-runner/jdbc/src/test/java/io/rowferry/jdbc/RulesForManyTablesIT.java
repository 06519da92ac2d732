package io.rowferry.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowferry.testkit.Database;
import io.rowferry.testkit.Engine;
import io.rowferry.testkit.Sync;
import io.rowferry.testkit.WithDatabases;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code incremental.ifMissing} and {@code columns.names} let one spec serve tables that differ. */
class RulesForManyTablesIT extends WithDatabases {
    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
        PRIMARY KEY; Upsert; cursor: changed; 1|5 2|0 3|0
        PRIMARY KEY; Append; cursor: changed; 1|0 2|0 3|0
        NOT NULL;    Upsert; cursor: changed; 1|5 3|0
        NOT NULL;    Append; cursor: changed; 1|5 3|0
        NOT NULL;    Upsert; cursor: id;      1|5 3|0
        NOT NULL;    Upsert; triggers: {};    1|5 3|0
        """)
    void aTableWithoutTheCursorOrAKeyIsReadWhole(String key, String mode, String way, String rows) {
        Database from = database(
                Engine.POSTGRESQL, "CREATE TABLE t (id int " + key + ", v int)", "INSERT INTO t VALUES (1, 0), (2, 0)");
        Database to = database(Engine.POSTGRESQL);
        Sync strict = Sync.of(from, to, mode).with("incremental: {" + way + "}");
        strict.failsAsOneOf("ColumnMismatch", "KeyMissing");
        Sync sync = strict.with("incremental: {ifMissing: ReadAll}");
        assertThat(sync.plan().path()).anyMatch(line -> line.contains("every run reads all its rows"));
        sync.copies();
        from.run("UPDATE t SET v = 5 WHERE id = 1", "DELETE FROM t WHERE id = 2", "INSERT INTO t VALUES (3, 0)");
        assertThat(sync.succeeds().rowsRead()).isEqualTo(2);
        assertThat(to.rows()).containsExactlyInAnyOrder(rows.split(" ", -1));
    }

    @Test
    void rowsThatACursorGatheredAreNotOverwrittenUnasked() {
        Database from = database(Engine.SQLITE, "CREATE TABLE t (n integer, v integer)", "INSERT INTO t VALUES (1, 1)");
        Database to = database(Engine.SQLITE);
        Sync sync = Sync.of(from, to, "Append").with("incremental: {cursor: 'n', ifMissing: ReadAll}");
        sync.copies();
        from.run("DELETE FROM t", "INSERT INTO t VALUES (2, 2)");
        sync.succeeds();
        from.run("ALTER TABLE t DROP COLUMN n");
        sync.fails("FullRefreshNeeded", "lost its cursor");
        assertThat(to.rows()).containsExactly("1|1", "2|2");
        sync.refresh();
        sync.succeeds();
        assertThat(to.rows()).containsExactly("NULL|2");
    }

    @Test
    void columnsGetTheirNamesByRuleUnlessTwoCollide() {
        Database from = database(
                Engine.SQLITE,
                "CREATE TABLE t (OrderID integer PRIMARY KEY, \"Ship To\" text, LastName text)",
                "INSERT INTO t VALUES (1, 'a', 'b')");
        Database to = database(Engine.POSTGRESQL);
        Sync sync = Sync.of(from, to, "Upsert").with("columns: {names: SnakeCase, mask: [{name: '*_name', value: x}]}");
        sync.copies();
        sync.copies();
        assertThat(to.rows("SELECT order_id, ship_to, last_name FROM t")).containsExactly("1|a|x");
        from.run("ALTER TABLE t ADD COLUMN order_id integer");
        sync.fails("ColumnMismatch", "'OrderID' and 'order_id'");
    }
}
