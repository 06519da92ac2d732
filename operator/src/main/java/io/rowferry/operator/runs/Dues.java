package io.rowferry.operator.runs;

import io.rowferry.api.schedule.Slots;
import io.rowferry.api.status.OpenRun;
import io.rowferry.api.status.SlotRange;
import io.rowferry.api.validation.Problem;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the slots that have fallen due, adds them to the backlog, and opens runs for them. */
final class Dues {
    static final int MAX_BACKLOG = 1000;

    private Dues() {}

    /** A task with no schedule has no slots, and its spec may call for a run. */
    static void ofSpec(Books books) {
        SpecRuns.open(books);
        dropSlots(books);
        books.schedule = null;
        books.settledThrough = null;
    }

    static void ofSchedule(Books books, Slots slots) {
        boolean suspended = books.task.spec().suspendOrDefault() && !books.policy.ordered();
        boolean neverInForce = books.schedule == null && books.specRun == null;
        books.specRun = null;
        books.specWork = null;
        books.open.removeIf(run -> run.cause() == OpenRun.Cause.SPEC && run.job() == null);
        Instant mark = books.settledThrough;
        if (mark == null || !slots.fingerprint().equals(books.schedule)) {
            // A new task owes the slots since its creation, in case the operator was down or a connection was created
            // late. A task whose schedule has changed owes none.
            mark = neverInForce && books.task.created().isBefore(books.now) ? books.task.created() : books.now;
            books.schedule = slots.fingerprint();
            books.skipping = suspended;
            dropSlots(books);
        }
        Instant latest = slots.latest(books.now).filter(mark::isBefore).orElse(null);
        if (latest != null && !books.skipping) {
            books.backlog.add(SlotRange.of(mark.plusSeconds(1), latest));
        }
        Optional<Instant> next = slots.next(books.now);
        // An expired task skips its slots too. Otherwise moving notAfter would bring back the slots in between.
        boolean skipping = suspended || next.isEmpty();
        // While slots are skipped the mark stands still, so that such a task causes no write.
        books.settledThrough = latest == null || (books.skipping && skipping) ? mark : latest;
        books.skipping = skipping;
        books.toSkip.list().forEach(times -> books.backlog.cut(times, range -> true));
        books.toSkip.removeIf(range -> !range.through().isAfter(books.now));
        books.backlog.tidy(slots);
        if (!books.policy.runAll()) {
            keepLatest(books);
        }
        if (!skipping) {
            next.ifPresent(books::wakeBy);
        }
    }

    private static void dropSlots(Books books) {
        books.toSkip.clear();
        Ranges dropped = new Ranges(List.of());
        Stream.of(books.backlog, books.redo, books.failed).forEach(ranges -> ranges.moveTo(dropped));
        if (!dropped.isEmpty() && books.policy.runAll()) {
            books.notices.add(new Notice(
                    true,
                    "SlotsDropped",
                    "The schedule has changed, so the old one's owed and failed slots will not run: "
                            + books.format(dropped.list()) + ". A backfill covers those days."));
        }
    }

    /** Replaces a waiting run with the latest slot, which inherits its place in the queue. */
    private static void keepLatest(Books books) {
        Instant latest = books.backlog.list().stream()
                .map(SlotRange::through)
                .max(Comparator.naturalOrder())
                .orElse(null);
        if (latest == null) {
            return;
        }
        books.backlog.clear();
        Optional<OpenRun> overtaken = books.open.stream()
                .filter(run -> run.cause() == OpenRun.Cause.SLOT && run.attempts() == 0)
                .findFirst();
        // A slot that has to wait for another task replaces no earlier slot. Otherwise a slow upstream task would
        // starve this one.
        if (overtaken.isPresent() && Upstream.lacking(books, latest).isEmpty()) {
            books.open.remove(overtaken.get());
            books.open.add(OpenRun.ofSlot(
                    OpenRun.Cause.SLOT, latest, null, overtaken.get().since()));
        } else {
            books.backlog.add(SlotRange.of(latest, latest));
        }
    }

    /** Opens runs for the next slots that are owed. Returns the problem that blocks the backlog, if there is one. */
    static @Nullable Problem openNext(Books books, Slots slots) {
        books.tidy(slots);
        open(books, slots, books.redo, OpenRun.Cause.RETRY, null);
        books.redo.list().stream()
                .map(SlotRange::backfill)
                .filter(Objects::nonNull)
                .distinct()
                .forEach(backfill -> open(books, slots, books.redo, OpenRun.Cause.BACKFILL, backfill));
        if (books.backlog.moreThan(MAX_BACKLOG, slots)) {
            return new Problem(
                    "BacklogTooLong",
                    "More than " + MAX_BACKLOG + " slots are owed, so none is started: "
                            + books.format(books.backlog.list())
                            + ". Drop them with rowferry.io/skip-slot: FROM/THROUGH, and backfill those that you need.");
        }
        open(books, slots, books.backlog, OpenRun.Cause.SLOT, null);
        return null;
    }

    /**
     * A slot is opened only when those before it have ended, or only a few of them are still open. So the backlog stays
     * one range, however long it is.
     */
    private static void open(Books books, Slots slots, Ranges owed, OpenRun.Cause cause, @Nullable String backfill) {
        while (!owed.isEmpty()) {
            Instant slot = owed.first(backfill).orElse(null);
            if (slot == null
                    || (books.policy.ordered()
                            && books.failed
                                    .first(backfill)
                                    .filter(slot::isAfter)
                                    .isPresent())
                    || books.open.stream()
                                    .filter(run ->
                                            run.cause() == cause && !run.slot().isAfter(slot))
                                    .count()
                            >= books.policy.openSlots()) {
                return;
            }
            owed.cut(SlotRange.of(slot, slot), range -> Objects.equals(range.backfill(), backfill));
            owed.tidy(slots);
            OpenRun run = OpenRun.ofSlot(cause, slot, backfill, books.now);
            if (!books.has(run.id())) {
                books.open.add(run);
            }
        }
    }
}
