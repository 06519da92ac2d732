package io.rowferry.engine.connector;

/**
 * What a publish did with the rows that were written for one table.
 *
 * @param refused how many rows the table refused, which were passed on as dirty
 * @param skipped how many rows an Append left out, because their keys were already there
 * @param netLoss how many rows fewer the table has than before; zero or less if it has not shrunk
 */
public record PublishResult(long refused, long skipped, long deleted, long netLoss) {
    /** For a store that counts as deleted only the rows that no new row replaces. */
    public PublishResult(long refused, long skipped, long deleted) {
        this(refused, skipped, deleted, deleted);
    }
}
