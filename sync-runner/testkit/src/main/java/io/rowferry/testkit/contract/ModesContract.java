package io.rowferry.testkit.contract;

import static io.rowferry.testkit.contract.TargetUnderTest.Ability.SQL;
import static io.rowferry.testkit.contract.TargetUnderTest.Ability.UPDATES;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowferry.api.run.RunReport;
import io.rowferry.testkit.Database;
import io.rowferry.testkit.Engine;
import io.rowferry.testkit.Sync;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What each mode leaves in the target. */
public interface ModesContract extends Contract {
    @Test
    default void anOverwriteLeavesExactlyTheSourcesRows() {
        Database from = keyedSource("(1, 'same'), (2, 'a'), (3, 'gone'), (5, NULL), (6, 'x')");
        sync(from, "Overwrite").succeeds();
        from.run("DELETE FROM t", "INSERT INTO t VALUES (1, 'same'), (2, 'A'), (4, 'new'), (5, ''), (6, 'x ')");
        RunReport report = sync(from, "Overwrite").succeeds();
        holds("1|same", "2|A", "4|new", "5|", "6|x ");
        assertThat(List.of(report.rowsRead(), report.rowsWritten())).containsOnly(5L);
        if (target().can(SQL)) {
            assertThat(report.rowsDeleted()).isEqualTo(1);
        }
    }

    @Test
    default void rowsWithoutAKeyArriveAsOftenAsTheSourceHasThem() {
        Database from = keylessSource("(1, 'a'), (1, 'a'), (NULL, NULL), (NULL, NULL), (2, 'b')");
        sync(from, "Overwrite").succeeds();
        from.run("DELETE FROM t WHERE id = 2");
        assertThat(sync(from, "Overwrite").succeeds().rowsWritten()).isEqualTo(4);
        holds("1|a", "1|a", "NULL|NULL", "NULL|NULL");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    default void anEmptySourceEmptiesATargetOnlyIfItMay(boolean keyed) {
        Database from = keyed ? keyedSource("(1, 'a')") : keylessSource("(1, 'a')");
        Sync sync = sync(from, "Overwrite");
        sync.succeeds();
        from.run("DELETE FROM t");
        sync.fails("EmptySource", "allowEmpty");
        holds("1|a");
        RunReport report = sync.with("target: {allowEmpty: true}").succeeds();
        holds();
        if (target().can(UPDATES)) {
            assertThat(report.rowsDeleted()).isEqualTo(1);
        }
    }

    @Test
    default void anAppendKeepsTheOldRows() {
        Database from = keylessSource("(1, 'a')");
        sync(from, "Append").succeeds();
        from.run("INSERT INTO t VALUES (2, 'b')");
        sync(from, "Append").succeeds();
        holds("1|a", "1|a", "2|b");
    }

    @Test
    default void anAppendWithACursorBringsEachRowOnce() {
        Database from = keylessSource("(1, 'a'), (2, 'b')");
        Sync sync = sync(from, "Append").with("incremental: {cursor: id}");
        sync.succeeds();
        assertThat(sync.succeeds().rowsWritten()).isZero();
        from.run("INSERT INTO t VALUES (3, 'c')");
        assertThat(sync.succeeds().rowsWritten()).isEqualTo(1);
        holds("1|a", "2|b", "3|c");
    }

    @Test
    default void anAppendFailsOnATakenKeyOrSkipsAndCountsIt() {
        Database from = keylessSource("(1, 'old')");
        Sync sync = sync(from, "Append").with("target: {key: [id]}");
        Sync skipping = sync.with("target: {onConflict: Skip}");
        if (refusesWithout(UPDATES, skipping, "is not for files")) {
            return;
        }
        sync.succeeds();
        from.run("UPDATE t SET v = 'new'", "INSERT INTO t VALUES (2, 'b')");
        sync.fails("DuplicateKey");
        holds("1|old");
        assertThat(skipping.counts()).isEqualTo("+1 -0 skipped 1");
        holds("1|old", "2|b");
    }

    @Test
    default void anUpsertUpdatesAndExtendsAndDeletesOnlyIfAsked() {
        Database from = keyedSource("(1, 'a'), (2, 'b')");
        Sync sync = sync(from, "Upsert");
        if (refusesWithout(UPDATES, sync, "cannot be updated by key")) {
            return;
        }
        sync.succeeds();
        from.run("DELETE FROM t", "INSERT INTO t VALUES (2, 'new'), (3, 'c')");
        sync.succeeds();
        holds("1|a", "2|new", "3|c");
        assertThat(sync.with("target: {deleteMissing: true}").succeeds().rowsDeleted())
                .isEqualTo(1);
        holds("2|new", "3|c");
    }

    @Test
    default void anUpsertFailsWithoutAKeyAndOnTwoRowsWithOne() {
        Database from = keylessSource("(1, 'a')");
        Sync sync = sync(from, "Upsert").with("target: {key: [id]}");
        if (refusesWithout(UPDATES, sync, "cannot be updated by key")) {
            return;
        }
        sync(from, "Upsert").fails("KeyMissing", "target.key");
        sync.succeeds();
        from.run("INSERT INTO t VALUES (2, 'b'), (2, 'c')");
        sync.fails("DuplicateKey");
        sync.with("channel: {dirtyRows: {max: 5}}").fails("DuplicateKey");
        holds("1|a");
    }

    @Test
    default void aColumnSaysWhetherEachRowIsWrittenOrDeleted() {
        Database from = database(
                Engine.MYSQL,
                "CREATE TABLE t (id int, v varchar(9), op char(1))",
                "INSERT INTO t VALUES (1, 'a', 'I'), (2, 'b', 'I')");
        Sync sync = sync(from, "Upsert").with("target: {key: [id], operation: {column: op}}");
        if (refusesWithout(UPDATES, sync, "cannot be updated by key")) {
            return;
        }
        sync.succeeds();
        from.run(
                "DELETE FROM t", "INSERT INTO t VALUES (1, NULL, 'D'), (2, 'new', 'U'), (3, 'c', 'I'), (8, NULL, 'D')");
        assertThat(sync.counts()).isEqualTo("+2 -1");
        from.run("INSERT INTO t VALUES (3, NULL, 'D')");
        sync.fails("DuplicateKey", "both written and deleted");
        from.run("UPDATE t SET op = 'X' WHERE id = 3");
        sync.fails("DirtyRows", "'op'");
        holds("2|new", "3|c");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    default void overwriteWhereReplacesOnlyItsRows(boolean keyed) {
        String rows = "(1, '20270104'), (2, '20270104'), (3, '20270103')";
        Database from = keyed ? keyedSource(rows) : keylessSource(rows);
        Sync sync = sync(from, "Overwrite").with("target", "overwriteWhere", target().quoted("v") + " = '${bizdate}'");
        if (refusesWithout(UPDATES, sync, "Files are replaced whole")) {
            return;
        }
        sync(from, "Overwrite").succeeds();
        from.run("DELETE FROM t WHERE id > 1", "INSERT INTO t VALUES (4, '20270104'), (5, 'other')");
        sync.fails("OutsideOverwriteWhere");
        sync.where("v = '$bizdate'").succeeds();
        holds("1|20270104", "3|20270103", "4|20270104");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Append", "Upsert"})
    default void aFullRefreshMakesTheTargetEqualToItsSource(String mode) {
        Database from = keyedSource("(1, 'old'), (2, 'gone')");
        Sync sync = sync(from, mode);
        if (mode.equals("Upsert") && refusesWithout(UPDATES, sync, "cannot be updated by key")) {
            return;
        }
        sync.succeeds();
        from.run("DELETE FROM t WHERE id = 2", "UPDATE t SET v = 'new'");
        RunReport report = sync.refresh();
        holds("1|new");
        if (target().can(UPDATES)) {
            assertThat(report.rowsDeleted()).isEqualTo(1);
        }
    }

    @Test
    default void aPostSqlThatFailsTakesTheRowsWithIt() {
        Database from = keyedSource("(1, 'old')");
        Sync failing =
                sync(from, "Overwrite").with("target", "postSql", "DELETE FROM @target_tbl_nm_full WHERE absent = 1");
        if (refusesWithout(SQL, failing, "target.postSql")) {
            return;
        }
        sync(from, "Overwrite").succeeds();
        from.run("UPDATE t SET v = 'new'");
        failing.fails("InvalidSql");
        holds("1|old");
    }

    @Test
    default void aPlanStoresNothing() {
        assertThat(sync(keyedSource("(1, 'a')"), "Overwrite").plan().problems()).isEmpty();
        holds();
        assertThat(target().metadata()).isEmpty();
    }
}
