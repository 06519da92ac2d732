package io.rowferry.storage.parquet;

import com.fasterxml.jackson.core.io.NumberInput;
import io.rowferry.engine.row.Cell;
import io.rowferry.engine.value.EpochTimes;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HexFormat;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;

/**
 * Turns the engine's cells into the values that one column of a Parquet file stores. Each type has a parser of its own,
 * because the JVM takes several times as long to compile one method for all of them.
 */
@FunctionalInterface
public interface CellParser {
    /** Takes values as Parquet stores them. */
    interface Values {
        void addBoolean(boolean value);

        void addInteger(long value);

        void addFloat(float value);

        void addDouble(double value);

        void addBytes(byte[] value, int from, int length);
    }

    /** The cell is not NULL, and the engine has converted it for the column's type. */
    void parse(Cell cell, Values values);

    /** Times and timestamps must count microseconds. */
    static CellParser of(PrimitiveType type) {
        LogicalTypeAnnotation meaning = type.getLogicalTypeAnnotation();
        int length = type.getTypeLength();
        if (meaning instanceof LogicalTypeAnnotation.DateLogicalTypeAnnotation) {
            return (cell, values) -> values.addInteger(EpochTimes.epochDay(cell));
        }
        if (meaning instanceof LogicalTypeAnnotation.TimeLogicalTypeAnnotation) {
            return (cell, values) -> values.addInteger(EpochTimes.microsOfDay(cell, 0));
        }
        if (meaning instanceof LogicalTypeAnnotation.TimestampLogicalTypeAnnotation) {
            return (cell, values) -> values.addInteger(EpochTimes.epochMicros(cell));
        }
        if (meaning instanceof LogicalTypeAnnotation.UUIDLogicalTypeAnnotation) {
            return (cell, values) ->
                    values.addBytes(HexFormat.of().parseHex(cell.text().replace("-", "")), 0, length);
        }
        boolean isDecimal = meaning instanceof LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
        int scale =
                meaning instanceof LogicalTypeAnnotation.DecimalLogicalTypeAnnotation decimal ? decimal.getScale() : 0;
        return switch (type.getPrimitiveTypeName()) {
            case BOOLEAN -> (cell, values) -> values.addBoolean(cell.at(0) == '1');
            case FLOAT -> (cell, values) -> values.addFloat(NumberInput.parseFloat(cell.text(), true));
            case DOUBLE -> (cell, values) -> values.addDouble(NumberInput.parseDouble(cell.text(), true));
            case INT32, INT64 -> (cell, values) -> values.addInteger(unscaled(cell, scale));
            default ->
                isDecimal
                        ? (cell, values) -> values.addBytes(wideDecimal(cell, scale, length), 0, length)
                        : (cell, values) -> values.addBytes(cell.bytes(), cell.from(), cell.length());
        };
    }

    /** Returns the number without its decimal point. Plain digits that have the column's scale take the short way. */
    private static long unscaled(Cell cell, int scale) {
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
    private static byte[] wideDecimal(Cell cell, int scale, int length) {
        byte[] digits = new BigDecimal(cell.text())
                .movePointRight(scale)
                .toBigIntegerExact()
                .toByteArray();
        byte[] padded = new byte[length];
        Arrays.fill(padded, (byte) (digits[0] >> 7));
        System.arraycopy(digits, 0, padded, padded.length - digits.length, digits.length);
        return padded;
    }
}
