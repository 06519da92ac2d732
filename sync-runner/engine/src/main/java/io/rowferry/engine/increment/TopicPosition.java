package io.rowferry.engine.increment;

import io.rowferry.engine.connector.TopicSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far a topic has been read.
 *
 * @param offsets the next offset to read in each partition
 * @param seenAt when those were the topic's ends, in milliseconds since 1970
 * @param initialValue the spec's initial value at the time
 * @param mirrors true if the target has a row for each of the topic's record keys, and no other rows
 */
record TopicPosition(
        String id,
        List<Long> offsets,
        long seenAt,
        @Nullable String initialValue,
        boolean mirrors,
        List<TopicSource.Field> fields) {
    static final Checkpoint.Key<TopicPosition> KEY = new Checkpoint.Key<>("topic", TopicPosition.class);
}
