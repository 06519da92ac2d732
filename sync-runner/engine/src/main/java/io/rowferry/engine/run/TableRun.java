package io.rowferry.engine.run;

import static java.util.Objects.requireNonNull;

import io.rowferry.api.run.Admission;
import io.rowferry.api.spec.TableName;
import io.rowferry.api.spec.TaskSpec;
import io.rowferry.engine.connector.CreateTablePlan;
import io.rowferry.engine.connector.FencingToken;
import io.rowferry.engine.connector.PublishResult;
import io.rowferry.engine.connector.ReadPlan;
import io.rowferry.engine.connector.ReadSession;
import io.rowferry.engine.connector.RunLogEntry;
import io.rowferry.engine.connector.SharedTarget;
import io.rowferry.engine.connector.SinkTransaction;
import io.rowferry.engine.connector.StateChange;
import io.rowferry.engine.connector.StateStore;
import io.rowferry.engine.connector.TableLoad;
import io.rowferry.engine.connector.TableSink;
import io.rowferry.engine.failure.Failure;
import io.rowferry.engine.increment.AbandonedFootprints;
import io.rowferry.engine.increment.Increment;
import io.rowferry.engine.plan.ReadScope;
import io.rowferry.engine.plan.ResolvedTask;
import io.rowferry.engine.plan.TransferPlan;
import io.rowferry.engine.pods.Coordinator;
import io.rowferry.engine.pods.Pod;
import io.rowferry.engine.pods.Share;
import io.rowferry.engine.pump.PodScan;
import io.rowferry.engine.pump.Pump;
import io.rowferry.engine.table.Column;
import io.rowferry.engine.table.ColumnNames;
import io.rowferry.engine.table.Table;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The steps that an attempt takes for one table. {@link CopyTransaction} takes each step for all its tables before it
 * takes the next.
 */
final class TableRun implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TableRun.class);

    private final TablePlan plan;
    private final ResolvedTask task;
    private final Reporter reporter;
    private final StateStore stateStore;
    private final FencingToken token;
    private final TargetMigrator migrator;
    private final boolean sendsEveryRow;
    private SchemaAnalysis analysis;
    private @Nullable CreateTablePlan creation;
    private @Nullable Increment increment;
    private @Nullable TableLoad load;
    private @Nullable TransferPlan transfer;
    private @Nullable ReadScope scope;
    private @Nullable Pump pump;
    private @Nullable Table table;
    private @Nullable Coordinator coordinator;
    private Pump.Totals totals = Pump.Totals.NONE;

    /** Plans the run. It fails now if the spec or the stored state is already known to make the run fail. */
    TableRun(TablePlan plan, Reporter reporter, boolean sendsEveryRow) {
        this.sendsEveryRow = sendsEveryRow;
        this.plan = plan;
        this.reporter = reporter;
        task = plan.task();
        analysis = plan.analysis();
        stateStore = analysis.target().stateStore(task.targetName().schema());
        token = plan.state().nextToken();
        migrator = new TargetMigrator(analysis, plan.state().history());
        if (analysis.foreseeable()) {
            TransferPlan foreseen;
            try {
                foreseen = analysis.foresee(admission().concurrency());
            } catch (Failure failure) {
                throw migrator.explain(failure);
            }
            analysis.checkSql(foreseen);
            transfer = analysis.unchangedTable().isPresent() ? foreseen : null;
            increment = plan.strategy().plan(task, foreseen, reporter.request().refreshes());
        }
    }

    ResolvedTask task() {
        return task;
    }

    SchemaAnalysis analysis() {
        return analysis;
    }

    /** If a change that the target has not followed may have caused the failure, adds that change to its message. */
    Failure explain(Failure failure) {
        return migrator.explain(failure);
    }

    TableSink target() {
        return analysis.target();
    }

    /** Whether the table loses whatever the run does not read, and may not be emptied so. */
    boolean isGuarded() {
        return requireNonNull(transfer).write().mode().deletesUnlisted() && !transfer.allowsEmpty();
    }

    Set<TableName> parents() {
        return requireNonNull(load).parents();
    }

    boolean keepsRows() {
        return requireNonNull(pump).keepsRows();
    }

    long countOldRows() {
        return requireNonNull(load).countOldRows();
    }

    Pump.Totals totals() {
        return totals;
    }

    private Admission admission() {
        return reporter.request().admission();
    }

    /** Raises the fences of runs that share a state store. False if another attempt has moved one since it was read. */
    static boolean raiseFences(List<TableRun> runs) {
        StateStore store = runs.get(0).stateStore;
        store.prepare(
                runs.stream().anyMatch(run -> run.task.spec().runLogOrDefault() == TaskSpec.RunLog.TARGET),
                runs.stream()
                        .anyMatch(run -> run.task.spec().dirtyRowsOrDefault().fillsTable()));
        return store.raiseFences(runs.stream().map(run -> run.token).toList());
    }

    void setUpSource() {
        plan.strategy().setUpSource();
    }

    /** If the attempt has further pods, and they can help, waits for them. */
    void awaitPods(Cancellation cancellation) {
        Pod pod = reporter.request().pod();
        if (pod == null) {
            return;
        }
        SharedTarget shared = plan.forPods(pod).orElse(null);
        if (shared == null) {
            LOG.info("One pod copies all the rows, since several can fill only a table that the run creates.");
            return;
        }
        coordinator = new Coordinator(shared, pod, reporter.request().source());
        coordinator.awaitWorkers(cancellation::check);
    }

    /** Makes the changes to the table's shape that commit by themselves, before the transaction. */
    void alterTarget(StructurePlanner structures, Cancellation cancellation) {
        TableSink target = analysis.target();
        TableName name = task.targetName();
        plan.previousRun().raiseGenerationIfTableIsMissing();
        creation = structures.creation(analysis);
        if (creation != null && creation.structure() != null) {
            target.createSharedObjects(creation);
        }
        if (analysis.targetTable() == null && creation != null && creation.shared()) {
            // Other tasks must see a shared table at once, and one of them may be first to create it, with other
            // columns.
            target.create(creation);
            analysis = analysis.withCreated(
                    target.describe(name).orElse(null), plan.state().history());
            creation = analysis.layout().creation();
        }
        migrator.run(cancellation);
        if (!analysis.missingRetentionColumns().isEmpty()) {
            target.addColumns(name, analysis.missingRetentionColumns());
        }
        List<Column> added = analysis.layout().addedColumns(task.readings());
        if (!added.isEmpty()) {
            cancellation.check();
            plan.previousRun().announceColumns();
            target.addColumns(name, added);
            LOG.info("Added {} to {}", ColumnNames.list(Column.names(added)), name);
        }
        analysis.layout().widened().forEach((column, source) -> {
            cancellation.check();
            if (target.widen(name, column, source)) {
                LOG.info(
                        "Widened '{}' of {} for {}",
                        column.name(),
                        name,
                        source.type().declared());
            }
        });
    }

    void join(SinkTransaction transaction) {
        load = transaction.load(task.targetName(), creation, token);
    }

    /** Plans the transfer into the table as it is now, unless the run has left the table as it was. */
    void planTransfer() {
        table = analysis.unchangedTable().orElseGet(requireNonNull(load)::table);
        if (transfer == null) {
            transfer = analysis.transfer(table, admission().concurrency());
        }
        if (increment == null) {
            increment = plan.strategy().plan(task, transfer, reporter.request().refreshes());
        }
    }

    /** Gets the source ready, and returns what the run expects to read. */
    ReadPlan prepareSource() {
        scope = requireNonNull(increment).prepare();
        return requireNonNull(transfer).taking(scope).read();
    }

    /** Decides which rows to read, now that the source's moment is fixed. */
    void observe(ReadSession session) {
        transfer = requireNonNull(transfer).taking(requireNonNull(increment).observe(session, requireNonNull(scope)));
    }

    void prepareTarget() {
        requireNonNull(load).prepare(requireNonNull(transfer).write());
    }

    SinkTransaction.Written drain(
            ReadSession session, SinkTransaction transaction, Heartbeat heartbeat, Cancellation cancellation) {
        TransferPlan rows = requireNonNull(transfer);
        TableLoad into = requireNonNull(load);
        if (rows.isIdle() && coordinator == null && into.skip()) {
            reporter.progress().skip();
            return new SinkTransaction.Written(0, 0, dirty -> {}, failure -> failure);
        }
        Optional<String> handle = coordinator != null && coordinator.hasWorkers() ? into.share() : Optional.empty();
        try (Pump opened = heartbeat.during(
                transaction,
                () -> new Pump(
                        task,
                        rows,
                        session,
                        scan(session, rows, handle),
                        requireNonNull(increment),
                        reporter.progress()))) {
            pump = opened;
            if (sendsEveryRow) {
                opened.sendEveryRow();
            }
            cancellation.onCancel(opened::cancel);
            return opened.drain(into, plan.state().identity(), transaction::keepAlive, coordinator);
        }
    }

    private PodScan scan(ReadSession session, TransferPlan rows, Optional<String> handle) {
        if (coordinator == null) {
            return PodScan.alone(session.scan(rows.read()));
        }
        return coordinator.divide(
                session,
                rows.read(),
                handle.map(text -> new Share.Target(
                        requireNonNull(table),
                        Share.fingerprint(rows, analysis.layout().history()),
                        text)),
                task.spec().dirtyRowsOrDefault().maxPercent() != null);
    }

    void finish(PublishResult published) {
        totals = pump == null ? new Pump.Totals(0, 0, 0, 0, 0, published.changes(0)) : pump.finish(published);
    }

    /** Returns the state entries and the report that must commit together with the rows. */
    StateChange stateChange() {
        Increment done = requireNonNull(increment);
        return new StateChange(
                Stream.concat(
                                plan
                                        .state()
                                        .commit(
                                                token,
                                                migrator.remember(
                                                        analysis.layout().history(), requireNonNull(transfer)),
                                                reporter.request().clock().instant())
                                        .stream(),
                                done.entries(token.epoch(), totals.written()))
                        .iterator(),
                new RunLogEntry(
                        plan.state().identity(), task.slot(), reporter.started(), reporter.succeeded(totals, done)),
                task.spec().runLogOrDefault() == TaskSpec.RunLog.TARGET);
    }

    /** Finds out what became of a commit whose answer was lost. Raising the fence again waits for that commit, or shuts it out. */
    boolean wasCommitted() {
        return !stateStore.raiseFence(token.next()) && stateNow().committedBy(token);
    }

    /** Whether a later attempt has committed this run. */
    boolean wasCommittedByAnother() {
        return stateNow().committedAfter(token);
    }

    /** Whether a later attempt has started. Finding out about a lost commit moves the fence one step too. */
    boolean wasOvertaken() {
        return stateNow().nextToken().epoch() > token.epoch() + 1;
    }

    private RunState stateNow() {
        return new RunState(task, admission(), stateStore);
    }

    void acknowledge() {
        if (coordinator != null) {
            coordinator.markCommitted();
        }
        requireNonNull(increment).acknowledge();
        AbandonedFootprints.remove(task, analysis.source(), plan.previousRun());
    }

    @Override
    public void close() {
        if (coordinator != null) {
            coordinator.close();
        }
        if (increment != null) {
            increment.close();
        }
    }
}
