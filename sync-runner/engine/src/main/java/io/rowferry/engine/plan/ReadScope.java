package io.rowferry.engine.plan;

import io.rowferry.engine.connector.Scan;
import io.rowferry.engine.table.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Says which of the source's rows a run reads, and what happens to the target's other rows.
 *
 * @param keys the rows whose keys {@code LISTED} and {@code UNLISTED} refer to
 * @param identity the columns that must be read and parsed, to recognise the rows that earlier runs have copied
 * @param allowEmpty true if the source is known to have been emptied on purpose
 */
public record ReadScope(
        Scan scan, Removal removal, @Nullable Scan keys, List<Column> identity, boolean allowEmpty) {
    /** Which rows are deleted from the target, beyond what the task's mode says. */
    public enum Removal {
        NONE,
        /** The rows that the run does not read. */
        UNREAD,
        LISTED,
        UNLISTED
    }

    public static ReadScope of(Scan scan, Removal removal) {
        return new ReadScope(scan, removal, null, List.of(), false);
    }
}
