package io.rowferry.api.schedule;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.rowferry.api.spec.Durations;
import io.rowferry.api.spec.Schedule;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.format.DateTimeFormatter;
import java.time.format.TextStyle;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads each kind of schedule that repeats. A wrong one is an IllegalArgumentException that names the field and the remedy. */
final class Recurrences {
    private static final Pattern TIME = Pattern.compile("([01]?\\d|2[0-3]):([0-5]\\d)");
    private static final int DAY = 24 * 60;

    private Recurrences() {}

    static Recurrence of(Schedule schedule) {
        if (schedule.cron() != null) {
            return Cron.parse(schedule.cron());
        }
        if (schedule.interval() != null) {
            return interval(schedule.interval());
        }
        if (schedule.weekly() != null) {
            return weekly(schedule.weekly());
        }
        if (schedule.monthly() != null) {
            return monthly(schedule.monthly());
        }
        if (schedule.yearly() != null) {
            return yearly(schedule.yearly());
        }
        return at("daily", requireNonNull(schedule.daily()).at(), day -> true, "* * *", "daily");
    }

    private static Recurrence interval(Schedule.Interval interval) {
        int step = step(interval.every());
        String from = requireNonNullElse(interval.from(), "00:00");
        String until = requireNonNullElse(interval.until(), "23:59");
        int first = minuteOfDay("interval.from", from);
        int window = Math.floorMod(minuteOfDay("interval.until", until) - first, DAY);
        BitSet minutes = new BitSet();
        for (int passed = 0; passed <= window; passed += step) {
            minutes.set((first + passed) % DAY);
        }
        return new Recurrence(
                day -> true,
                minutes,
                field(minutes.stream().map(minute -> minute % 60), 60) + " "
                        + field(minutes.stream().map(minute -> minute / 60), 24) + " * * *",
                "every " + interval.every()
                        + (interval.from() == null && interval.until() == null ? "" : " " + from + "-" + until));
    }

    private static int step(@Nullable String every) {
        if (every == null) {
            throw new IllegalArgumentException("interval.every is missing. Give a step such as 15m or 1h.");
        }
        Duration step = Durations.parse(every);
        if (step.toSecondsPart() != 0 || step.isZero() || step.toMinutes() > DAY) {
            throw new IllegalArgumentException(
                    "interval.every '" + every
                            + "' is not a number of whole minutes from 1m to 24h. For a longer step, use weekly, monthly or cron.");
        }
        return (int) step.toMinutes();
    }

    /** A cron field that counts from zero, as people would write it. */
    private static String field(IntStream values, int size) {
        int[] all = values.distinct().sorted().toArray();
        if (all.length > 2
                && Arrays.equals(
                        all,
                        IntStream.iterate(0, value -> value < size, value -> value + all[1])
                                .toArray())) {
            return all[1] == 1 ? "*" : "*/" + all[1];
        }
        return Cron.list(Arrays.stream(all));
    }

    private static Recurrence weekly(Schedule.Weekly weekly) {
        List<DayOfWeek> days = some("weekly.days", weekly.days(), "[Mon, Thu]").stream()
                .map(Recurrences::weekday)
                .distinct()
                .sorted()
                .toList();
        return at(
                "weekly",
                weekly.at(),
                day -> days.contains(day.getDayOfWeek()),
                "* * " + Cron.list(days.stream().mapToInt(day -> day.getValue() % 7)),
                "weekly "
                        + days.stream()
                                .map(day -> day.getDisplayName(TextStyle.SHORT, Locale.US))
                                .collect(joining(",")));
    }

    private static DayOfWeek weekday(String name) {
        return Arrays.stream(DayOfWeek.values())
                .filter(day -> name.length() >= 3 && day.name().startsWith(name.toUpperCase(Locale.ROOT)))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "weekly.days has '" + name + "'. Give Mon, Tue, Wed, Thu, Fri, Sat or Sun."));
    }

    /** Cron cannot name a month's last day, so the expression fires on each day that may be the last. */
    private static Recurrence monthly(Schedule.Monthly monthly) {
        boolean last = Boolean.TRUE.equals(monthly.lastDay());
        SortedSet<Integer> days = new TreeSet<>(
                last
                        ? requireNonNullElse(monthly.days(), List.of())
                        : some("monthly.days", monthly.days(), "[1, 15], or lastDay: true"));
        if (!days.isEmpty() && (days.first() < 1 || days.last() > 31)) {
            throw new IllegalArgumentException(
                    "monthly.days takes days from 1 to 31. For the last day, set lastDay: true.");
        }
        return at(
                "monthly",
                monthly.at(),
                day -> days.contains(day.getDayOfMonth()) || (last && day.getDayOfMonth() == day.lengthOfMonth()),
                Cron.list(IntStream.rangeClosed(1, 31).filter(day -> days.contains(day) || (last && day >= 28)))
                        + " * *",
                "monthly "
                        + Stream.concat(days.stream().map(String::valueOf), last ? Stream.of("last") : Stream.empty())
                                .collect(joining(",")));
    }

    private static Recurrence yearly(Schedule.Yearly yearly) {
        SortedSet<MonthDay> dates = new TreeSet<>();
        for (String date : some("yearly.dates", yearly.dates(), "[\"03-31\"]")) {
            try {
                dates.add(MonthDay.parse(date, DateTimeFormatter.ofPattern("M-d", Locale.ROOT)));
            } catch (DateTimeException e) {
                throw new IllegalArgumentException(
                        "yearly.dates has '" + date
                                + "', which no year has. Write the month and then the day, as \"03-31\".",
                        e);
            }
        }
        return at(
                "yearly",
                yearly.at(),
                day -> dates.contains(MonthDay.from(day)),
                Cron.list(dates.stream().mapToInt(MonthDay::getDayOfMonth)) + " "
                        + Cron.list(dates.stream().mapToInt(MonthDay::getMonthValue)) + " *",
                "yearly "
                        + dates.stream()
                                .map(date -> date.toString().substring(2))
                                .collect(joining(",")));
    }

    private static <T> List<T> some(String field, @Nullable List<T> values, String example) {
        if (values == null || values.isEmpty()) {
            throw new IllegalArgumentException(field + " is missing. Give for example " + example + ".");
        }
        return values;
    }

    private static Recurrence at(
            String kind, @Nullable String time, Predicate<LocalDate> days, String cronDays, String summary) {
        int minute = minuteOfDay(kind + ".at", time);
        BitSet minutes = new BitSet();
        minutes.set(minute);
        return new Recurrence(
                days,
                minutes,
                minute % 60 + " " + minute / 60 + " " + cronDays,
                summary + " " + LocalTime.ofSecondOfDay(minute * 60L));
    }

    private static int minuteOfDay(String field, @Nullable String time) {
        Matcher parts = TIME.matcher(requireNonNullElse(time, ""));
        if (!parts.matches()) {
            throw new IllegalArgumentException(
                    field + (time == null ? " is missing" : " '" + time + "' is not a time of day")
                            + ". Write it as \"02:00\", from 00:00 to 23:59.");
        }
        return Integer.parseInt(parts.group(1)) * 60 + Integer.parseInt(parts.group(2));
    }
}
