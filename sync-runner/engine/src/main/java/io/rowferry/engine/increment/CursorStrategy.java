package io.rowferry.engine.increment;

import io.rowferry.engine.plan.Assignment;
import io.rowferry.engine.plan.Transfer;
import io.rowferry.engine.store.CursorSource;
import io.rowferry.engine.store.Extract;

/** Follows a cursor column, or the bounds of a query. docs/runner.md has the algorithm. */
public record CursorStrategy(CursorSource source, Past past) implements IncrementalStrategy {
    @Override
    public Increment plan(Assignment task, Transfer whole, boolean refresh) {
        return new CursorIncrement(task, source, whole, past, refresh);
    }

    @Override
    public Extract expectedRows(Assignment all, Transfer whole) {
        return all.incremental().cursor() == null
                ? all.extract()
                : Cursor.of(all, source, whole).everything();
    }

    /** Rows from before {@code initialValue} may have come from elsewhere. */
    @Override
    public boolean mayLeaveOtherRows(Assignment all) {
        return all.incremental().initialValue() != null;
    }
}
