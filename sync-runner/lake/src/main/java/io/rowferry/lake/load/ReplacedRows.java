package io.rowferry.lake.load;

import io.rowferry.engine.row.ExternalSorter;
import io.rowferry.engine.verify.RowDigest;
import io.rowferry.lake.scan.RowPosition;
import io.rowferry.lake.scan.Scans;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * The old rows that new rows would replace, each paired with its new row. Reading them tells which rows have not changed,
 * and gives an Upsert the values of the columns that it does not write.
 */
final class ReplacedRows implements AutoCloseable {
    /** Comparing a file's rows may cost this many reads, however few of them are unchanged. */
    private static final int FREE_READS = 50_000;

    /** Beyond that, a row that is not rewritten is worth this many reads. */
    private static final int READS_PER_UNCHANGED_ROW = 50;

    private final BaseTable table;
    private final RowHasher hasher;
    private final UnwrittenValues unwritten;
    private final boolean passesValues;
    private final ExternalSorter pairs = new ExternalSorter();
    private final RowPositions oldRows = new RowPositions();
    private boolean tableChanges;
    private long changedRows;
    private boolean comparedAll = true;

    /** {@code passesValues} is true if the unwritten columns keep their old values. */
    ReplacedRows(BaseTable table, RowHasher hasher, UnwrittenValues unwritten, boolean passesValues) {
        this.table = table;
        this.hasher = hasher;
        this.unwritten = unwritten;
        this.passesValues = passesValues;
    }

    /**
     * Returns true if the two rows are known to be equal. If the old row has no hash yet, {@link #findUnchanged} compares
     * them later. A new row without a hash equals no old row.
     */
    boolean pair(OldRow oldRow, RowPosition newRow, RowDigest.@Nullable Hash newRowHash) {
        if (oldRow.hash() != null) {
            return compare(oldRow.hash(), newRowHash, true);
        }
        oldRows.add(oldRow.at());
        pairs.add(oldRow.at().bytes(), RowHasher.entry(newRow, newRowHash));
        return false;
    }

    private boolean compare(RowDigest.Hash oldRow, RowDigest.@Nullable Hash newRow, boolean otherColumnsStay) {
        boolean equal = otherColumnsStay && oldRow.equals(newRow);
        changedRows += equal || newRow == null ? 0 : 1;
        return equal;
    }

    /**
     * Passes on the old and the new position of unchanged rows. As long as the run may change nothing, it finds them all.
     * Afterwards it stops reading a file when rewriting its few unchanged rows is cheaper.
     *
     * @param changesAnyway true if the run is already known to add or delete a row
     */
    void findUnchanged(List<OldFile> files, boolean changesAnyway, BiConsumer<RowPosition, RowPosition> unchanged) {
        tableChanges = changesAnyway;
        ExternalSorter.Sorted sorted = pairs.sorted();
        for (int number = 0; number < files.size(); number++) {
            RoaringBitmap positions = oldRows.in(number);
            if (!positions.isEmpty() && isWorthReading(positions.last(), positions.getLongCardinality())) {
                read(files.get(number).task(), number, sorted, unchanged);
            }
            while (sorted.hasNext()
                    && RowPosition.read(ByteBuffer.wrap(sorted.peekKey())).file() == number) {
                sorted.next();
                comparedAll = false;
            }
        }
    }

    /** Returns how many of the compared rows have changed, or null if some were not compared. */
    @Nullable
    Long changedRows() {
        return comparedAll ? changedRows : null;
    }

    private boolean isWorthReading(long rows, long unchangedRows) {
        return !tableChanges
                || (passesValues && !unwritten.fields().isEmpty())
                || rows <= FREE_READS + READS_PER_UNCHANGED_ROW * unchangedRows;
    }

    private void read(
            FileScanTask file,
            int number,
            ExternalSorter.Sorted sorted,
            BiConsumer<RowPosition, RowPosition> unchanged) {
        RoaringBitmap positions = oldRows.in(number);
        int last = positions.last();
        long[] found = {0};
        List<NestedField> fields = Scans.union(hasher.fields(), unwritten.fields());
        Function<Record, RowDigest.Hash> hashes = hasher.ofOldRows(fields);
        Scans.readToCompare(table, file, hasher.fields(), unwritten.fields(), (row, position) -> {
            if (positions.contains(position)) {
                ByteBuffer pair = ByteBuffer.wrap(sorted.next());
                RowPosition newRow = RowPosition.read(pair);
                if (compare(
                        hashes.apply(row), RowHasher.readIfPresent(pair), passesValues || unwritten.areBlankIn(row))) {
                    found[0]++;
                    unchanged.accept(new RowPosition(number, position), newRow);
                } else {
                    tableChanges = true;
                    if (passesValues) {
                        unwritten.pass(row, newRow);
                    }
                }
            }
            return position < last && isWorthReading(position, found[0]);
        });
    }

    @Override
    public void close() {
        pairs.close();
    }
}
