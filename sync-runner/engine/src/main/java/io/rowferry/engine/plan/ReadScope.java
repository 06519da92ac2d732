package io.rowferry.engine.plan;

import io.rowferry.engine.connector.Scan;
import io.rowferry.engine.table.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which of the source's rows a run takes, and what that says of the target's other rows.
 *
 * @param keys the rows whose keys {@code LISTED} and {@code UNLISTED} speak of
 * @param identity columns that must be read and parsed, to tell the rows that have arrived before
 * @param allowEmpty whether the source is known to have been emptied on purpose
 */
public record ReadScope(
        Scan scan, Removal removal, @Nullable Scan keys, List<Column> identity, boolean allowEmpty) {
    /** The rows that the target loses, beyond what the task's mode says. */
    public enum Removal {
        NONE,
        /** Those that are not read. */
        UNREAD,
        LISTED,
        UNLISTED
    }

    public static ReadScope of(Scan scan, Removal removal) {
        return new ReadScope(scan, removal, null, List.of(), false);
    }
}
