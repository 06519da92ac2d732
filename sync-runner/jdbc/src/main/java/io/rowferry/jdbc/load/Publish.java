package io.rowferry.jdbc.load;

import io.rowferry.api.spec.Target;
import io.rowferry.engine.row.DirtyRow;
import io.rowferry.engine.store.Load;
import io.rowferry.engine.store.WritePlan;
import io.rowferry.engine.store.WritePlan.Option;
import io.rowferry.jdbc.dialect.Session;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;

/** Brings the target to its new rows from staging, and checks the result. */
final class Publish {
    private final Session session;
    private final WritePlan plan;
    private final Statements sql;
    private final Staging staging;
    private final TargetTriggers triggers;
    private final Consumer<DirtyRow> dirty;

    Publish(
            Session session,
            WritePlan plan,
            Statements sql,
            Staging staging,
            TargetTriggers triggers,
            Consumer<DirtyRow> dirty) {
        this.triggers = triggers;
        this.session = session;
        this.plan = plan;
        this.sql = sql;
        this.staging = staging;
        this.dirty = dirty;
    }

    Load.Published run(long written) {
        Rows staged = new Rows(session.syntax().name(staging.rows()), false, Rows.ALL, written);
        boolean checkedScope = plan.scope() == null || checkScopeInStaging(staged);
        long before = checkedScope ? 0 : sql.countOwnRows();
        boolean empty = !sql.targetHasRows();
        Sieve sieve = new Sieve(
                session, plan, sql, dirty, plan.mode() != Target.Mode.APPEND || (empty && plan.keyIsProven()));
        if (!plan.key().isEmpty() && (!empty || plan.has(Option.DELETE_BY_KEY))) {
            session.dialect().writing().analyze(session, staging.rows(), plan.key());
        }
        staging.requireUniqueKeys();
        Optional<ReadBack> readBack = ReadBack.prepare(session, plan, sql, triggers, staging.rows());
        CascadeGuard cascades = new CascadeGuard(session, plan, sql);
        Changes changes = Changes.of(session, plan, sql, cascades, staged, empty);
        Deletions deletions = new Deletions(session, plan, sql, staging, cascades, changes, empty);
        Merge.Result result = new Merge(session, plan, sql, sieve, cascades, changes, deletions).run();
        long skipped = plan.mode() == Target.Mode.APPEND ? written - result.inserted() - sieve.refused() : 0;
        if (!checkedScope && sql.countOwnRows() != before + result.inserted() - result.deleted()) {
            throw plan.outsideScope();
        }
        if (plan.mode() == Target.Mode.OVERWRITE
                && !plan.table().links().isEmpty()
                && sql.countOwnRows() < written - sieve.refused()) {
            throw Guards.deletedWithParents(plan);
        }
        Load.Published published =
                new Load.Published(sieve.refused(), skipped, result.deleted(), result.deleted() - result.inserted());
        if (changes.all().count() + result.deleted() > 0) {
            readBack.ifPresent(rows -> rows.check(written, published));
        }
        return published;
    }

    /** False if the condition may name a column that the target fills itself, so that only the result can tell. */
    private boolean checkScopeInStaging(Rows staged) {
        String scope = sql.scope();
        String words = scope.toLowerCase(Locale.ROOT);
        if (plan.table().columns().stream()
                .anyMatch(column -> !plan.columns().contains(column)
                        && words.contains(column.name().toLowerCase(Locale.ROOT)))) {
            return false;
        }
        if (session.hasRows(staged.table() + " AS "
                + session.syntax().name(plan.name().name()) + " WHERE CASE WHEN " + scope + " THEN 1 ELSE 0 END = 0")) {
            throw plan.outsideScope();
        }
        return true;
    }
}
