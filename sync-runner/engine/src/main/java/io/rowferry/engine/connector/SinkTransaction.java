package io.rowferry.engine.connector;

import io.rowferry.api.spec.TableName;
import io.rowferry.engine.failure.Failure;
import io.rowferry.engine.row.DirtyRow;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The one transaction of an attempt. Until {@link #commit} returns, readers of its tables see their old rows, and
 * closing it without a commit leaves them so.
 *
 * <p>The engine takes each step for all the tables before it takes the next: {@link #load}, {@link TableLoad#prepare},
 * {@link TableLoad#open} with the writing of the rows, {@link #publish} and {@link #commit}.
 */
public interface SinkTransaction extends AutoCloseable {
    /** How often {@link #keepAlive} is due while no rows come. */
    Duration KEEP_ALIVE_INTERVAL = Duration.ofSeconds(30);

    /** Adds a table, for an attempt that holds its claim. With a creation, the table is missing and is created. */
    TableLoad load(TableName table, @Nullable CreateTablePlan creation, FencingToken claim);

    /** Tells the target that the attempt is alive. Another thread may call it, but never during another call. */
    default void keepAlive() {}

    /**
     * What was written for one table.
     *
     * @param rows how many rows its writer took
     * @param rejected how many dirty rows were tolerated on the way
     * @param dirty takes the rows that the table refuses only now; it throws if they are too many
     * @param explain words a failure of this table's publish
     */
    record Written(long rows, long rejected, Consumer<DirtyRow> dirty, UnaryOperator<Failure> explain) {
        /** The same as {@link #during}, for a step without a result. */
        public void run(Runnable step) {
            during(() -> {
                step.run();
                return true;
            });
        }

        /** Runs a step of this table's publish, so that a failure is known to be this table's. */
        public <T> T during(Supplier<T> step) {
            try {
                return step.get();
            } catch (Failure failure) {
                throw explain.apply(failure);
            }
        }
    }

    /**
     * Brings the tables to their new rows, with any preSql and postSql, and checks that all the rows arrived. Both lists
     * have the order in which the tables were added.
     */
    List<PublishResult> publish(List<Written> written);

    /**
     * Commits the rows together with each table's state. Fails as {@code SUPERSEDED} if a claim no longer holds. After
     * {@code CONNECTION_LOST}, only the stored state can tell whether the commit happened.
     */
    void commit(List<StateChange> changes);

    @Override
    void close();
}
