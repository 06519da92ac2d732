package io.rowferry.engine.connector;

import io.rowferry.api.spec.TableName;
import io.rowferry.api.variables.Variables;
import io.rowferry.engine.filter.Filter;
import java.util.Optional;

/** An open place that holds data. Apart from {@link #abort}, one thread uses it. */
public interface DataStore extends AutoCloseable {
    String defaultSchema();

    /**
     * How a variable's value is written in this store's SQL, so that it stays one value or one name. A
     * store without SQL takes a {@link Filter}.
     *
     * @param wordsAreText whether a bare word becomes a string, and not a name
     */
    default Variables.Escape escape(boolean wordsAreText) {
        return Filter.escape();
    }

    /** Fails if this store must not run SQL that a task brings in the field. */
    default void admitSql(String field) {}

    /** Names the binary row format that the store can pass on unparsed, if there is one. */
    default Optional<String> binaryFormat() {
        return Optional.empty();
    }

    /**
     * Breaks the present connections off, from any thread. What they had not committed is lost. No new connection is
     * opened until {@link #resume}.
     */
    void abort();

    /** Allows connections again after {@link #abort}, so that a cancelled run can clean up and log its failure. */
    default void resume() {}

    /** The lock that the store has lately been seen waiting for, if it still is. Any thread may ask. */
    default Optional<LockWait> lockWait() {
        return Optional.empty();
    }

    /** Whether other tables inherit from this one, and so show their rows in it. Partitions do not count. */
    default boolean hasInheritors(TableName table) {
        return false;
    }

    @Override
    void close();
}
