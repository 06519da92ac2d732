package io.rowferry.engine.increment;

import io.rowferry.api.run.TriggerFootprint;
import io.rowferry.engine.connector.ChangeLog;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the last run took from a change table.
 *
 * @param signature a fingerprint of the triggers, the table's storage and the columns that were read
 * @param consumed the entries that the run applied, whose purge may have failed
 * @param receipt the number that their purge leaves in the change table
 * @param storage the table's {@link CursorSource#storageId}; null in the state of release 0.1.0
 */
record TriggerPosition(
        TriggerFootprint footprint,
        String signature,
        ChangeLog.Entries consumed,
        long receipt,
        @Nullable String storage) {
    static final Checkpoint.Key<TriggerPosition> KEY = new Checkpoint.Key<>("log", TriggerPosition.class);

    /** Returns true if nobody else has purged the change table since this position was stored. */
    boolean accountsFor(List<Long> receipts) {
        return receipts.equals(List.of(receipt)) || receipts.equals(consumed.receipts());
    }
}
