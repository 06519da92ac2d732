package io.rowferry.engine.run;

import io.rowferry.engine.increment.IncrementalStrategy;
import io.rowferry.engine.increment.Past;
import io.rowferry.engine.plan.Assignment;
import io.rowferry.engine.store.Ledger;
import io.rowferry.engine.store.SourceStore;
import io.rowferry.engine.store.TargetStore;
import io.rowferry.engine.table.Table;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a run would do with one table, given both ends and the stored state as they are now. Making one changes nothing,
 * so a wrong spec is found before it ends a sound attempt or alters a table. {@code plan} shows the same.
 *
 * @param survey of both ends, for the files or records that the strategy has selected
 */
record TablePlan(RunState state, Past past, IncrementalStrategy strategy, Survey survey) {

    /** Reads the stored state. It must be read before the table's shape, so that any commit in between has moved the fence. */
    record Start(Assignment task, RunState state, @Nullable Table table, Past past, IncrementalStrategy strategy) {
        static Start of(Assignment task, RunRequest request, SourceStore source, TargetStore target) {
            Ledger ledger = target.ledger(task.targetName().schema());
            RunState state = new RunState(task, request.admission(), ledger);
            Table table = target.describe(task.targetName()).orElse(null);
            Past past = new Past(task, target, ledger, state.identity().pair(), table != null);
            return new Start(task, state, table, past, IncrementalStrategy.of(task, source, past));
        }

        /** Why an earlier attempt or a later slot has left this run nothing to do; empty if none has. */
        Optional<String> done() {
            return table == null ? Optional.empty() : state.done();
        }

        /** Empty if no file or record is waiting. */
        Optional<TablePlan> plan(SourceStore source, TargetStore target, boolean refresh) {
            return strategy.select(task, refresh).map(selected -> {
                Survey survey = Survey.of(selected, strategy, source, target, table, state.history())
                        .after(state.history(), past, refresh);
                past.expectColumns(survey.layout().addedColumns(task.readings()));
                return new TablePlan(state, past, strategy, survey);
            });
        }
    }

    Assignment task() {
        return survey.task();
    }
}
