package io.rowferry.engine.run;

import io.rowferry.api.run.RunReport;
import io.rowferry.api.spec.TableName;
import io.rowferry.api.spec.TaskSpec;
import io.rowferry.api.validation.Problem;
import io.rowferry.api.validation.TaskValidation;
import io.rowferry.engine.failure.Failure;
import io.rowferry.engine.failure.Reason;
import io.rowferry.engine.increment.Increment;
import io.rowferry.engine.increment.Past;
import io.rowferry.engine.plan.Assignment;
import io.rowferry.engine.pump.Progress;
import io.rowferry.engine.store.Connector;
import io.rowferry.engine.store.Ledger;
import io.rowferry.engine.store.SourceStore;
import io.rowferry.engine.store.TargetStore;
import io.rowferry.engine.table.Table;
import java.time.Instant;
import java.util.Optional;
import java.util.Timer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One attempt at a run. Whatever happens, the target ends wholly old or wholly new, and the report says which. */
public final class Attempt {
    private static final Logger LOG = LoggerFactory.getLogger(Attempt.class);
    private static final int CLAIM_TRIES = 5;

    private final Connector connector;
    private final RunRequest request;
    private final Reporter reporter;
    private final Cancellation cancellation = new Cancellation();
    private boolean withholds;

    public Attempt(Connector connector, RunRequest request) {
        this.connector = connector;
        this.request = request;
        reporter = new Reporter(request, new Progress(), Instant.now());
        withholds = request.mayWithhold();
    }

    public Progress progress() {
        return reporter.progress();
    }

    /** Makes the attempt roll back and report this cause, from any thread. One that has committed still succeeds. */
    public void cancel(Failure cause) {
        cancellation.cancel(cause);
    }

    /** Runs the attempt. It never throws. */
    public RunReport run() {
        if (request.refreshes()) {
            Optional<Problem> problem =
                    TaskValidation.fullRefreshProblem(request.spec().spec());
            if (problem.isPresent()) {
                return failed(new Failure(Reason.INVALID_SPEC, problem.get().message()));
            }
        }
        Timer deadline = cancellation.after(request.spec().spec().timeoutOrDefault());
        try (Ends ends = Ends.open(connector, request)) {
            cancellation.onCancel(cause -> ends.abort());
            Assignment task =
                    Assignment.of(request.spec(), request.admission().slotInstant(), ends.source(), ends.target());
            progress().watchLocks(() -> ends.blockedOn(task));
            RunReport report = attempt(task, ends.source(), ends.target());
            ends.resume();
            logAfterwards(task, report, ends.source(), ends.target());
            return report;
        } catch (RuntimeException | Error e) {
            return failed(e);
        } finally {
            progress().watchLocks(() -> null);
            deadline.cancel();
        }
    }

    private RunReport attempt(Assignment task, SourceStore source, TargetStore target) {
        try {
            Ledger ledger = target.ledger(task.targetName().schema());
            for (int tries = 0; tries < CLAIM_TRIES; tries++) {
                cancellation.check();
                // In this order, a commit that the table's shape may not reflect has moved the fence since.
                RunState state = new RunState(task, request.admission(), ledger);
                Table table = target.describe(task.targetName()).orElse(null);
                Optional<String> done = table == null ? Optional.empty() : state.done();
                if (done.isPresent()) {
                    return reporter.alreadyDone(done.get());
                }

                Past past = new Past(task, target, ledger, state.identity().pair(), table != null);
                Optional<Assignment> settled = Increment.settle(task, source, past, request.refreshes());
                if (settled.isEmpty()) {
                    return idle(task, target);
                }
                Survey survey = Survey.of(settled.get(), source, target, table, state.history());
                withholds = survey.layout().history().withheld();
                survey = survey.after(state.history(), past, request.refreshes());
                if (survey.foreseeable()) {
                    // A wrong spec must be found before it ends a sound attempt, or alters the table.
                    survey.check(survey.foresee(request.admission().concurrency()), past, request.refreshes());
                }
                cancellation.check();
                ledger.prepare(
                        task.spec().runLogOrDefault() == TaskSpec.RunLog.TARGET,
                        task.spec().dirtyRowsOrDefault().fillsTable());
                if (ledger.claim(state.nextClaim())) {
                    return copyUnlessOvertaken(survey, state, ledger, past);
                }
            }
            throw new Failure(
                    Reason.SUPERSEDED, "Other attempts keep starting on " + task.targetName() + ". Run one at a time.");
        } catch (RuntimeException | Error e) {
            return failed(e);
        }
    }

    private RunReport idle(Assignment task, TargetStore target) {
        RunReport report = reporter.idle((task.extract().files() == null ? "No record of '" : "No file of '")
                + task.extract() + "' is waiting to be loaded.");
        if (task.spec().runLogOrDefault() == TaskSpec.RunLog.TARGET) {
            target.log(task.targetName().schema(), reporter.record(task, report));
        }
        return report;
    }

    /** A later attempt breaks this one's connection or takes its table, which is then no fault of the network or the spec. */
    private RunReport copyUnlessOvertaken(Survey survey, RunState state, Ledger ledger, Past past) {
        try {
            return new Copy(survey, state, ledger, reporter, cancellation).run(past);
        } catch (Failure failure) {
            RunState now;
            try {
                now = new RunState(survey.task(), request.admission(), ledger);
            } catch (Failure stillDown) {
                throw failure;
            }
            if (now.committedAfter(state.nextClaim())) {
                return reporter.alreadyDone("A later attempt committed this run.");
            }
            // Finding out about a lost commit moves the fence too, but then the failure is one that a retry may cure.
            boolean overtaken = now.nextClaim().epoch() > state.nextClaim().epoch() + 1
                    && !failure.reason().curable();
            throw overtaken
                    ? new Failure(
                            Reason.SUPERSEDED,
                            "A later attempt has started, so this one changed nothing.",
                            failure.getMessage(),
                            null)
                    : failure;
        }
    }

    /** A failed run's row, and any row in the source, cannot be part of the commit. */
    private void logAfterwards(Assignment task, RunReport report, SourceStore source, TargetStore target) {
        TaskSpec.RunLog where = task.spec().runLogOrDefault();
        try {
            if (where == TaskSpec.RunLog.SOURCE && report.result() != RunReport.Result.ALREADY_DONE) {
                TableName table = task.extract().table();
                source.log(table == null ? source.defaultSchema() : table.schema(), reporter.record(task, report));
            } else if (where == TaskSpec.RunLog.TARGET && report.result() == RunReport.Result.FAILED) {
                target.log(task.targetName().schema(), reporter.record(task, report));
            }
        } catch (Failure failure) {
            LOG.warn("The run log was not written: {}", failure.getMessage());
        }
    }

    private RunReport failed(Throwable thrown) {
        Failure failure = cancellation.explain(Failure.of(thrown));
        String lock = progress().blockedOn();
        if (lock != null && (failure.reason() == Reason.LOCKED || failure.reason() == Reason.TIMEOUT)) {
            failure = failure.reworded(failure.reason(), failure.getMessage() + " It was waiting for " + lock + ".");
        }
        return reporter.failed(failure, withholds);
    }
}
