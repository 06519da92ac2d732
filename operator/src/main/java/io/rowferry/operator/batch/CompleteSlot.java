package io.rowferry.operator.batch;

import io.rowferry.api.resource.SyncTask;
import io.rowferry.api.schedule.Slots;
import io.rowferry.api.spec.Schedule;
import io.rowferry.api.status.Ledger;
import io.rowferry.api.status.TaskStatus;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the newest slot whose data all of a batch's tasks have delivered. Pure. */
final class CompleteSlot {
    private record Member(Slots slots, Ledger ledger, Instant success) {
        /** Whether its own last slot by that time is neither owed nor failed. */
        boolean settled(Instant time) {
            Instant own = slots.latest(time).orElse(time);
            return Stream.of(ledger.failed(), ledger.backlog(), ledger.redo())
                            .flatMap(List::stream)
                            .noneMatch(range -> range.contains(own))
                    && ledger.openRuns().stream()
                            .noneMatch(
                                    run -> run.cause().ownsSlot() && run.slot().equals(own));
        }
    }

    private CompleteSlot() {}

    /**
     * Returns the slot, or empty if none can be shown to be complete right now. A task that runs less often counts with
     * its last slot before that one.
     */
    static Optional<String> of(List<SyncTask> tasks) {
        Map<Schedule, Slots> parsed = new HashMap<>();
        List<Member> scheduled = new ArrayList<>();
        List<Instant> unscheduled = new ArrayList<>();
        for (SyncTask task : tasks) {
            TaskStatus status = task.statusOrNone();
            Instant success = status.ledgerOrEmpty().newestDelivered();
            Schedule schedule = task.getSpec().schedule();
            boolean inForce = status.observedGeneration() == task.getMetadata().getGeneration()
                    && (schedule == null || status.cronExpression() != null);
            if (success == null || !inForce) {
                return Optional.empty();
            }
            if (schedule == null) {
                unscheduled.add(success);
            } else {
                scheduled.add(new Member(parsed.computeIfAbsent(schedule, Slots::of), status.ledgerOrEmpty(), success));
            }
        }
        if (scheduled.isEmpty()) {
            return unscheduled.stream().min(Comparator.naturalOrder()).map(slot -> Slots.format(slot, ZoneOffset.UTC));
        }
        Instant firstOpen = scheduled.stream()
                .flatMap(member -> member.slots().next(member.success()).stream())
                .min(Comparator.naturalOrder())
                .orElse(Instant.MAX);
        return scheduled.stream()
                .filter(member -> member.success().isBefore(firstOpen))
                .max(Comparator.comparing(Member::success))
                .filter(newest -> scheduled.stream().allMatch(member -> member.settled(newest.success())))
                .map(newest -> Slots.format(newest.success(), newest.slots().zone()));
    }
}
