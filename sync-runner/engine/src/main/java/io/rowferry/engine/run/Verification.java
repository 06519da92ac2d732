package io.rowferry.engine.run;

import io.rowferry.api.run.RunReport;
import io.rowferry.engine.failure.Failure;
import io.rowferry.engine.failure.Reason;
import io.rowferry.engine.plan.Assignment;
import io.rowferry.engine.plan.History;
import io.rowferry.engine.plan.Intake;
import io.rowferry.engine.plan.Transfer;
import io.rowferry.engine.proof.Comparison;
import io.rowferry.engine.proof.Difference;
import io.rowferry.engine.pump.Operations;
import io.rowferry.engine.store.Connector;
import io.rowferry.engine.store.Extract;
import io.rowferry.engine.store.ReadPlan;
import io.rowferry.engine.store.SourceStore;
import io.rowferry.engine.store.TargetStore;
import io.rowferry.engine.table.Table;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** How a task's target compares with its source. It holds counts only, so it may go to status. */
public record Verification(long sourceRows, long targetRows, long missing, long extra, long changed) {

    /** Reads both ends, one connection each, and passes on each row that differs. Throws a {@link Failure} if it cannot. */
    public static Verification of(Connector connector, RunRequest request, Consumer<Difference> differences) {
        try (SourceStore source = connector.source(request.source(), 1)) {
            Assignment task;
            Transfer transfer;
            Extract written;
            boolean ownsAll;
            try (TargetStore target = connector.target(request.target(), true)) {
                TablePlan.Start start = TablePlan.Start.of(
                        Assignment.of(request.spec(), request.admission().slotInstant(), source, target),
                        request,
                        source,
                        target);
                task = start.strategy().selectAll(start.task());
                ownsAll = task.ownsItsRows() && !start.strategy().mayLeaveOtherRows(task);
                transfer = transfer(task, start, source, target);
                written = target.written(task.targetName(), task.scope());
            }
            Map<Difference.How, Long> counts = new EnumMap<>(Difference.How.class);
            Comparison comparison = new Comparison(transfer);
            ReadPlan read = transfer.read();

            try (SourceStore target = connector.source(request.target(), 1)) {
                ReadPlan from = ReadPlan.plain(read.extract(), read.shape(), read.columns(), 0);
                ReadPlan to = ReadPlan.plain(
                        written, target.describe(written), transfer.write().columns(), 0);
                comparison.run(
                        rows -> source.read(from, rows),
                        rows -> target.read(to, rows),
                        new Operations(task.target().operation(), transfer)::deletes,
                        difference -> {
                            if (ownsAll || difference.how() != Difference.How.EXTRA) {
                                counts.merge(difference.how(), 1L, Long::sum);
                                differences.accept(difference);
                            }
                        });
            }
            return new Verification(
                    comparison.sourceRows(),
                    comparison.targetRows(),
                    counts.getOrDefault(Difference.How.MISSING, 0L),
                    counts.getOrDefault(Difference.How.EXTRA, 0L),
                    counts.getOrDefault(Difference.How.CHANGED, 0L));
        } catch (RuntimeException e) {
            Failure failure = Failure.of(e).log(request.spec().task(), request.mayWithhold());
            throw new Failure(failure.reason(), failure.getMessage());
        }
    }

    private static Transfer transfer(Assignment task, TablePlan.Start start, SourceStore source, TargetStore target) {
        Table table = Optional.ofNullable(start.table())
                .orElseThrow(() -> new Failure(
                        Reason.TARGET_MISSING,
                        "The target table " + task.targetName() + " does not exist. Run the task first."));
        Survey survey = Survey.of(task, start.strategy(), source, target, table, History.NONE);
        if (!survey.layout().added().isEmpty()) {
            throw new Failure(
                    Reason.DIFFERENT,
                    task.targetName() + " lacks the column '"
                            + survey.layout().added().get(0).target() + "'. Run the task to add it.");
        }
        Transfer whole = survey.transfer(table, 1);
        return whole.taking(Intake.of(start.strategy().expectedRows(task, whole), Intake.Removal.NONE));
    }

    public boolean equal() {
        return missing + extra + changed == 0;
    }

    public String summary() {
        return equal()
                ? String.format(Locale.ROOT, "All %,d rows are equal.", sourceRows)
                : String.format(
                        Locale.ROOT,
                        "%,d missing, %,d extra and %,d changed, of %,d rows in the source and %,d in the target.",
                        missing,
                        extra,
                        changed,
                        sourceRows,
                        targetRows);
    }

    public RunReport report(String task) {
        return new RunReport(
                task,
                equal() ? RunReport.Result.SUCCEEDED : RunReport.Result.FAILED,
                equal() ? null : Reason.DIFFERENT.word(),
                summary(),
                null,
                sourceRows,
                0,
                0,
                0,
                0,
                0,
                0,
                null);
    }
}
