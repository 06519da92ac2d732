package io.rowferry.engine.increment;

import io.rowferry.engine.plan.Assignment;
import io.rowferry.engine.plan.Transfer;
import io.rowferry.engine.store.Extract;
import io.rowferry.engine.store.SourceStore;
import io.rowferry.engine.table.Table;
import java.util.Optional;

/**
 * Decides which of a source's rows a run reads: all, those behind a cursor, those that triggers have logged, new files or
 * new records. It keeps its position in the {@link Memo}, which the engine commits with the rows and never interprets.
 */
@FunctionalInterface
public interface IncrementalStrategy {

    static IncrementalStrategy of(Assignment task, SourceStore source, Past past) {
        return source instanceof IncrementalSource incremental ? incremental.strategy(task, past) : readingAll(past);
    }

    /** Every run reads all the rows. */
    static IncrementalStrategy readingAll(Past past) {
        return (task, whole, refresh) -> new FullRead(task, past, refresh);
    }

    /**
     * Narrows the task to the files or records that this run reads, where those decide which columns there are. Empty if
     * nothing is waiting.
     */
    default Optional<Assignment> select(Assignment task, boolean refresh) {
        return Optional.of(task);
    }

    /** What {@link #select} looks for, as in "No file is waiting". */
    default String unit() {
        return "row";
    }

    /** The source's table as this strategy sees it, where it identifies rows in a way of its own. */
    default Table shape(Assignment task, Table described) {
        return described;
    }

    /**
     * Plans the run. It changes nothing, and fails if the run could not be right.
     *
     * @param whole the transfer of all rows
     * @param refresh whether the run replaces the task's rows and its state
     */
    Increment plan(Assignment task, Transfer whole, boolean refresh);

    /** For {@code verify}: the task with all the files or records whose rows an up-to-date target has. */
    default Assignment selectAll(Assignment task) {
        return task;
    }

    /** For {@code verify}: the rows that an up-to-date target has. */
    default Extract expectedRows(Assignment all, Transfer whole) {
        return all.extract();
    }

    /** For {@code verify}: whether the target may rightly have other rows too, such as those of a file that is gone. */
    default boolean mayLeaveOtherRows(Assignment all) {
        return false;
    }
}
