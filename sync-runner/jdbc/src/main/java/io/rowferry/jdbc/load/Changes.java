package io.rowferry.jdbc.load;

import io.rowferry.api.failure.Reason;
import io.rowferry.engine.connector.WritePlan;
import io.rowferry.engine.failure.RowsRefused;
import io.rowferry.engine.table.Column;
import io.rowferry.jdbc.dialect.PublishDialect;
import io.rowferry.jdbc.dialect.Session;
import java.util.List;

/**
 * The rows in staging that differ from the target's. One join finds them, so that the following statements touch only
 * those.
 *
 * @param added the rows to insert
 * @param changed the rows to update
 * @param all both of those
 * @param cleared the number of rows that were deleted to make keys unique
 * @param updated the number of rows that a {@link DirectUpdate} or {@link KeyChanges} has updated already, which are not among the others
 */
record Changes(StagedRows staged, StagedRows added, StagedRows changed, StagedRows all, long cleared, long updated) {
    private static final String NEW = "rowferry_new";

    static Changes of(
            Session session, WritePlan plan, Statements sql, CascadeGuard cascades, StagedRows staged, boolean empty) {
        boolean append = plan.mode().appends();
        boolean matched = !plan.key().isEmpty() && (append ? !plan.keyIsConstraint() : !empty);
        if (!matched && plan.table().links().isEmpty()) {
            return new Changes(staged, staged, staged.none(), staged, 0, 0);
        }
        long cleared = matched && plan.mode().overwrites() && !plan.keyIsConstraint() && plan.retention() == null
                ? deleteRepeated(session, plan, sql, cascades)
                : 0;
        String query = !matched
                ? "SELECT " + sql.renaming("s.", plan.columns()) + ", 1 AS " + NEW + " FROM " + staged.table() + " AS s"
                : append ? firstOfEachNewKey(session, plan, sql, staged) : difference(session, plan, sql, staged);
        String table = session.dialect()
                .publishing()
                .joiningStaging(
                        session,
                        staged.table(),
                        staged.count(),
                        false,
                        () -> sql.temporary("changes", query, sql.renamed(plan.key()), PublishDialect.Uniqueness.NONE));
        long[] counts = session.query("SELECT count(*), sum(" + NEW + ") FROM " + table, row ->
                        new long[] {row.getLong(1), row.getLong(2)})
                .get(0);
        if (append && counts[0] < staged.count() && !plan.mode().skipsConflicts()) {
            throw new RowsRefused(
                    Reason.DUPLICATE_KEY,
                    "a row repeats a key of target.key",
                    null,
                    -1,
                    (staged.count() - counts[0]) + " rows repeat a key");
        }
        StagedRows all = new StagedRows(table, true, StagedRows.ALL, counts[0]);
        return new Changes(
                staged,
                all.where("s." + NEW + " = 1", counts[1]),
                all.where("s." + NEW + " = 0", counts[0] - counts[1]),
                all,
                cleared,
                0);
    }

    Changes withUpdated(long count) {
        return new Changes(staged, added, changed, all, cleared, count);
    }

    private static String difference(Session session, WritePlan plan, Statements sql, StagedRows staged) {
        String absent = sql.values("t.", plan.key()).get(0) + " IS NULL";
        return "SELECT " + sql.renaming("s.", plan.columns()) + ", CASE WHEN " + absent + " THEN 1 ELSE 0 END AS " + NEW
                + joined(session, plan, sql, staged) + " WHERE " + absent
                + sql.marked()
                        .map(marks -> " OR t." + marks.column() + " IS NOT NULL")
                        .orElse("") + (sql.updatable().isEmpty() ? "" : " OR " + sql.differs(staged, sql.updatable()));
    }

    private static String firstOfEachNewKey(Session session, WritePlan plan, Statements sql, StagedRows staged) {
        List<String> key = sql.values(staged, plan.key());
        return "SELECT " + String.join(", ", sql.values("", sql.renamed(plan.columns()))) + ", 1 AS " + NEW
                + " FROM (SELECT " + sql.renaming("s.", plan.columns())
                + ", row_number() OVER (PARTITION BY " + sql.grouping(key) + ") AS rowferry_copy"
                + joined(session, plan, sql, staged)
                + " WHERE " + sql.values("t.", plan.key()).get(0) + " IS NULL) AS s WHERE rowferry_copy = 1 OR "
                + String.join(" IS NULL OR ", sql.values("", sql.renamed(plan.key()))) + " IS NULL";
    }

    /** If the target has no index for the join, an indexed copy of its matching rows is joined in its place. */
    static String joined(Session session, WritePlan plan, Statements sql, StagedRows staged) {
        String old = sql.ownRows();
        if (session.dialect().writing().joinsNeedIndex()
                && plan.table().keys().stream().noneMatch(Column.names(plan.key())::containsAll)) {
            old = sql.temporary(
                    "old",
                    "SELECT " + sql.ownColumns("t.") + " FROM " + old + " AS t JOIN " + staged.table() + " AS s ON "
                            + sql.matches(staged),
                    plan.key(),
                    PublishDialect.Uniqueness.NONE);
        }
        return " FROM " + staged.table() + " AS s LEFT JOIN " + old + " AS t ON " + sql.matches(staged);
    }

    /**
     * After an Overwrite each key exists once. So target rows that share a key are deleted, and the source's row is
     * inserted as a new one.
     */
    private static long deleteRepeated(Session session, WritePlan plan, Statements sql, CascadeGuard cascades) {
        String query = "SELECT " + sql.renaming("t.", plan.key()) + " FROM " + sql.ownRows() + " AS t GROUP BY "
                + sql.grouping(sql.values("t.", plan.key())) + " HAVING count(*) > 1";
        String repeated = sql.temporary("repeated", query, sql.renamed(plan.key()), PublishDialect.Uniqueness.NONE);
        if (!session.hasRows(repeated)) {
            return 0;
        }
        cascades.beforeDelete(cascades.matching(repeated));
        return sql.delete(new StagedRows(repeated, true, StagedRows.ALL, 1), StagedRows.ALL);
    }
}
