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
 * The ranges of a cursor in which rows may still appear. A position is an integer cursor's value, or a time in
 * microseconds. docs/internals/cursor.md has the algorithm.
 *
 * @param spans the positions that may still get rows
 * @param high the highest position seen, ignoring outliers
 * @param reached how far the last run read, if maxRowsPerRun stopped it
 * @param floor every run reads the spans from this position on. Only an audit reads those below it.
 * @param auditedAt the source's time at the last audit, in epoch seconds
 */
record Watermark(List<Span> spans, long high, @Nullable Long reached, long floor, long auditedAt, List<Mark> marks) {
    static final Duration AUDIT_EVERY = Duration.ofDays(1);
    static final Duration AUDITED_FOR = Duration.ofDays(7);
    private static final int MAX_MARKS = 48;

    /** One run's time and highest position, and the transactions that were open then and still are. */
    record Mark(long at, long high, Set<String> open, boolean prepared) {
        static Mark of(SourceActivity activity, long high) {
            return new Mark(activity.clock().getEpochSecond(), high, activity.transactions(), activity.prepared());
        }

        boolean free() {
            return open.isEmpty() && !prepared;
        }

        /**
         * Drops the transactions that have ended. One that seems to have ended may only have been prepared for a
         * two-phase commit, which takes its name away.
         */
        Mark asOf(SourceActivity now) {
            Set<String> still = new TreeSet<>(open);
            still.retainAll(now.transactions());
            return new Mark(at, high, still, !free() && now.prepared());
        }
    }

    /**
     * The rules by which positions are closed for good.
     *
     * @param timed true if positions are times. The lookback is then a distance, and otherwise a time to wait.
     * @param audits true if a row can arrive later than the lookback without being noticed, so that audits are needed
     */
    record Rules(boolean timed, Duration lookback, boolean audits) {}

    static Watermark from(long start, Instant now) {
        return new Watermark(
                List.of(new Span(start, Span.END)), Span.NONE, null, start, now.getEpochSecond(), List.of());
    }

    /** Returns the lowest position that an audit reads. */
    long auditFloor() {
        return Math.min(floor, spans.get(0).from());
    }

    boolean auditIsDue(Instant now) {
        return auditFloor() < floor && now.getEpochSecond() - auditedAt >= AUDIT_EVERY.toSeconds();
    }

    /** Returns true if the rows above {@link #high} are a backlog, and not just those written since the last run. */
    boolean catchingUp() {
        return high == Span.NONE || reached != null;
    }

    /**
     * Returns the watermark after a run.
     *
     * @param before the source's activity just before the run's snapshot
     * @param mark this run's mark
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
        // A gap among integers may belong to a transaction that began after the activity was read. So this run's own
        // mark closes nothing yet, and the gap is read at least once more.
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
            // In a backlog, no mark says when the open transactions began. We assume that none is older than the period
            // that an audit reads.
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

    /** Returns the position below which a mark closes everything. More rows may still come with exactly its high. */
    private static long edge(Rules rules, long high) {
        return rules.timed() ? minus(high, rules.lookback()) : high;
    }

    private static long minus(long position, Duration length) {
        return position == Span.NONE ? Span.NONE : position - length.toSeconds() * 1_000_000;
    }

    /**
     * Limits the number of marks. Dropping one only delays the closing of its positions, so older marks are kept
     * further apart.
     */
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
