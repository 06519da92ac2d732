package io.rowferry.engine.verify;

import io.rowferry.engine.row.Cell;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/**
 * What is kept of a row that has no partner yet: its side, its digest, and as many of its values as the listener needs.
 * If the listener wants to know the columns that differ, there is also a short checksum of each value. The checksums
 * only name those columns. Whether two rows are equal is decided by the digest.
 */
final class StoredRow {
    /** In place of a column's index: the row's values are all known. */
    static final int NO_COLUMN = -1;

    // The bytes have these fields, then the checksums, and then the framed values.
    private static final int IS_SOURCE = 0;
    private static final int UNUSABLE_COLUMN = 1;
    private static final int DIGEST = 5;
    private static final int CHECKSUM_COUNT = 21;
    private static final int HEADER_BYTES = 25;

    private final byte[] bytes;
    private final ByteBuffer fields;

    StoredRow(byte[] bytes) {
        this.bytes = bytes;
        fields = ByteBuffer.wrap(bytes);
    }

    /** {@code unusable} is a column whose value cannot be stored in the target, or {@link #NO_COLUMN}. */
    static StoredRow of(
            RowForm form, MatchListener listener, boolean source, Cell[] row, RowDigest.Hash digest, int unusable) {
        int checksums = listener.needsColumns() ? form.width() : 0;
        byte[] values = form.frame(source && listener.needsSourceRows() ? row : form.keyOnly(row));
        StoredRow stored = new StoredRow(new byte[HEADER_BYTES + Integer.BYTES * checksums + values.length]);
        stored.fields.put((byte) (source ? 1 : 0)).putInt(unusable);
        stored.fields.putLong(digest.high()).putLong(digest.low()).putInt(checksums);
        if (checksums > 0) {
            CRC32C crc = new CRC32C();
            for (Cell cell : form.normalCells(row)) {
                crc.reset();
                crc.update(cell.bytes(), cell.from(), cell.length());
                stored.fields.putInt(cell.isNull() ? -1 : (int) crc.getValue());
            }
        }
        stored.fields.put(values);
        return stored;
    }

    byte[] bytes() {
        return bytes;
    }

    boolean isSource() {
        return bytes[IS_SOURCE] == 1;
    }

    RowDigest.Hash digest() {
        return new RowDigest.Hash(fields.getLong(DIGEST), fields.getLong(DIGEST + Long.BYTES));
    }

    /** Points the cells at the values that were kept, and returns them. */
    Cell[] read(RowForm form, Cell[] cells) {
        return form.read(bytes, HEADER_BYTES + Integer.BYTES * fields.getInt(CHECKSUM_COUNT), cells);
    }

    /** Whether this row of the source differs from the target's in a column. */
    boolean differs(StoredRow target, int column) {
        int at = HEADER_BYTES + Integer.BYTES * column;
        int unusable = fields.getInt(UNUSABLE_COLUMN);
        return unusable == NO_COLUMN ? fields.getInt(at) != target.fields.getInt(at) : unusable == column;
    }
}
