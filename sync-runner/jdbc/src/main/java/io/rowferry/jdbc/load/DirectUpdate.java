package io.rowferry.jdbc.load;

import io.rowferry.engine.connector.WritePlan;
import io.rowferry.engine.failure.RowsRefused;
import io.rowferry.jdbc.dialect.PublishDialect;
import io.rowferry.jdbc.dialect.Session;
import java.util.Optional;

/**
 * Updates a table straight from staging. If most of the staged rows differ, that is much quicker than first copying
 * them into a table of {@link Changes}. It is only an attempt: if the target refuses a row, the update is undone, and
 * the publish takes its usual steps, which can reorder rows and set dirty ones aside.
 */
record DirectUpdate(Session session, WritePlan plan, Statements sql, CascadeGuard cascades, Updates updates) {

    /** Returns the changes that are left after the update, or nothing if the table is still as it was. */
    Optional<Changes> attempt(StagedRows staged) {
        return suitsTable()
                ? session.dialect()
                        .publishing()
                        .joiningStaging(
                                session, staged.table(), staged.count(), true, () -> update(staged, findAdded(staged)))
                : Optional.empty();
    }

    /** Whether each row can be updated by itself, before any is deleted or inserted, with no effect on another. */
    private boolean suitsTable() {
        return !plan.mode().appends()
                && plan.keyIsConstraint()
                && plan.scope() == null
                && plan.retention() == null
                && plan.table().links().isEmpty()
                && !sql.updatable().isEmpty()
                && !cascades.mayActOnUpdate();
    }

    private Optional<Changes> update(StagedRows staged, StagedRows added) {
        try {
            long updated = session.undoable(() -> updates.runOnDiffering(staged, added));
            return Optional.of(new Changes(staged, added, added.none(), added, 0, updated));
        } catch (RowsRefused refusal) {
            return Optional.empty();
        }
    }

    /** Copies the staged rows whose keys the table lacks. */
    private StagedRows findAdded(StagedRows staged) {
        String table = sql.temporary(
                "added",
                "SELECT " + sql.renaming("s.", plan.columns()) + Changes.joined(session, plan, sql, staged) + " WHERE "
                        + sql.values("t.", plan.key()).get(0) + " IS NULL",
                sql.renamed(plan.key()),
                PublishDialect.Uniqueness.NONE);
        return new StagedRows(table, true, StagedRows.ALL, session.number("SELECT count(*) FROM " + table));
    }
}
