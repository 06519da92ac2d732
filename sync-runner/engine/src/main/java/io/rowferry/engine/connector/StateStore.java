package io.rowferry.engine.connector;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Small entries that are stored in the target, and change in the same commit as its rows. Each pair of a source and a
 * target has its own entries.
 *
 * <p>One entry is a fence. Its epoch rises when an attempt starts and when it commits, and only the attempt that raised
 * it last may commit.
 */
public interface StateStore {
    /**
     * One entry.
     *
     * @param epoch the epoch of the attempt that wrote it
     * @param expires when it may be removed, or null for never
     */
    record Entry(
            String key, long epoch, String value, @Nullable Instant expires) {
        /** Returns an entry that, when it is committed, removes the one with this key. */
        public static Entry removal(String key, long epoch) {
            return new Entry(key, epoch, "", Instant.EPOCH);
        }
    }

    /** Returns those of the named entries that exist. It changes nothing. */
    Map<String, Entry> read(String pair, List<String> keys);

    /** Creates what the state store needs, and the run log and the reject table if asked. */
    void prepare(boolean runLog, boolean rejects);

    /**
     * Raises the fence to the claim's epoch and commits, provided that it still stands one below. Returns false if it
     * does not. It first ends the sessions of attempts with a lower epoch, so that none of them keeps a lock. If a
     * commit is under way, it waits for that.
     */
    boolean claim(FencingToken claim);
}
