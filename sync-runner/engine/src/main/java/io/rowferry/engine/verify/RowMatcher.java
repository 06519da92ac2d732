package io.rowferry.engine.verify;

import io.rowferry.engine.row.Cell;
import io.rowferry.engine.row.RowBatch;
import io.rowferry.engine.row.RowRange;
import io.rowferry.engine.row.RowSink;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Matches a source's rows with a target's while both are being read. The target's rows are passed to this sink, and it
 * takes the source's as it needs them.
 *
 * <p>The two sides usually come in nearly the same order, so most rows are matched by comparing their bytes with the
 * next row of the other side. A row that has no partner yet waits in {@link WaitingRows}. If too many wait, the oldest go to {@link
 * UnmatchedRows}. So the order decides only how long the matching takes, and never its result.
 */
public final class RowMatcher implements RowSink, AutoCloseable {
    private final RowForm form;
    private final boolean uniqueKeys;
    private final Supplier<@Nullable RowRange> source;
    private final MatchListener listener;
    private final UnmatchedRows unmatched;
    private final WaitingRows sources;
    private final WaitingRows targets;
    private final Cell[] sourceCells;
    private final Cell[] targetCells;
    private RowRange range = new RowBatch().all();
    private int next;
    private boolean sourceEnded;
    private boolean stopped;
    private boolean hasUnusable;

    /** {@code uniqueKeys} says that neither side has two rows with one key. {@code source} gives null after its last range, and each range is valid until the next is taken. */
    public RowMatcher(RowForm form, boolean uniqueKeys, Supplier<@Nullable RowRange> source, MatchListener listener) {
        this.form = form;
        this.uniqueKeys = uniqueKeys;
        this.source = source;
        this.listener = listener;
        unmatched = new UnmatchedRows(form, listener);
        sources = new WaitingRows(form, row -> unmatched.add(true, row));
        targets = new WaitingRows(form, row -> unmatched.add(false, row));
        sourceCells = Cell.row(form.width());
        targetCells = Cell.row(form.width());
    }

    @Override
    public void acceptFramed(byte[] row, int from, int to) {
        if (hasSourceRow()
                && Arrays.equals(
                        row,
                        from,
                        to,
                        range.batch().data(),
                        range.batch().start(next),
                        range.batch().start(next + 1))) {
            next++;
            listener.same();
        } else {
            accept(form.read(row, from, targetCells));
        }
    }

    @Override
    public void accept(Cell[] target) {
        if (hasSourceRow() && form.equal(sourceRow(), target)) {
            next++;
            listener.same();
        } else {
            acceptOutOfStep(target);
        }
    }

    /** A side whose row finds its partner among the waiting ones is behind. It alone moves on, and so catches up. */
    private void acceptOutOfStep(Cell[] target) {
        byte[] wanted = identity(target);
        Cell[] waiting = sources.remove(wanted);
        if (waiting != null) {
            pair(waiting, target);
            return;
        }
        while (hasSourceRow()) {
            Cell[] row = sourceRow();
            next++;
            byte[] identity = identity(row);
            if (Arrays.equals(identity, wanted)) {
                pair(row, target);
                return;
            }
            if (!pairOrWait(row, identity)) {
                break;
            }
        }
        if (stopped || (uniqueKeys && sourceEnded && !sources.hasOverflowed() && !hasUnusable)) {
            listener.different(Difference.How.EXTRA, target, column -> false);
        } else {
            targets.add(wanted, target);
        }
    }

    /** Returns true if the source's row has found its partner. */
    private boolean pairOrWait(Cell[] row, byte[] identity) {
        Cell[] waiting = targets.remove(identity);
        if (waiting == null) {
            sources.add(identity, row);
        } else {
            pair(row, waiting);
        }
        return waiting != null;
    }

    /** Adds a row of the source that equals none of the target's, because its value in this column cannot be stored. */
    void acceptUnusable(Cell[] row, int column) {
        hasUnusable = true;
        unmatched.addUnusable(row, column);
    }

    /** Waits for the source's first rows, and returns true if the target is best read in the order of its key. */
    boolean prefersKeyOrder() {
        return uniqueKeys && hasSourceRow() && form.ascend(range.batch());
    }

    /** From now on, a row of the target is reported as extra without a search on disk, though it may have a partner there. */
    public void stopMatching() {
        stopped = true;
    }

    /** About how much disk space the rows without a partner take. */
    public long bytesOnDisk() {
        return unmatched.size();
    }

    /** Takes the rest of the source's rows once the target's have ended, and reports all the rows that are left. */
    public void finish() {
        while (hasSourceRow()) {
            Cell[] row = sourceRow();
            next++;
            if (uniqueKeys && targets.isEmpty() && !targets.hasOverflowed()) {
                listener.different(Difference.How.MISSING, row, column -> false);
            } else {
                pairOrWait(row, identity(row));
            }
        }
        sources.passOnAll();
        targets.passOnAll();
        unmatched.match();
    }

    private boolean hasSourceRow() {
        while (next == range.to() && !sourceEnded) {
            RowRange taken = source.get();
            sourceEnded = taken == null;
            if (taken != null) {
                range = taken;
                next = range.from();
            }
        }
        return !sourceEnded;
    }

    private Cell[] sourceRow() {
        return form.read(range.batch().data(), range.batch().start(next), sourceCells);
    }

    /** What two rows must share to be partners. If keys may repeat, that is all their values. */
    private byte[] identity(Cell[] row) {
        return uniqueKeys ? form.normalKey(row) : form.normalRow(row);
    }

    private void pair(Cell[] row, Cell[] target) {
        if (form.equal(row, target)) {
            listener.same();
        } else {
            listener.different(Difference.How.CHANGED, row, column -> !form.equal(row, target, column));
        }
    }

    @Override
    public void close() {
        unmatched.close();
    }
}
