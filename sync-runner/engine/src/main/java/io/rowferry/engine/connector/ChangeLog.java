package io.rowferry.engine.connector;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The log that a task's triggers write in the source. Applying an entry twice is harmless, so entries are purged only
 * after the target has committed them.
 */
public interface ChangeLog {
    /** Creates the triggers and their table if they are missing, and commits. Returns true if anything was missing. */
    boolean install();

    /** Returns a text that changes whenever rows may have changed without a log entry, as after a TRUNCATE. */
    String signature();

    /**
     * A summary of the log entries that a snapshot sees.
     *
     * @param blind true if some change was logged without its key
     * @param net the number of inserts minus the number of deletes
     * @param first the lowest id of an entry, or 0 if there is none
     * @param rows the number of rows in the source table, if deletes can bypass the log; otherwise null
     * @param receipts the numbers that the latest purges have left in the log
     */
    record Entries(
            boolean blind,
            long net,
            long first,
            @Nullable Long rows,
            @JsonSetter(nulls = Nulls.AS_EMPTY) List<Long> receipts) {}

    /** Summarises the log. It may be called only while the source has a snapshot open and no reader is reading. */
    Entries entries();

    /** Returns true if the last call of {@link #entries} saw the entry with this id. */
    boolean saw(long id);

    /**
     * Deletes exactly the entries and receipts that the last call of {@link #entries} saw, and leaves a new receipt, in
     * one transaction. It does nothing if that call saw no entry.
     *
     * @param receipt a negative number that no other purge uses
     */
    void purge(long receipt);
}
