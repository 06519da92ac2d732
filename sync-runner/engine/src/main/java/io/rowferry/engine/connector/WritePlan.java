package io.rowferry.engine.connector;

import io.rowferry.api.failure.Reason;
import io.rowferry.api.spec.TableName;
import io.rowferry.engine.failure.Failure;
import io.rowferry.engine.table.Column;
import io.rowferry.engine.table.Table;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a load does to its table.
 *
 * @param columns those that the rows have, in their order
 * @param key the columns that identify a row; empty if there are none
 * @param keyIsProven whether no two of the source's rows have the same key, as the source compares them
 * @param scope the condition that marks the rows which this task may delete; null for all
 * @param retention null if a deleted row is removed
 * @param options what else applies
 */
public record WritePlan(
        TableName name,
        Table table,
        List<Column> columns,
        WriteMode mode,
        List<Column> key,
        boolean keyIsProven,
        @Nullable String scope,
        @Nullable Retention retention,
        Set<Option> options,
        List<String> preSql,
        List<String> postSql) {

    public enum Option {

        /** Other tasks may be writing the table too. */
        SHARED,
        /** The target's collation may treat two keys as equal that differ in the source, so compare their bytes. */
        STRICT_KEY,
        /** The task tolerates some dirty rows, so the rows that the target refuses are found and set aside. */
        TOLERANT,
        /** Tolerated rows go to the reject table. */
        KEEP_REJECTS,
        /** The key is unique in the source, and no conversion or collation can make two of its values equal. */
        EXACT_KEY,
        /** The table cannot have one key twice, and no key is NULL. */
        ENFORCED_KEY,
        /** Neither the table nor the converted rows can have one key twice, and no key is NULL. */
        UNIQUE_KEYS,
        /** The run reads only what has changed in the source. */
        INCREMENT,
        /** The table does not exist yet, so it cannot be queried. */
        NEW_TABLE,
        /** Foreign keys may change the rows of other tables. */
        CASCADE,
        /** What the table's triggers do to the rows is not checked. */
        TRUST_TRIGGERS,
        /** The table's triggers are switched off for the load. */
        DISABLE_TRIGGERS,
        /** Some of the table's columns must keep their values, so rows cannot be replaced whole. */
        KEEP_COLUMNS,
        /** The load removes the old values of a column that is now withheld, so no older row or reject may stay. */
        CLEAR_WITHHELD,
        /** The rows are read back, and compared value by value. */
        CHECKSUM,
        /** Rows come in the store's binary format. */
        BINARY
    }

    /** The same write, into the table while it has another name. */
    public WritePlan renamed(TableName other) {
        return new WritePlan(other, table, columns, mode, key, keyIsProven, scope, retention, options, preSql, postSql);
    }

    public boolean has(Option option) {
        return options.contains(option);
    }

    /**
     * Whether the rows that the table already has can be left out of the load. A checksum needs all rows, and preSql may
     * change the table after they were compared.
     */
    public boolean isComparable() {
        return (has(Option.UNIQUE_KEYS) || countsEachKey() || replacesWholeRows())
                && (mode.overwrites() || (mode.lists(WriteMode.Keys.NONE) && !has(Option.INCREMENT)))
                && !has(Option.CHECKSUM)
                && preSql.isEmpty();
    }

    /** Whether the table ends up with exactly one row for each key that is read, so that its size reveals a repeated one. */
    private boolean countsEachKey() {
        return has(Option.ENFORCED_KEY) && mode.overwrites() && retention == null && !has(Option.TOLERANT);
    }

    /** Whether the load deletes rows that have no key, and inserts others of which it gives every value. */
    private boolean replacesWholeRows() {
        return key.isEmpty() && mode.overwrites() && retention == null && writesEveryColumn();
    }

    /** Whether the rows have a value for each of the table's columns, apart from those that it computes. */
    public boolean writesEveryColumn() {
        return table.columns().stream()
                .allMatch(column -> columns.contains(column) || column.filling() == Column.Filling.GENERATED);
    }

    /** Whether the table keeps each version of a row. */
    public boolean keepsVersions() {
        return retention != null && retention.keepsVersions();
    }

    /** Whether the table itself keeps the key unique. */
    public boolean keyIsConstraint() {
        return !key.isEmpty() && table.keys().stream().map(Set::copyOf).anyMatch(Set.copyOf(Column.names(key))::equals);
    }

    /** Returns the failure for new rows that do not meet the scope. */
    public Failure outsideScope() {
        return new Failure(
                Reason.OUTSIDE_OVERWRITE_WHERE,
                "Some rows for " + name
                        + " do not meet target.overwriteWhere, so no later run would replace them. Nothing was changed. Make source.where and target.overwriteWhere agree.");
    }
}
