package io.rowferry.engine.connector;

import io.rowferry.api.run.RowChanges;
import org.jspecify.annotations.Nullable;

/**
 * What a publish did with the rows that were written for one table.
 *
 * @param refused how many rows the table refused, which were passed on as dirty
 * @param skipped how many rows an Append left out, because their keys were already there
 * @param netLoss how many rows fewer the table has than before; zero or less if it has not shrunk
 * @param updated how many old rows got other values; null if the store cannot tell those from unchanged rows
 */
public record PublishResult(
        long refused,
        long skipped,
        long deleted,
        long netLoss,
        @Nullable Long updated) {
    /** For a store that replaces rows without comparing them. */
    public PublishResult(long refused, long skipped, long deleted, long netLoss) {
        this(refused, skipped, deleted, netLoss, null);
    }

    /** Adds rows that were deleted apart from the publish. */
    public PublishResult andDeleted(long more) {
        return new PublishResult(refused, skipped, deleted + more, netLoss + more, updated);
    }

    /** Divides the rows that have arrived by what they were to the table; null if that is not known. */
    public @Nullable RowChanges changes(long arrived) {
        long inserted = deleted - netLoss;
        return updated == null ? null : new RowChanges(inserted, updated, arrived - inserted - updated);
    }
    /** For a store that counts as deleted only the rows that no new row replaces. */
    public PublishResult(long refused, long skipped, long deleted) {
        this(refused, skipped, deleted, deleted);
    }
}
