package io.rowferry.engine.increment;

import io.rowferry.api.spec.Target;
import io.rowferry.engine.connector.Scan;
import io.rowferry.engine.connector.TopicSource;
import io.rowferry.engine.plan.ResolvedTask;
import io.rowferry.engine.plan.TransferPlan;
import io.rowferry.engine.table.Table;
import java.util.List;
import java.util.Optional;

/** Follows a topic by its offsets. */
public record TopicStrategy(TopicSource source, PreviousRunState previousRun) implements IncrementalStrategy {
    @Override
    public Optional<ResolvedTask> select(ResolvedTask task, boolean refresh) {
        return new TopicOffsets(task, source, previousRun).waiting(refresh);
    }

    @Override
    public String unit() {
        return "record";
    }

    /** By default, an Upsert keeps one row for each record key. */
    @Override
    public Table shape(ResolvedTask task, Table described) {
        return task.mode() == Target.Mode.UPSERT
                ? Table.keyed(Table.Form.UNENFORCED, described.columns(), List.of(TopicSource.KEY))
                : described;
    }

    @Override
    public Increment plan(ResolvedTask task, TransferPlan whole, boolean refresh) {
        return new TopicIncrement(task, source, whole, previousRun, refresh);
    }

    @Override
    public ResolvedTask selectAll(ResolvedTask task) {
        return new TopicOffsets(task, source, previousRun).all();
    }

    @Override
    public Scan expectedRows(ResolvedTask all, TransferPlan whole) {
        return TopicIncrement.rows(all, whole);
    }

    @Override
    public boolean mayLeaveOtherRows(ResolvedTask all) {
        return all.incremental().initialValue() != null || !new TopicOffsets(all, source, previousRun).accountFor(all);
    }
}
