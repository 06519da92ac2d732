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
 * next row of the other side. A row that is out of step waits for an equal one in {@link WaitingRows}. What is left there
 * at the end, or finds no room there, goes to {@link UnmatchedRows}. So the order decides only how long the matching
 * takes, and never its result. The exception is a table without a key that
 * a run is about to replace, whose rows are not sorted.
 */
public final class RowMatcher implements RowSink, AutoCloseable {
    /** Enough for the digests of 1,500,000 waiting rows, unless the heap is small. */
    private static final long MEMORY_BYTES =
            Math.min(48 << 20, Runtime.getRuntime().maxMemory() / 6);

    /** Half of the rows that are out of step wait at one time. Beyond about this many, most of them have to be sorted. */
    public static final long MAX_QUICK_ROWS_OUT_OF_STEP = MEMORY_BYTES / 12;

    private static final RowDigest.Hash NO_DIGEST = new RowDigest.Hash(0, 0);

    private final RowForm form;
    private final boolean uniqueKeys;
    private final Supplier<@Nullable RowRange> source;
    private final MatchListener listener;
    private final WaitingRows waiting;
    private final UnmatchedRows unmatched;
    private final Cell[] sourceCells;
    private final Cell[] targetCells;
    private RowRange range = new RowBatch().all();
    private int next;
    private boolean sourceEnded;
    private boolean targetEnded;
    private boolean stopped;

    /**
     * @param uniqueKeys says that neither side has two rows with one key
     * @param source gives null after its last range. Each range is valid until the next is taken.
     */
    public RowMatcher(RowForm form, boolean uniqueKeys, Supplier<@Nullable RowRange> source, MatchListener listener) {
        this(form, uniqueKeys, source, listener, MEMORY_BYTES);
    }

    RowMatcher(
            RowForm form,
            boolean uniqueKeys,
            Supplier<@Nullable RowRange> source,
            MatchListener listener,
            long memoryBytes) {
        this.form = form;
        this.uniqueKeys = uniqueKeys;
        this.source = source;
        this.listener = listener;
        unmatched = new UnmatchedRows(form, listener);
        waiting = new WaitingRows(form, listener, memoryBytes, this::giveUpOn);
        sourceCells = Cell.row(form.width());
        targetCells = Cell.row(form.width() + (form.hasAddresses() ? 1 : 0));
    }

    @Override
    public void acceptFramed(byte[] row, int from, int to) {
        if (hasSourceRow() && startsWithSourceRow(row, from, to)) {
            next++;
            listener.same();
        } else {
            accept(form.read(row, from, targetCells));
        }
    }

    /** Leaves out the count of values with which a framed row begins, because the target's may have an address at its end. */
    private boolean startsWithSourceRow(byte[] row, int from, int to) {
        int start = range.batch().start(next);
        int end = range.batch().start(next + 1);
        return Arrays.equals(
                row,
                from + Short.BYTES,
                Math.min(to, from + end - start),
                range.batch().data(),
                start + Short.BYTES,
                end);
    }

    @Override
    public void accept(Cell[] target) {
        Cell[] row = hasSourceRow() ? sourceRow() : null;
        if (row != null && form.equal(row, target)) {
            next++;
            listener.same();
        } else if (row != null && uniqueKeys && form.haveOneKey(row, target)) {
            next++;
            listener.different(Difference.How.CHANGED, row, column -> !form.equal(row, target, column));
        } else if (row == null && !mayHavePartner(false)) {
            listener.different(
                    Difference.How.EXTRA, form.hasAddresses() ? form.keyOnly(target) : target, column -> false);
        } else if (!offer(false, target)) {
            // A side whose row finds its partner among the waiting ones is behind. It alone moves on, and so catches
            // up.
            boolean isBehind = true;
            while (isBehind && hasSourceRow()) {
                isBehind = offer(true, sourceRow());
                next++;
            }
        }
    }

    /** Whether a row that comes after the other side's end is worth keeping. */
    private boolean mayHavePartner(boolean isSource) {
        return !stopped && (!uniqueKeys || waiting.hasRowsOf(!isSource) || unmatched.size() > 0);
    }

    /** Takes a row of either side that is out of step. Returns true if an equal row of the other side was waiting. */
    boolean offer(boolean isSource, Cell[] row) {
        boolean found = waiting.offer(isSource, row);
        if (found) {
            listener.same();
        }
        return found;
    }

    /** Adds a row of the source that equals none of the target's, because its value in this column cannot be stored. */
    void acceptUnusable(Cell[] row, int column) {
        unmatched.add(StoredRow.of(form, listener, true, row, NO_DIGEST, column));
    }

    /** Waits for the source's first rows, and returns true if the target is best read in the order of its key. */
    boolean prefersKeyOrder() {
        return uniqueKeys && hasSourceRow() && form.ascend(range.batch());
    }

    /** From now on, rows are reported as missing or extra without a search, though they may have a partner. */
    public void stopMatching() {
        stopped = true;
    }

    /** Whether the target has ended, and none of its rows is left for a row of the source to match. */
    public boolean isTargetUsedUp() {
        return targetEnded && !mayHavePartner(true);
    }

    /** About how much disk space the rows without a partner take. */
    public long bytesOnDisk() {
        return waiting.bytesOnDisk() + unmatched.size();
    }

    /** Takes the rest of the source's rows once the target's have ended, and reports all the rows that are left. */
    public void finish() {
        targetEnded = true;
        while (hasSourceRow()) {
            if (mayHavePartner(true)) {
                offer(true, sourceRow());
            } else {
                listener.different(Difference.How.MISSING, sourceRow(), column -> false);
            }
            next++;
        }
        waiting.takeAll(this::giveUpOn);
        unmatched.match();
    }

    /** Sorting would merge equal rows, and so lose their addresses. */
    private void giveUpOn(StoredRow row) {
        if (!stopped && !form.hasAddresses()) {
            unmatched.add(row);
            return;
        }
        listener.different(
                row.isSource() ? Difference.How.MISSING : Difference.How.EXTRA,
                row.read(form, sourceCells),
                column -> false);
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

    @Override
    public void close() {
        try (waiting) {
            unmatched.close();
        }
    }
}
