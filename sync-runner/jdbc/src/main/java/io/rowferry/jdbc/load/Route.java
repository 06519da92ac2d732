package io.rowferry.jdbc.load;

import io.rowferry.api.spec.Target;
import io.rowferry.engine.failure.Failure;
import io.rowferry.engine.failure.Reason;
import io.rowferry.engine.store.WritePlan;
import io.rowferry.engine.store.WritePlan.Option;
import io.rowferry.jdbc.dialect.Dialect;
import io.rowferry.jdbc.dialect.Session;
import org.jspecify.annotations.Nullable;

/**
 * Whether rows go straight into the target's transaction, or into staging first.
 *
 * @param why completes "writes by ..."
 */
record Route(boolean staged, String why) {

    /** Fails if the write could not be all or nothing. {@code empty} says whether the task has no rows there. */
    static Route of(Session session, WritePlan plan, Hooks hooks, TargetTriggers triggers, boolean empty) {
        boolean clears = plan.mode() == Target.Mode.OVERWRITE && plan.key().isEmpty() && !empty;
        if (clears && plan.has(Option.KEEP_COLUMNS)) {
            throw new Failure(
                    Reason.KEY_MISSING,
                    "Without a key, an Overwrite replaces the rows of " + plan.name()
                            + " whole, and so would lose the values in target.keepColumns. Name the columns that identify a row in target.key.");
        }
        if (clears
                && !session.dialect().catalog().referenced(session, plan.name()).isEmpty()) {
            throw new Failure(
                    Reason.TARGET_UNSAFE,
                    "A foreign key refers to " + plan.name()
                            + ", and without a key an Overwrite would delete every row first. Write the columns of its key, or name some in target.key.");
        }
        String because = whyStaged(session.dialect(), plan, hooks, empty);
        if (because == null && triggers.checked()) {
            because = "to be compared with what the triggers leave";
        }
        if (because != null) {
            return new Route(true, "into staging, " + because);
        }
        return new Route(
                false,
                clears
                        ? "straight into the table, after deleting its rows, since it has no key"
                        : "straight into the table");
    }

    private static @Nullable String whyStaged(Dialect dialect, WritePlan plan, Hooks hooks, boolean empty) {
        boolean keyed = !plan.key().isEmpty();
        boolean append = plan.mode() == Target.Mode.APPEND;
        boolean alone = empty && !plan.has(Option.SHARED);
        if (dialect.transactions().locksDatabase()) {
            return "since a writer locks the whole database";
        }
        if (keyed && !append && !alone) {
            return "from where only the rows that differ are published";
        }
        if (hooks.needStaging()) {
            return "for preSql or postSql";
        }
        if (plan.scope() != null) {
            return "to check the rows against target.overwriteWhere";
        }
        if (plan.has(Option.SKIP_CONFLICTS) || plan.has(Option.DELETE_BY_KEY)) {
            return "to compare keys";
        }
        if (keyed && !plan.keyIsConstraint() && !(alone && plan.has(Option.EXACT_KEY))) {
            return "since no constraint keeps the key unique";
        }
        if (!plan.table().links().isEmpty()) {
            return "since rows refer to each other";
        }
        return append && !alone && plan.has(Option.CHECKSUM) ? "to be read back for the checksum" : null;
    }
}
