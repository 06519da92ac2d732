package io.rowferry.jdbc.load;

import io.rowferry.api.spec.TableName;
import io.rowferry.api.spec.Target;
import io.rowferry.engine.failure.Reason;
import io.rowferry.engine.failure.RowsRefused;
import io.rowferry.engine.store.WritePlan;
import io.rowferry.engine.store.WritePlan.Option;
import io.rowferry.engine.table.Column;
import io.rowferry.jdbc.dialect.Session;
import java.util.List;

/** The target's rows that a publish deletes: only those that the source really has no more. */
final class Deletions {
    private final Session session;
    private final WritePlan plan;
    private final Statements sql;
    private final Staging staging;
    private final CascadeGuard cascades;
    private final Rows staged;
    private final boolean needed;

    Deletions(
            Session session,
            WritePlan plan,
            Statements sql,
            Staging staging,
            CascadeGuard cascades,
            Changes changes,
            boolean empty) {
        this.cascades = cascades;
        this.session = session;
        this.plan = plan;
        this.sql = sql;
        this.staging = staging;
        staged = changes.staged();
        if (staging.hasKeys()) {
            session.dialect().writing().analyze(session, staging.keys(), sql.renamed(plan.key()));
        }
        if (plan.has(Option.BY_OPERATION)
                && plan.has(Option.DELETE_BY_KEY)
                && staging.hasKeys()
                && session.hasRows(staging(staging.keys()) + " AS k JOIN " + staged.table() + " AS s ON "
                        + sql.sameKey(sql.values("k.", sql.renamed(plan.key())), sql.values(staged, plan.key())))) {
            throw new RowsRefused(
                    Reason.DUPLICATE_KEY,
                    "one key is both written and deleted, and no incremental.cursor says which came last",
                    null,
                    -1,
                    "A key has a write and a delete");
        }
        if (plan.mode() == Target.Mode.OVERWRITE) {
            // Counting is cheaper than looking each row up, and mostly shows that none is missing.
            needed = !empty
                    && (!plan.keyIsConstraint()
                            || sql.countOwnRows()
                                    > staged.count() - changes.added().count());
        } else {
            needed = !empty && (plan.has(Option.KEEP_BY_KEY) || (plan.has(Option.DELETE_BY_KEY) && staging.hasKeys()));
        }
    }

    /** May throw {@link RowsRefused}, if a row is still referred to. */
    long run() {
        if (!needed) {
            return 0;
        }
        cascades.beforeDelete(
                plan.has(Option.DELETE_BY_KEY)
                        ? cascades.matching(staging(staging.keys())) + " AND NOT " + isStaged(sql.target() + ".")
                        : sql.table() + " WHERE " + condition());
        return plan.has(Option.DELETE_BY_KEY)
                ? sql.delete(new Rows(staging(staging.keys()), true, Rows.ALL, 1), "NOT " + isStaged("t."))
                : session.execute("DELETE FROM " + sql.table() + " WHERE " + condition());
    }

    /** Makes the rows that will go refer to no others, so that they can go in any order. */
    void unlink(List<Column> links) {
        if (needed) {
            session.execute("UPDATE " + sql.table() + " SET " + String.join(" = NULL, ", sql.values("", links))
                    + " = NULL WHERE " + condition());
        }
    }

    private String condition() {
        String target = sql.target() + ".";
        if (plan.key().isEmpty()) {
            return sql.scope();
        }
        String listed = plan.takesKeys()
                ? "EXISTS (SELECT 1 FROM " + staging(staging.keys()) + " AS k WHERE "
                        + sql.sameKey(sql.values("k.", sql.renamed(plan.key())), sql.values(target, plan.key())) + ")"
                : "1 = 0";
        return sql.scope() + " AND NOT " + isStaged(target)
                + (plan.has(Option.DELETE_BY_KEY) ? " AND " + listed : " AND NOT (" + listed + ")");
    }

    private String isStaged(String prefix) {
        return "EXISTS (SELECT 1 FROM " + staged.table() + " AS w WHERE "
                + sql.sameKey(sql.values("w.", plan.key()), sql.values(prefix, plan.key())) + ")";
    }

    private String staging(TableName table) {
        return session.syntax().name(table);
    }
}
