package io.rowferry.engine.connector;

import io.rowferry.api.spec.TableName;
import io.rowferry.engine.table.Column;
import java.util.function.Consumer;

/** A source that can read the rows within a {@link RowSubset.Window} of a cursor column. */
public interface CursorSource extends TableSource {
    /** Returns the source's clock and its open transactions. It may be called with or without an open session. */
    SourceActivity activity(Scan scan);

    /**
     * Passes the cursor values in the plan's window to the consumer, in order, after skipping {@code skip} of them. It
     * may be called only while no reader is reading.
     */
    void positions(
            ReadSession session,
            ReadPlan window,
            boolean descending,
            long skip,
            long limit,
            Consumer<String> positions);

    /** Fails if the column's values are known to be issued out of order. */
    default void checkCursor(TableName table, Column column) {}

    /**
     * Returns true if the column's sequence has started again: no row has this id or a higher one any more, and the
     * next new row is known to get none that is higher.
     */
    default boolean reissues(TableName table, Column column, long id) {
        return false;
    }

    /**
     * Returns a text that changes when the table is created anew, and perhaps also when it is emptied or rebuilt. It is
     * empty if the source has no such thing.
     */
    default String storageId(TableName table) {
        return "";
    }
}
