package io.rowferry.api.schedule;

import io.rowferry.api.spec.Schedule;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The instants that a schedule names. */
public final class Slots {
    private final Times times;
    private final ZoneId zone;
    private final @Nullable Instant notBefore;
    private final @Nullable Instant notAfter;

    private Slots(Schedule schedule) {
        zone = schedule.timeZoneOrDefault();
        Instant once = moment("once", schedule.once(), Moments::time, zone);
        times = once == null ? new ZonedRecurrence(Recurrences.of(schedule), zone) : new Times.Once(once.atZone(zone));
        notBefore = moment("notBefore", schedule.notBefore(), Moments::first, zone);
        notAfter = moment("notAfter", schedule.notAfter(), Moments::last, zone);
        if (notBefore != null && notAfter != null && notAfter.isBefore(notBefore)) {
            throw new IllegalArgumentException("notAfter is earlier than notBefore. Correct one of them.");
        }
    }

    private static @Nullable Instant moment(
            String field, @Nullable String text, BiFunction<String, ZoneId, Instant> parser, ZoneId zone) {
        try {
            return text == null ? null : parser.apply(text, zone);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(field + " " + e.getMessage(), e);
        }
    }

    /**
     * Reads a schedule whose zone is valid.
     *
     * @throws IllegalArgumentException with the field and the remedy, if the schedule is wrong
     */
    public static Slots of(Schedule schedule) {
        if (Stream.of(
                                schedule.cron(),
                                schedule.interval(),
                                schedule.daily(),
                                schedule.weekly(),
                                schedule.monthly(),
                                schedule.yearly(),
                                schedule.once())
                        .filter(Objects::nonNull)
                        .count()
                != 1) {
            throw new IllegalArgumentException("give exactly one of " + String.join(", ", Schedule.KINDS) + ".");
        }
        return new Slots(schedule);
    }

    /** The value of {@code ${slot}} in a run that was asked for: the latest slot, or else the time of asking. */
    public static Instant ofRequest(@Nullable Schedule schedule, Instant now) {
        Instant asked = now.truncatedTo(ChronoUnit.SECONDS);
        return schedule == null ? asked : of(schedule).latest(now).orElse(asked);
    }

    /** The first slot after the instant. */
    public Optional<Instant> next(Instant instant) {
        return times.after(notBefore != null && instant.isBefore(notBefore) ? notBefore.minusSeconds(1) : instant)
                .filter(slot -> notAfter == null || !slot.isAfter(notAfter));
    }

    /** The last slot that is not after the instant. */
    public Optional<Instant> latest(Instant instant) {
        return times.through(notAfter != null && instant.isAfter(notAfter) ? notAfter : instant)
                .filter(slot -> notBefore == null || !slot.isBefore(notBefore));
    }

    /** The slots after the instant, in order and perhaps without end. */
    public Stream<Instant> after(Instant instant) {
        return Stream.iterate(next(instant), Optional::isPresent, slot -> next(slot.orElseThrow()))
                .map(Optional::orElseThrow);
    }

    /** Whether the schedule has begun, and still has a slot that is not long past. */
    public boolean inForce(Instant now) {
        Duration margin = Duration.ofMinutes(1);
        return (notBefore == null || now.plus(margin).isAfter(notBefore))
                && next(now.minus(margin)).isPresent();
    }

    public boolean contains(Instant instant) {
        return latest(instant).filter(instant::equals).isPresent();
    }

    /** The next slots as users read them, on the schedule's clock. */
    public List<String> upcoming(Instant now, int count) {
        return after(now).limit(count).map(slot -> format(slot, zone)).toList();
    }

    public static String format(Instant slot, ZoneId zone) {
        return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(slot.atZone(zone));
    }

    /**
     * Returns a cron expression for {@link #zone}. It fires at every slot, except one that a gap in the clock has moved
     * or that is not a whole minute. It may also fire at other times.
     */
    public String cronExpression() {
        return times.cron();
    }

    public ZoneId zone() {
        return zone;
    }

    /** A few words, such as {@code daily 02:00}. */
    public String summary() {
        return times.summary();
    }

    /** Changes when an edit changes the slots, unless it only moves their end. */
    public String fingerprint() {
        return times.summary() + " " + zone + (notBefore == null ? "" : " from " + notBefore);
    }
}
