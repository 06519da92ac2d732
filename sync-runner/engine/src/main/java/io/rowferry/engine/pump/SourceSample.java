package io.rowferry.engine.pump;

import io.rowferry.engine.connector.OldRows;
import io.rowferry.engine.connector.WritePlan;
import io.rowferry.engine.row.Cell;
import io.rowferry.engine.row.RowBatch;
import io.rowferry.engine.row.RowRange;
import io.rowferry.engine.row.RowSink;
import io.rowferry.engine.verify.Difference;
import io.rowferry.engine.verify.MatchListener;
import io.rowferry.engine.verify.RowForm;
import io.rowferry.engine.verify.RowMatcher;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.IntPredicate;

/** The source's first rows. They are tried on the target's first rows, to see whether comparing the whole tables pays. */
final class SourceSample {
    private static final int BYTES = 1 << 20;

    /** If most of the sample is not found at once, it is looked for among this many times as many of the target's rows. */
    private static final int REACH = 8;

    private static final int LOOKED_UP_ROWS = 100;

    private final WritePlan plan;
    private final int[] keyIndexes;
    private final Queue<WriteBatch> batches = new ArrayDeque<>();
    private long bytes;
    private long rows;

    SourceSample(WritePlan plan, int[] keyIndexes) {
        this.keyIndexes = keyIndexes;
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

    /**
     * Tries the target in the order of its key if the sample's keys ascend, and then as it is stored. Keys can seem to ascend,
     * as 'a9' and 'a10' do, although the target's index has them in another order. Only if both fail does it look further.
     */
    Trial tryOn(OldRows old) {
        boolean ascend = RowForm.asStored(plan).ascend(batches.element().rows);
        Trial near = tryBothOrders(old, ascend, rows);
        if (near.foundMost() || plan.key().isEmpty()) {
            return near;
        }
        Trial far = tryBothOrders(old, ascend, REACH * rows);
        return far.same + far.changed > 0 ? far : match(ascend, matcher -> old.lookUp(firstKeys(), matcher));
    }

    /** If none of the sample is among the target's first rows, these keys tell whether it is new, or is stored further on. */
    private RowRange firstKeys() {
        RowBatch first = batches.element().rows;
        RowBatch keys = new RowBatch();
        Cell[] row = Cell.row(plan.columns().size());
        for (int i = 0; i < Math.min(LOOKED_UP_ROWS, first.rows()); i++) {
            first.read(i, row, false);
            keys.add(Cell.pick(row, keyIndexes));
        }
        return keys.all();
    }

    private Trial tryBothOrders(OldRows old, boolean ascend, long targetRows) {
        Trial first = tryOn(old, ascend, targetRows);
        return first.foundMost() || !ascend ? first : tryOn(old, false, targetRows);
    }

    private Trial tryOn(OldRows old, boolean byKey, long targetRows) {
        return match(byKey, matcher -> old.read(byKey, 1 + targetRows, matcher));
    }

    private Trial match(boolean byKey, Consumer<RowSink> readTarget) {
        Queue<RowRange> ranges =
                new ArrayDeque<>(batches.stream().map(batch -> batch.rows.all()).toList());
        Trial trial = new Trial(byKey);
        try (RowMatcher matcher = new RowMatcher(RowForm.asStored(plan), true, ranges::poll, trial)) {
            readTarget.accept(matcher);
            matcher.finish();
        }
        return trial;
    }

    /** Counts how the sample's rows have fared. One that was not found may be new, or be stored further on. */
    final class Trial implements MatchListener {
        final boolean byKey;
        private long same;
        private long changed;

        private Trial(boolean byKey) {
            this.byKey = byKey;
        }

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

        private boolean foundMost() {
            return 2 * (same + changed) >= rows;
        }

        /**
         * Whether most of the rows that were found are unchanged. Without a key, nearly all must be found, because deleting
         * many rows one by one takes longer than loading the table again.
         */
        boolean isMostlyUnchanged() {
            return plan.key().isEmpty() ? 10 * same >= 9 * rows : same > changed;
        }

        /** Whether a table of this many rows can be compared quickly and in this much disk space, if it is like the sample. */
        boolean fits(long tableRows, long diskBytes) {
            double samples = (double) tableRows / rows;
            // This guess is on the low side, since a comparison that gets most of the way still pays.
            double bytesOnDisk = samples * (rows - same) * bytes / rows * 2 / 3;
            return bytesOnDisk <= diskBytes
                    && samples * (rows - same - changed) <= RowMatcher.MAX_QUICK_ROWS_OUT_OF_STEP;
        }
    }
}
