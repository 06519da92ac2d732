package io.rowferry.jdbc.load;

import io.rowferry.api.failure.Reason;
import io.rowferry.engine.connector.WritePlan;
import io.rowferry.engine.connector.WritePlan.Option;
import io.rowferry.engine.failure.Failure;
import io.rowferry.jdbc.dialect.Dialect;
import io.rowferry.jdbc.dialect.PortableDialect;
import io.rowferry.jdbc.dialect.Session;
import org.jspecify.annotations.Nullable;

/**
 * Says whether rows go straight into the target table, or into staging first.
 *
 * @param compares whether the table's rows may be read, so that only those that differ are written
 * @param why the end of a sentence for {@code plan} that starts "writes by ..."
 */
record LoadRoute(boolean staged, boolean compares, String why) {
    LoadRoute(boolean staged, String why) {
        this(staged, false, why);
    }

    /**
     * Chooses the route, and fails if the write could not be all or nothing. {@code empty} is true if the task has no
     * rows in the table. {@code linked} is true if its rows must wait for those of another table of the transaction.
     */
    static LoadRoute of(
            Session session, WritePlan plan, TargetTriggers triggers, boolean empty, boolean linked, int writers) {
        Hooks hooks = new Hooks(session.syntax(), plan);
        PortableDialect portable = session.dialect().writing().portable().orElse(null);
        if (portable != null && hooks.mayCommit()) {
            throw new Failure(
                    Reason.TARGET_UNSAFE,
                    "In this database, target.preSql and postSql may only insert, update, delete, merge and select: another statement could commit half a run. Remove it.");
        }
        boolean clears = plan.mode().overwrites() && plan.key().isEmpty() && !empty;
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
        if (portable != null && portable.hasWeakTransactions()) {
            return new LoadRoute(
                    true,
                    changesOnce(portable, plan)
                            ? "into staging, from where one statement publishes them"
                            : "into staging, if the run finds that the server allows a transaction several changes of a table");
        }
        if (portable != null && ParallelWrites.count(plan, writers) > 1) {
            return new LoadRoute(true, "into staging, in up to " + writers + " streams");
        }
        // Triggers may change any row, and postSql may read the staging table, so both need all the rows staged.
        boolean compares = plan.isComparable()
                && !empty
                && portable == null
                && !session.dialect().transactions().locksDatabase()
                && !triggers.checked()
                && !hooks.needStaging()
                && (!clears
                        || session.dialect()
                                .publishing()
                                .rowAddresses()
                                .filter(addresses -> addresses.existIn(session, plan.name()))
                                .isPresent());
        String because = whyStaged(session.dialect(), plan, hooks, empty);
        if (because == null && linked) {
            because = "to be published in the order of the foreign keys";
        }
        if (because == null && triggers.checked()) {
            because = "to be compared with what the triggers leave";
        }
        if (compares) {
            boolean staged = !clears || because != null;
            return new LoadRoute(
                    staged,
                    true,
                    (staged ? "into staging" : "straight into the table")
                            + ". It reads the target meanwhile, and sends only the rows that differ, unless most of the first rows do"
                            + (plan.has(Option.UNIQUE_KEYS) ? "" : ", or the source is many files"));
        }
        if (because != null) {
            return new LoadRoute(true, "into staging, " + because);
        }
        return new LoadRoute(
                false,
                clears
                        ? "straight into the table, after deleting its rows, since it has no key"
                        : "straight into the table");
    }

    /** Whether the load's transaction changes each table only once, as some servers demand. */
    static boolean changesOnce(PortableDialect portable, WritePlan plan) {
        return portable.hasWeakTransactions()
                && PortableProbe.severalChanges(plan).isEmpty();
    }

    private static @Nullable String whyStaged(Dialect dialect, WritePlan plan, Hooks hooks, boolean empty) {
        boolean keyed = !plan.key().isEmpty();
        boolean append = plan.mode().appends();
        boolean alone = empty && !plan.has(Option.SHARED);
        if (dialect.transactions().locksDatabase()) {
            return "since a writer locks the whole database";
        }
        if (keyed && !append && !alone) {
            return "from where only the rows that differ are published";
        }
        if (plan.keepsVersions()) {
            return "to give each row its '_valid_from'";
        }
        if (hooks.needStaging()) {
            return "for preSql or postSql";
        }
        if (plan.scope() != null) {
            return "to check the rows against target.overwriteWhere";
        }
        if (plan.mode().skipsConflicts() || plan.mode().deletesListed()) {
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
