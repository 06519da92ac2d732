package io.rowferry.jdbc.load;

import static java.util.Objects.requireNonNull;

import io.rowferry.api.failure.Reason;
import io.rowferry.api.spec.Databases;
import io.rowferry.api.spec.TableName;
import io.rowferry.engine.connector.FencingToken;
import io.rowferry.engine.connector.WritePlan;
import io.rowferry.engine.failure.Failure;
import io.rowferry.jdbc.dialect.Pool;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides whether a load fills its new table as a {@link HiddenTable}, and takes that table through the load's steps. */
final class TableHiding {
    private final JdbcTransaction transaction;
    private final Pool pool;
    private final TableName name;
    private final FencingToken token;
    private final @Nullable NewTable newTable;
    private final int writers;
    private final HiddenTable table;
    private boolean hidden;
    private boolean hasOtherPods;

    TableHiding(
            JdbcTransaction transaction,
            Pool pool,
            TableName name,
            FencingToken token,
            @Nullable NewTable newTable,
            int writers) {
        this.transaction = transaction;
        this.pool = pool;
        this.name = name;
        this.token = token;
        this.newTable = newTable;
        this.writers = writers;
        table = new HiddenTable(pool.main(), name, token);
    }

    private boolean serverCanHide() {
        return Databases.sharesNewTables(pool.endpoint().spec().type());
    }

    /** Drops what killed attempts have hidden. Such an attempt has left the table missing, unless somebody has created it since. */
    void sweepEarlierAttempts() {
        if (serverCanHide() && (writers > 1 || (newTable != null && token.epoch() > 1))) {
            table.sweep(pool.main());
        }
    }

    /** {@code direct} is true if the rows go straight into the table. */
    void hideIfPossible(WritePlan plan, boolean direct) {
        if (!hidden
                && serverCanHide()
                && direct
                && newTable != null
                && newTable.canBeShared()
                && !transaction.links().hasSeveralTables()
                && HiddenTable.suits(plan)) {
            // If hiding fails halfway, the table may have been renamed, and must be swept.
            hidden = true;
            hidden = transaction.hide(table);
        }
    }

    /** Returns the name under which the table is hidden, or nothing if it is not. */
    Optional<TableName> stagingName() {
        return hidden ? Optional.of(table.stagingName()) : Optional.empty();
    }

    /** Notes that other pods have written to the table too, so that its rows must be counted. */
    void noteOtherPods() {
        hasOtherPods = true;
    }

    /** Checks a hidden table's rows, and gives it its name back if the transaction can do that. */
    void publish(WritePlan plan, long rows) {
        if (!hidden) {
            return;
        }
        if (hasOtherPods) {
            table.requireRows(plan, rows);
        }
        table.requireNameIsFree();
        if (!isRevealedAfterCommit()) {
            table.reveal();
        }
    }

    boolean isRevealedAfterCommit() {
        return hidden && !requireNonNull(newTable).waitsForCommit();
    }

    void afterCommit() {
        if (isRevealedAfterCommit()) {
            try {
                table.reveal();
            } catch (Failure failure) {
                throw explainLostCommit(failure);
            }
        }
    }

    /** If the table gets its name only after the commit, the stored state cannot tell whether the run has succeeded. */
    Failure explainLostCommit(Failure failure) {
        return isRevealedAfterCommit()
                ? failure.reworded(
                        Reason.COMMIT_UNKNOWN,
                        "The rows were loaded, but " + name + " may not have been published: " + failure.getMessage()
                                + " The table is whole or missing. A retry of the same run finds out, and does nothing twice.")
                : failure;
    }

    /** Cleans up after a load that has not committed. Returns false if the table was not hidden. */
    boolean dropHiddenTable() {
        if (hidden) {
            table.sweep(pool.main());
        }
        return hidden;
    }
}
