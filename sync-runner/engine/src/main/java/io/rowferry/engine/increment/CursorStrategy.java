package io.rowferry.engine.increment;

import io.rowferry.engine.connector.CursorSource;
import io.rowferry.engine.connector.Scan;
import io.rowferry.engine.plan.ResolvedTask;
import io.rowferry.engine.plan.TransferPlan;

/** Follows a cursor column, or the bounds of a query. docs/internals/cursor.md has the algorithm. */
public record CursorStrategy(CursorSource source, PreviousRunState previousRun) implements IncrementalStrategy {
    @Override
    public Increment plan(ResolvedTask task, TransferPlan whole, boolean refresh) {
        return new CursorIncrement(task, source, whole, previousRun, refresh);
    }

    @Override
    public Scan expectedRows(ResolvedTask all, TransferPlan whole) {
        return all.incremental().cursor() == null
                ? all.scan()
                : Cursor.of(all, source, whole).everything();
    }

    /** The target may have got the rows from before {@code initialValue} in some other way. */
    @Override
    public boolean mayLeaveOtherRows(ResolvedTask all) {
        return all.incremental().initialValue() != null;
    }
}
