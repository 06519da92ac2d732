package io.rowferry.engine.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.rowferry.api.spec.Format;
import io.rowferry.engine.row.Cell;
import io.rowferry.engine.table.ColumnType;
import io.rowferry.engine.table.Kind;
import io.rowferry.engine.table.Trait;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a file writes numbers and dates. Only the column that a value goes into says whether it is a number or a date.
 */
public record Notation(
        @Nullable String decimalSeparator, @Nullable String dateFormat) {
    public static final Notation PLAIN = new Notation(null, null);

    private static final ColumnType TEXT = ColumnType.of(Kind.TEXT, Trait.NUL, Trait.UNBOUNDED);
    private static final ColumnType NUMBER = ColumnType.of(Kind.DECIMAL);
    private static final Pattern WITH_POINT = grouped(",", "\\.");
    private static final Pattern WITH_COMMA = grouped("\\.", ",");
    private static final Pattern GROUPING_MARK = Pattern.compile("\\D");
    private static final byte[] TRUE = "true".getBytes(UTF_8);
    private static final byte[] FALSE = "false".getBytes(UTF_8);
    private static final byte[] DIGITS = {'0', '1'};
    private static final byte[] TIMESTAMP = "0000-00-00 00:00:00.000000000".getBytes(UTF_8);

    /** How far above {@code TIMESTAMP} each byte may lie. */
    private static final byte[] LEEWAY = {
        9, 9, 9, 9, 0, 9, 9, 0, 9, 9, 0, 9, 9, 0, 5, 9, 0, 5, 9, 0, 9, 9, 9, 9, 9, 9, 9, 9, 9
    };

    public static Notation of(Format format) {
        return new Notation(format.decimalSeparator(), format.dateFormat());
    }

    /** Digits come in groups of three. In India, the groups before the last have two. */
    private static Pattern grouped(String mark, String separator) {
        return Pattern.compile("(-?)(\\d+|[1-9]\\d{0,2}(?:[" + mark + " '\u2019\u00a0\u202f]\\d{2,3}){0,20}[" + mark
                + " '\u2019\u00a0\u202f]\\d{3})(?:" + separator + "(\\d+))?([eE][-+]?\\d+)?");
    }

    /** Returns the conversion that reads text as a value of the type, or null if no text could be one. */
    @Nullable
    Conversion into(ColumnType to, ValueSettings readings) {
        Kind kind = to.kind();
        boolean spelled = kind.isNumber() || kind.hasDate() || kind == Kind.BOOLEAN;
        if (to.has(Trait.DYNAMIC)) {
            if (!spelled && !(kind == Kind.BYTES && !to.declared().isBlank())) {
                return DynamicValues.into(TEXT, to, readings);
            }
            ColumnType plain = ColumnType.of(kind, kind == Kind.INTEGER ? 64 : 0, kind.hasDate() ? to.scale() : 0);
            return requireNonNull(into(plain, readings)).then(DynamicValues.into(plain, to, readings));
        }
        Conversion text = Conversions.of(TEXT, to, readings);
        if (text == null || kind.isText()) {
            return text;
        }
        if (kind == Kind.BYTES) {
            return ((Conversion) Notation::unhex).then(text);
        }
        Conversion known = kind == Kind.BOOLEAN
                ? truth(text)
                : kind.isNumber() ? number(to, text) : kind.hasDate() ? date(to, text) : text;
        Conversion read = cell -> {
            if (spelled) {
                strip(cell);
            }
            // Only text and bytes can be empty. For other kinds this is a missing value, from a program that quotes
            // every field.
            if (cell.length() == 0 && kind != Kind.BITS) {
                cell.setNull();
            } else {
                known.apply(cell);
            }
        };
        return kind == Kind.JSON ? ((Conversion) DocumentValues::quoteString).then(read) : read;
    }

    private static void strip(Cell cell) {
        int from = cell.from();
        int to = cell.to();
        while (from < to && cell.bytes()[from] == ' ') {
            from++;
        }
        while (from < to && cell.bytes()[to - 1] == ' ') {
            to--;
        }
        cell.set(cell.bytes(), from, to);
    }

    private static void unhex(Cell cell) throws DirtyValue {
        if (cell.length() >= 2 && cell.at(0) == '\\' && cell.at(1) == 'x') {
            try {
                cell.set(HexFormat.of()
                        .parseHex(new String(cell.bytes(), cell.from() + 2, cell.length() - 2, ISO_8859_1)));
            } catch (IllegalArgumentException e) {
                throw new DirtyValue("what follows \\x is not pairs of hexadecimal digits");
            }
        }
    }

    private static Conversion truth(Conversion text) {
        return cell -> {
            if (isOrAbbreviates(cell, TRUE)) {
                cell.set(DIGITS, 1, 2);
            } else if (isOrAbbreviates(cell, FALSE)) {
                cell.set(DIGITS, 0, 1);
            } else {
                text.apply(cell);
            }
        };
    }

    /** Whether the cell is the word, or its first letter. */
    private static boolean isOrAbbreviates(Cell cell, byte[] word) {
        return cell.at(0) == word[0]
                && (cell.length() == 1 || Arrays.equals(cell.bytes(), cell.from(), cell.to(), word, 0, word.length));
    }

    private Conversion number(ColumnType to, Conversion text) {
        Conversion plain = NumberConversions.between(NUMBER, to);
        boolean fraction = !",".equals(decimalSeparator);
        // A number of up to 15 digits is the shortest text for its double, so it reads back unchanged.
        int safe = to.kind() == Kind.DOUBLE && to.size() == 0 ? 15 : 0;
        return cell -> {
            if (isPlainNumber(cell, fraction)) {
                if (cell.length() > safe) {
                    plain.apply(cell);
                }
                return;
            }
            String written = cell.text();
            String number = number(written);
            if (number == null && !written.matches("NaN|-?Infinity")) {
                throw new DirtyValue("the text is not a plainly written number"
                        + (!written.matches("(?s).*\\d.*")
                                ? " (if it stands for no value, set source.format.nullValue)"
                                : decimalSeparator == null
                                        ? " (for a decimal comma or grouping marks, set source.format.decimalSeparator)"
                                        : ""));
            }
            cell.set(requireNonNullElse(number, written));
            text.apply(cell);
        };
    }

    /** Whether it is digits with no leading zero, perhaps after a minus sign and with a fraction. */
    public static boolean isPlainNumber(Cell cell, boolean fraction) {
        int length = cell.length();
        int start = length > 0 && cell.at(0) == '-' ? 1 : 0;
        int point = length;
        for (int i = start; i < length; i++) {
            if (cell.at(i) == '.' && fraction && point == length) {
                point = i;
            } else if (cell.at(i) < '0' || cell.at(i) > '9') {
                return false;
            }
        }
        return point > start && point != length - 1 && length < 1000 && (cell.at(start) != '0' || point == start + 1);
    }

    /** Returns the number with a decimal point and no grouping marks, or null if the text is not a number. */
    public @Nullable String number(String text) {
        String plain = text;
        if (decimalSeparator != null) {
            Matcher parts = (decimalSeparator.equals(",") ? WITH_COMMA : WITH_POINT).matcher(text);
            if (!parts.matches()) {
                return null;
            }
            plain = parts.group(1)
                    + GROUPING_MARK.matcher(parts.group(2)).replaceAll("")
                    + (parts.group(3) == null ? "" : "." + parts.group(3))
                    + requireNonNullElse(parts.group(4), "");
        }
        return NumberConversions.isNumber(plain) ? plain : null;
    }

    private Conversion date(ColumnType to, Conversion text) {
        UnaryOperator<String> iso = dates();
        return cell -> {
            int end = to.kind() == Kind.INSTANT ? beforeUtc(cell) : cell.length();
            boolean fits = to.kind() == Kind.DATE ? end == 10 : end == 19 || (end > 20 && end <= 20 + to.scale());
            if (dateFormat == null && fits && isPlainDate(cell, end)) {
                cell.set(cell.bytes(), cell.from(), cell.from() + end);
                return;
            }
            String written = iso.apply(cell.text());
            if (!written.endsWith("infinity") && (written.length() < 10 || written.charAt(4) != '-')) {
                throw new DirtyValue(
                        "it is not a date written as 2026-03-08 02:30:00 or as source.format.dateFormat says");
            }
            cell.set(written);
            text.apply(cell);
        };
    }

    /** Returns the index at which a UTC offset starts, or 0 if the text does not end in one. */
    private static int beforeUtc(Cell cell) {
        int end = cell.length();
        if (end < 22 || cell.at(end - 1) != '0' || cell.at(end - 2) != '0') {
            return 0;
        }
        boolean minutes = cell.at(end - 3) == ':' && cell.at(end - 4) == '0' && cell.at(end - 5) == '0';
        int sign = end - (minutes ? 6 : 3);
        return cell.at(sign) == '+' ? sign : 0;
    }

    /** Whether the cell starts with a date or a timestamp of this length, as they travel. */
    public static boolean isPlainDate(Cell cell, int length) {
        if (length != 10 && length != 19 && (length < 21 || length > TIMESTAMP.length)) {
            return false;
        }
        byte[] bytes = cell.bytes();
        int wrong = 0;
        for (int i = 0, at = cell.from(); i < length; i++) {
            int above = bytes[at + i] - TIMESTAMP[i];
            wrong |= above | (LEEWAY[i] - above);
        }
        if (wrong < 0) {
            return false;
        }
        int year = EpochTimes.digits(cell, 0, 4);
        int month = EpochTimes.digits(cell, 5, 7);
        int day = EpochTimes.digits(cell, 8, 10);
        return year > 0
                && month > 0
                && month <= 12
                && day > 0
                && day <= Month.of(month).length(Year.isLeap(year))
                && (length == 10 || EpochTimes.digits(cell, 11, 13) < 24);
    }

    /** Rewrites a text that follows {@code dateFormat} in ISO form, and leaves any other as it is. */
    public UnaryOperator<String> dates() {
        if (dateFormat == null) {
            return UnaryOperator.identity();
        }
        var formatter = new DateTimeFormatterBuilder()
                .parseCaseInsensitive()
                .appendPattern(dateFormat)
                .parseDefaulting(ChronoField.ERA, 1)
                .toFormatter(Locale.US)
                .withResolverStyle(ResolverStyle.STRICT)
                .toFormat();
        return text -> {
            // Unlike parse, this throws nothing for a text that is no date, which would be slow in a column of numbers.
            ParsePosition end = new ParsePosition(0);
            if (!(formatter.parseObject(text, end) instanceof TemporalAccessor parsed)
                    || end.getIndex() < text.length()) {
                return text;
            }
            try {
                LocalDate date = LocalDate.from(parsed);
                LocalTime time = parsed.query(TemporalQueries.localTime());
                ZoneOffset offset = parsed.query(TemporalQueries.zone()) == null || time == null
                        ? null
                        : ZonedDateTime.from(parsed).getOffset();
                return time == null ? date.toString() : date + " " + time + (offset == null ? "" : offset.toString());
            } catch (DateTimeException e) {
                return text;
            }
        };
    }
}
