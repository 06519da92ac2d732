package io.rowferry.engine.verify;

import io.rowferry.engine.row.Cell;
import io.rowferry.engine.row.RowBatch;
import io.rowferry.engine.row.RowRange;
import io.rowferry.engine.row.RowSpool;
import java.util.function.Consumer;

/**
 * The rows of both sides that wait for an equal row of the other side. Only their digests are looked up. The rows
 * themselves go to a spool, which is read again only if some of them never find a partner.
 */
final class WaitingRows implements AutoCloseable {
    /** Many rows find their partner soon. So they go to disk only after this many bytes of rows have begun to wait. */
    private static final int RECENT_BYTES = 1 << 20;

    private final RowForm form;
    private final MatchListener listener;
    private final Tally tally;
    private final Consumer<StoredRow> overflow;
    private final RowBatch recent = new RowBatch();
    private final Cell[] stored = Cell.row(1);
    private final RowSpool older = new RowSpool();
    private long sources;
    private long targets;

    /** {@code overflow} takes the rows for whose digests there is no room. */
    WaitingRows(RowForm form, MatchListener listener, long memoryBytes, Consumer<StoredRow> overflow) {
        this.overflow = overflow;
        this.form = form;
        this.listener = listener;
        tally = new Tally(memoryBytes);
    }

    boolean hasRowsOf(boolean source) {
        return (source ? sources : targets) > 0;
    }

    long bytesOnDisk() {
        return older.bytesOnDisk();
    }

    /** Returns true if an equal row of the other side was waiting, which now waits no longer. Otherwise this row waits. */
    boolean offer(boolean source, Cell[] row) {
        RowDigest.Hash digest = form.digest(row);
        if (tally.isFull() && tally.count(digest) == 0) {
            overflow.accept(StoredRow.of(form, listener, source, row, digest, StoredRow.NO_COLUMN));
            return false;
        }
        if (isSurplusOf(!source, tally.add(digest, source ? 1 : -1))) {
            count(!source, -1);
            return true;
        }
        count(source, 1);
        recent.add(asCell(StoredRow.of(form, listener, source, row, digest, StoredRow.NO_COLUMN)));
        if (recent.size() >= RECENT_BYTES) {
            forEachWaiting(recent.all(), waiting -> older.add(asCell(waiting)));
            recent.clear();
        }
        return false;
    }

    /** Passes on the rows that are still waiting, and frees their disk space. No row may be offered afterwards. */
    void takeAll(Consumer<StoredRow> taker) {
        Consumer<StoredRow> take = row -> {
            tally.add(row.digest(), row.isSource() ? -1 : 1);
            taker.accept(row);
        };
        forEachWaiting(recent.all(), take);
        for (var ranges = older.ranges(); !tally.isEmpty(); ) {
            forEachWaiting(ranges.next(), take);
        }
        older.close();
    }

    /** Batches and spools take rows of cells, so a stored row travels as a single cell. */
    private Cell[] asCell(StoredRow row) {
        stored[0].set(row.bytes());
        return stored;
    }

    private void forEachWaiting(RowRange rows, Consumer<StoredRow> action) {
        for (int i = rows.from(); i < rows.to(); i++) {
            rows.batch().read(i, stored, false);
            StoredRow row = new StoredRow(stored[0].copy());
            if (isSurplusOf(row.isSource(), tally.count(row.digest()))) {
                action.accept(row);
            }
        }
    }

    private static boolean isSurplusOf(boolean source, long count) {
        return source ? count > 0 : count < 0;
    }

    private void count(boolean source, int change) {
        sources += source ? change : 0;
        targets += source ? 0 : change;
    }

    @Override
    public void close() {
        older.close();
    }
}
