package io.rowferry.engine.run;

import io.rowferry.api.run.Admission;
import io.rowferry.api.run.RunReport;
import io.rowferry.api.spec.TableName;
import io.rowferry.api.spec.TaskSpec;
import io.rowferry.engine.failure.Failure;
import io.rowferry.engine.failure.Reason;
import io.rowferry.engine.failure.RowsRefused;
import io.rowferry.engine.increment.Increment;
import io.rowferry.engine.increment.Past;
import io.rowferry.engine.plan.Assignment;
import io.rowferry.engine.plan.Transfer;
import io.rowferry.engine.pump.Pump;
import io.rowferry.engine.store.Claim;
import io.rowferry.engine.store.Ledger;
import io.rowferry.engine.store.Load;
import io.rowferry.engine.store.RunRecord;
import io.rowferry.engine.store.Snapshot;
import io.rowferry.engine.table.Column;
import io.rowferry.engine.table.Names;
import io.rowferry.engine.table.Table;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The work of an attempt that holds the claim: from the table's shape to the commit. */
final class Copy {
    private static final Logger LOG = LoggerFactory.getLogger(Copy.class);
    private static final Duration SETTLING = Duration.ofSeconds(20);

    private final Survey survey;
    private final Assignment task;
    private final RunState state;
    private final Ledger ledger;
    private final Reporter reporter;
    private final Cancellation cancellation;
    private final Admission admission;

    Copy(Survey survey, RunState state, Ledger ledger, Reporter reporter, Cancellation cancellation) {
        this.survey = survey;
        this.task = survey.task();
        this.state = state;
        this.ledger = ledger;
        this.reporter = reporter;
        this.cancellation = cancellation;
        admission = reporter.request().admission();
    }

    RunReport run(Past past) {
        cancellation.check();
        past.announceLoss();
        return load(past);
    }

    private RunReport load(Past past) {
        Claim claim = state.nextClaim();
        reshape(past);
        cancellation.check();
        try (Load load =
                survey.target().begin(task.targetName(), survey.layout().creation(), claim)) {
            Table table = table(load);
            if (survey.createdOtherwise(table)) {
                load.close();
                return new Copy(
                                Survey.of(task, survey.source(), survey.target(), table, state.history()),
                                state,
                                ledger,
                                reporter,
                                cancellation)
                        .load(past);
            }
            Transfer whole = survey.transfer(table, admission.concurrency());
            try (Increment increment = Increment.of(
                    task, survey.source(), whole, past, reporter.request().refreshes())) {
                Pump.Totals totals = pump(whole, increment, load);
                RunReport report = reporter.succeeded(totals, increment);
                cancellation.check();
                RunRecord record = reporter.record(task, report);
                load.label(record);
                try {
                    load.commit(
                            Stream.concat(
                                            state.commit(claim, survey.layout().history(), Instant.now()).stream(),
                                            increment.entries(claim.epoch(), totals.written()))
                                    .iterator(),
                            task.spec().runLogOrDefault() == TaskSpec.RunLog.TARGET ? record : null);
                } catch (RowsRefused refusal) {
                    throw refusal.reworded(
                            refusal.reason(),
                            task.extract() + " into " + task.targetName()
                                    + ": a deferred constraint failed at the commit, where no row can be set aside: "
                                    + refusal.cause()
                                    + ". Nothing was changed. Correct the rows, or sync the related table first.");
                } catch (Failure failure) {
                    if (failure.reason() != Reason.CONNECTION_LOST || !committed(claim)) {
                        throw failure;
                    }
                }
                increment.committed();
                return report;
            }
        }
    }

    private Table table(Load load) {
        Table surveyed = survey.targetTable();
        return surveyed != null
                        && survey.layout().creation() == null
                        && survey.layout().added().isEmpty()
                        && survey.layout().widened().isEmpty()
                ? surveyed
                : load.table();
    }

    private Pump.Totals pump(Transfer whole, Increment increment, Load load) {
        Heartbeat heartbeat = Heartbeat.every(Load.HEARTBEAT, load::keepAlive);
        try {
            while (true) {
                cancellation.check();
                Transfer transfer = whole.taking(increment.intake());
                try (Snapshot snapshot = survey.source().snapshot(transfer.read())) {
                    if (increment.observe(snapshot)) {
                        Pump pump = new Pump(
                                task, transfer, snapshot, load, increment, state.identity(), reporter.progress());
                        heartbeat.stop();
                        load.open(transfer.write());
                        cancellation.onCancel(pump::cancel);
                        Pump.Totals totals = pump.run();
                        if (!reporter.request().refreshes()) {
                            ShrinkGuard.check(transfer.write(), totals);
                        }
                        return totals;
                    }
                }
            }
        } finally {
            heartbeat.stop();
        }
    }

    private void reshape(Past past) {
        TableName name = task.targetName();
        List<Column> added = survey.layout().addedColumns(task.readings());
        if (!added.isEmpty()) {
            cancellation.check();
            past.announceColumns(added);
            survey.target().addColumns(name, added);
            LOG.info("Added {} to {}", Names.list(Column.names(added)), name);
        }
        survey.layout().widened().forEach((column, source) -> {
            cancellation.check();
            if (survey.target().widen(name, column, source)) {
                LOG.info(
                        "Widened '{}' of {} for {}",
                        column.name(),
                        name,
                        source.type().declared());
            }
        });
    }

    /** Finds out what became of a commit whose answer was lost. The next claim waits for it, or shuts it out. */
    private boolean committed(Claim claim) {
        Instant deadline = Instant.now().plus(SETTLING);
        while (true) {
            try {
                survey.target().resume();
                return !ledger.claim(claim.next()) && new RunState(task, admission, ledger).committedBy(claim);
            } catch (Failure failure) {
                if (Instant.now().isAfter(deadline)) {
                    throw new Failure(
                            Reason.COMMIT_UNKNOWN,
                            "The connection broke while " + task.targetName()
                                    + " committed, and the target cannot be asked how that ended. It is wholly old or wholly new. A retry of the same run finds out, and does nothing twice.",
                            failure.getMessage(),
                            null);
                }
                LockSupport.parkNanos(Duration.ofMillis(250).toNanos());
            }
        }
    }
}
