package io.rowferry.streams.index;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads a date field's values as the server does: by the first of the mapping's formats that fits, in UTC. */
final class DateFormats {
    private static final String DEFAULT = "strict_date_optional_time||epoch_millis";
    private static final Pattern ISO_NAME = Pattern.compile(
            "(strict_)?(date_optional_time(_nanos)?|date_time(_no_millis)?|date_hour(_minute(_second(_millis|_fraction)?)?)?)|iso8601|rfc3339_lenient");
    private static final Pattern DAY_NAME = Pattern.compile("(strict_)?(date|year_month_day)");
    private static final Pattern ISO = Pattern.compile(
            "(\\d{4})(?:-(\\d\\d?)(?:-(\\d\\d?)(?:T(\\d\\d?)(?::(\\d\\d?)(?::(\\d\\d?)(?:[.,](\\d{1,9}))?)?)?(Z|[-+]\\d\\d(?::?\\d\\d)?)?)?)?)?");
    private static final Pattern COMPLETE =
            Pattern.compile("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d(\\.\\d{1,9})?(Z|[-+]\\d\\d:\\d\\d)");
    private static final Pattern COUNT = Pattern.compile("-?\\d{1,18}(\\.\\d{1,9})?");

    /** Each gives null, or throws, if the text is not in its format. */
    private interface Reader {
        @Nullable
        Instant read(String text);
    }

    private final List<Reader> readers = new ArrayList<>();
    private boolean daysOnly = true;
    private boolean iso;

    private DateFormats() {}

    /** Empty if one of the formats is not known here, so that any value might be misread. */
    static Optional<DateFormats> of(@Nullable String formats) {
        DateFormats dates = new DateFormats();
        try {
            for (String format : requireNonNullElse(formats, DEFAULT).split("\\|\\|", -1)) {
                dates.add(format.strip());
            }
            return Optional.of(dates);
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    private void add(String format) {
        if (ISO_NAME.matcher(format).matches()) {
            // A format that needs a time of day does not match a bare year, which is left to the formats after it.
            readers.add(
                    format.contains("optional") || !format.contains("date")
                            ? DateFormats::iso
                            : text -> text.contains("T") ? iso(text) : null);
            iso |= readers.size() == 1;
            daysOnly = false;
        } else if (format.equals("epoch_millis") || format.equals("epoch_second")) {
            readers.add(text -> epoch(text, format.equals("epoch_millis") ? 3 : 0));
            daysOnly = false;
        } else {
            addPattern(
                    DAY_NAME.matcher(format).matches()
                            ? "yyyy-M-d"
                            : format.equals("basic_date") ? "yyyyMMdd" : format);
        }
    }

    private void addPattern(String pattern) {
        String letters = pattern.replaceAll("'[^']*'", "");
        if (!letters.matches("[^A-Za-z]*([yuMdHhmsSaXxZE][^A-Za-z]*)+")
                || !letters.matches(".*[yu].*")
                || !letters.contains("M")
                || !letters.contains("d")
                || (letters.contains("h") && !letters.contains("a"))) {
            throw new IllegalArgumentException(pattern);
        }
        DateTimeFormatter formatter = new DateTimeFormatterBuilder()
                .appendPattern(pattern)
                .parseDefaulting(ChronoField.ERA, 1)
                .toFormatter(Locale.US)
                .withResolverStyle(ResolverStyle.STRICT);
        daysOnly &= !letters.matches(".*[HhXxZ].*");
        readers.add(text -> {
            TemporalAccessor parsed = formatter.parse(text);
            return LocalDate.from(parsed)
                    .atTime(requireNonNullElse(parsed.query(TemporalQueries.localTime()), LocalTime.MIDNIGHT))
                    .toInstant(requireNonNullElse(parsed.query(TemporalQueries.offset()), ZoneOffset.UTC));
        });
    }

    private static @Nullable Instant iso(String text) {
        Matcher parts = ISO.matcher(text);
        if (!parts.matches()) {
            return null;
        }
        int[] numbers = IntStream.rangeClosed(1, 6)
                .map(i -> Integer.parseInt(requireNonNullElse(parts.group(i), i <= 3 ? "1" : "0")))
                .toArray();
        int nanos = Integer.parseInt((requireNonNullElse(parts.group(7), "") + "000000000").substring(0, 9));
        return LocalDateTime.of(numbers[0], numbers[1], numbers[2], numbers[3], numbers[4], numbers[5], nanos)
                .toInstant(ZoneOffset.of(requireNonNullElse(parts.group(8), "Z")));
    }

    private static @Nullable Instant epoch(String text, int digits) {
        if (!COUNT.matcher(text).matches()) {
            return null;
        }
        BigDecimal seconds = new BigDecimal(text).movePointLeft(digits);
        return Instant.ofEpochSecond(
                seconds.longValue(),
                seconds.remainder(BigDecimal.ONE).movePointRight(9).longValueExact());
    }

    boolean daysOnly() {
        return daysOnly;
    }

    /** The value in ISO form, with an offset unless it is a day. One that no format fits stays as it is. */
    String normal(String text) {
        if (iso && COMPLETE.matcher(text).matches()) {
            return text;
        }
        for (Reader reader : readers) {
            try {
                Instant instant = reader.read(text);
                if (instant != null) {
                    return daysOnly
                            ? LocalDate.ofInstant(instant, ZoneOffset.UTC).toString()
                            : instant.toString();
                }
            } catch (DateTimeException | ArithmeticException e) {
                // The next format may fit.
            }
        }
        return text;
    }
}
