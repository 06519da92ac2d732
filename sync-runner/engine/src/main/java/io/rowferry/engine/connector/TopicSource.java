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

    /** The offsets of a partition from one up to, but without, another. */
    record Range(int partition, long from, long before) {
        public Range startingAt(long offset) {
            return new Range(partition, offset, before);
        }

        public long span() {
            return before - from;
        }
    }

    /**
     * What a topic holds, up to its first open transactions.
     *
     * @param id differs from that of any earlier topic of this name
     * @param ranges one for each partition, in their order
     */
    record Extent(String id, List<Range> ranges) {}

    /** A top-level key of the records, with what its values were seen to be. */
    record Field(String name, Kind kind, int scale) {}

    /** With a time, each range starts at its first record that is not older. */
    Extent extent(TableName topic, @Nullable Instant since);

    /** Those that the scan knew, then those that its records bring. */
    List<Field> fields(Scan scan);

    /** Whether some of the scan's offsets have no record, as after compaction or at the end of a transaction. */
    boolean hasHoles(Scan scan);

    /**
     * How a topic is compacted.
     *
     * @param tombstonesLast how long at least
     * @param expires whether old records are deleted too
     */
    record Compaction(Duration tombstonesLast, boolean expires) {}

    Optional<Compaction> compaction(TableName topic);
}
