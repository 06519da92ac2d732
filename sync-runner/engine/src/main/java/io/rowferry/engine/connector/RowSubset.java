package io.rowferry.engine.connector;

import io.rowferry.engine.row.Cell;
import io.rowferry.engine.table.Column;
import io.rowferry.engine.verify.RowDigest;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Some of a source's rows. */
public sealed interface RowSubset {
    /** Cursor values from one up to, but without, another. An end that is null is open. */
    record Range(@Nullable String from, @Nullable String before) {}

    /**
     * The rows whose cursor is in one of the ranges, which are in order.
     *
     * @param timed whether the values are times, or else integers
     * @param unplaced whether to add the rows whose cursor is NULL, or a date before the year 1000
     * @param latestBy if not empty, of the rows that are equal in these columns only the latest are taken
     */
    record Window(Column cursor, boolean timed, List<Range> ranges, boolean unplaced, List<String> latestBy)
            implements RowSubset {
        public Window ofAllRows() {
            return new Window(cursor, timed, ranges, unplaced, List.of());
        }
    }

    /** The rows that the log says were inserted or updated. */
    record Changed(CaptureSpec log) implements RowSubset {}

    /** The keys that the log says have left. Only the key's columns can be read. */
    record Gone(CaptureSpec log) implements RowSubset {}

    /**
     * Records of a topic.
     *
     * @param seen when the topic had just this extent
     * @param known the fields of earlier records, which are columns whether or not these have them
     * @param latest if not null, only the last record of each key counts, and a tombstone is no row. Once the splits are read, {@link SplitSource#read} gives the keys that end in one.
     */
    record Records(
            TopicSource.Extent extent,
            Instant seen,
            Start start,
            List<TopicSource.Field> known,
            @Nullable Latest latest)
            implements RowSubset {
        /** Where the ranges start. Only after {@code OFFSETS} is it a loss if their first records expire unread. */
        public enum Start {
            BEGINNING,
            TIME,
            OFFSETS
        }

        public Records with(Latest other) {
            return new Records(extent, seen, start, known, other);
        }
    }

    /**
     * Which records have one key.
     *
     * @param keys gives each thread its function from the cells of the columns to their key as the target has it, which is empty if it could not have it
     */
    record Latest(List<Column> columns, Supplier<Function<Cell[], Optional<RowDigest.Hash>>> keys) {}
}
