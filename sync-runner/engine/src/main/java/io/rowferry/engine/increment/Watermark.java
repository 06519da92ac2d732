package io.rowferry.engine.increment;

import io.rowferry.engine.connector.SourceActivity;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Where rows may still appear. A position is an integer cursor's value, or a time in microseconds.
 *
 * @param spans the positions that are not settled for good
 * @param high the highest position seen, but for outliers
 * @param reached how far the last run read, if maxRowsPerRun stopped it
 * @param floor every run reads the spans from here on. Those below it only an audit reads.
 * @param auditedAt the source's time at the last audit, in epoch seconds
 */
record Watermark(List<Span> spans, long high, @Nullable Long reached, long floor, long auditedAt, List<Mark> marks) {
    static final Duration AUDIT_EVERY = Duration.ofDays(1);
    static final Duration AUDITED_FOR = Duration.ofDays(7);
    private static final int MAX_MARKS = 48;

    /** A run's time and highest position, and those of the transactions open then that are open still. */
    record Mark(long at, long high, Set<String> open, boolean prepared) {
        static Mark of(SourceActivity activity, long high) {
            return new Mark(activity.clock().getEpochSecond(), high, activity.transactions(), activity.prepared());
        }

        boolean free() {
            return open.isEmpty() && !prepared;
        }

        /** A transaction that is gone may have been prepared, and then has no name. */
        Mark asOf(SourceActivity now) {
            Set<String> still = new TreeSet<>(open);
            still.retainAll(now.transactions());
            return new Mark(at, high, still, !free() && now.prepared());
        }
    }

    /**
     * How a cursor settles.
     *
     * @param timed whether positions are times. Then the lookback is a distance, else a wait.
     * @param audits whether rows can be later than the lookback unseen
     */
    record Rules(boolean timed, Duration lookback, boolean audits) {}

    static Watermark from(long start, Instant now) {
        return new Watermark(
                List.of(new Span(start, Span.END)), Span.NONE, null, start, now.getEpochSecond(), List.of());
    }

    /** Where the spans begin. */
    long auditFloor() {
        return Math.min(floor, spans.get(0).from());
    }

    boolean auditIsDue(Instant now) {
        return auditFloor() < floor && now.getEpochSecond() - auditedAt >= AUDIT_EVERY.toSeconds();
    }

    /** Whether the rows above {@link #high} are a backlog, and not those written since the last run. */
    boolean catchingUp() {
        return high == Span.NONE || reached != null;
    }

    /**
     * The watermark after a run.
     *
     * @param before the source, before the run's snapshot
     * @param mark the run's own
     * @param watched the positions above the old high that may still get rows
     */
    Watermark advance(
            Rules rules,
            SourceActivity before,
            Mark mark,
            List<Span> watched,
            @Nullable Long stoppedAt,
            boolean audited) {
        long now = before.clock().getEpochSecond();
        long lookback = rules.lookback().toSeconds();
        List<Mark> all =
                new ArrayList<>(marks.stream().map(old -> old.asOf(before)).toList());
        // An integer's gap may belong to a transaction that began after the look, so it is read once more at least.
        int judged = rules.timed() ? all.size() + 1 : all.size();
        if (all.isEmpty() || all.get(all.size() - 1).high() != mark.high()) {
            all.add(mark);
        }
        long newFloor = floor;
        long newAuditFloor = auditFloor();
        for (Mark old : all.subList(0, Math.min(judged, all.size()))) {
            if (old.free() && (rules.timed() || now - old.at() > lookback)) {
                newFloor = Math.max(newFloor, edge(rules, old.high()));
            }
            if (old.free()
                    && (audited || auditFloor() == floor)
                    && now - old.at() > AUDITED_FOR.toSeconds() + lookback) {
                newAuditFloor = Math.max(newAuditFloor, edge(rules, old.high()));
            }
        }
        if (rules.timed() && catchingUp()) {
            // No mark says when the open transactions began. None is taken to be older than an audit reaches.
            long oldest = minus(edge(rules, mark.high()), AUDITED_FOR);
            newFloor = Math.max(newFloor, oldest);
            newAuditFloor = Math.max(newAuditFloor, oldest);
        }
        long lowest =
                !rules.audits() && (audited || auditFloor() == floor) ? newFloor : Math.min(newFloor, newAuditFloor);
        all.removeIf(old -> edge(rules, old.high()) <= lowest);
        List<Span> open = new ArrayList<>(high == Span.NONE ? List.of() : List.of(new Span(Span.NONE, high + 1)));
        open.addAll(Span.clip(watched, high == Span.NONE ? Span.NONE : high + 1, Span.END));
        return new Watermark(
                Span.clip(Span.intersect(spans, open), lowest, Span.END),
                mark.high(),
                stoppedAt,
                newFloor,
                audited || auditFloor() == floor ? now : auditedAt,
                thinned(all, now));
    }

    /** The position below which a mark settles everything. Rows may tie with its high. */
    private static long edge(Rules rules, long high) {
        return rules.timed() ? minus(high, rules.lookback()) : high;
    }

    private static long minus(long position, Duration length) {
        return position == Span.NONE ? Span.NONE : position - length.toSeconds() * 1_000_000;
    }

    /** Dropping a mark only delays what it would settle, so old ones are kept further apart. */
    private static List<Mark> thinned(List<Mark> marks, long now) {
        if (marks.size() > MAX_MARKS) {
            int least = IntStream.range(1, marks.size() - 1)
                    .boxed()
                    .min(Comparator.comparingDouble(i ->
                            (marks.get(i + 1).at() - marks.get(i - 1).at())
                                    / (1.0 + Math.max(0, now - marks.get(i).at()))))
                    .orElseThrow();
            marks.remove(least);
        }
        return marks;
    }
}
