package io.rowferry.lake.load;

import io.rowferry.engine.connector.WritePlan;
import io.rowferry.engine.row.Cell;
import io.rowferry.engine.row.ExternalSorter;
import io.rowferry.engine.table.Column;
import io.rowferry.engine.verify.RowDigest;
import io.rowferry.lake.scan.RowPosition;
import io.rowferry.lake.value.LakeTypes;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** The keys of a run, in the order of their {@link SortKeys}: the keys of its rows, and those that it lists to delete or to keep. */
final class RunKeys implements AutoCloseable {
    /** Stands in for the position of a row, where a key is only listed. */
    static final RowPosition LISTED = new RowPosition(-1, 0);

    private final List<NestedField> fields;
    private final SortKeys sortKeys;
    private final ExternalSorter sorter = new ExternalSorter();
    private @Nullable KeyHints hints;
    private boolean anyListed;
    private boolean hasRows;

    RunKeys(Schema schema, List<Column> key) {
        fields = LakeTypes.fields(schema, key);
        sortKeys = new SortKeys(fields);
        hints = new KeyHints(fields);
    }

    List<NestedField> fields() {
        return fields;
    }

    boolean anyListed() {
        return anyListed;
    }

    /** Adds a key that the run lists without a row. */
    void list(Cell[] key) {
        anyListed = true;
        add(key, LISTED, null);
    }

    /** Adds the keys of the run's rows, unless it has already done so. Given a hasher, it also notes each row's hash. */
    void addRows(NewRows rows, WritePlan plan, @Nullable RowHasher hasher) {
        if (hasRows) {
            return;
        }
        hasRows = true;
        if (hasher == null) {
            rows.read(plan.key(), (key, position) -> add(key, position, null));
            return;
        }
        int[] indexes = plan.key().stream().mapToInt(plan.columns()::indexOf).toArray();
        Cell[] key = new Cell[indexes.length];
        rows.read(plan.columns(), (row, position) -> {
            Arrays.setAll(key, i -> row[indexes[i]]);
            add(key, position, hasher.ofNewRow(row));
        });
    }

    private void add(Cell[] key, RowPosition position, RowDigest.@Nullable Hash rowHash) {
        Cell[] stored = sortKeys.storedNew(key);
        if (stored != null) {
            sorter.add(sortKeys.of(stored), RowHasher.entry(position, rowHash));
            if (hints != null) {
                hints.add(key, stored);
            }
        }
    }

    /**
     * Returns a function for one thread, which takes records with these fields. It gives null for most keys that the run
     * does not have, so that a small run hashes and sorts only a little of a large table.
     */
    Function<Record, byte @Nullable []> sortKeysOfOldRows(List<NestedField> read) {
        SortKeys own = new SortKeys(fields);
        return own.storedOld(read)
                .andThen(key -> key != null && (hints == null || hints.mayHave(key)) ? own.of(key) : null);
    }

    /** Returns an expression that is true of every row which has one of the keys. */
    Expression range() {
        return hints == null ? Expressions.alwaysTrue() : hints.range();
    }

    /** From now on, any old row may have one of the keys. */
    void dropHints() {
        hints = null;
    }

    void freeMemory() {
        sorter.freeMemory();
    }

    /** Frees the memory. The merge is repeated only if another writer commits first, and then needs only the keys' range. */
    void endMerge() {
        if (hints != null) {
            hints.dropHashes();
        }
        freeMemory();
    }

    /** Returns each key's {@link RowPosition}, followed by the hash of its row if that was noted, by its sort key. */
    ExternalSorter.Sorted sorted() {
        return sorter.sorted();
    }

    @Override
    public void close() {
        sorter.close();
    }
}
