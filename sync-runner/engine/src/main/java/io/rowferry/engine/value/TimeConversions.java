package io.rowferry.engine.value;

import static java.util.Objects.requireNonNullElse;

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

    private TimeConversions() {}

    static Conversion to(ColumnType from, ColumnType to) {
        boolean calendar = to.kind() == Kind.INTERVAL && !to.has(Trait.CLOCK);
        if (calendar && !from.kind().isText() && to.scale() >= from.scale()) {
            return Conversion.NONE;
        }
        return cell -> {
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
