package io.rowferry.engine.connector;

import io.rowferry.api.spec.TableName;
import io.rowferry.engine.table.Column;
import java.util.function.Consumer;

/** A source that can read the rows within a {@link RowSubset.Window} of a cursor column. */
public interface CursorSource extends TableSource {
    /** The source's clock and its open transactions. It may be asked with or without an open session. */
    SourceActivity activity(Scan scan);

    /** Passes on some of the cursor's values in a plan's window, in order, while no reader is reading. */
    void positions(
            ReadSession session,
            ReadPlan window,
            boolean descending,
            long skip,
            long limit,
            Consumer<String> positions);

    /** Fails if the column's values are known to be issued out of order. */
    default void checkCursor(TableName table, Column column) {}

    /** Whether no row has this id or a higher one any more, and the column is known to give new rows no higher. */
    default boolean reissues(TableName table, Column column, long id) {
        return false;
    }

    /** A text that changes when the table is created anew, and perhaps when it is emptied or rebuilt; empty if there is none. */
    default String storageId(TableName table) {
        return "";
    }
}
