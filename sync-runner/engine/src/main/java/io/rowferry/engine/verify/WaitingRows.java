package io.rowferry.engine.verify;

import io.rowferry.engine.row.Cell;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One side's rows that have no partner yet. When they fill their room, the older half is passed on.
 *
 * <p>They lie in one array, oldest first, and are found through a hash table of their positions. With an object for each
 * row, the garbage collector would take as long as the matching.
 */
@SuppressWarnings("ByteBufferBackingArray") // the buffer is always a whole array of its own
final class WaitingRows {
    private static final int MAX_BYTES = 8 << 20;

    // An entry has these fields, followed by the identity and the framed row.
    private static final int IS_WAITING = 0;
    private static final int HASH = 1;
    private static final int IDENTITY_LENGTH = 5;
    private static final int ENTRY_LENGTH = 9;
    private static final int HEADER_BYTES = 13;

    private final RowForm form;
    private final Consumer<Cell[]> overflow;
    private final Cell[] cells;
    private ByteBuffer entries = ByteBuffer.allocate(0);

    /** An entry's hash in the upper half, and its position plus one in the lower. A free slot has 0. */
    private long[] slots = new long[16];

    /** How many slots are in use, including those of the rows that have been removed. */
    private int used;

    private int waiting;
    private boolean overflowed;

    WaitingRows(RowForm form, Consumer<Cell[]> overflow) {
        this.form = form;
        this.overflow = overflow;
        cells = Cell.row(form.width());
    }

    boolean isEmpty() {
        return waiting == 0;
    }

    /** Whether some rows have been passed on. */
    boolean hasOverflowed() {
        return overflowed;
    }

    /** A row that is huge, or whose identity is waiting already, is passed on at once. */
    void add(byte[] identity, Cell[] row) {
        byte[] framed = form.frame(row);
        long length = (long) HEADER_BYTES + identity.length + framed.length;
        int hash = hash(identity);
        if (length > MAX_BYTES / 4 || find(identity, hash) >= 0) {
            passOn(framed, 0);
            return;
        }
        makeRoom((int) length);
        index(hash, entries.position());
        entries.put((byte) 1).putInt(hash).putInt(identity.length).putInt((int) length);
        entries.put(identity).put(framed);
        waiting++;
    }

    /** Returns the row with this identity, if it is waiting. Its cells are valid until the next call. */
    Cell @Nullable [] remove(byte[] identity) {
        int at = isEmpty() ? -1 : find(identity, hash(identity));
        if (at < 0) {
            return null;
        }
        entries.put(at + IS_WAITING, (byte) 0);
        waiting--;
        return form.read(entries.array(), rowStart(at), cells);
    }

    void passOnAll() {
        compact(entries.position());
    }

    private static int hash(byte[] identity) {
        long hash = 0;
        for (byte each : identity) {
            hash = (Long.rotateLeft(hash, 23) + each) * 0x9E3779B97F4A7C15L;
        }
        return (int) (hash >>> Integer.SIZE);
    }

    /** Returns the position of the waiting entry with this identity, or -1. */
    private int find(byte[] identity, int hash) {
        for (int slot = hash & (slots.length - 1); slots[slot] != 0; slot = (slot + 1) & (slots.length - 1)) {
            int at = (int) slots[slot] - 1;
            if ((int) (slots[slot] >>> Integer.SIZE) == hash
                    && entries.get(at + IS_WAITING) == 1
                    && Arrays.equals(entries.array(), at + HEADER_BYTES, rowStart(at), identity, 0, identity.length)) {
                return at;
            }
        }
        return -1;
    }

    /** Takes the first slot that is free, or that a removed row of the same hash had, so that repeats make no long chain. */
    private void index(int hash, int at) {
        int slot = hash & (slots.length - 1);
        while (slots[slot] != 0
                && ((int) (slots[slot] >>> Integer.SIZE) != hash
                        || entries.get((int) slots[slot] - 1 + IS_WAITING) == 1)) {
            slot = (slot + 1) & (slots.length - 1);
        }
        used += slots[slot] == 0 ? 1 : 0;
        slots[slot] = (long) hash << Integer.SIZE | (at + 1);
    }

    private int rowStart(int at) {
        return at + HEADER_BYTES + entries.getInt(at + IDENTITY_LENGTH);
    }

    private void makeRoom(int length) {
        if (entries.position() + length > MAX_BYTES) {
            compact(0);
            if (entries.position() > MAX_BYTES / 4 * 3) {
                compact(entries.position() / 2);
            }
        }
        if (entries.remaining() < length) {
            entries = ByteBuffer.allocate(Math.min(MAX_BYTES, 2 * (entries.position() + length)))
                    .put(entries.flip());
        }
        if (2 * used >= slots.length) {
            slots = new long[2 * slots.length];
            compact(0);
        }
    }

    /** Passes on the waiting rows that start before this position, and moves the others together. */
    private void compact(int keepFrom) {
        int end = entries.position();
        int kept = 0;
        Arrays.fill(slots, 0);
        used = 0;
        for (int at = 0, length; at < end; at += length) {
            length = entries.getInt(at + ENTRY_LENGTH);
            if (entries.get(at + IS_WAITING) == 0) {
                continue;
            }
            if (at < keepFrom) {
                waiting--;
                passOn(entries.array(), rowStart(at));
            } else {
                System.arraycopy(entries.array(), at, entries.array(), kept, length);
                index(entries.getInt(kept + HASH), kept);
                kept += length;
            }
        }
        entries.position(kept);
    }

    private void passOn(byte[] bytes, int start) {
        overflowed = true;
        overflow.accept(form.read(bytes, start, cells));
    }
}
