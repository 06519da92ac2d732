package io.rowferry.storage.parquet;

import io.rowferry.engine.row.Cell;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** Values of one column in Parquet's plain encoding, with their statistics. */
final class PlainValues implements CellParser.Values {
    private static final int FIRST_BYTES = 256;
    private static final int MAX_KEPT_BYTES = 4 << 20;

    private final PrimitiveType type;
    private final CellParser parser;
    private ByteBuffer bytes = allocate(FIRST_BYTES);
    private Statistics<?> statistics;
    private int count;

    PlainValues(PrimitiveType type) {
        this.type = type;
        parser = CellParser.of(type);
        statistics = Statistics.createStats(type);
    }

    private static ByteBuffer allocate(int size) {
        return ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** See {@link CellParser#parse}. */
    void add(Cell cell) {
        reserve(Math.max(type.getTypeLength(), Long.BYTES + cell.length()));
        parser.parse(cell, this);
        count++;
    }

    private void reserve(int more) {
        if (bytes.remaining() < more) {
            bytes = allocate(Math.addExact(bytes.position(), Math.max(bytes.position(), more)))
                    .put(bytes.flip());
        }
    }

    /** Eight booleans share a byte. */
    @Override
    public void addBoolean(boolean value) {
        if (count % Byte.SIZE == 0) {
            bytes.put((byte) 0);
        }
        int last = bytes.position() - 1;
        bytes.put(last, (byte) (bytes.get(last) | ((value ? 1 : 0) << (count % Byte.SIZE))));
        statistics.updateStats(value);
    }

    @Override
    public void addInteger(long value) {
        if (type.getPrimitiveTypeName() == PrimitiveTypeName.INT32) {
            bytes.putInt(Math.toIntExact(value));
            statistics.updateStats((int) value);
        } else {
            bytes.putLong(value);
            statistics.updateStats(value);
        }
    }

    @Override
    public void addFloat(float value) {
        bytes.putFloat(value);
        statistics.updateStats(value);
    }

    @Override
    public void addDouble(double value) {
        bytes.putDouble(value);
        statistics.updateStats(value);
    }

    @Override
    public void addBytes(byte[] value, int from, int length) {
        if (type.getPrimitiveTypeName() == PrimitiveTypeName.BINARY) {
            bytes.putInt(length);
        } else if (length != type.getTypeLength()) {
            throw new IllegalArgumentException("A value does not have its column's length");
        }
        bytes.put(value, from, length);
        statistics.updateStats(Binary.fromReusedByteArray(value, from, length));
    }

    int count() {
        return count;
    }

    int size() {
        return bytes.position();
    }

    /** The result is valid until the values change. */
    BytesInput encoded() {
        return BytesInput.from(bytes.duplicate().flip());
    }

    Statistics<?> statistics() {
        return statistics;
    }

    /** Forgets the values, and gives back the room that a very large one took. */
    void clear() {
        bytes = bytes.capacity() > MAX_KEPT_BYTES ? allocate(FIRST_BYTES) : bytes.clear();
        statistics = Statistics.createStats(type);
        count = 0;
    }
}
