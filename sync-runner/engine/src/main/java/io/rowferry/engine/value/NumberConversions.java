package io.rowferry.engine.value;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.rowferry.engine.row.Cell;
import io.rowferry.engine.table.ColumnType;
import io.rowferry.engine.table.Kind;
import io.rowferry.engine.table.Trait;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Set;
import java.util.regex.Pattern;

/** Conversions into booleans, integers, decimals, floats and bit strings. */
final class NumberConversions {
    /** Allows no leading zero, plus sign or space. "007" is a code, and 7 would be a different value. */
    private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9]\\d{0,999})(\\.\\d{1,999})?([eE][-+]?\\d{1,3})?");

    private static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");

    private NumberConversions() {}

    static Conversion between(ColumnType from, ColumnType to) {
        if (to.kind() == Kind.FLOAT || to.kind() == Kind.DOUBLE) {
            return toFloating(from, to);
        }
        Conversion number = asNumber(from, to);
        if (to.kind() == Kind.BOOLEAN) {
            return from.kind() == Kind.BOOLEAN ? Conversion.NONE : number.then(NumberConversions::toBoolean);
        }
        if (to.kind() == Kind.DECIMAL) {
            return number.then(cell -> toDecimal(cell, to));
        }
        if (to.has(Trait.YEAR)) {
            return number.then(NumberConversions::toYear);
        }
        return to.covers(from) ? Conversion.NONE : number.then(toInteger(to));
    }

    /** Turns the cell into a number that BigDecimal can parse, or into NaN or an infinity. */
    private static Conversion asNumber(ColumnType from, ColumnType to) {
        return switch (from.kind()) {
            case FLOAT -> cell -> cell.set(shortest(Float.parseFloat(cell.text())));
            case BITS -> cell -> cell.set(new BigInteger("0" + cell.text(), 2).toString());
            case TEXT, ENUM -> cell -> fromText(cell, to);
            default -> Conversion.NONE;
        };
    }

    private static void fromText(Cell cell, ColumnType to) throws DirtyValue {
        if (to.isFlag()) {
            Conversions.truthAsDigit(cell);
        }
        String text = cell.text();
        if (!isNumber(text) && !NOT_FINITE.contains(text)) {
            throw new DirtyValue("the text is not a plainly written number");
        }
    }

    static boolean isNumber(String text) {
        return NUMBER.matcher(text).matches();
    }

    static boolean isFinite(Cell cell) {
        byte last = cell.at(cell.length() - 1);
        return last != 'N' && last != 'y';
    }

    static BigDecimal exact(Cell cell) throws DirtyValue {
        if (!isFinite(cell)) {
            throw new DirtyValue("the column cannot hold NaN or infinity");
        }
        return new BigDecimal(cell.text());
    }

    private static BigInteger whole(Cell cell) throws DirtyValue {
        try {
            return exact(cell).toBigIntegerExact();
        } catch (ArithmeticException e) {
            throw new DirtyValue("the number has a fraction, which the column would round");
        }
    }

    private static void toBoolean(Cell cell) throws DirtyValue {
        if (cell.length() == 1 && (cell.at(0) == '0' || cell.at(0) == '1')) {
            return;
        }
        BigDecimal number = exact(cell);
        if (number.signum() != 0 && number.compareTo(BigDecimal.ONE) != 0) {
            throw new DirtyValue("a boolean holds only 0 and 1");
        }
        cell.set(number.signum() == 0 ? "0" : "1");
    }

    private static Conversion toInteger(ColumnType to) {
        BigInteger min = to.min();
        BigInteger max = to.max();
        int safeDigits = max.toString().length() - 1;
        return cell -> {
            if (cell.length() <= safeDigits && endOfDigits(cell, 0) == cell.length()) {
                return;
            }
            BigInteger number = whole(cell);
            if (number.compareTo(min) < 0 || number.compareTo(max) > 0) {
                throw new DirtyValue("the number is out of the range of " + to.declared());
            }
            cell.set(number.toString());
        };
    }

    private static void toYear(Cell cell) throws DirtyValue {
        BigInteger year = whole(cell);
        if (year.signum() != 0 && (year.bitLength() > 12 || year.intValue() < 1901 || year.intValue() > 2155)) {
            throw new DirtyValue("a year column holds only 0 and 1901 to 2155");
        }
        // MySQL reads the text '0' as the year 2000.
        cell.set(year.signum() == 0 ? "0000" : year.toString());
    }

    private static void toDecimal(Cell cell, ColumnType to) throws DirtyValue {
        int start = cell.at(0) == '-' ? 1 : 0;
        int point = endOfDigits(cell, start);
        int end = point < cell.length() && cell.at(point) == '.' ? endOfDigits(cell, point + 1) : point;
        boolean fits = to.size() == 0
                || (point - start <= to.size() - to.scale() && Math.max(0, end - point - 1) <= to.scale());
        if ((end == cell.length() && fits) || (to.has(Trait.UNBOUNDED) && !isFinite(cell))) {
            return;
        }
        BigDecimal number = exact(cell).stripTrailingZeros();
        requireDigits(number, to);
        cell.set(number.toPlainString());
    }

    private static void requireDigits(BigDecimal stripped, ColumnType to) throws DirtyValue {
        if (to.size() == 0 || stripped.signum() == 0) {
            return;
        }
        if (stripped.scale() > to.scale()) {
            throw new DirtyValue("the number has more decimal places than " + to.declared() + " keeps");
        }
        if (stripped.precision() - stripped.scale() > to.size() - to.scale()) {
            throw new DirtyValue("the number is out of the range of " + to.declared());
        }
    }

    private static Conversion toFloating(ColumnType from, ColumnType to) {
        boolean single = to.kind() == Kind.FLOAT;
        Conversion exact;
        if (from.kind() == Kind.FLOAT) {
            exact = cell -> cell.set(shortest((double) Float.parseFloat(cell.text())));
        } else if (from.kind() == Kind.DOUBLE) {
            exact = single ? NumberConversions::requireFloat : Conversion.NONE;
        } else {
            exact = asNumber(from, to).then(cell -> {
                if (isFinite(cell)) {
                    cell.set(shortest(floating(exact(cell), single)));
                }
            });
        }
        if (to.size() > 0) {
            return exact.then(cell -> {
                BigDecimal number = exact(cell);
                requireDigits(
                        (single ? new BigDecimal(shortest(number.floatValue())) : number).stripTrailingZeros(), to);
            });
        }
        return to.has(Trait.UNBOUNDED) ? exact : exact.then(NumberConversions::requireFinite);
    }

    private static void requireFinite(Cell cell) throws DirtyValue {
        if (!isFinite(cell)) {
            throw new DirtyValue("the column cannot hold NaN or infinity");
        }
    }

    private static void requireFloat(Cell cell) throws DirtyValue {
        double number = Double.parseDouble(cell.text());
        if (!Double.isNaN(number) && (double) (float) number != number) {
            throw new DirtyValue("a four-byte float would round the number");
        }
    }

    /**
     * Returns the float for this number. The number must be either that float's exact value, or the shortest digits
     * that stand for it, which is how it will be read back.
     */
    static double floating(BigDecimal number, boolean single) throws DirtyValue {
        double near = single ? Float.parseFloat(number.toString()) : Double.parseDouble(number.toString());
        if (Double.isFinite(near)) {
            String digits = single ? shortest((float) near) : shortest(near);
            if (new BigDecimal(digits).compareTo(number) == 0 || new BigDecimal(near).compareTo(number) == 0) {
                return near;
            }
        }
        throw new DirtyValue((single ? "a four-byte" : "an eight-byte") + " float would round the number");
    }

    static Conversion toBits(ColumnType from, ColumnType to) {
        Conversion fit = cell -> {
            if (to.size() > 0 && (cell.length() > to.size() || (to.has(Trait.FIXED) && cell.length() < to.size()))) {
                throw new DirtyValue("the number of bits does not suit " + to.declared());
            }
        };
        if (from.kind() == Kind.BITS) {
            return fit;
        }
        Conversion digits = from.kind().isText()
                ? cell -> {
                    if (!cell.text().matches("[01]*")) {
                        throw new DirtyValue("the text is not a string of bits");
                    }
                }
                : asNumber(from, to).then(cell -> {
                    BigInteger number = whole(cell);
                    if (number.signum() < 0) {
                        throw new DirtyValue("bits cannot hold a negative number");
                    }
                    String bits = number.toString(2);
                    cell.set("0".repeat((int) Math.max(0, to.size() - bits.length())) + bits);
                });
        return digits.then(fit);
    }

    private static int endOfDigits(Cell cell, int from) {
        int at = from;
        while (at < cell.length() && cell.at(at) >= '0' && cell.at(at) <= '9') {
            at++;
        }
        return at;
    }

    /** Before Java 19, Double.toString does not always give the shortest digits. */
    static String shortest(double number) {
        return NumberOutput.toString(number, true);
    }

    static String shortest(float number) {
        return NumberOutput.toString(number, true);
    }
}
