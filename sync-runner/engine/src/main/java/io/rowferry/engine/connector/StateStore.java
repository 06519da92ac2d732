package io.rowferry.engine.connector;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Small entries that live with the data, and change in the same commit. Each pair of source and target has its own.
 * One entry is a fence: its epoch rises when an attempt starts and when it commits, and only the attempt that raised
 * it last may commit.
 */
public interface StateStore {
    /**
     * One entry.
     *
     * @param epoch of the attempt that wrote it
     * @param expires when it may be removed; null for never
     */
    record Entry(
            String key, long epoch, String value, @Nullable Instant expires) {
        /** Committing this removes the entry. */
        public static Entry removal(String key, long epoch) {
            return new Entry(key, epoch, "", Instant.EPOCH);
        }
    }

    /** Those of the entries that exist. Changes nothing. */
    Map<String, Entry> read(String pair, List<String> keys);

    /** Creates what the state store needs, and the run log and the reject table if asked. */
    void prepare(boolean runLog, boolean rejects);

    /**
     * Raises the fence to the claim's epoch and commits, if it still stands one below. Attempts with a lower epoch are
     * ended first, so that none keeps a lock. A commit that is under way is waited for.
     */
    boolean claim(FencingToken claim);
}
