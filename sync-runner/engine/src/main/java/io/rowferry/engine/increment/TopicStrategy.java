package io.rowferry.engine.increment;

import io.rowferry.api.spec.Target;
import io.rowferry.engine.plan.Assignment;
import io.rowferry.engine.plan.Transfer;
import io.rowferry.engine.store.Extract;
import io.rowferry.engine.store.TopicSource;
import io.rowferry.engine.table.Table;
import java.util.List;
import java.util.Optional;

/** Follows a topic by its offsets. */
public record TopicStrategy(TopicSource source, Past past) implements IncrementalStrategy {
    @Override
    public Optional<Assignment> select(Assignment task, boolean refresh) {
        return new Offsets(task, source, past).waiting(refresh);
    }

    @Override
    public String unit() {
        return "record";
    }

    /** An Upsert keeps one row for each of the records' own keys. */
    @Override
    public Table shape(Assignment task, Table described) {
        return task.mode() == Target.Mode.UPSERT
                ? Table.keyed(Table.Form.UNENFORCED, described.columns(), List.of(TopicSource.KEY))
                : described;
    }

    @Override
    public Increment plan(Assignment task, Transfer whole, boolean refresh) {
        return new TopicIncrement(task, source, whole, past, refresh);
    }

    @Override
    public Assignment selectAll(Assignment task) {
        return new Offsets(task, source, past).all();
    }

    @Override
    public Extract expectedRows(Assignment all, Transfer whole) {
        return TopicIncrement.rows(all, whole);
    }

    @Override
    public boolean mayLeaveOtherRows(Assignment all) {
        return all.incremental().initialValue() != null || !new Offsets(all, source, past).accountFor(all);
    }
}
