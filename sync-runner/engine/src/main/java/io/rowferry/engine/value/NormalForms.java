package io.rowferry.engine.value;

import io.rowferry.engine.row.Cell;
import io.rowferry.engine.table.ColumnType;
import io.rowferry.engine.table.Kind;
import io.rowferry.engine.table.Trait;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.UUID;

/** Gives each value of a type one form, so that what was sent can be compared with what is read back. */
public final class NormalForms {
    private NormalForms() {}

    public static Conversion of(ColumnType type) {
        if (type.has(Trait.DYNAMIC)) {
            return cell -> dynamic(cell, type);
        }
        return switch (type.kind()) {
            case INTEGER, DECIMAL -> NormalForms::number;
            // Adding zero turns -0.0 into 0.0, as MySQL and SQLite do.
            case FLOAT -> cell -> cell.set(NumberConversions.shortest(Float.parseFloat(cell.text()) + 0.0f));
            case DOUBLE -> cell -> cell.set(NumberConversions.shortest(Double.parseDouble(cell.text()) + 0.0));
            case TEXT -> type.has(Trait.FIXED) ? TextConversions::dropPadding : Conversion.NONE;
            case TIMESTAMP, INSTANT -> NormalForms::dropZeros;
            case TIME, INTERVAL ->
                cell -> {
                    Duration length = TimeConversions.parse(cell.text());
                    if (length != null) {
                        cell.set(length.toString());
                    }
                };
            case UUID -> cell -> cell.set(cell.text().toLowerCase(Locale.ROOT));
            case JSON -> type.has(Trait.PARSED) ? JsonValues::normalize : Conversion.NONE;
            case OTHER -> type.element() == null ? Conversion.NONE : ArrayValues.normalForm(type);
            default -> Conversion.NONE;
        };
    }

    /** Returns a form that two values share only if the column stores exactly the same for them. */
    public static Conversion asStored(ColumnType type) {
        return switch (type.kind()) {
            case INTEGER, TEXT, TIMESTAMP, INSTANT, UUID -> of(type);
            // Without a declared scale, a column keeps the zeros at the end of each number.
            case DECIMAL -> type.size() > 0 ? of(type) : Conversion.NONE;
            case TIME, INTERVAL -> TimeConversions.storedForm(type);
            case FLOAT -> cell -> cell.set(Integer.toHexString(Float.floatToIntBits(Float.parseFloat(cell.text()))));
            case DOUBLE -> cell -> cell.set(Long.toHexString(Double.doubleToLongBits(Double.parseDouble(cell.text()))));
            // An array's elements may come with or without quotes. The normal form of a fraction would lose its zeros.
            case OTHER -> type.element() != null && isExact(type.element().kind()) ? of(type) : Conversion.NONE;
            default -> Conversion.NONE;
        };
    }

    private static boolean isExact(Kind kind) {
        return kind == Kind.INTEGER || kind == Kind.TEXT || kind == Kind.BOOLEAN || kind == Kind.UUID;
    }

    private static void number(Cell cell) {
        int start = cell.length() > 1 && cell.at(0) == '-' ? 1 : 0;
        int point = digitsEnd(cell, start);
        int end = point < cell.length() && cell.at(point) == '.' ? digitsEnd(cell, point + 1) : point;
        if (end == cell.length() && point > start && (cell.at(start) != '0' || point == 1)) {
            trimFraction(cell, point);
        } else if (NumberConversions.isFinite(cell)) {
            cell.set(new BigDecimal(cell.text()).stripTrailingZeros().toPlainString());
        }
    }

    private static int digitsEnd(Cell cell, int start) {
        int end = start;
        while (end < cell.length() && cell.at(end) >= '0' && cell.at(end) <= '9') {
            end++;
        }
        return end;
    }

    private static void dropZeros(Cell cell) {
        trimFraction(cell, 19);
    }

    /** If the cell has a point at this index, drops the zeros at its end, and the point too if nothing else follows it. */
    static void trimFraction(Cell cell, int point) {
        int length = cell.length();
        if (length > point && cell.at(point) == '.') {
            while (cell.at(length - 1) == '0') {
                length--;
            }
            cell.set(cell.bytes(), cell.from(), cell.from() + (length == point + 1 ? point : length));
        }
    }

    /** SQLite stores a whole double as an integer where it can, so the two count as one storage class here. */
    private static void dynamic(Cell cell, ColumnType type) {
        Cell.Storage storage = cell.storage();
        if (storage == Cell.Storage.REAL) {
            double number = Double.parseDouble(cell.text());
            boolean whole = Double.isFinite(number) && Math.rint(number) == number;
            cell.set(whole ? new BigDecimal(number).toPlainString() : NumberConversions.shortest(number));
        } else if (storage == Cell.Storage.INTEGER) {
            number(cell);
        } else if (storage == Cell.Storage.TEXT && type.kind() == Kind.TIMESTAMP) {
            dropZeros(cell);
        }
        cell.storeAs(storage == Cell.Storage.REAL ? Cell.Storage.INTEGER : storage);
    }
}
