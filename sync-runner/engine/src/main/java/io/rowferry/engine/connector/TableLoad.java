package io.rowferry.engine.connector;

import io.rowferry.engine.row.DirtyRow;
import io.rowferry.engine.row.RowSink;
import io.rowferry.engine.table.Table;
import java.util.List;

/** One table's part in a {@link SinkTransaction}. */
public interface TableLoad {
    /** The table as it is, now that it exists. */
    Table table();

    /** Says what will be written. Fails, here or in {@link #open}, if the columns are no longer those of the plan. */
    void prepare(WritePlan plan);

    /** Opens the table's writer, just before its rows travel. */
    RowWriter open();

    /** How many rows the task had in the table. It may take a scan, and is asked only when a run would delete most rows. */
    long countOldRows();

    /** Adds tolerated dirty rows to the target's rejects, which commit with the other rows. */
    void keep(RunLogEntry.Identity run, List<DirtyRow> rows);

    /** Reads the rows that were written, as the target stored them. It is asked only for a checksum, before the publish. */
    void readBack(RowSink rows);
}
