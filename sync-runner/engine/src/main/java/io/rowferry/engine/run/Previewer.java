package io.rowferry.engine.run;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowferry.api.validation.Problem;
import io.rowferry.engine.failure.Reason;
import io.rowferry.engine.increment.Increment;
import io.rowferry.engine.plan.Assignment;
import io.rowferry.engine.plan.Intake;
import io.rowferry.engine.plan.Layout;
import io.rowferry.engine.plan.Pairing;
import io.rowferry.engine.plan.RowConverter;
import io.rowferry.engine.plan.Transfer;
import io.rowferry.engine.pump.Operations;
import io.rowferry.engine.row.DirtyRow;
import io.rowferry.engine.row.RowSink;
import io.rowferry.engine.store.ReadPlan;
import io.rowferry.engine.store.SourceStore;
import io.rowferry.engine.store.TargetStore;
import io.rowferry.engine.store.WritePlan;
import io.rowferry.engine.table.Column;
import io.rowferry.engine.value.Conversion;
import io.rowferry.engine.value.DirtyValue;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gathers a {@link Preview}, and keeps what it found before a failure. */
final class Previewer {
    private final List<Preview.Mapped> columns = new ArrayList<>();
    private final List<String> changes = new ArrayList<>();
    private final List<String> path = new ArrayList<>();
    private final List<ObjectNode> sample = new ArrayList<>();
    private final Set<Problem> problems = new LinkedHashSet<>();
    private @Nullable Assignment task;
    private @Nullable String ddl;

    void look(RunRequest request, SourceStore source, TargetStore target, int sampleRows) {
        Assignment all = Assignment.of(request.spec(), request.admission().slotInstant(), source, target);
        this.task = all;
        TablePlan.Start start = TablePlan.Start.of(all, request, source, target);
        TablePlan plan = start.plan(source, target, false).orElse(null);
        if (plan == null) {
            path.add("No " + start.strategy().unit() + " is waiting to be loaded.");
            return;
        }
        Assignment task = plan.task();
        Survey survey = plan.survey();
        Layout layout = survey.layout();
        if (layout.creation() != null) {
            ddl = target.ddl(layout.creation());
        }
        layout.added().forEach(pairing -> changes.add("add the column '" + pairing.target() + "'"));
        layout.widened().keySet().forEach(column -> changes.add("widen the column '" + column.name() + "'"));
        if (!survey.foreseeable()) {
            layout.pairings().forEach(pairing -> columns.add(mapped(task, pairing, null)));
            return;
        }
        Transfer transfer = survey.foresee(request.admission().concurrency());
        for (Transfer.Field field : transfer.fields()) {
            boolean exists = survey.targetTable() != null && !layout.added().contains(field.pairing());
            columns.add(mapped(task, field.pairing(), exists ? field : null));
        }
        try (Increment increment = plan.strategy().plan(task, transfer, false)) {
            List<String> ends = List.of(source.explain(transfer.read()), target.explain(transfer.write()));
            increment.explain().ifPresent(path::add);
            path.addAll(ends);
        }
        target.checkPrivileges(transfer.write());
        if (sampleRows > 0) {
            sample(
                    task,
                    transfer.taking(Intake.of(plan.strategy().expectedRows(task, transfer), Intake.Removal.NONE)),
                    source,
                    sampleRows);
        }
    }

    private static Preview.Mapped mapped(Assignment task, Pairing pairing, Transfer.@Nullable Field field) {
        Column from = pairing.source();
        return new Preview.Mapped(
                from == null
                        ? "'" + pairing.constant() + "'"
                        : task.extract().expressions().getOrDefault(from.name(), from.name()),
                from == null ? "constant" : from.type().declared(),
                pairing.target(),
                field == null ? null : field.target().type().declared(),
                field != null && field.conversion() != Conversion.NONE);
    }

    private void sample(Assignment task, Transfer transfer, SourceStore source, int rows) {
        ReadPlan read = transfer.read();
        RowConverter converter = new RowConverter(transfer);
        Operations operations = new Operations(task.target().operation(), transfer);
        source.read(
                ReadPlan.plain(read.extract(), read.shape(), read.columns(), rows),
                RowSink.of(dirty -> foresee(transfer, dirty.column(), dirty.cause()), row -> {
                    try {
                        if (!operations.deletes(row)) {
                            sample.add(DirtyRow.json(transfer.write().columns(), converter.convert(row)));
                        }
                    } catch (DirtyValue e) {
                        foresee(transfer, converter.dirtyColumn(), e.getMessage());
                    }
                }));
    }

    private void foresee(Transfer transfer, @Nullable String column, String cause) {
        if (!transfer.write().has(WritePlan.Option.TOLERANT)) {
            problems.add(new Problem(
                    Reason.DIRTY_ROWS.word(),
                    "A sampled row cannot arrive unchanged" + (column == null ? "" : ", in column '" + column + "'")
                            + ": " + cause + "."));
        }
    }

    Preview result(List<Problem> more) {
        problems.addAll(more);
        return new Preview(
                task == null ? null : task.extract().toString(),
                task == null ? null : task.targetName().toString(),
                columns,
                ddl,
                changes,
                path,
                sample,
                List.copyOf(problems));
    }
}
