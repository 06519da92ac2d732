package io.rowferry.engine.value;

import static java.util.Objects.requireNonNullElse;

import io.rowferry.engine.row.Cell;
import io.rowferry.engine.table.ColumnType;
import io.rowferry.engine.table.Kind;
import io.rowferry.engine.table.Trait;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Conversions into times of day and intervals. */
final class TimeConversions {
    private static final Pattern CLOCK = Pattern.compile(
            "(?:(-?\\d{1,9}) days? ?)?(?:([-+])?(\\d{1,10}):([0-5]\\d)(?::([0-5]\\d)(?:\\.(\\d{1,9}))?)?)?");
    private static final Pattern FINER_THAN_MICROS = Pattern.compile("\\.\\d{6}0*+[1-9]");
    private static final Duration DAY = Duration.ofDays(1);

    /** Each character is the greatest that a time of day has in its place, apart from the hours 24 to 29. */
    private static final String TIME_OF_DAY = "29:59:59.999999999";

    private static final int SECONDS_END = TIME_OF_DAY.indexOf('.');

    private TimeConversions() {}

    static Conversion to(ColumnType from, ColumnType to) {
        boolean calendar = to.kind() == Kind.INTERVAL && !to.has(Trait.CLOCK);
        if (calendar && !from.kind().isText() && to.scale() >= from.scale()) {
            return Conversion.NONE;
        }
        return cell -> {
            if (trimTimeOfDay(cell) && cell.length() <= SECONDS_END + 1 + to.scale()) {
                return;
            }
            String text = cell.text();
            Duration length = parse(text);
            if (calendar && (length == null || text.contains("day"))) {
                // The server parses the months and days. Only the seconds could be rounded, so only they are checked.
                fraction(text.replaceFirst("^[^.]*\\.?(\\d*).*", "$1"), to);
            } else if (length == null) {
                throw new DirtyValue("it is not a length of hours, minutes and seconds");
            } else if (to.kind() == Kind.TIME && (length.isNegative() || length.compareTo(DAY) > 0)) {
                throw new DirtyValue("it is not a time of day");
            } else {
                cell.set(write(length, to));
            }
        };
    }

    /**
     * Most values are plain times of day, which need not be parsed. This returns true for such a value, and drops the zeros
     * at the end of its fraction.
     */
    private static boolean trimTimeOfDay(Cell cell) {
        int length = cell.length();
        boolean plain = length == SECONDS_END || (length > SECONDS_END + 1 && length <= TIME_OF_DAY.length());
        for (int i = 0; plain && i < length; i++) {
            char greatest = TIME_OF_DAY.charAt(i);
            char least = Character.isDigit(greatest) ? '0' : greatest;
            plain = cell.at(i) >= least && cell.at(i) <= greatest;
        }
        if (!plain || EpochTimes.digits(cell, 0, 2) > 23) {
            return false;
        }
        NormalForms.trimFraction(cell, SECONDS_END);
        return true;
    }

    /** Gives the values that a column stores alike the same text. PostgreSQL tells a day from 24 hours. */
    static Conversion storedForm(ColumnType type) {
        return cell -> {
            Duration length = trimTimeOfDay(cell) || cell.text().contains("day") ? null : parse(cell.text());
            if (length != null) {
                cell.set(write(length, type));
            }
        };
    }

    /** Checks the times inside a type that only PostgreSQL parses, such as a range. */
    static Conversion fitWithin(ColumnType to) {
        return !to.declared().matches("time .*|ts(tz)?(multi)?range.*")
                ? Conversion.NONE
                : cell -> {
                    if (FINER_THAN_MICROS.matcher(cell.text()).find()) {
                        throw new DirtyValue("it has more fractional seconds than " + to.declared() + " keeps");
                    }
                };
    }

    static @Nullable Duration parse(String text) {
        Matcher clock = CLOCK.matcher(text);
        if (text.isEmpty() || !clock.matches()) {
            return null;
        }
        Duration time = Duration.ofHours(number(clock.group(3)))
                .plusMinutes(number(clock.group(4)))
                .plusSeconds(number(clock.group(5)))
                .plusNanos(number((requireNonNullElse(clock.group(6), "") + "000000000").substring(0, 9)));
        return ("-".equals(clock.group(2)) ? time.negated() : time).plusDays(number(clock.group(1)));
    }

    private static long number(@Nullable String digits) {
        return digits == null ? 0 : Long.parseLong(digits);
    }

    private static String write(Duration length, ColumnType to) throws DirtyValue {
        Duration size = length.abs();
        String sign = length.isNegative() ? "-" : "";
        return String.format(
                        Locale.ROOT,
                        "%s%02d:%02d:%02d",
                        sign,
                        size.toHours(),
                        size.toMinutesPart(),
                        size.toSecondsPart())
                + fraction(String.valueOf(1_000_000_000 + size.toNanosPart()).substring(1), to);
    }

    /**
     * Returns the fractional digits with their point and without trailing zeros. Throws if the type would round them.
     */
    static String fraction(String digits, ColumnType to) throws DirtyValue {
        int length = digits.length();
        while (length > 0 && digits.charAt(length - 1) == '0') {
            length--;
        }
        if (length > to.scale()) {
            throw new DirtyValue("it has more fractional seconds than " + to.declared() + " keeps");
        }
        return length == 0 ? "" : "." + digits.substring(0, length);
    }
}
