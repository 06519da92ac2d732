package io.rowferry.engine.pump;

import static java.util.Objects.requireNonNull;

import io.rowferry.engine.connector.OldRows;
import io.rowferry.engine.connector.PublishResult;
import io.rowferry.engine.connector.WritePlan;
import io.rowferry.engine.plan.TransferPlan;
import io.rowferry.engine.row.Cell;
import io.rowferry.engine.row.RowRange;
import io.rowferry.engine.row.RowSpool;
import io.rowferry.engine.row.SpareDisk;
import io.rowferry.engine.verify.Difference;
import io.rowferry.engine.verify.MatchListener;
import io.rowferry.engine.verify.RowForm;
import io.rowferry.engine.verify.RowMatcher;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Compares the readers' batches with the target's {@link OldRows}, so that only the rows which differ are written. The
 * target's connection cannot write while it is being read, so those rows wait in a spool.
 *
 * <p>A row is left out only if the target has an equal one. So the comparison may stop at any point, and the rows that
 * it has not seen are then written as usual.
 */
final class ChangeFilter implements MatchListener, AutoCloseable {
    /** An Upsert does not read a table that is larger than this, if the source is much smaller. */
    private static final long SMALL_TABLE_ROWS = 10_000;

    private static final int MAX_ASIDE_BYTES = 16 << 20;

    private final BatchQueue queue;
    private final WritePlan plan;
    private final int[] keyIndexes;
    private final WriteBatch aside;
    private final SourceSample sample;
    private final RowSpool changed = new RowSpool();
    private final RowSpool unreadKeys = new RowSpool();
    private @Nullable RowMatcher matcher;
    private @Nullable WriteBatch current;

    private long maxDiskBytes;
    private boolean hasCompared;
    private long unchanged;

    /** How many of the target's rows were read and have no equal in the source. */
    private long otherOldRows;

    /** Whether the comparison has stopped because too many rows had to wait for their partners. */
    private boolean isOutOfOrder;

    /** {@code aside} takes the keys and the rejects of the batches that are compared. */
    ChangeFilter(BatchQueue queue, TransferPlan transfer, WriteBatch aside) {
        this.queue = queue;
        this.aside = aside;
        plan = transfer.write();
        // An extra row without a key comes with its address in the first place.
        keyIndexes = plan.key().isEmpty() ? new int[] {0} : transfer.keyIndexes();
        sample = new SourceSample(plan, keyIndexes);
    }

    /** An Overwrite has to look at all the old rows anyway, but an Upsert looks up only the keys that it brings. */
    static boolean isWorthTrying(WritePlan plan, OldRows old, long estimatedSourceRows) {
        return plan.mode().overwrites() || old.estimatedCount() <= Math.max(SMALL_TABLE_ROWS, 2 * estimatedSourceRows);
    }

    /** Reads the target, unless the first rows show that it would not pay. Afterwards {@link #next} gives the rows to write. */
    void compare(OldRows old) {
        sample.takeFrom(queue);
        boolean small = queue.hasEnded();
        queue.throwIfFailed();
        maxDiskBytes = SpareDisk.bytes();
        boolean byKey = false;
        if (!small) {
            SourceSample.Trial trial = sample.tryOn(old);
            if (!trial.isMostlyUnchanged()) {
                return;
            }
            // Stopping halfway costs more than leaving all the rows to the target's server.
            if (!trial.fits(old.estimatedCount(), maxDiskBytes)) {
                old.expectUnchangedRows();
                return;
            }
            byKey = trial.byKey;
        }
        // The keys are taken to be unique. If they may not be, the table's size shows it after the publish.
        try (RowMatcher rows = new RowMatcher(RowForm.asStored(plan), true, this::takeSourceRows, this)) {
            matcher = rows;
            old.read(byKey, 0, rows);
            rows.finish();
        }
        if (isOutOfOrder) {
            old.expectUnchangedRows();
        }
        old.limitDeletesTo(unreadKeys.ranges());
        hasCompared = true;
    }

    private @Nullable RowRange takeSourceRows() {
        if (current != null) {
            aside.addKeysAndRejects(current);
            queue.recycle(current);
        }
        RowMatcher rows = requireNonNull(matcher);
        if (changed.bytesOnDisk() + rows.bytesOnDisk() > maxDiskBytes || aside.size() > MAX_ASIDE_BYTES) {
            isOutOfOrder = rows.bytesOnDisk() > changed.bytesOnDisk();
            rows.stopMatching();
            return null;
        }
        if (rows.isTargetUsedUp()) {
            // The rest of the rows are new, and need not wait in the spool.
            return null;
        }
        current = sample.isEmpty() ? queue.take() : sample.remove();
        return current == null ? null : current.rows.all();
    }

    @Override
    public boolean needsColumns() {
        return false;
    }

    @Override
    public boolean needsSourceRows() {
        return true;
    }

    @Override
    public void same() {
        unchanged++;
    }

    @Override
    public void different(Difference.How how, Cell[] row, IntPredicate differs) {
        otherOldRows += how == Difference.How.MISSING ? 0 : 1;
        if (how != Difference.How.EXTRA) {
            changed.add(row);
        } else if (plan.mode().overwrites()) {
            unreadKeys.add(Cell.pick(row, keyIndexes));
        }
    }

    /** How many rows were left out. */
    long unchanged() {
        return unchanged;
    }

    /**
     * Without a key, exactly the old rows that have no equal must be gone. With a key that is not known to be unique, a
     * written row may have the key of one that was left out. It then adds no row to the table.
     */
    void check(long written, PublishResult published) {
        boolean isWrong = plan.key().isEmpty()
                ? hasCompared && published.deleted() != otherOldRows
                : unchanged > 0
                        && !plan.has(WritePlan.Option.UNIQUE_KEYS)
                        && otherOldRows - published.netLoss() < written;
        if (isWrong) {
            throw new ComparisonFailed();
        }
    }

    boolean hasRows() {
        return !changed.isEmpty() || !sample.isEmpty();
    }

    /** Returns the next batch that was taken off the queue and is still to be written. */
    WriteBatch next() {
        if (changed.isEmpty()) {
            return sample.remove();
        }
        WriteBatch batch = queue.empty();
        changed.takeInto(batch.rows);
        return batch;
    }

    @Override
    public void close() {
        try (changed) {
            unreadKeys.close();
        }
    }
}
