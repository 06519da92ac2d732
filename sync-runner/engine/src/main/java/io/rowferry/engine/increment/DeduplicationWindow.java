package io.rowferry.engine.increment;

import io.rowferry.api.spec.Target;
import io.rowferry.engine.connector.ReadPlan;
import io.rowferry.engine.connector.ReadSession;
import io.rowferry.engine.connector.Scan;
import io.rowferry.engine.plan.ResolvedTask;
import io.rowferry.engine.plan.TransferPlan;
import io.rowferry.engine.row.Cell;
import io.rowferry.engine.table.Column;
import io.rowferry.engine.table.Table;
import io.rowferry.engine.verify.RowDigest;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The rows that a cursor reads again: those that earlier runs have brought, and those that the next must know. */
final class DeduplicationWindow implements AutoCloseable {
    final StoredHashes open;
    final StoredHashes closed;

    private final ResolvedTask task;
    private final TransferPlan whole;
    private final Table shape;
    private final List<Column> identity;

    /**
     * The hashes of all rows read, where two statements may not see the same rows: a query or a view may draw on a
     * table without snapshots. An Append must then remember exactly those rows of the window that it has read.
     */
    private final @Nullable StoredHashes read;

    private final @Nullable UnstableRowCheck unsteady;
    private SeenRows seen = SeenRows.NOTHING;

    DeduplicationWindow(
            ResolvedTask task, TransferPlan whole, List<Column> identity, @Nullable UnstableRowCheck unsteady) {
        this.unsteady = unsteady;
        this.task = task;
        this.whole = whole;
        shape = whole.read().shape();
        this.identity = identity;
        open = new StoredHashes(task);
        closed = new StoredHashes(task);
        boolean steady = shape.form() != Table.Form.DERIVED && shape.form() != Table.Form.TABLE_WITHOUT_TRANSACTIONS;
        read = task.mode() == Target.Mode.APPEND && !steady ? new StoredHashes(task, Long.MAX_VALUE) : null;
    }

    void load(PreviousRunState previousRun, StoredHashes.Stored open, StoredHashes.Stored closed) {
        seen = SeenRows.load(previousRun, open, closed);
    }

    /** Whether {@link #note} must wait until the run's rows are read. */
    boolean followsRows() {
        return read != null;
    }

    /** Those that {@link #known} looks at. */
    List<Column> columns() {
        return seen.isEmpty() && read == null ? List.of() : identity;
    }

    /** See {@link Increment#known}. */
    Predicate<Cell[]> known(List<Column> columns) {
        if (columns().isEmpty()) {
            return row -> false;
        }
        int[] indexes = identity.stream().mapToInt(columns::indexOf).toArray();
        Cell[] cells = new Cell[indexes.length];
        RowDigest digest = RowDigest.masking(identity, whole);
        return row -> {
            Arrays.setAll(cells, i -> row[indexes[i]]);
            RowDigest.Hash hash = digest.of(cells);
            if (read != null) {
                read.add(hash);
            }
            return seen.take(hash);
        };
    }

    /** Adds the hashes of these rows to the open or the closed ones. */
    void note(ReadSession session, Scan rows, StoredHashes hashes) {
        RowDigest digest = RowDigest.masking(identity, whole);
        ReadPlan plan = ReadPlan.plain(rows, shape, identity, 0);
        if (read == null) {
            session.read(plan, row -> hashes.add(digest.of(row)));
            return;
        }
        try (StoredHashes there = new StoredHashes(task)) {
            session.read(plan, row -> there.add(digest.of(row)));
            try (SeenRows window = SeenRows.of(there)) {
                read.forEach(hash -> {
                    if (window.take(hash)) {
                        hashes.add(hash);
                    }
                });
                if (unsteady != null && window.countLeft() > 0) {
                    unsteady.compareWithinRun(session, rows, there);
                }
            }
        }
    }

    /** How many rows had arrived that this run did not meet. */
    long countUnread() {
        return seen.countLeft();
    }

    /** Keeps knowing the rows that had arrived, and that this run did not meet. */
    void keepUnread() {
        seen.forEachLeft(open::add);
    }

    @Override
    public void close() {
        seen.close();
        open.close();
        closed.close();
        if (read != null) {
            read.close();
        }
    }
}
