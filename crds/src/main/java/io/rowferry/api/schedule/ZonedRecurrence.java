package io.rowferry.api.schedule;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.zone.ZoneOffsetTransition;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A recurrence in one time zone. If the clocks skip a fixed time, it falls right after the gap. If they repeat it, it
 * falls on the first occurrence.
 */
final class ZonedRecurrence implements Times {
    /** The longest wait for a 29 February. */
    private static final int HORIZON_DAYS = 8 * 366 + 2;

    private final Recurrence recurrence;
    private final ZoneId zone;
    private final boolean everyHour;

    ZonedRecurrence(Recurrence recurrence, ZoneId zone) {
        this.recurrence = recurrence;
        this.zone = zone;
        this.everyHour = recurrence.everyHour();
    }

    @Override
    public String cron() {
        return recurrence.cron();
    }

    @Override
    public String summary() {
        return recurrence.summary();
    }

    @Override
    public Optional<Instant> after(Instant instant) {
        return nearest(instant.getEpochSecond() + 1, 1);
    }

    @Override
    public Optional<Instant> through(Instant instant) {
        return nearest(instant.getEpochSecond(), -1);
    }

    /** A change of clocks can push a time into a neighbouring day, so the search is a day wider at both ends. */
    private Optional<Instant> nearest(long start, int direction) {
        LocalDate day = LocalDate.ofInstant(Instant.ofEpochSecond(start), zone).minusDays(direction);
        long best = Long.MAX_VALUE;
        for (int left = HORIZON_DAYS; left > 0; left--, day = day.plusDays(direction)) {
            if (recurrence.days().test(day)) {
                best = Math.min(best, distance(day, start, direction));
            }
            if (best != Long.MAX_VALUE) {
                left = Math.min(left, 2);
            }
        }
        return best == Long.MAX_VALUE ? Optional.empty() : Optional.of(Instant.ofEpochSecond(start + direction * best));
    }

    /** The seconds from the start to the day's nearest time in that direction. */
    private long distance(LocalDate day, long start, int direction) {
        ZonedDateTime midnight = day.atStartOfDay(zone);
        ZoneOffsetTransition change =
                zone.getRules().nextTransition(midnight.toInstant().minusSeconds(1));
        BitSet minutes = recurrence.minutes();
        if (change != null && change.toEpochSecond() <= midnight.toEpochSecond() + 26 * 3600) {
            return minutes.stream()
                    .boxed()
                    .flatMap(minute -> instants(day.atStartOfDay().plusMinutes(minute)))
                    .mapToLong(time -> direction * (time.getEpochSecond() - start))
                    .filter(seconds -> seconds >= 0)
                    .min()
                    .orElse(Long.MAX_VALUE);
        }
        long second = start - midnight.toEpochSecond();
        int minute = direction > 0
                ? minutes.nextSetBit((int) Math.max(0, Math.floorDiv(second + 59, 60)))
                : minutes.previousSetBit((int) Math.max(-1, Math.floorDiv(second, 60)));
        return minute < 0 ? Long.MAX_VALUE : direction * (minute * 60L - second);
    }

    private Stream<Instant> instants(LocalDateTime time) {
        List<ZoneOffset> offsets = zone.getRules().getValidOffsets(time);
        if (everyHour) {
            return offsets.stream().map(time::toInstant);
        }
        return Stream.of(
                offsets.isEmpty() ? zone.getRules().getTransition(time).getInstant() : time.toInstant(offsets.get(0)));
    }
}
