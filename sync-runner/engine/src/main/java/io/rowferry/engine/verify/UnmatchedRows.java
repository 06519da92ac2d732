package io.rowferry.engine.verify;

import io.rowferry.engine.row.Cell;
import io.rowferry.engine.row.ExternalSorter;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.zip.CRC32C;

/**
 * Matches two sets of rows in bounded memory, whatever order they come in. It sorts them on disk by their keys, and
 * then by a hash of all their values. Equal rows cancel out. If a key still has a row on both sides after that, its row
 * has changed.
 */
final class UnmatchedRows implements AutoCloseable {
    private static final int HASH_BYTES = 16;

    /** A key with more different rows than this has them reported as they come, without pairing them. */
    private static final int MAX_ROWS_OF_A_KEY = 10_000;

    /** In place of a column's index: the row's values are all known. */
    private static final int NO_COLUMN = -1;

    /**
     * One stored row. After its side and its unusable column, it has a short checksum of each value if the listener
     * wants to know the columns that differ. The framed cells come last.
     */
    private final class Stored {
        private static final int HEADER_BYTES = 1 + Integer.BYTES;

        final ByteBuffer bytes;
        long copies = 1;

        Stored(byte[] bytes) {
            this.bytes = ByteBuffer.wrap(bytes);
        }

        boolean isSource() {
            return bytes.get(0) == 1;
        }

        boolean differs(Stored target, int column) {
            int at = HEADER_BYTES + Integer.BYTES * column;
            return bytes.getInt(1) == NO_COLUMN
                    ? bytes.getInt(at) != target.bytes.getInt(at)
                    : bytes.getInt(1) == column;
        }

        Cell[] cells() {
            return form.read(bytes.array(), HEADER_BYTES + Integer.BYTES * checksums, cells);
        }
    }

    private final RowForm form;
    private final MatchListener listener;
    private final Cell[] cells;
    private final int checksums;
    private final ExternalSorter sorter = new ExternalSorter();
    private final MessageDigest sha = Fingerprint.sha256();
    private final CRC32C crc = new CRC32C();
    private final Deque<Stored> sources = new ArrayDeque<>();
    private final Deque<Stored> targets = new ArrayDeque<>();
    private long size;

    UnmatchedRows(RowForm form, MatchListener listener) {
        this.form = form;
        this.listener = listener;
        cells = Cell.row(form.width());
        checksums = listener.needsColumns() ? form.width() : 0;
    }

    /** About how many bytes are stored. */
    long size() {
        return size;
    }

    void add(boolean source, Cell[] row) {
        add(source, row, NO_COLUMN);
    }

    /** Adds a row of the source that equals no other, because its value in this column cannot be stored. */
    void addUnusable(Cell[] row, int column) {
        add(true, row, column);
    }

    private void add(boolean source, Cell[] row, int unusable) {
        byte[] normal = form.normalRow(row);
        byte[] hash = unusable == NO_COLUMN ? sha.digest(normal) : new byte[HASH_BYTES];
        byte[] key = form.hasKey() ? form.normalKey(row) : Arrays.copyOf(hash, HASH_BYTES);
        byte[] kept = form.frame(source && listener.needsSourceRows() ? row : form.keyOnly(row));
        ByteBuffer value = ByteBuffer.allocate(Stored.HEADER_BYTES + Integer.BYTES * checksums + kept.length)
                .put((byte) (source ? 1 : 0))
                .putInt(unusable);
        if (checksums > 0) {
            for (Cell cell : form.read(normal, 0, cells)) {
                crc.reset();
                crc.update(cell.bytes(), cell.from(), cell.length());
                value.putInt(cell.isNull() ? -1 : (int) crc.getValue());
            }
        }
        sorter.add(
                ByteBuffer.allocate(key.length + HASH_BYTES)
                        .put(key)
                        .put(hash, 0, HASH_BYTES)
                        .array(),
                value.put(kept).array());
        size += key.length + HASH_BYTES + value.capacity();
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
        return Arrays.equals(one, 0, one.length - HASH_BYTES, other, 0, other.length - HASH_BYTES);
    }

    /** Takes all the rows at one position of the order, and keeps those that one side has more of. */
    private void cancelEqualRows(ExternalSorter.Sorted sorted, byte[] position) {
        Stored surplus = new Stored(sorted.next());
        while (sorted.hasNextWith(position)) {
            Stored next = new Stored(sorted.next());
            if (surplus.copies == 0) {
                surplus = next;
            } else if (surplus.isSource() == next.isSource()) {
                surplus.copies++;
            } else {
                surplus.copies--;
                listener.same();
            }
        }
        if (surplus.copies > 0) {
            (surplus.isSource() ? sources : targets).add(surplus);
        }
    }

    private void reportKey() {
        while (!sources.isEmpty()) {
            Stored source = take(sources);
            if (targets.isEmpty()) {
                listener.different(Difference.How.MISSING, source.cells(), column -> false);
            } else {
                Stored target = take(targets);
                listener.different(Difference.How.CHANGED, source.cells(), column -> source.differs(target, column));
            }
        }
        while (!targets.isEmpty()) {
            listener.different(Difference.How.EXTRA, take(targets).cells(), column -> false);
        }
    }

    private static Stored take(Deque<Stored> rows) {
        return --rows.element().copies == 0 ? rows.remove() : rows.element();
    }

    @Override
    public void close() {
        sorter.close();
    }
}
