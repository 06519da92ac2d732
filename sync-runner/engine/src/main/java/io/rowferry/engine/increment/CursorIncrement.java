package io.rowferry.engine.increment;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.rowferry.engine.plan.Assignment;
import io.rowferry.engine.plan.Intake;
import io.rowferry.engine.plan.Transfer;
import io.rowferry.engine.row.Cell;
import io.rowferry.engine.store.Activity;
import io.rowferry.engine.store.CursorSource;
import io.rowferry.engine.store.Extract;
import io.rowferry.engine.store.Ledger;
import io.rowferry.engine.store.ReadPlan;
import io.rowferry.engine.store.ReadSession;
import io.rowferry.engine.table.Column;
import io.rowferry.engine.table.Kind;
import io.rowferry.engine.table.Table;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the spans where rows may have appeared, and leaves out the rows that an earlier run remembered there. */
final class CursorIncrement implements Increment {
    private static final Logger LOG = LoggerFactory.getLogger(CursorIncrement.class);
    private static final Duration SECOND_LOOK = Duration.ofMillis(100);

    private final Assignment task;
    private final CursorSource source;
    private final Transfer whole;
    private final Table shape;
    private final Past past;
    private final Cursor cursor;
    private final Outset outset;
    private final boolean refresh;
    private final Remembered remembered;

    private final @Nullable UnsteadyRows unsteady;
    private @Nullable RowSample sample;
    private @Nullable Look look;
    private @Nullable Frontier after;

    /** What is settled before the snapshot. The run reads up to, but without, the ceiling. */
    private record Look(Activity activity, Frontier frontier, long now, long ceiling, boolean audit) {}

    CursorIncrement(Assignment task, CursorSource source, Transfer whole, Past past, boolean refresh) {
        this.task = task;
        this.source = source;
        this.whole = whole;
        this.past = past;
        this.refresh = refresh;
        shape = whole.read().shape();
        cursor = Cursor.of(task, source, whole);
        outset = Outset.of(task, whole, cursor, past, refresh);
        unsteady = UnsteadyRows.possibleIn(task, whole, outset.identity()).orElse(null);
        remembered = new Remembered(task, shape, outset.identity(), unsteady);

        if (cursor.column() != null
                && task.extract().table() != null
                && !cursor.scale().timed()) {
            source.checkCursor(task.extract().table(), cursor.column());
        }
    }

    private Optional<String> missingIndex() {
        Column column = cursor.column();
        return column == null
                        || shape.form() == Table.Form.DERIVED
                        || shape.indexed().contains(column.name())
                ? Optional.empty()
                : Optional.of("The cursor '" + column.name() + "' leads no index, so every run scans " + task.extract()
                        + ". Add one.");
    }

    @Override
    public Optional<String> explain() {
        CursorPosition state = outset.state();
        String from = cursor.scale()
                .text(state == null ? outset.start() : state.frontier().floor());
        return Optional.of((from == null
                        ? "Reads from the cursor's beginning."
                        : "Reads from the cursor's " + (isWithheld() ? "stored position" : from) + " on.")
                + missingIndex().map(warning -> " " + warning).orElse(""));
    }

    /** The cursor's position is one of its column's values, so it is shown only if the column is copied. */
    private boolean isWithheld() {
        return cursor.column() != null && !whole.shows(cursor.column());
    }

    @Override
    public Intake prepare() {
        missingIndex().ifPresent(LOG::warn);
        Activity activity = lookAtSource();
        CursorPosition state = outset.state();
        Frontier frontier = state == null ? Frontier.from(outset.start(), activity.clock()) : state.frontier();
        long now = cursor.now(activity.clock());
        long ceiling = ceiling(frontier, now);
        boolean audit = ceiling == Span.END && frontier.auditIsDue(activity.clock());
        look = new Look(activity, frontier, now, ceiling, audit);
        if (state != null) {
            remembered.load(past, state.open(), audit ? state.closed() : Hashes.Stored.NONE);
        }
        Extract rows = cursor.rows(
                Span.clip(frontier.spans(), audit ? Span.NONE : frontier.floor(), ceiling),
                !outset.takesOver(),
                true,
                now);
        boolean deletes = !refresh && task.target().deleteMissingOrDefault();
        return new Intake(
                rows,
                refresh ? Intake.Removal.UNREAD : deletes ? Intake.Removal.UNLISTED : Intake.Removal.NONE,
                deletes ? task.extract() : null,
                remembered.columns(),
                false);
    }

    /** Most transactions end in a moment. One that began meanwhile is younger than the clock that was read. */
    private Activity lookAtSource() {
        Activity first = source.activity(task.extract());
        if (first.transactions().isEmpty()) {
            return first;
        }
        LockSupport.parkNanos(SECOND_LOOK.toNanos());
        Frontier.Mark still = Frontier.Mark.of(first, 0).asOf(source.activity(task.extract()));
        return new Activity(first.clock(), still.open(), still.prepared(), first.complete());
    }

    private long ceiling(Frontier frontier, long now) {
        Long most = task.incremental().maxRowsPerRun();
        if (most == null || refresh) {
            return Span.END;
        }
        long done = requireNonNullElse(frontier.reached(), frontier.high());
        Extract rows = cursor.rows(
                Span.clip(frontier.spans(), done == Span.NONE ? done : done + 1, Span.END), false, false, now);
        List<Long> last = new ArrayList<>();
        try (ReadSession session = source.snapshot(List.of(ReadPlan.plain(rows, shape, List.of(), 0)))) {
            cursor.positions(session, rows, false, most - 1, 2, last::add);
        }
        return last.size() < 2 ? Span.END : last.get(0) + 1;
    }

    @Override
    public Intake observe(ReadSession session, Intake expected) {
        Look look = requireNonNull(this.look);
        Frontier before = look.frontier();
        Frontier.Mark mark;
        List<Span> watched = List.of(new Span(Span.NONE, Span.END));
        if (cursor.scale().timed()) {
            mark = Frontier.Mark.of(look.activity(), highestTime(session, look));
        } else {
            Column column = requireNonNull(cursor.column());
            boolean unique = shape.keepsUnique(column);
            Gaps gaps = new Gaps(unique, before);

            Extract ids = cursor.rows(
                    Span.clip(
                            before.spans(), before.high() == Span.NONE ? Span.NONE : before.high() + 1, look.ceiling()),
                    false,
                    false,
                    look.now());
            // A row that the filter leaves out for good is no gap.
            cursor.positions(
                    session,
                    cursor.filterMoves() ? ids : ids.unfiltered(),
                    true,
                    0,
                    unique ? Long.MAX_VALUE : Gaps.WATCHED_ROWS,
                    gaps);
            // Whoever holds a gap that the snapshot has is open after it, or has ended and is seen by the next run.
            mark = Frontier.Mark.of(source.activity(task.extract()), gaps.high(before.high()));
            watched = gaps.watched(mark.high());
            RowSample earlier = outset.state() == null ? null : outset.state().sample();
            long high = mark.high();
            sample = RowSample.Sampler.of(whole, cursor)
                    .filter(sampler -> high != Span.NONE)
                    .map(sampler -> sampler.take(session, earlier, before.high(), high))
                    .orElse(null);
        }
        boolean exact = cursor.column() != null
                && !cursor.filterMoves()
                && (!cursor.scale().timed() || cursor.column().type().kind() == Kind.INSTANT);
        Frontier.Rules rules = new Frontier.Rules(
                cursor.scale().timed(),
                cursor.lookback(),
                !(exact && look.activity().complete()));
        after = before.advance(
                rules,
                look.activity(),
                mark,
                watched,
                look.ceiling() == Span.END ? null : Long.valueOf(look.ceiling() - 1),
                look.audit());
        if (!remembered.followsRows()) {
            remember(session);
        }
        return expected;
    }

    @Override
    public void afterRows(ReadSession session) {
        if (unsteady != null && outset.state() != null) {
            compareWithLastRun(session, unsteady, outset.state());
        }
        if (remembered.followsRows()) {
            remember(session);
        }
    }

    private void compareWithLastRun(ReadSession session, UnsteadyRows rows, CursorPosition state) {
        Look look = requireNonNull(this.look);
        Frontier frontier = look.frontier();
        long missing = remembered.countUnread();
        if (missing == 0 || frontier.high() == Span.NONE) {
            return;
        }
        // A query with only bounds was read up to the last run's clock, of which the frontier has the earliest reading.
        long end = frontier.high()
                + 1
                + (cursor.column() == null
                        ? look.now() - cursor.nowAtEarliest(look.activity().clock())
                        : 0);
        long from = look.audit() ? Span.NONE : frontier.floor();
        try (Seen before = Seen.load(past, state.open(), look.audit() ? state.closed() : Hashes.Stored.NONE)) {
            rows.compareWithLastRun(
                    session,
                    cursor.rows(Span.clip(frontier.spans(), from, frontier.high()), false, false, look.now()),
                    cursor.rows(Span.clip(frontier.spans(), frontier.high(), end), true, false, look.now()),
                    before,
                    missing);
        }
    }

    /** A row dated in the future says nothing of those that follow it. */
    private long highestTime(ReadSession session, Look look) {
        long[] high = {look.frontier().high()};
        if (cursor.column() == null) {
            return Math.max(high[0], cursor.nowAtEarliest(look.activity().clock()));
        }
        Extract rows = cursor.rows(
                Span.clip(look.frontier().spans(), high[0], Math.min(look.ceiling(), look.now() + 1)),
                false,
                false,
                look.now());
        cursor.positions(session, rows, true, 0, 1, position -> high[0] = Math.max(high[0], position));
        return high[0];
    }

    private void remember(ReadSession session) {
        Look look = requireNonNull(this.look);
        Frontier next = requireNonNull(after);
        remembered.note(
                session,
                cursor.rows(Span.clip(next.spans(), next.floor(), look.ceiling()), true, false, look.now()),
                remembered.open);
        List<Span> closing = Span.clip(
                next.spans(), look.audit() ? Span.NONE : look.frontier().floor(), next.floor());
        if (!closing.isEmpty()) {
            remembered.note(session, cursor.rows(closing, false, false, look.now()), remembered.closed);
        }
    }

    @Override
    public Predicate<Cell[]> known(List<Column> columns) {
        return remembered.known(columns);
    }

    @Override
    public Stream<Ledger.Entry> entries(long epoch, long written) {
        Look look = requireNonNull(this.look);
        Frontier next = requireNonNull(after);
        CursorPosition state = outset.state();
        if (look.ceiling() != Span.END) {
            // The rows above the ceiling that had arrived were not read, and must stay known.
            remembered.keepUnread();
        }
        Hashes.Stored kept = state == null || look.audit() || next.auditFloor() == next.floor()
                ? Hashes.Stored.NONE
                : state.closed();
        CursorPosition now = new CursorPosition(
                task.incremental().initialValue(),
                outset.start(),
                next,
                Column.names(outset.identity()),
                remembered.open.after(Hashes.Stored.NONE),
                remembered.closed.after(kept),
                sample);
        return Stream.concat(
                past.replacedBy(
                        past.memo(whole, outset.definition(), state != null, written)
                                .with(CursorPosition.KEY, now),
                        epoch),
                Stream.concat(
                        remembered.open.entries(Hashes.OPEN, Hashes.Stored.NONE, epoch),
                        remembered.closed.entries(Hashes.CLOSED, kept, epoch)));
    }

    @Override
    public @Nullable String cursor() {
        return after == null || isWithheld()
                ? null
                : cursor.scale()
                        .text(cursor.column() == null ? requireNonNull(look).now() : after.high());
    }

    @Override
    public @Nullable String remark() {
        return after != null && after.reached() != null
                ? "incremental.maxRowsPerRun was reached. The next run goes on."
                : null;
    }

    @Override
    public void close() {
        remembered.close();
    }
}
