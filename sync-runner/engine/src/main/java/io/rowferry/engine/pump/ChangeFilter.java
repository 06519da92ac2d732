package io.rowferry.engine.pump;

import static java.util.Objects.requireNonNull;

import io.rowferry.engine.connector.OldRows;
import io.rowferry.engine.connector.WritePlan;
import io.rowferry.engine.plan.TransferPlan;
import io.rowferry.engine.row.Cell;
import io.rowferry.engine.row.RowRange;
import io.rowferry.engine.row.RowSpool;
import io.rowferry.engine.verify.Difference;
import io.rowferry.engine.verify.MatchListener;
import io.rowferry.engine.verify.RowForm;
import io.rowferry.engine.verify.RowMatcher;
import java.util.ArrayDeque;
import java.util.Queue;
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
    /** This much of the source is tried first, to see whether comparing pays. */
    private static final int SAMPLE_BYTES = 1 << 20;

    /** The sample is looked for among this many times as many of the target's rows, since some may have been deleted. */
    private static final int SAMPLE_REACH = 8;

    /** An Upsert does not read a table that is larger than this, if the source is much smaller. */
    private static final long SMALL_TABLE_ROWS = 10_000;

    private static final long MAX_DISK_BYTES = 256L << 20;
    private static final int MAX_ASIDE_BYTES = 16 << 20;
    private static final int STRETCH_BYTES = 32 << 20;

    private final BatchQueue queue;
    private final WritePlan plan;
    private final int[] keyIndexes;
    private final WriteBatch aside;
    private final Queue<WriteBatch> sample = new ArrayDeque<>();
    private final RowSpool changed = new RowSpool();
    private final RowSpool unreadKeys = new RowSpool();
    private @Nullable RowMatcher matcher;
    private @Nullable WriteBatch current;

    private long unchanged;

    /** Whether the comparison has stopped because too many rows had to wait for their partners. */
    private boolean isOutOfOrder;

    private boolean targetHasEnded;
    private long bytesBeforeStretch;
    private long unchangedBeforeStretch;
    private long takenInStretch;

    /** {@code aside} takes the keys and the rejects of the batches that are compared. */
    ChangeFilter(BatchQueue queue, TransferPlan transfer, WriteBatch aside) {
        this.queue = queue;
        this.aside = aside;
        plan = transfer.write();
        keyIndexes = transfer.keyIndexes();
    }

    /** An Overwrite has to look at all the old rows anyway, but an Upsert looks up only the keys that it brings. */
    static boolean isWorthTrying(WritePlan plan, OldRows old, long estimatedSourceRows) {
        return plan.mode().overwrites() || old.estimatedCount() <= Math.max(SMALL_TABLE_ROWS, 2 * estimatedSourceRows);
    }

    /** Reads the target, unless most of the first rows differ. Afterwards {@link #next} gives the rows to write. */
    void compare(OldRows old) {
        takeSample();
        boolean small = queue.hasEnded();
        queue.throwIfFailed();
        // Keys can seem to ascend, as 'a9' and 'a10' do, although the target's index has them in another order.
        boolean byKey = !small
                && RowForm.asStored(plan).ascend(sample.element().rows)
                && trySample(old, true).isMostlyUnchanged();
        if (!small && !byKey) {
            Trial trial = trySample(old, false);
            if (!trial.isMostlyUnchanged()) {
                if (trial.same >= trial.changed) {
                    old.expectUnchangedRows();
                }
                return;
            }
        }
        try (RowMatcher rows = new RowMatcher(RowForm.asStored(plan), true, this::takeSourceRows, this)) {
            matcher = rows;
            old.read(byKey, 0, rows);
            targetHasEnded = true;
            rows.finish();
        }
        if (isOutOfOrder) {
            old.expectUnchangedRows();
        }
        old.limitDeletesTo(unreadKeys.ranges());
    }

    private void takeSample() {
        long bytes = 0;
        while (bytes < SAMPLE_BYTES) {
            WriteBatch batch = queue.take();
            if (batch == null) {
                return;
            }
            bytes += queue.freeRoom(batch);
            sample.add(batch);
        }
    }

    /** Counts how the sample's rows compare with the target's first rows. A missing one may be new, or stored further on. */
    private static final class Trial implements MatchListener {
        private long same;
        private long changed;
        private long missing;

        @Override
        public void same() {
            same++;
        }

        @Override
        public void different(Difference.How how, Cell[] row, IntPredicate differs) {
            changed += how == Difference.How.CHANGED ? 1 : 0;
            missing += how == Difference.How.MISSING ? 1 : 0;
        }

        boolean isMostlyUnchanged() {
            return same >= changed + missing;
        }
    }

    private Trial trySample(OldRows old, boolean byKey) {
        long rows = sample.stream().mapToLong(batch -> batch.rows.rows()).sum();
        Queue<RowRange> ranges =
                new ArrayDeque<>(sample.stream().map(batch -> batch.rows.all()).toList());
        Trial trial = new Trial();
        try (RowMatcher sampled = new RowMatcher(RowForm.asStored(plan), true, ranges::poll, trial)) {
            old.read(byKey, 1 + SAMPLE_REACH * rows, sampled);
            sampled.finish();
        }
        return trial;
    }

    private @Nullable RowRange takeSourceRows() {
        if (current != null) {
            takenInStretch += current.rows.rows();
            aside.addKeysAndRejects(current);
            queue.recycle(current);
        }
        RowMatcher rows = requireNonNull(matcher);
        if (changed.bytesOnDisk() + rows.bytesOnDisk() > MAX_DISK_BYTES
                || aside.size() > MAX_ASIDE_BYTES
                || hasLostStep(rows)) {
            isOutOfOrder = rows.bytesOnDisk() > changed.bytesOnDisk();
            rows.stopMatching();
            return null;
        }
        current = sample.isEmpty() ? queue.take() : sample.remove();
        return current == null ? null : current.rows.all();
    }

    /**
     * Whether under a tenth of the rows have found a partner while a stretch of them went to disk. The rest is then
     * probably stored in unrelated orders, and the target's server matches it faster. After the target's last row, the
     * source's remaining ones can only go to disk, so that says nothing.
     */
    private boolean hasLostStep(RowMatcher rows) {
        if (targetHasEnded || rows.bytesOnDisk() - bytesBeforeStretch < STRETCH_BYTES) {
            return false;
        }
        boolean lost = 10 * (unchanged - unchangedBeforeStretch) < takenInStretch;
        takenInStretch = 0;
        bytesBeforeStretch = rows.bytesOnDisk();
        unchangedBeforeStretch = unchanged;
        return lost;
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
