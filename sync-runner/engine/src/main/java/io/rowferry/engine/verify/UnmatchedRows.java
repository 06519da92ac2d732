package io.rowferry.engine.verify;

import io.rowferry.engine.row.Cell;
import io.rowferry.engine.row.ExternalSorter;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;

/**
 * Matches two sets of rows in bounded memory, whatever order they come in. It sorts them on disk by their keys, and
 * then by their digests. Equal rows cancel out. If a key still has a row on both sides after that, its row has changed.
 */
final class UnmatchedRows implements AutoCloseable {
    private static final int DIGEST_BYTES = RowDigest.Hash.BYTES;

    /** A key with more different rows than this has them reported as they come, without pairing them. */
    private static final int MAX_ROWS_OF_A_KEY = 10_000;

    /** A row that one side has more often than the other. */
    private static final class Surplus {
        final StoredRow row;
        long copies = 1;

        Surplus(StoredRow row) {
            this.row = row;
        }
    }

    private final RowForm form;
    private final MatchListener listener;
    private final Cell[] cells;
    private final ExternalSorter sorter = new ExternalSorter();
    private final Deque<Surplus> sources = new ArrayDeque<>();
    private final Deque<Surplus> targets = new ArrayDeque<>();
    private long size;

    UnmatchedRows(RowForm form, MatchListener listener) {
        this.form = form;
        this.listener = listener;
        cells = Cell.row(form.width());
    }

    /** About how many bytes are stored. */
    long size() {
        return size;
    }

    /** A row without a key is paired with no other, so its digest serves as its key too. */
    void add(StoredRow row) {
        byte[] digest = row.digest().bytes();
        byte[] key = form.hasKey() ? form.normalKey(row.read(form, cells)) : digest;
        sorter.add(
                ByteBuffer.allocate(key.length + DIGEST_BYTES)
                        .put(key)
                        .put(digest)
                        .array(),
                row.bytes());
        size += key.length + DIGEST_BYTES + row.bytes().length;
    }

    /** Tells the listener about every row. */
    void match() {
        ExternalSorter.Sorted sorted = sorter.sorted();
        while (sorted.hasNext()) {
            byte[] position = sorted.peekKey();
            cancelEqualRows(sorted, position);
            if (!sorted.hasNext()
                    || !haveOneKey(position, sorted.peekKey())
                    || sources.size() + targets.size() > MAX_ROWS_OF_A_KEY) {
                reportKey();
            }
        }
    }

    private static boolean haveOneKey(byte[] one, byte[] other) {
        return Arrays.equals(one, 0, one.length - DIGEST_BYTES, other, 0, other.length - DIGEST_BYTES);
    }

    /** Takes all the rows at one position of the order, and keeps those that one side has more of. */
    private void cancelEqualRows(ExternalSorter.Sorted sorted, byte[] position) {
        Surplus surplus = new Surplus(new StoredRow(sorted.next()));
        while (sorted.hasNextWith(position)) {
            StoredRow next = new StoredRow(sorted.next());
            if (surplus.copies == 0) {
                surplus = new Surplus(next);
            } else if (surplus.row.isSource() == next.isSource()) {
                surplus.copies++;
            } else {
                surplus.copies--;
                listener.same();
            }
        }
        if (surplus.copies > 0) {
            (surplus.row.isSource() ? sources : targets).add(surplus);
        }
    }

    private void reportKey() {
        while (!sources.isEmpty()) {
            StoredRow source = take(sources);
            if (targets.isEmpty()) {
                listener.different(Difference.How.MISSING, source.read(form, cells), column -> false);
            } else {
                StoredRow target = take(targets);
                listener.different(
                        Difference.How.CHANGED, source.read(form, cells), column -> source.differs(target, column));
            }
        }
        while (!targets.isEmpty()) {
            listener.different(Difference.How.EXTRA, take(targets).read(form, cells), column -> false);
        }
    }

    private static StoredRow take(Deque<Surplus> rows) {
        return (--rows.element().copies == 0 ? rows.remove() : rows.element()).row;
    }

    @Override
    public void close() {
        sorter.close();
    }
}
