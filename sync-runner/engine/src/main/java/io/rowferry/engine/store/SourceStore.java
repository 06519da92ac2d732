package io.rowferry.engine.store;

import io.rowferry.api.run.TriggerFootprint;
import io.rowferry.api.spec.TableName;
import io.rowferry.engine.table.Column;
import io.rowferry.engine.table.Table;
import java.util.List;

/** A store to read from. Nothing that a task's SQL does there is committed. */
public interface SourceStore extends Store {
    /** A name in the source's catalog. Views and single partitions are not {@code plain}. */
    record Listed(TableName name, boolean plain) {}

    /** What the login may read, without the system's tables and Rowferry's own. */
    List<Listed> tables();

    /** The columns of the table or query, then those of the expressions. Fails if there is no such table. */
    Table describe(Extract extract);

    /** How the rows would be read, for people. Fails if they cannot be read so. */
    String explain(ReadPlan plan);

    /** Fixes the moment that all splits see. Fails if the columns are no longer those of the plan. */
    Snapshot snapshot(ReadPlan plan);

    /** The source's clock and open transactions, with or without a snapshot open. */
    Activity activity(Extract extract);

    /** Fails if the column's values are known to be issued out of order. */
    default void checkCursor(TableName table, Column column) {}

    /** Whether no row has this id or a higher one any more, and the column is known to give new rows no higher. */
    default boolean reissues(TableName table, Column column, long id) {
        return false;
    }

    /** A text that changes when the table is created anew, and perhaps when it is emptied or rebuilt; empty if there is none. */
    default String storageId(TableName table) {
        return "";
    }

    /** Only where validation allows triggers. */
    default ChangeLog changeLog(Capture capture) {
        throw new UnsupportedOperationException();
    }

    default void removeTriggers(TriggerFootprint footprint) {
        throw new UnsupportedOperationException();
    }
}
