package io.rowferry.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowferry.testkit.Database;
import io.rowferry.testkit.Sync;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What Rowferry stores beside the rows stays small. */
public interface StateContract extends Contract {
    @Test
    default void theStateOfAnIdCursorDoesNotGrowWithTheTable() {
        Database from = keyedSource("(0, 'a')");
        Sync sync = sync(from, "Append").with("incremental: {cursor: id}");
        sync.succeeds();
        from.run("INSERT INTO t SELECT i, 'a' FROM generate_series(1, 20000) i");
        assertThat(sync.succeeds().rowsWritten()).isEqualTo(20_000);
        assertThat(target().stateSize()).as("less than a byte a row").isBetween(1L, 20_000L);
    }

    /** A run's identity is remembered, and some targets keep the last twenty versions of their state. */
    @Test
    default void aRunThatFindsNothingAddsLittleToTheState() {
        Sync sync = sync(keyedSource("(1, 'a')"), "Append").with("incremental: {cursor: id}");
        IntStream.range(0, 2).forEach(run -> sync.succeeds());
        long before = target().stateSize();
        IntStream.range(0, 4).forEach(run -> sync.succeeds());
        assertThat((target().stateSize() - before) / 4).isLessThan(8192);
        holds("1|a");
    }

    @Test
    default void aRunThatFailsLeavesNoStagingBehind() {
        Database from = keyedSource("(1, 'a')");
        Sync sync = sync(from, "Overwrite");
        sync.succeeds();
        from.run("INSERT INTO t SELECT i, 'b' FROM generate_series(2, 5000) i");
        sync.where("1 / (5000 - id) >= 0").failsAsOneOf("InvalidSql", "ServerError", "DirtyRows");
        holds("1|a");
        assertThat(target().leftovers()).isEmpty();
    }
}
