package io.rowferry.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowferry.testkit.Database;
import io.rowferry.testkit.Engine;
import io.rowferry.testkit.Sync;
import org.junit.jupiter.api.Test;

/** A column that is excluded, or hidden behind an expression, stays in the source. */
public interface WithheldColumnsContract extends Contract {
    private Database people() {
        return database(
                Engine.POSTGRESQL,
                "CREATE TABLE t (id int PRIMARY KEY, mail varchar(20), secret varchar(20))",
                "INSERT INTO t VALUES (1, 'ann@example.com', 'hunter2')");
    }

    @Test
    default void anExcludedColumnIsLeftOutAndAHiddenOneArrivesAsItsExpression() {
        sync(people(), "Overwrite")
                .with("columns: {exclude: [SECRET], map: [{expression: length(mail), to: mail}]}")
                .succeeds();
        holds("1|15");
        assertThat(target().metadata()).doesNotContain("ann@", "hunter2");
    }

    @Test
    default void aColumnThatIsExcludedAfterItWasCopiedStopsRunsUntilARefreshClearsIt() {
        Sync sync = sync(people(), "Append").with("incremental: {cursor: id}");
        sync.succeeds();
        Sync excluding = sync.with("columns: {exclude: [secret]}");
        excluding.fails("FullRefreshNeeded", "'secret'");
        excluding.refresh();
        excluding.succeeds();
        assertThat(target().rows())
                .singleElement()
                .asString()
                .startsWith("1|ann@")
                .doesNotContain("hunter2");
    }

    @Test
    default void anExclusionThatMatchesNoColumnCopiesNothing() {
        sync(people(), "Overwrite").with("columns: {exclude: [secrte]}").fails("ColumnMismatch", "'secrte'");
        holds();
    }

    @Test
    default void anExcludedColumnDoesNotComeBackUnderAnotherName() {
        Database from = people();
        Sync sync = sync(from, "Overwrite").with("columns: {excludeIfPresent: [secret]}");
        sync.succeeds();
        from.run("ALTER TABLE t RENAME secret TO secret2");
        sync.fails("ColumnMismatch", "is or was excluded");
        sync(from, "Overwrite").fails("ColumnMismatch", "is or was excluded");
        holds("1|ann@example.com");
    }
}
