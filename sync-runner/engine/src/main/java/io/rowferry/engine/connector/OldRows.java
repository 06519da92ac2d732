package io.rowferry.engine.connector;

import io.rowferry.engine.row.RowRange;
import io.rowferry.engine.row.RowSink;
import java.util.Iterator;

/**
 * The rows that a task has in its table before the run. A load that offers them lets the engine compare them with the
 * source's, and then takes only the rows that differ. The engine uses them before it writes any row.
 */
public interface OldRows {
    /** A cheap estimate of how many rows the whole table has; 0 if there is none. */
    long estimatedCount();

    /**
     * Reads the task's current rows as they are at one moment, in the plan's columns and format. If the plan has no key,
     * each row ends with one more value: its address, which is any text that tells it from the table's other rows.
     *
     * @param byKey true if they should come in the order of the key, and otherwise in that in which they are stored
     * @param limit the most rows to read; 0 for all
     */
    void read(boolean byKey, long limit, RowSink rows);

    /** Reads those of the rows that have these keys, in any order. It may miss some. It is called at most once, and only if there is a key. */
    void lookUp(RowRange keys, RowSink rows);

    /**
     * Says that many of the rows that will be written are probably unchanged, because the two tables are stored in
     * orders too different to compare them. It only helps the load to choose its statements.
     */
    void expectUnchangedRows();

    /**
     * Says that unchanged rows will not be written. Of the old rows that the plan's mode would delete, the publish
     * must now delete only those with these keys. If the plan has no key, they are the rows' addresses.
     */
    void limitDeletesTo(Iterator<RowRange> keys);
}
