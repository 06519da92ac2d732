package io.rowferry.engine.verify;

/**
 * Counts how many more rows with each digest the source has than the target. A digest whose count is back at zero takes
 * no room. It is a hash table in one array, because an object for each row would keep the garbage collector busy.
 */
final class Tally {
    /** A slot has the two halves of a digest, and then the count. The count of a free slot is zero. */
    private static final int SLOT = 3;

    private static final int COUNT = 2;

    private final int maxSlots;
    private long[] table = new long[SLOT * 16];
    private int mask = 15;
    private int used;

    Tally(long maxBytes) {
        maxSlots = (int) Long.highestOneBit(maxBytes / (SLOT * Long.BYTES));
    }

    boolean isEmpty() {
        return used == 0;
    }

    /** Whether it may be given no further digest. */
    boolean isFull() {
        return used >= maxSlots / 4 * 3;
    }

    long count(RowDigest.Hash digest) {
        return table[SLOT * find(digest.high(), digest.low()) + COUNT];
    }

    /** Changes a digest's count, and returns what it was before. */
    long add(RowDigest.Hash digest, int change) {
        int slot = find(digest.high(), digest.low());
        long before = table[SLOT * slot + COUNT];
        put(slot, digest.high(), digest.low(), before + change);
        if (before + change == 0) {
            closeGap(slot);
            used--;
        } else if (before == 0 && ++used > mask / 2 && mask + 1 < maxSlots) {
            grow();
        }
        return before;
    }

    /** Returns the digest's slot, or the free one in which it belongs. */
    private int find(long high, long low) {
        int slot = (int) high & mask;
        while (table[SLOT * slot + COUNT] != 0 && (table[SLOT * slot] != high || table[SLOT * slot + 1] != low)) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    private void put(int slot, long high, long low, long count) {
        table[SLOT * slot] = high;
        table[SLOT * slot + 1] = low;
        table[SLOT * slot + COUNT] = count;
    }

    /** A search ends at a free slot. So the digests that had to pass over this one move back towards their own. */
    private void closeGap(int freed) {
        int gap = freed;
        for (int slot = (gap + 1) & mask; table[SLOT * slot + COUNT] != 0; slot = (slot + 1) & mask) {
            int own = (int) table[SLOT * slot] & mask;
            if (((slot - own) & mask) >= ((slot - gap) & mask)) {
                System.arraycopy(table, SLOT * slot, table, SLOT * gap, SLOT);
                table[SLOT * slot + COUNT] = 0;
                gap = slot;
            }
        }
    }

    private void grow() {
        long[] old = table;
        table = new long[2 * old.length];
        mask = 2 * mask + 1;
        for (int at = 0; at < old.length; at += SLOT) {
            if (old[at + COUNT] != 0) {
                put(find(old[at], old[at + 1]), old[at], old[at + 1], old[at + COUNT]);
            }
        }
    }
}
