package io.rowferry.storage.parquet;

import com.fasterxml.jackson.core.io.NumberInput;
import io.rowferry.engine.row.Cell;
import io.rowferry.engine.value.EpochTimes;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.UUID;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;

/** Turns the engine's cells into the values that one column of a Parquet file stores. */
public final class CellParser {
    /** Takes values as Parquet stores them. */
    public interface Values {
        void addBoolean(boolean value);

        void addInteger(long value);

        void addFloat(float value);

        void addDouble(double value);

        void addBytes(byte[] value, int from, int length);
    }

    private enum Form {
        BOOLEAN,
        NUMBER,
        FLOAT,
        DOUBLE,
        DATE,
        TIME,
        TIMESTAMP,
        WIDE_DECIMAL,
        UUID,
        BYTES
    }

    private final PrimitiveType type;
    private final Form form;
    private final int scale;

    /** Times and timestamps must count microseconds. */
    public CellParser(PrimitiveType type) {
        this.type = type;
        form = form(type);
        scale = type.getLogicalTypeAnnotation() instanceof LogicalTypeAnnotation.DecimalLogicalTypeAnnotation decimal
                ? decimal.getScale()
                : 0;
    }

    private static Form form(PrimitiveType type) {
        LogicalTypeAnnotation meaning = type.getLogicalTypeAnnotation();
        return switch (type.getPrimitiveTypeName()) {
            case BOOLEAN -> Form.BOOLEAN;
            case FLOAT -> Form.FLOAT;
            case DOUBLE -> Form.DOUBLE;
            case INT32 -> meaning instanceof LogicalTypeAnnotation.DateLogicalTypeAnnotation ? Form.DATE : Form.NUMBER;
            case INT64 ->
                meaning instanceof LogicalTypeAnnotation.TimestampLogicalTypeAnnotation
                        ? Form.TIMESTAMP
                        : meaning instanceof LogicalTypeAnnotation.TimeLogicalTypeAnnotation ? Form.TIME : Form.NUMBER;
            default ->
                meaning instanceof LogicalTypeAnnotation.DecimalLogicalTypeAnnotation
                        ? Form.WIDE_DECIMAL
                        : meaning instanceof LogicalTypeAnnotation.UUIDLogicalTypeAnnotation ? Form.UUID : Form.BYTES;
        };
    }

    /** The cell is not NULL, and the engine has converted it for the column's type. */
    public void parse(Cell cell, Values values) {
        switch (form) {
            case BOOLEAN -> values.addBoolean(cell.at(0) == '1');
            case NUMBER -> values.addInteger(unscaled(cell));
            case DATE -> values.addInteger(EpochTimes.epochDay(cell));
            case TIME -> values.addInteger(EpochTimes.microsOfDay(cell, 0));
            case TIMESTAMP -> values.addInteger(EpochTimes.epochMicros(cell));
            case FLOAT -> values.addFloat(NumberInput.parseFloat(cell.text(), true));
            case DOUBLE -> values.addDouble(NumberInput.parseDouble(cell.text(), true));
            case WIDE_DECIMAL -> values.addBytes(wideDecimal(cell), 0, type.getTypeLength());
            case UUID ->
                values.addBytes(HexFormat.of().parseHex(cell.text().replace("-", "")), 0, type.getTypeLength());
            case BYTES -> values.addBytes(cell.bytes(), cell.from(), cell.length());
        }
    }

    /** Returns the number without its decimal point. Plain digits that have the column's scale take the short way. */
    private long unscaled(Cell cell) {
        int length = cell.length();
        int point = scale == 0 ? -1 : length - scale - 1;
        boolean negative = cell.at(0) == '-';
        boolean plain = length <= 18 && (scale == 0 || (point > 0 && cell.at(point) == '.'));
        long value = 0;
        for (int i = negative ? 1 : 0; plain && i < length; i++) {
            if (i != point) {
                int digit = cell.at(i) - '0';
                plain = digit >= 0 && digit <= 9;
                value = 10 * value + digit;
            }
        }
        return !plain ? new BigDecimal(cell.text()).movePointRight(scale).longValueExact() : negative ? -value : value;
    }

    /** Returns the unscaled number in two's complement, with the most significant byte first. */
    private byte[] wideDecimal(Cell cell) {
        byte[] digits = new BigDecimal(cell.text())
                .movePointRight(scale)
                .toBigIntegerExact()
                .toByteArray();
        byte[] padded = new byte[type.getTypeLength()];
        Arrays.fill(padded, (byte) (digits[0] >> 7));
        System.arraycopy(digits, 0, padded, padded.length - digits.length, digits.length);
        return padded;
    }
}
