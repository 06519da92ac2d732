package io.rowferry.api.schedule;

import java.time.LocalDate;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Reads a cron expression as Kubernetes does, and also takes 7 for Sunday. */
final class Cron {
    private static final Map<String, String> MACROS = Map.of(
            "@yearly",
            "0 0 1 1 *",
            "@annually",
            "0 0 1 1 *",
            "@monthly",
            "0 0 1 * *",
            "@weekly",
            "0 0 * * 0",
            "@daily",
            "0 0 * * *",
            "@midnight",
            "0 0 * * *",
            "@hourly",
            "0 * * * *");
    private static final List<String> MONTHS =
            List.of("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec");
    private static final List<String> WEEKDAYS = List.of("sun", "mon", "tue", "wed", "thu", "fri", "sat");
    private static final Pattern PART =
            Pattern.compile("(?:([*?])|([A-Za-z0-9]{1,3})(?:-([A-Za-z0-9]{1,3}))?)(?:/([1-9]\\d{0,3}))?");

    private Cron() {}

    /** {@code any} is true for a star without a step. If neither day field is such a star, a day may match either. */
    private record Field(BitSet values, boolean any) {}

    static Recurrence parse(String text) {
        String[] fields = MACROS.getOrDefault(text.strip(), text.strip()).split("\\s+", -1);
        if (fields.length != 5) {
            throw new IllegalArgumentException(
                    "cron '" + text
                            + "' does not have five fields: minute, hour, day of month, month and day of week. There is no field for seconds, and the zone goes in timeZone.");
        }
        Field minute = field("minute", fields[0], 0, 59, List.of());
        Field hour = field("hour", fields[1], 0, 23, List.of());
        Field date = field("day of month", fields[2], 1, 31, List.of());
        Field month = field("month", fields[3], 1, 12, MONTHS);
        Field weekday = field("day of week", fields[4], 0, 6, WEEKDAYS);
        if (weekday.values().get(7)) {
            weekday.values().clear(7);
            weekday.values().set(0);
            fields[4] = weekday.any() ? "*" : list(weekday.values().stream());
        }
        BitSet minutes = new BitSet();
        hour.values().stream().forEach(h -> minute.values().stream().forEach(m -> minutes.set(h * 60 + m)));
        Predicate<LocalDate> days = day -> {
            boolean byDate = date.values().get(day.getDayOfMonth());
            boolean byWeekday = weekday.values().get(day.getDayOfWeek().getValue() % 7);
            return month.values().get(day.getMonthValue())
                    && ((date.any() || weekday.any()) ? byDate && byWeekday : byDate || byWeekday);
        };
        if (LocalDate.of(2000, 1, 1).datesUntil(LocalDate.of(2001, 1, 1)).noneMatch(days)) {
            throw new IllegalArgumentException(
                    "cron '" + text + "' names a day that no year has. Correct the day or the month.");
        }
        return new Recurrence(days, minutes, String.join(" ", fields), text.strip());
    }

    /** The values as one cron field. */
    static String list(IntStream values) {
        return values.distinct().sorted().mapToObj(Integer::toString).collect(Collectors.joining(","));
    }

    private static Field field(String name, String text, int min, int max, List<String> names) {
        BitSet values = new BitSet();
        boolean any = false;
        int highest = names.equals(WEEKDAYS) ? 7 : max;
        for (String item : text.split(",", -1)) {
            Matcher part = PART.matcher(item);
            int from = -1;
            int to = -1;
            int step = 1;
            if (part.matches()) {
                boolean star = part.group(1) != null;
                step = part.group(4) == null ? 1 : Integer.parseInt(part.group(4));
                any |= star && step == 1;
                from = star ? min : value(part.group(2), min, names);
                to = star || part.group(4) != null ? max : from;
                if (part.group(3) != null) {
                    to = value(part.group(3), min, names);
                }
            }
            if (from < min || to > highest || from > to) {
                throw new IllegalArgumentException("cron has '" + item + "' as its " + name + ". Give *, a value from "
                        + min + " to " + max + ", a rising range or a list, with /step if you like.");
            }
            for (int value = from; value <= to; value += step) {
                values.set(value);
            }
        }
        return new Field(values, any);
    }

    private static int value(String word, int min, List<String> names) {
        if (word.chars().allMatch(Character::isDigit)) {
            return Integer.parseInt(word);
        }
        int index = names.indexOf(word.toLowerCase(Locale.ROOT));
        return index < 0 ? -1 : min + index;
    }
}
