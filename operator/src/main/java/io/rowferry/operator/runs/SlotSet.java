package io.rowferry.operator.runs;

import static java.util.Objects.requireNonNullElse;

import io.rowferry.api.schedule.Slots;
import io.rowferry.api.status.SlotRange;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A set of slots that is stored as ranges, and so stays small however many it holds. Until {@link #tidy} is called, a
 * range's ends need not be slots.
 */
final class SlotSet {
    private static final Comparator<SlotRange> ORDER = Comparator.comparing(
                    (SlotRange range) -> requireNonNullElse(range.backfill(), ""))
            .thenComparing(SlotRange::from);

    private final List<SlotRange> ranges;

    SlotSet(List<SlotRange> stored) {
        ranges = new ArrayList<>(stored);
    }

    List<SlotRange> list() {
        return List.copyOf(ranges);
    }

    boolean isEmpty() {
        return ranges.isEmpty();
    }

    boolean contains(Instant slot) {
        return ranges.stream().anyMatch(range -> range.contains(slot));
    }

    /** Returns the first slot of that backfill. If {@code backfill} is null, it returns the first scheduled slot. */
    Optional<Instant> first(@Nullable String backfill) {
        return ranges.stream()
                .filter(range -> Objects.equals(range.backfill(), backfill))
                .map(SlotRange::from)
                .min(Comparator.naturalOrder());
    }

    void add(SlotRange range) {
        ranges.add(range);
        ranges.sort(ORDER);
    }

    void moveTo(SlotSet other) {
        ranges.forEach(other::add);
        ranges.clear();
    }

    boolean clear() {
        return removeIf(range -> true);
    }

    boolean removeIf(Predicate<SlotRange> which) {
        return ranges.removeIf(which);
    }

    /** Removes the times from the chosen ranges, and returns true if any range had some of them. */
    boolean cut(SlotRange times, Predicate<SlotRange> which) {
        List<SlotRange> hit = ranges.stream().filter(which.and(times::overlaps)).toList();
        ranges.removeAll(hit);
        for (SlotRange range : hit) {
            if (range.from().isBefore(times.from())) {
                add(new SlotRange(range.from(), times.from().minusSeconds(1), range.backfill()));
            }
            if (range.through().isAfter(times.through())) {
                add(new SlotRange(times.through().plusSeconds(1), range.through(), range.backfill()));
            }
        }
        return !hit.isEmpty();
    }

    /** Shrinks each range so that its ends are slots, drops the ranges that have no slot, and joins adjacent ones. */
    void tidy(Slots slots) {
        List<SlotRange> before = list();
        ranges.clear();
        for (SlotRange range : before) {
            Instant from = slots.next(range.from().minusSeconds(1))
                    .filter(range::contains)
                    .orElse(null);
            if (from == null) {
                continue;
            }
            Instant through = slots.latest(range.through()).orElseThrow();
            SlotRange last = ranges.isEmpty() ? null : ranges.get(ranges.size() - 1);
            if (last != null
                    && Objects.equals(last.backfill(), range.backfill())
                    && slots.next(last.through()).filter(from::isAfter).isEmpty()) {
                ranges.set(
                        ranges.size() - 1,
                        new SlotRange(
                                last.from(),
                                through.isAfter(last.through()) ? through : last.through(),
                                last.backfill()));
            } else {
                ranges.add(new SlotRange(from, through, range.backfill()));
            }
        }
    }

    /** Joins the ranges that overlap or touch, and with {@code slots} also those that have no slot between them. */
    void join(@Nullable Slots slots) {
        for (int i = ranges.size() - 1; i > 0; i--) {
            SlotRange earlier = ranges.get(i - 1);
            SlotRange later = ranges.get(i);
            Instant next = slots == null
                    ? earlier.through().plusSeconds(1)
                    : slots.next(earlier.through()).orElse(later.from());
            if (!later.from().isAfter(next)) {
                ranges.set(
                        i - 1,
                        SlotRange.of(earlier.from(), Collections.max(List.of(earlier.through(), later.through()))));
                ranges.remove(i);
                // The joined range may reach the one after it, too.
                i = Math.min(i + 1, ranges.size());
            }
        }
    }

    /** Drops the oldest ranges beyond the limit, and returns them. */
    List<SlotRange> keepNewest(int limit) {
        List<SlotRange> oldest = ranges.stream()
                .sorted(Comparator.comparing(SlotRange::from))
                .limit(Math.max(0, ranges.size() - limit))
                .toList();
        ranges.removeAll(oldest);
        return oldest;
    }

    boolean moreThan(int limit, Slots slots) {
        long count = 0;
        for (SlotRange range : ranges) {
            count += slots.after(range.from().minusSeconds(1))
                    .takeWhile(range::contains)
                    .limit(limit + 1 - count)
                    .count();
        }
        return count > limit;
    }
}
