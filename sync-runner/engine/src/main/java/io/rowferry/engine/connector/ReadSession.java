package io.rowferry.engine.connector;

import io.rowferry.engine.row.RowSink;

/**
 * A snapshot of the source. Every scan of a session sees the same moment, whichever table it reads, unless its plan
 * allows a snapshot for each split. A source whose data cannot change during a run, such as a list of files, needs to
 * implement only {@link #scan}.
 */
public interface ReadSession extends AutoCloseable {
    /** Prepares to read some rows of one table. A session has one open scan at a time. */
    SplitSource scan(ReadPlan plan);

    /** Reads some rows on the caller's thread, while no reader of a scan is reading. */
    default void read(ReadPlan plan, RowSink rows) {
        try (SplitSource scan = scan(plan)) {
            scan.readAll(rows);
        }
    }

    /** Ends the session, and any reader that is still reading. It may be called twice. */
    @Override
    default void close() {}
}
