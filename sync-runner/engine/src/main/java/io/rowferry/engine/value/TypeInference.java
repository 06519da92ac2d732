package io.rowferry.engine.value;

import static java.util.Objects.requireNonNullElse;

import io.rowferry.api.failure.Reason;
import io.rowferry.engine.failure.Failure;
import io.rowferry.engine.row.Cell;
import io.rowferry.engine.row.Cell.Storage;
import io.rowferry.engine.table.Column;
import io.rowferry.engine.table.ColumnType;
import io.rowferry.engine.table.Kind;
import io.rowferry.engine.table.Trait;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the narrowest type that holds every value of a column, and gives each back unchanged. */
public final class TypeInference {
    /** What people and programs write for a value that is missing. */
    public static final Pattern NO_VALUE = Pattern.compile("(?i)#?n/?a|nan|null|none|nil|[-?]|\\\\N");

    private static final Pattern INSTANT = Pattern.compile(
            "(\\d{4}-\\d\\d-\\d\\d)(?:[ T](\\d\\d:\\d\\d)(:\\d\\d(?:\\.\\d{1,6})?)?(Z|[-+](?:0\\d|1[0-4])(?::?[0-5]\\d)?)?)?");
    private static final Pattern DRESSED_NUMBER = Pattern.compile(
            "(?!-?[0-9.]*$) ?[-\u2212(]?(\\p{Sc} ?)?-?\\p{Nd}[\\p{Nd},]{0,30}([.\uff0e]\\p{Nd}+)?( ?[\\p{Sc}%]| \\p{L}{1,3})?[-) ]?");
    private static final Pattern NO_RESULT = Pattern.compile("#[A-Z/0]{3,6}[!?]|(?i)[-+]?inf(inity)?");
    private static final Pattern OTHER_DATE = Pattern.compile(
            "(\\d\\d?([./-])\\d\\d?\\2\\d{4}|\\d\\d?/\\d\\d?/\\d\\d|\\d{4}[./]\\d\\d?[./]\\d\\d?|\\d\\d?[ -]\\p{L}{3,9}[ -]\\d{2,4}|\\p{L}{3,9} \\d\\d?, \\d{4})( \\d\\d?:\\d\\d.*)?");
    /** A spreadsheet's number for a day from about 1970 to 2090, perhaps with a fraction for the time. */
    private static final Pattern SERIAL_DATE = Pattern.compile("(2[5-9]|[3-6]\\d)\\d{3}([.,]\\d+)?");

    private static final Pattern DATE_NAME =
            Pattern.compile("(?is)(.*[^a-z])?(day|at|on|datum|fecha)|.*(date|timestamp|\u65e5\u671f)");
    private static final Notation COMMA = new Notation(",", null);
    private static final Notation POINT = new Notation(".", null);
    private static final int MAX_DIGITS = 18;
    private static final int DATE_LENGTH = "2026-03-08".length();
    private static final int MAX_TIMESTAMP_LENGTH = "2026-03-08 02:30:00.123456".length();
    private static final Pattern WHOLE_NUMBER = Pattern.compile("-?\\d+");

    private final Notation notation;
    private final boolean json;
    private final UnaryOperator<String> dates;
    private final Cell scratch = new Cell();
    private @Nullable Kind kind;
    private int scale;
    private boolean commas;
    private boolean words;
    private boolean typed;
    private boolean gaps;
    private boolean serialDates = true;
    private @Nullable String spelling;

    /** {@code json} says that a bare NaN is a number. In other text it is more often a word for a missing value. */
    public TypeInference(Notation notation, boolean json) {
        this.json = json;
        this.notation = notation;
        dates = notation.dates();
    }

    public void see(Cell cell) {
        if (cell.isNull() || words) {
            return;
        }
        Kind seen = kind(cell);
        typed |= seen != Kind.TEXT;
        serialDates = serialDates
                && seen.isNumber()
                && SERIAL_DATE.matcher(cell.text()).matches();
        if (kind == null || kind == seen) {
            kind = seen;
        } else {
            kind = kind.isNumber() && seen.isNumber()
                    ? widerNumber(kind, seen)
                    : Set.of(kind, seen).equals(Set.of(Kind.DATE, Kind.TIMESTAMP)) ? Kind.TIMESTAMP : Kind.TEXT;
        }
    }

    /** Returns the kind for a column that has two different kinds of number. Only a double holds NaN. */
    public static Kind widerNumber(Kind one, Kind other) {
        return one == Kind.DOUBLE || other == Kind.DOUBLE ? Kind.DOUBLE : Kind.DECIMAL;
    }

    private Kind kind(Cell cell) {
        // A JSON string is text, whatever digits it has.
        boolean bare = cell.storage() == Storage.STATIC;
        Kind plain = notation.dateFormat() == null ? plainKind(cell, bare) : null;
        if (plain != null) {
            return plain;
        }
        if (bare && json && JsonText.isNonFinite(cell)) {
            return Kind.DOUBLE;
        }
        String text = cell.text();
        String number = bare ? notation.number(text) : null;
        Matcher date = INSTANT.matcher(dates.apply(text));
        if (date.matches()) {
            scratch.set(date.group(1) + " " + requireNonNullElse(date.group(2), "00:00")
                    + requireNonNullElse(date.group(3), ":00"));
            if (Notation.isPlainDate(scratch, scratch.length())) {
                return date.group(2) == null ? Kind.DATE : date.group(4) == null ? Kind.TIMESTAMP : Kind.INSTANT;
            }
        } else if (number != null) {
            BigDecimal value = new BigDecimal(number);
            scale = Math.max(scale, value.scale());
            if (value.precision() - value.scale() <= MAX_DIGITS && scale <= MAX_DIGITS) {
                return WHOLE_NUMBER.matcher(number).matches() ? Kind.INTEGER : Kind.DECIMAL;
            }
        } else if (bare && (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false"))) {
            return Kind.BOOLEAN;
        } else if (bare
                && notation.decimalSeparator() == null
                && text.contains(",")
                && (COMMA.number(text) != null || POINT.number(text) != null)) {
            commas = true;
            return Kind.TEXT;
        } else if (isMisspelled(text, bare)) {
            return Kind.TEXT;
        }
        words = true;
        return Kind.TEXT;
    }

    /** Recognizes the commonest numbers and dates from their bytes, which is many times as quick. Null for any other value. */
    private @Nullable Kind plainKind(Cell cell, boolean bare) {
        int length = cell.length();
        if (bare && length <= MAX_DIGITS && Notation.isPlainNumber(cell, !",".equals(notation.decimalSeparator()))) {
            int point = length - 1;
            while (point >= 0 && cell.at(point) != '.') {
                point--;
            }
            scale = point < 0 ? scale : Math.max(scale, length - point - 1);
            return point < 0 ? Kind.INTEGER : Kind.DECIMAL;
        }
        if (length <= MAX_TIMESTAMP_LENGTH && Notation.isPlainDate(cell, length)) {
            return length == DATE_LENGTH ? Kind.DATE : Kind.TIMESTAMP;
        }
        return null;
    }

    /** Whether the text seems to stand for a number, a date or no value. */
    private boolean isMisspelled(String text, boolean bare) {
        if (NO_VALUE.matcher(text).matches()) {
            gaps = true;
        } else if (NO_RESULT.matcher(text).matches()) {
            spelling =
                    "it has a failed calculation, such as #DIV/0! or inf. Correct it, or set source.format.nullValue.";
        } else if (OTHER_DATE.matcher(text).matches()) {
            spelling = "its dates are not in ISO form. Set source.format.dateFormat.";
        } else if (bare && DRESSED_NUMBER.matcher(text).matches()) {
            spelling = "its numbers have signs or units, as in $12 or (7). Have them written plainly.";
        } else {
            return false;
        }
        return true;
    }

    /** Why the column has its type, if its values look as if it should have another. */
    public Optional<String> remark(Column column) {
        if (serialDates && typed && DATE_NAME.matcher(column.name()).matches()) {
            return Optional.of("'" + column.name()
                    + "' stays a number, though it seems to hold a spreadsheet's serial dates, such as 45322."
                    + " Give its cells a date format before the file is saved.");
        }
        String cause = spelling == null && gaps && typed
                ? "it has a word such as n/a for no value. Set source.format.nullValue."
                : spelling;
        return Optional.ofNullable(words ? null : cause)
                .map(why -> "'" + column.name() + "' stays text, because " + why);
    }

    public ColumnType type(String source, Column column) {
        if (commas && !words && !gaps && spelling == null) {
            throw new Failure(
                    Reason.BAD_FILE,
                    "'" + column.name() + "' of '" + source
                            + "' seems to hold numbers with a decimal comma or grouping marks. If they are numbers, set source.format.decimalSeparator to \",\" or \".\". If they are lists or codes, give the column type: text in columns.map.");
        }
        return kind == null || kind == Kind.TEXT
                ? column.type()
                : ColumnType.of(
                        kind,
                        kind == Kind.INTEGER ? 64 : 0,
                        kind == Kind.DECIMAL
                                ? Math.max(1, scale)
                                : kind == Kind.TIMESTAMP || kind == Kind.INSTANT ? 6 : 0,
                        kind == Kind.DOUBLE
                                ? new Trait[] {Trait.WRITTEN, Trait.UNBOUNDED}
                                : new Trait[] {Trait.WRITTEN});
    }
}
