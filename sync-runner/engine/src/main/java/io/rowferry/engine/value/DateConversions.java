package io.rowferry.engine.value;

import io.rowferry.engine.row.Cell;
import io.rowferry.engine.table.ColumnType;
import io.rowferry.engine.table.Kind;
import io.rowferry.engine.table.Trait;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Conversions into dates, timestamps and instants. */
final class DateConversions {
    private static final Pattern WRITTEN = Pattern.compile(
            "(\\d{4}-\\d\\d-\\d\\d)(?:[ T](\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d{1,9})?)?) ?(Z|[-+]\\d\\d(?::?\\d\\d)?)?)?");
    private static final DateTimeFormatter SECONDS = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

    private DateConversions() {}

    static Conversion between(ColumnType from, ColumnType to, ValueSettings readings) {
        boolean sameWallTime = from.kind() == to.kind()
                || (from.kind() == Kind.TIMESTAMP && to.kind() == Kind.INSTANT && isUtc(readings.sourceZone()))
                || (from.kind() == Kind.INSTANT && to.kind() == Kind.TIMESTAMP && isUtc(readings.targetZone()));
        int longest = to.kind() == Kind.DATE ? 10 : 20 + to.scale();
        boolean trusted = from.kind().hasDate() && sameWallTime;
        return cell -> {
            if (!trusted || cell.length() > longest || !isOrdinary(cell)) {
                convert(cell, from, to, readings);
            }
        };
    }

    private static boolean isUtc(ZoneId zone) {
        return zone.normalized().equals(ZoneOffset.UTC);
    }

    /** Returns true if a server's date is one that every database can hold. */
    private static boolean isOrdinary(Cell cell) {
        if (cell.length() < 10 || cell.at(4) != '-' || cell.at(cell.length() - 1) == 'C') {
            return false;
        }
        int year = EpochTimes.digits(cell, 0, 4);
        int month = EpochTimes.digits(cell, 5, 7);
        int day = EpochTimes.digits(cell, 8, 10);
        return year > 0
                && month > 0
                && day > 0
                && (day <= 28 || day <= Month.of(month).length(Year.isLeap(year)));
    }

    private static void convert(Cell cell, ColumnType from, ColumnType to, ValueSettings readings) throws DirtyValue {
        String text = cell.text();
        Matcher written = WRITTEN.matcher(text);
        if (!written.matches()) {
            boolean held = from.has(Trait.UNBOUNDED)
                    && to.has(Trait.UNBOUNDED)
                    && (text.endsWith("infinity") || (from.kind() == to.kind() && to.scale() >= from.scale()));
            if (!held) {
                throw new DirtyValue("it is not a date of the years 1 to 9999, written as 2026-03-08 02:30:00");
            }
            return;
        }
        LocalDateTime time = parse(written);
        if (time == null) {
            notInCalendar(cell, from, to, readings);
            return;
        }
        try {
            ZoneOffset offset = written.group(3) != null
                    ? ZoneOffset.of(written.group(3))
                    : from.kind() == Kind.INSTANT ? ZoneOffset.UTC : null;
            cell.set(write(move(time, offset, to, readings), to));
        } catch (DateTimeException e) {
            throw new DirtyValue("its offset from UTC is not one");
        }
    }

    private static @Nullable LocalDateTime parse(Matcher written) {
        try {
            LocalDate date = LocalDate.parse(written.group(1));
            return date.getYear() == 0
                    ? null
                    : date.atTime(written.group(2) == null ? LocalTime.MIDNIGHT : LocalTime.parse(written.group(2)));
        } catch (DateTimeParseException e) {
            return null;
        }
    }

    private static void notInCalendar(Cell cell, ColumnType from, ColumnType to, ValueSettings readings)
            throws DirtyValue {
        boolean zero = cell.text().matches("[-0 :.]+");
        boolean held = from.has(Trait.ZERO_DATES)
                && to.has(Trait.ZERO_DATES)
                && (zero || (from.kind() == to.kind() && to.scale() >= from.scale()));
        if (held) {
            return;
        }
        if (zero && readings.zeroDatesAsNull()) {
            cell.setNull();
            return;
        }
        throw new DirtyValue(
                zero && from.has(Trait.ZERO_DATES)
                        ? "it is a zero date; set zeroDates: AsNull on the source's connection to copy those as NULL"
                        : "it is no date of the calendar");
    }

    /** The wall time that the target's column stores for this one. */
    private static LocalDateTime move(
            LocalDateTime time, @Nullable ZoneOffset offset, ColumnType to, ValueSettings readings) throws DirtyValue {
        if (to.kind() == Kind.INSTANT) {
            if (offset != null) {
                return time.minusSeconds(offset.getTotalSeconds());
            }
            List<ZoneOffset> offsets = readings.sourceZone().getRules().getValidOffsets(time);
            if (offsets.isEmpty()) {
                throw new DirtyValue(
                        "the clocks of " + readings.sourceZone() + ", the source's timeZone, skip that time");
            }
            return time.minusSeconds(offsets.get(0).getTotalSeconds());
        }
        if (offset == null) {
            return time;
        }
        ZonedDateTime there = time.atOffset(offset).atZoneSameInstant(readings.targetZone());
        if (!there.equals(there.withEarlierOffsetAtOverlap())) {
            throw new DirtyValue("the clocks of " + readings.targetZone()
                    + ", the target's timeZone, show that time twice, and the column keeps no offset");
        }
        return there.toLocalDateTime();
    }

    private static String write(LocalDateTime time, ColumnType to) throws DirtyValue {
        if (time.getYear() < 1 || time.getYear() > 9999) {
            throw new DirtyValue("it falls outside the years 1 to 9999");
        }
        if (to.kind() != Kind.DATE) {
            return SECONDS.format(time)
                    + TimeConversions.fraction(
                            String.valueOf(1_000_000_000 + time.get(ChronoField.NANO_OF_SECOND))
                                    .substring(1),
                            to);
        }
        if (!time.toLocalTime().equals(LocalTime.MIDNIGHT)) {
            throw new DirtyValue("it has a time of day, which a date column would drop");
        }
        return time.toLocalDate().toString();
    }
}
