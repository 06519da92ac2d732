package io.rowferry.engine.connector;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The entries that a task's triggers write. Applying one twice is harmless, so they are purged after the commit. */
public interface ChangeLog {
    /** Puts the triggers and their table in place, unless they are, and commits. Returns whether it had to. */
    boolean install();

    /** Changes whenever rows may have changed with no entry. */
    String signature();

    /**
     * What a snapshot sees of the log.
     *
     * @param blind whether some change has no entry with its key
     * @param net inserts less deletes
     * @param first the lowest id; 0 if there is none
     * @param rows how many the whole table has, where deletes can bypass the log; else null
     * @param receipts of the last purges
     */
    record Entries(
            boolean blind,
            long net,
            long first,
            @Nullable Long rows,
            @JsonSetter(nulls = Nulls.AS_EMPTY) List<Long> receipts) {}

    /** Only while the source has a snapshot open, and nobody reads it. */
    Entries entries();

    /** Whether the entry was among the last {@link #entries}. */
    boolean saw(long id);

    /**
     * Deletes exactly the last {@link #entries} with their receipts, and leaves this one, all or nothing. Without an
     * entry it does nothing.
     *
     * @param receipt a negative number that no other purge has
     */
    void purge(long receipt);
}
