package io.rowferry.lake.value;

import io.rowferry.engine.row.Cell;
import io.rowferry.storage.parquet.CellParser;
import java.nio.ByteBuffer;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.schema.PrimitiveType;

/**
 * A reused holder of one value, in the form in which Parquet stores it. Two values of a column are the same exactly if
 * their cells have the same bytes. So a stored value can be compared without being turned into an object or into text.
 */
public final class StoredValue implements CellParser.Values {
    private final Cell cell = new Cell();
    private final ByteBuffer number = ByteBuffer.allocate(Long.BYTES);

    /** Returns the type in which a field is stored. It is empty if a {@link CellParser} cannot give the field's values. */
    public static Optional<PrimitiveType> typeOf(NestedField field) {
        return switch (field.type().typeId()) {
            case BOOLEAN, INTEGER, LONG, FLOAT, DOUBLE, DECIMAL, DATE, TIME, TIMESTAMP, STRING, UUID, FIXED, BINARY ->
                Optional.of(ParquetSchemaUtil.convert(new Schema(field), "table")
                        .getType(0)
                        .asPrimitiveType());
            default -> Optional.empty();
        };
    }

    public Cell cell() {
        return cell;
    }

    @Override
    public void addBoolean(boolean value) {
        addInteger(value ? 1 : 0);
    }

    @Override
    public void addInteger(long value) {
        cell.set(number.putLong(0, value).array());
    }

    @Override
    public void addFloat(float value) {
        addDouble(value);
    }

    @Override
    public void addDouble(double value) {
        addInteger(Double.doubleToLongBits(value));
    }

    @Override
    public void addBytes(byte[] value, int from, int length) {
        cell.set(value, from, from + length);
    }
}
