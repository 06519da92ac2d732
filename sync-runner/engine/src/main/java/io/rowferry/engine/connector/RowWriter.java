package io.rowferry.engine.connector;

import io.rowferry.engine.row.RowBatch;
import io.rowferry.engine.row.RowRange;
import java.util.Iterator;
import java.util.List;

/** Takes one table's rows, on one thread. It knows nothing of commits: the {@link SinkTransaction} publishes its rows. */
public interface RowWriter {
    /**
     * Writes rows as one unit, and pulls each slice when it is done with the one before. It may throw {@link
     * RowsRefused}. A refusal for a duplicate key ends the run, however many dirty rows are tolerated.
     */
    void write(Iterator<RowRange> rows);

    /** The same for keys: see {@link WritePlan#takesKeys}. A store that replaces its rows whole has no use for them. */
    default void writeKeys(Iterator<RowRange> keys) {}

    /** Runs a write, and undoes it if it throws {@link RowsRefused}. A writer that checks all rows first has nothing to undo. */
    default void undoable(Runnable write) {
        write.run();
    }

    /** The indexes, in order, of the rows that a write would probably refuse. It is only a hint, and writes nothing. */
    default List<Long> suspects(Iterator<RowRange> rows) {
        return List.of();
    }

    /** Converts refused rows that came in the store's {@link DataStore#binaryFormat} to text, for the report. */
    default RowBatch toText(RowBatch rows) {
        return rows;
    }
}
