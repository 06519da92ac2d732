package io.rowferry.engine.store;

import io.rowferry.engine.failure.RowsRefused;
import io.rowferry.engine.row.DirtyRow;
import io.rowferry.engine.row.RowSink;
import io.rowferry.engine.row.Slice;
import io.rowferry.engine.table.Table;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One attempt's transaction. Until {@link #commit} returns, readers of the table see its old rows; closing without a
 * commit leaves them so.
 */
public interface Load extends AutoCloseable {
    /** How often {@link #keepAlive} is due. */
    Duration HEARTBEAT = Duration.ofSeconds(30);

    /** The table as it is, now that it exists. */
    Table table();

    /** Gets ready for rows. Fails if the columns are no longer those of the plan. */
    void open(WritePlan plan);

    /** Writes rows as one unit, pulling each slice when it is done with the one before. May throw {@link RowsRefused}; one that is a duplicate ends the run, however many dirty rows are tolerated. */
    void write(Iterator<Slice> rows);

    /** The same for keys: see {@link WritePlan#takesKeys}. */
    void writeKeys(Iterator<Slice> keys);

    /** Runs a write, and undoes it if it throws {@link RowsRefused}. */
    void undoable(Runnable write);

    /** The indexes, in order, of the rows that a write would probably refuse. It is only a hint, and writes nothing. */
    default List<Long> suspects(Iterator<Slice> rows) {
        return List.of();
    }

    /** Gives rows that came as {@code BINARY} as text, in any order. Only a store with a binary format is asked. */
    default void spell(Slice rows, RowSink text) {
        throw new IllegalStateException("This store has no binary format");
    }

    /** Tells the target that the attempt is alive, though no rows come. Before {@link #open}, another thread may. */
    void keepAlive();

    /** Adds rows to the reject table. */
    void keep(RunRecord.Identity run, List<DirtyRow> rows);

    /** Reads the rows that were written, as the target stored them. Only with {@code CHECKSUM}, before the publish. */
    void readBack(RowSink rows);

    /**
     * Runs preSql, brings the table to its new rows, checks that they all arrived, and runs postSql.
     *
     * @param written how many rows the writes took
     * @param dirty takes the rows that the table refuses only now; it throws if they are too many
     */
    Published publish(long written, Consumer<DirtyRow> dirty);

    /**
     * What a publish did with the rows that were written.
     *
     * @param refused the number passed on as dirty
     * @param netLoss how many rows fewer the table has than before; zero or less if it has not shrunk
     */
    record Published(long refused, long skipped, long deleted, long netLoss) {
        /** For a store that counts as deleted only the rows that no new row replaces. */
        public Published(long refused, long skipped, long deleted) {
            this(refused, skipped, deleted, deleted);
        }
    }

    /** Says which run is about to commit, for a target whose commits carry that whatever the run log does. */
    default void label(RunRecord run) {}

    /**
     * Commits the rows with the entries and the run log's row. Fails as {@code SUPERSEDED} if the claim no longer
     * holds. After {@code CONNECTION_LOST}, only the ledger knows whether the commit happened.
     */
    void commit(Iterator<Ledger.Entry> entries, @Nullable RunRecord log);

    @Override
    void close();
}
