package io.rowferry.api.schedule;

import java.time.LocalDate;
import java.util.BitSet;
import java.util.function.Predicate;

/**
 * Times of day on certain days, in no zone yet.
 *
 * @param minutes the minutes of the day, from 0 to 1439; never changed once here
 * @param cron fires at each of these times, and perhaps at others
 * @param summary a few words for a printer column
 */
record Recurrence(Predicate<LocalDate> days, BitSet minutes, String cron, String summary) {

    /**
     * Returns true if this runs in every hour. Such a schedule follows elapsed time, so a change of clocks neither
     * skips nor adds a run.
     */
    boolean everyHour() {
        return minutes.stream().map(minute -> minute / 60).distinct().count() == 24;
    }
}
