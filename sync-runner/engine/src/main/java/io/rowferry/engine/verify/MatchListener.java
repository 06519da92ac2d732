package io.rowferry.engine.verify;

import io.rowferry.engine.row.Cell;
import java.util.function.IntPredicate;

/** Is told what has become of each row when two sets of rows are matched. */
@FunctionalInterface
public interface MatchListener {
    /**
     * Takes a row that has no equal on the other side.
     *
     * @param row the target's row if it is extra, and otherwise the source's. It is valid only during the call. It may
     *     have values only in its key, unless it is the source's and {@link #needsSourceRows} is true. An extra row that
     *     came with an address has that as its first value.
     * @param differs tells the indexes of the columns in which a changed row is unequal, if {@link #needsColumns} is true
     */
    void different(Difference.How how, Cell[] row, IntPredicate differs);

    /** Both sides have a row with equal values. */
    default void same() {}

    default boolean needsColumns() {
        return true;
    }

    default boolean needsSourceRows() {
        return false;
    }
}
