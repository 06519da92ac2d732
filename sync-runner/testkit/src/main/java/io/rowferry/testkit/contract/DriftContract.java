package io.rowferry.testkit.contract;

import static io.rowferry.testkit.contract.TargetUnderTest.Ability.UPDATES;

import io.rowferry.testkit.Database;
import io.rowferry.testkit.Engine;
import io.rowferry.testkit.Sync;
import org.junit.jupiter.api.Test;

/** The target follows a source whose columns change. */
public interface DriftContract extends Contract {
    @Test
    default void aNewColumnIsAdded() {
        Database from = keyedSource("(1, 'a')");
        Sync sync = sync(from, "Overwrite");
        sync.succeeds();
        from.run("ALTER TABLE t ADD extra int NOT NULL DEFAULT 5");
        sync.succeeds();
        holds("1|a|5");
    }

    @Test
    default void aNewColumnIsIgnoredOrRefusedIfTheTaskSaysSo() {
        Database from = keyedSource("(1, 'a')");
        Sync sync = sync(from, "Overwrite");
        sync.succeeds();
        from.run("ALTER TABLE t ADD extra int NOT NULL DEFAULT 5", "UPDATE t SET v = 'b'");
        sync.with("target: {newColumns: Fail}").fails("ColumnMismatch", "'extra'");
        holds("1|a");
        sync.with("target: {newColumns: Ignore}").succeeds();
        holds("1|b");
    }

    @Test
    default void rowsThatWereAppendedBeforeAColumnCameHaveNullThere() {
        Database from = keylessSource("(1, 'a')");
        Sync sync = sync(from, "Append").with("incremental: {cursor: id}");
        sync.succeeds();
        from.run("ALTER TABLE t ADD extra int", "INSERT INTO t VALUES (2, 'b', 5)");
        sync.succeeds();
        holds("1|a|NULL", "2|b|5");
    }

    @Test
    default void widerValuesArriveOnceTheSourcesColumnsAreWider() {
        Database from = database(
                Engine.POSTGRESQL,
                "CREATE TABLE t (id int PRIMARY KEY, n int, v varchar(3))",
                "INSERT INTO t VALUES (1, 1, 'a')");
        Sync sync = sync(from, "Overwrite");
        sync.succeeds();
        from.run(
                "ALTER TABLE t ALTER n TYPE bigint, ALTER v TYPE varchar(40)",
                "INSERT INTO t VALUES (2, 5000000000, 'a.long.address@example.com')");
        sync.succeeds();
        holds("1|1|a", "2|5000000000|a.long.address@example.com");
    }

    @Test
    default void anUpsertKeepsTheOldValuesOfADroppedColumn() {
        Database from = database(
                Engine.POSTGRESQL,
                "CREATE TABLE t (id int PRIMARY KEY, gone int, n int)",
                "INSERT INTO t VALUES (1, 2, 3)");
        Sync sync = sync(from, "Upsert");
        if (refusesWithout(UPDATES, sync, "cannot be updated by key")) {
            return;
        }
        sync.succeeds();
        from.run("ALTER TABLE t DROP gone", "UPDATE t SET n = 4", "INSERT INTO t VALUES (2, 5)");
        sync.succeeds();
        holds("1|2|4", "2|NULL|5");
    }
}
