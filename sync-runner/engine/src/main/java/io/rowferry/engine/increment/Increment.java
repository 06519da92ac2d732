package io.rowferry.engine.increment;

import io.rowferry.engine.connector.ReadSession;
import io.rowferry.engine.connector.StateStore;
import io.rowferry.engine.plan.ReadScope;
import io.rowferry.engine.row.Cell;
import io.rowferry.engine.table.Column;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run of an {@link IncrementalStrategy}. The engine calls its methods in the order in which they stand here. */
public interface Increment extends AutoCloseable {
    /** For people; empty where every run reads everything. */
    Optional<String> explain();

    /** Gets the source ready, and says what the run expects to read. No read session is open yet. */
    ReadScope prepare();

    /** Looks at the source at the run's moment, before any row travels. It returns what to read, which may be more. */
    default ReadScope observe(ReadSession session, ReadScope expected) {
        return expected;
    }

    /** For one reader: a test for the rows that an earlier run has brought. The rows have the columns that are given. */
    default Predicate<Cell[]> known(List<Column> read) {
        return row -> false;
    }

    /** Looks at the source again once the rows are read, on the thread of a reader. */
    default void afterRows(ReadSession session) {}

    /** How far the target is, as the report shows it. */
    default @Nullable String cursor() {
        return null;
    }

    /** What the report should say of a run that went well. */
    default @Nullable String remark() {
        return null;
    }

    /** The entries that commit with the rows. */
    Stream<StateStore.Entry> entries(long epoch, long written);

    /** Tells the source that the rows are committed, so that it can discard them. The next run makes up for a failure here. */
    default void acknowledge() {}

    @Override
    default void close() {}
}
