package io.rowferry.engine.increment;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.rowferry.api.run.TriggerFootprint;
import io.rowferry.api.spec.Incremental;
import io.rowferry.engine.failure.Failure;
import io.rowferry.engine.failure.Reason;
import io.rowferry.engine.plan.Assignment;
import io.rowferry.engine.plan.Intake;
import io.rowferry.engine.plan.Transfer;
import io.rowferry.engine.proof.Fingerprint;
import io.rowferry.engine.store.Capture;
import io.rowferry.engine.store.ChangeLog;
import io.rowferry.engine.store.Extract;
import io.rowferry.engine.store.Ledger;
import io.rowferry.engine.store.Part;
import io.rowferry.engine.store.ReadSession;
import io.rowferry.engine.store.TriggerSource;
import io.rowferry.engine.table.Column;
import io.rowferry.engine.table.Table;
import java.security.SecureRandom;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the rows whose keys the source's triggers have logged, and everything whenever the log may have missed some. */
final class TriggerIncrement implements Increment {
    private static final Logger LOG = LoggerFactory.getLogger(TriggerIncrement.class);

    private final Assignment task;
    private final TriggerSource source;
    private final Transfer whole;
    private final Past past;
    private final Capture capture;
    private final ChangeLog log;
    private final String definition;
    private final String columns;
    private final boolean refresh;
    /** Null if this run is a first one. */
    private final @Nullable TriggerPosition before;

    /** Why everything is read; null while the log will do. */
    private @Nullable String everything;

    private @Nullable TriggerPosition after;

    TriggerIncrement(Assignment task, TriggerSource source, Transfer whole, Past past, boolean refresh) {
        this.task = task;
        this.source = source;
        this.whole = whole;
        this.past = past;
        this.refresh = refresh;
        List<Column> key = whole.keySources();
        if (key.isEmpty()
                || key.stream().anyMatch(column -> task.extract().expressions().containsKey(column.name()))
                || whole.read().shape().form() != Table.Form.TABLE) {
            throw task.refuse(
                    Reason.INVALID_SPEC,
                    "incremental.triggers needs a table with transactions, and a key that comes from its columns, not from an expression. Use a cursor.");
        }
        capture = new Capture(
                TriggerFootprint.of(task.run(), source.defaultSchema()).orElseThrow(),
                requireNonNull(task.extract().table()),
                key,
                requireNonNull(task.incremental().triggers()).operationsOrDefault());
        log = source.changeLog(capture);
        definition = past.definition(whole, "triggers");
        columns = whole.read().columns().stream()
                .map(column -> column.name() + " " + column.type().declared())
                .collect(joining(", "));
        Memo memo = refresh || past.lost() ? null : past.memo();
        before = memo == null ? null : past.position(TriggerPosition.KEY);
        if (memo != null && before != null && !Definition.matches(memo.definition(), definition)) {
            throw past.refreshNeeded(
                    "the filter or the key has changed, so the target's rows are not those that the task would have brought",
                    "");
        }
    }

    @Override
    public Optional<String> explain() {
        return Optional.of(
                before == null
                        ? "Puts triggers on " + capture.table() + ", which log to "
                                + capture.footprint().table() + ", and loads everything."
                        : "Reads the rows whose keys are in "
                                + capture.footprint().table() + ".");
    }

    @Override
    public Intake prepare() {
        if (log.install() && before != null) {
            everything = "the triggers had to be installed again";
        } else if (before != null && past.remapped(whole)) {
            everything = "the task writes other columns or values than it did";
        }
        if (before == null) {
            // Rows that were there before the triggers are not known to be the source's.
            return Intake.of(task.extract(), refresh ? Intake.Removal.UNREAD : Intake.Removal.NONE);
        }
        return everything != null
                ? readEverything(everything)
                : new Intake(
                        changedRows(),
                        Intake.Removal.LISTED,
                        task.extract().only(new Part.Gone(capture)),
                        List.of(),
                        true);
    }

    private Extract changedRows() {
        return task.extract().only(new Part.Changed(capture));
    }

    private Intake readEverything(String why) {
        LOG.info("{} is compared in full: {}", task.extract(), why);
        boolean deletes = capture.operations().contains(Incremental.Change.DELETE);
        return new Intake(task.extract(), deletes ? Intake.Removal.UNREAD : Intake.Removal.NONE, null, List.of(), true);
    }

    @Override
    public Intake observe(ReadSession session, Intake expected) {
        ChangeLog.Entries entries = log.entries();
        after = new TriggerPosition(
                capture.footprint(),
                Fingerprint.of(log.signature(), columns),
                entries,
                new SecureRandom().nextLong(Long.MIN_VALUE + 1, 0),
                source.storageId(capture.table()));
        if (before == null || everything != null) {
            return expected;
        }
        if (entries.blind()) {
            return readEverything("some changes cannot be logged by key");
        }
        boolean rebuilt = before.storage() != null && !before.storage().equals(after.storage());
        if (rebuilt || !after.signature().equals(before.signature())) {
            return readEverything("the table was truncated or altered, or its triggers were");
        }
        if (!before.accountsFor(entries.receipts())) {
            return readEverything(
                    "entries were purged that this target has not had. One of the databases was restored, or a task of the same name elsewhere reads "
                            + capture.footprint().table() + " too");
        }
        ChangeLog.Entries consumed = before.consumed();
        boolean missesDeletes = entries.rows() != null
                && consumed.rows() != null
                && entries.rows() != consumed.rows() + entries.net() - (log.saw(consumed.first()) ? consumed.net() : 0);
        return missesDeletes
                ? new Intake(changedRows(), Intake.Removal.UNLISTED, task.extract(), List.of(), true)
                : expected;
    }

    @Override
    public Stream<Ledger.Entry> entries(long epoch, long written) {
        return past.replacedBy(
                past.memo(whole, definition, before != null, written).with(TriggerPosition.KEY, requireNonNull(after)),
                epoch);
    }

    @Override
    public void acknowledge() {
        try {
            log.purge(requireNonNull(after).receipt());
        } catch (Failure failure) {
            LOG.warn(
                    "{} was not purged. The next run applies its entries again. {}",
                    capture.footprint().table(),
                    failure.getMessage());
        }
    }
}
