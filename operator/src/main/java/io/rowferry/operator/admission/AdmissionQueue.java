package io.rowferry.operator.admission;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One namespace's queue. A run gets all its permits together, or none.
 *
 * <p>Runs that need the same resources wait in one lane, oldest first, and only the heads of the lanes compete. So a
 * decision costs the same however long the queue is.
 *
 * <p>If a head lacks a resource, it reserves its share of that resource until it starts, and reserves nothing else. It
 * keeps that reservation if it then lacks another resource. Otherwise younger runs could take the two from it by turns
 * forever.
 *
 * @param <K> the owner of a request; each has at most one ticket
 */
public final class AdmissionQueue<K> {
    private final Comparator<Ticket> oldestFirst =
            Comparator.<Ticket, Instant>comparing(ticket -> ticket.since).thenComparingLong(ticket -> ticket.serial);
    private final Map<K, Ticket> tickets = new HashMap<>();
    private final Map<Set<String>, NavigableSet<Ticket>> lanes = new HashMap<>();
    private final Map<String, Map<String, Integer>> heldByJob = new HashMap<>();
    private final Map<String, Integer> used = new HashMap<>();
    private final Consumer<K> onGrant;
    private long serial;

    /**
     * {@code onGrant} is called with each owner whose turn has come after a wait. It must not call back into the queue.
     */
    public AdmissionQueue(Consumer<K> onGrant) {
        this.onGrant = onGrant;
    }

    private final class Ticket {
        final K owner;
        final Instant since;
        final List<PermitRequest> needs;
        final Map<String, Integer> permits;
        final long serial = AdmissionQueue.this.serial++;
        final Set<String> reserved = new HashSet<>();
        String lacks = "its turn";
        boolean granted;

        Ticket(K owner, Instant since, List<PermitRequest> needs) {
            this.owner = owner;
            this.since = since;
            this.needs = needs;
            this.permits = RunAllocation.permits(needs);
        }
    }

    /**
     * Queues the owner's run, or keeps its place, and returns what it is waiting for. If the result is empty, the owner
     * has the permits until it withdraws. It does that once {@link #hold} counts its Job.
     */
    public synchronized Optional<String> ask(K owner, Instant since, List<PermitRequest> needs) {
        Ticket ticket = tickets.get(owner);
        if (ticket == null || !ticket.since.equals(since) || !ticket.needs.equals(needs)) {
            remove(owner);
            ticket = new Ticket(owner, since, needs);
            tickets.put(owner, ticket);
            lanes.computeIfAbsent(ticket.permits.keySet(), resources -> new TreeSet<>(oldestFirst))
                    .add(ticket);
            // The caller gets its answer from this call, and is not woken as well. Otherwise an owner whose writes fail
            // would ask again without a pause.
            grant(ticket);
        }
        return ticket.granted
                ? Optional.empty()
                : Optional.of(requireNonNull(lanes.get(ticket.permits.keySet())).first().lacks);
    }

    public synchronized void withdraw(K owner) {
        if (remove(owner)) {
            grant(null);
        }
    }

    /** Records the permits that a Job holds. It holds them for as long as it or one of its pods may run. */
    public synchronized void hold(String job, Map<String, Integer> permits) {
        Map<String, Integer> before =
                requireNonNullElse(permits.isEmpty() ? heldByJob.remove(job) : heldByJob.put(job, permits), Map.of());
        if (!before.equals(permits)) {
            count(before, -1);
            count(permits, 1);
            grant(null);
        }
    }

    private boolean remove(K owner) {
        Ticket ticket = tickets.remove(owner);
        if (ticket != null && ticket.granted) {
            count(ticket.permits, -1);
        } else if (ticket != null) {
            leaveLane(ticket);
        }
        return ticket != null;
    }

    private void leaveLane(Ticket ticket) {
        NavigableSet<Ticket> lane = requireNonNull(lanes.get(ticket.permits.keySet()));
        lane.remove(ticket);
        if (lane.isEmpty()) {
            lanes.remove(ticket.permits.keySet());
        }
    }

    private void count(Map<String, Integer> permits, int sign) {
        permits.forEach((resource, amount) -> used.merge(resource, sign * amount, Integer::sum));
    }

    private void grant(@Nullable Ticket asking) {
        NavigableSet<Ticket> heads = new TreeSet<>(oldestFirst);
        lanes.values().forEach(lane -> heads.add(lane.first()));
        Map<String, Integer> reserved = new HashMap<>();
        for (Ticket head = heads.pollFirst(); head != null; head = heads.pollFirst()) {
            Optional<PermitRequest> lacking = lacking(head, reserved);
            if (lacking.isPresent()) {
                head.lacks = lacking.get().describe();
                head.reserved.add(lacking.get().resource());
                for (String resource : head.reserved) {
                    reserved.merge(resource, head.permits.getOrDefault(resource, 0), Integer::sum);
                }
                continue;
            }
            head.granted = true;
            count(head.permits, 1);
            leaveLane(head);
            NavigableSet<Ticket> lane = lanes.get(head.permits.keySet());
            if (lane != null) {
                heads.add(lane.first());
            }
            if (!head.equals(asking)) {
                onGrant.accept(head.owner);
            }
        }
    }

    /** Prefers a resource that the ticket has reserved, so that it reserves as few as it can. */
    private Optional<PermitRequest> lacking(Ticket ticket, Map<String, Integer> reserved) {
        return ticket.needs.stream()
                .filter(need -> used.getOrDefault(need.resource(), 0)
                                + reserved.getOrDefault(need.resource(), 0)
                                + need.amount()
                        > need.limit())
                .max(Comparator.comparing(need -> ticket.reserved.contains(need.resource())));
    }
}
