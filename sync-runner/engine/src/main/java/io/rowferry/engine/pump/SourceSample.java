package io.rowferry.engine.pump;

import io.rowferry.engine.connector.OldRows;
import io.rowferry.engine.connector.WritePlan;
import io.rowferry.engine.row.Cell;
import io.rowferry.engine.row.RowRange;
import io.rowferry.engine.verify.Difference;
import io.rowferry.engine.verify.MatchListener;
import io.rowferry.engine.verify.RowForm;
import io.rowferry.engine.verify.RowMatcher;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.IntPredicate;

/** The source's first rows. They are tried on the target's first rows, to see whether comparing the whole tables pays. */
final class SourceSample {
    private static final int BYTES = 1 << 20;

    /** If most of the sample is not found at once, it is looked for among this many times as many of the target's rows. */
    private static final int REACH = 8;

    private final WritePlan plan;
    private final Queue<WriteBatch> batches = new ArrayDeque<>();
    private long bytes;
    private long rows;

    SourceSample(WritePlan plan) {
        this.plan = plan;
    }

    void takeFrom(BatchQueue queue) {
        while (bytes < BYTES) {
            WriteBatch batch = queue.take();
            if (batch == null) {
                return;
            }
            bytes += queue.freeRoom(batch);
            rows += batch.rows.rows();
            batches.add(batch);
        }
    }

    boolean isEmpty() {
        return batches.isEmpty();
    }

    /** Gives up the oldest batch. */
    WriteBatch remove() {
        return batches.remove();
    }

    /** Whether the rows come in the order of their keys. */
    boolean ascends() {
        return RowForm.asStored(plan).ascend(batches.element().rows);
    }

    Trial tryOn(OldRows old, boolean byKey) {
        Trial near = tryOn(old, byKey, rows);
        return 2 * (near.same + near.changed) >= rows ? near : tryOn(old, byKey, REACH * rows);
    }

    private Trial tryOn(OldRows old, boolean byKey, long targetRows) {
        Queue<RowRange> ranges =
                new ArrayDeque<>(batches.stream().map(batch -> batch.rows.all()).toList());
        Trial trial = new Trial();
        try (RowMatcher matcher = new RowMatcher(RowForm.asStored(plan), true, ranges::poll, trial)) {
            old.read(byKey, 1 + targetRows, matcher);
            matcher.finish();
        }
        return trial;
    }

    /** Counts how the sample's rows have fared. One that was not found may be new, or be stored further on. */
    final class Trial implements MatchListener {
        private long same;
        private long changed;

        @Override
        public void same() {
            same++;
        }

        @Override
        public void different(Difference.How how, Cell[] row, IntPredicate differs) {
            changed += how == Difference.How.CHANGED ? 1 : 0;
        }

        @Override
        public boolean needsColumns() {
            return false;
        }

        /** Whether most of the rows that were found are unchanged. */
        boolean isMostlyUnchanged() {
            return same > changed;
        }

        /** Whether most of the rows were found, and are unchanged. */
        boolean isMostlyInStep() {
            return 2 * same >= rows;
        }

        /** How many bytes would have to wait on disk for each row of the table, if the rest is like the sample. */
        long bytesAsidePerRow() {
            // The row that waits is as often the target's, of which only the key is kept.
            return bytes * (rows - same) / rows / rows * 2 / 3;
        }
    }
}
