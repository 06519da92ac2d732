package io.rowferry.engine.run;

import static java.util.Objects.requireNonNull;

import io.rowferry.api.failure.Reason;
import io.rowferry.api.run.RunReport;
import io.rowferry.api.spec.TableName;
import io.rowferry.api.spec.TaskSpec;
import io.rowferry.api.validation.TaskValidation;
import io.rowferry.engine.connector.RunLogWriter;
import io.rowferry.engine.connector.StateStore;
import io.rowferry.engine.connector.TableSink;
import io.rowferry.engine.connector.TableSource;
import io.rowferry.engine.failure.Failure;
import io.rowferry.engine.increment.PreviousRunState;
import io.rowferry.engine.plan.ResolvedTask;
import io.rowferry.engine.pods.Pod;
import io.rowferry.engine.pump.ComparisonFailed;
import io.rowferry.engine.table.Table;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Holds what an attempt knows about one of its tables, from the request until the report. */
final class TableAttempt {
    private static final Logger LOG = LoggerFactory.getLogger(TableAttempt.class);

    private final Reporter reporter;
    private final RunRequest request;
    private volatile @Nullable ResolvedTask task;
    private @Nullable TableSink target;
    private @Nullable StateStore stateStore;
    private RunState.@Nullable Keys keys;
    private @Nullable RunState state;
    private @Nullable Table targetTable;
    private @Nullable RunReport report;
    private boolean withholds;
    private boolean sendsEveryRow;

    TableAttempt(Reporter reporter) {
        this.reporter = reporter;
        request = reporter.request();
        withholds = request.mayWithhold();
    }

    /** Empty until {@link #resolve} has succeeded. */
    Optional<ResolvedTask> task() {
        return Optional.ofNullable(task);
    }

    String name() {
        return task().map(resolved -> "Table " + resolved.targetName())
                .orElse(request.spec().task());
    }

    /** Returns the table's report. It is empty until the table is done or has made the attempt fail. */
    Optional<RunReport> report() {
        return Optional.ofNullable(report);
    }

    /**
     * Returns true if the task keeps some of the source's values from the target. Until the source has been described,
     * it returns true if the task might.
     */
    boolean withholds() {
        return withholds;
    }

    /** See {@link ComparisonFailed}. */
    void sendEveryRow() {
        sendsEveryRow = true;
    }

    void checkRequest() {
        if (request.refreshes()) {
            TaskValidation.fullRefreshProblem(request.spec().spec()).ifPresent(problem -> {
                throw new Failure(Reason.INVALID_SPEC, problem.message());
            });
        }
    }

    void resolve(TableSource source, TableSink store) {
        target = store;
        task = request.resolve(source, store, reporter.started());
        stateStore = store.stateStore(task.targetName().schema());
        keys = RunState.Keys.of(task, request.admission());
    }

    Optional<TableName> sourceTable(TableSource source) {
        return Optional.ofNullable(ResolvedTask.sourceTable(request.spec().spec(), source));
    }

    StateStore stateStore() {
        return requireNonNull(stateStore);
    }

    /** Returns a value that is equal for the tables that share a state store. */
    List<Object> stateStoreIdentity() {
        return List.of(requireNonNull(target), requireNonNull(task).targetName().schema());
    }

    /** Returns what {@link #describeTarget} reads from the state store. */
    List<StateStore.Query> runQueries() {
        return List.of(requireNonNull(keys).query());
    }

    /** Reads the fence first, so that a commit which changes the table's shape afterwards is noticed. */
    void describeTarget() {
        state = new RunState(requireNonNull(task), request.admission(), requireNonNull(keys), stateStore());
        targetTable = requireNonNull(target).describe(task.targetName()).orElse(null);
    }

    /** Returns what {@link #plan} reads from the state store. */
    List<StateStore.Query> checkpointQueries() {
        return PreviousRunState.queries(
                requireNonNull(task), requireNonNull(keys).identity().pair());
    }

    /** Plans the table's run. Empty if there is nothing to do, and then the table has its report. */
    Optional<TableRun> plan(TableSource source) {
        ResolvedTask resolved = requireNonNull(task);
        TableSink store = requireNonNull(target);
        TablePlan.Start start =
                TablePlan.Start.of(resolved, requireNonNull(state), targetTable, source, store, stateStore());
        if (start.done().isPresent()) {
            endAsDone(start.done().get());
            return Optional.empty();
        }
        TablePlan plan = start.plan(source, store, request.refreshes()).orElse(null);
        if (plan == null) {
            RunReport idle = reporter.idle(
                    "No " + start.strategy().unit() + " of '" + resolved.scan() + "' is waiting to be loaded.");
            if (resolved.spec().runLogOrDefault() == TaskSpec.RunLog.TARGET) {
                store.log(resolved.targetName().schema(), reporter.record(resolved, idle));
            }
            end(idle);
            return Optional.empty();
        }
        withholds = plan.analysis().layout().history().withheld();
        return Optional.of(new TableRun(plan, reporter, sendsEveryRow));
    }

    RunReport runAsWorker(Pod pod, SourceAndSink ends, Cancellation cancellation) {
        return new WorkerRun(pod, reporter, requireNonNull(task), ends, cancellation).run();
    }

    void end(RunReport outcome) {
        report = outcome;
    }

    void endAsDone(String why) {
        end(reporter.alreadyDone(why));
    }

    RunReport fail(Failure failure, boolean anyWithholds) {
        report = reporter.failed(failure, anyWithholds);
        return report;
    }

    /**
     * Writes the rows of the run log that cannot be part of the commit: that of a failed run, and any in the source.
     */
    void logAfterwards(TableSource source) {
        ResolvedTask resolved = task;
        boolean worker = request.pod() != null && request.pod().isWorker();
        if (worker || resolved == null || report == null || report.result() == RunReport.Result.ALREADY_DONE) {
            return;
        }
        TaskSpec.RunLog where = resolved.spec().runLogOrDefault();
        try {
            if (where == TaskSpec.RunLog.SOURCE && source instanceof RunLogWriter log) {
                TableName table = resolved.scan().table();
                log.log(table == null ? source.defaultSchema() : table.schema(), reporter.record(resolved, report));
            } else if (where == TaskSpec.RunLog.TARGET && report.result() == RunReport.Result.FAILED) {
                requireNonNull(target).log(resolved.targetName().schema(), reporter.record(resolved, report));
            }
        } catch (Failure failure) {
            LOG.warn("The run log was not written: {}", failure.getMessage());
        }
    }
}
