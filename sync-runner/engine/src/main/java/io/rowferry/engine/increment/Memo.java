package io.rowferry.engine.increment;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.rowferry.api.run.TriggerFootprint;
import io.rowferry.engine.store.ChangeLog;
import io.rowferry.engine.store.TopicSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The ledger's entry {@code increment}: where the last run left off.
 *
 * @param definition the fingerprint of the filter, the cursor and the key
 * @param generation of the table that the rows went into
 * @param filled whether any row went there
 * @param mapping what decided the values of an Upsert's rows
 */
record Memo(
        String definition,
        long generation,
        boolean filled,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<String> mapping,
        @Nullable CursorState cursor,
        @Nullable LogState log,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable TopicState topic) {
    static final String KEY = "increment";

    Memo with(CursorState state) {
        return new Memo(definition, generation, filled, mapping, state, null, null);
    }

    Memo with(LogState state) {
        return new Memo(definition, generation, filled, mapping, null, state, null);
    }

    Memo with(TopicState state) {
        return new Memo(definition, generation, filled, mapping, null, null, state);
    }

    /**
     * For a cursor.
     *
     * @param initialValue as the spec had it
     * @param start the position that the first run began at
     * @param identity the columns that the remembered rows were hashed by
     * @param open the remembered rows that every run reads again
     * @param closed those that only an audit does
     * @param sample for an id cursor, some of the rows that it has passed
     */
    record CursorState(
            @Nullable String initialValue,
            long start,
            Frontier frontier,
            List<String> identity,
            Hashes.Stored open,
            Hashes.Stored closed,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            RowSample sample) {}

    /**
     * For triggers.
     *
     * @param signature of the triggers, the table's storage and the columns read
     * @param consumed the entries that the run applied, which may not have been purged
     * @param receipt that their purge leaves
     * @param storage the table's {@link io.rowferry.engine.store.SourceStore#storageId}; null in the state of release 0.1.0
     */
    record LogState(
            TriggerFootprint footprint,
            String signature,
            ChangeLog.Entries consumed,
            long receipt,
            @Nullable String storage) {
        /** Whether nobody else has purged the log since. */
        boolean accountsFor(List<Long> receipts) {
            return receipts.equals(List.of(receipt)) || receipts.equals(consumed.receipts());
        }
    }

    /**
     * For a topic.
     *
     * @param offsets the next of each partition
     * @param seenAt when those were the topic's ends, in milliseconds since 1970
     * @param initialValue as the spec had it
     * @param mirrors whether the target has a row for each of the topic's own keys, and no other rows
     */
    record TopicState(
            String id,
            List<Long> offsets,
            long seenAt,
            @Nullable String initialValue,
            boolean mirrors,
            List<TopicSource.Field> fields) {}
}
