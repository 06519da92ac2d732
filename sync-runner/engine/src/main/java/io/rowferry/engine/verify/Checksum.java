package io.rowferry.engine.verify;

/** A sum of row hashes, in any order and from any thread. Adding what was read and removing what arrived leaves zero. */
public final class Checksum {
    private long high;
    private long low;

    public synchronized void add(RowDigest.Hash row) {
        high += row.high();
        low += row.low();
    }

    public synchronized void remove(RowDigest.Hash row) {
        high -= row.high();
        low -= row.low();
    }

    public synchronized boolean isZero() {
        return high == 0 && low == 0;
    }
}
