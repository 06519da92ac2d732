package io.rowferry.engine.connector;

import io.rowferry.api.spec.TableName;
import io.rowferry.engine.table.Kind;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A source whose tables are topics: numbered records in partitions. A scan's part is {@link RowSubset.Records}. */
public interface TopicSource extends TableSource {
    String KEY = "_key";
    String PARTITION = "_partition";
    String OFFSET = "_offset";
    String TIMESTAMP = "_timestamp";

    /** The offsets of a partition from {@code from}, inclusive, to {@code before}, exclusive. */
    record Range(int partition, long from, long before) {
        public Range startingAt(long offset) {
            return new Range(partition, offset, before);
        }

        public long span() {
            return before - from;
        }
    }

    /**
     * The offsets that a topic holds. Each partition's range ends at its first open transaction.
     *
     * @param id the topic's id, which differs from that of any earlier topic with this name
     * @param ranges one for each partition, in the order of the partitions
     */
    record Extent(String id, List<Range> ranges) {}

    /** A top-level key of the records, with the kind of value that was found under it. */
    record Field(String name, Kind kind, int scale) {}

    /**
     * Returns the topic's extent. If {@code since} is given, each range starts at its first record from that time on.
     */
    Extent extent(TableName topic, @Nullable Instant since);

    /** Returns the fields that the scan already knew, followed by the new ones that its records have. */
    List<Field> fields(Scan scan);

    /** Whether some of the scan's offsets have no record, as after compaction or at the end of a transaction. */
    boolean hasHoles(Scan scan);

    /**
     * How a topic is compacted.
     *
     * @param tombstonesLast the least time for which a tombstone is kept
     * @param expires true if old records are deleted too
     */
    record Compaction(Duration tombstonesLast, boolean expires) {}

    Optional<Compaction> compaction(TableName topic);
}
