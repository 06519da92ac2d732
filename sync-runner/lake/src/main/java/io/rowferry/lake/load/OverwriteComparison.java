package io.rowferry.lake.load;

import io.rowferry.engine.failure.Background;
import io.rowferry.engine.table.Column;
import io.rowferry.engine.verify.Checksum;
import io.rowferry.engine.verify.RowDigest;
import io.rowferry.lake.scan.Scans;
import io.rowferry.lake.value.LakeTypes;
import java.util.List;
import java.util.function.Function;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types.NestedField;

/** Finds out whether an Overwrite would replace rows with themselves, in which case it need not commit any. */
record OverwriteComparison(BaseTable table, List<Column> columns, UnwrittenValues unwritten) {

    /** Returns true if the new rows are exactly the old rows that would go, in any order. */
    boolean findsNoChange(NewRows newRows, List<OldFile> oldFiles) {
        List<OldFile> replaced =
                oldFiles.stream().filter(file -> !file.removed().isEmpty()).toList();
        if (replaced.stream()
                .anyMatch(file -> file.task().file().specId() != table.spec().specId())) {
            return false;
        }
        Checksum added = new Checksum();
        Checksum removed = new Checksum();
        RowHasher hasher = hasher();
        boolean comparable = Background.beside(
                "new-rows",
                () -> newRows.read(columns, (row, position) -> added.add(hasher.ofNewRow(row))),
                () -> replaced.stream().allMatch(file -> addRemovedRows(file, removed)));
        return comparable && added.sum().equals(removed.sum());
    }

    /** Returns false if one of the rows has a value in a column that the run does not write. */
    private boolean addRemovedRows(OldFile file, Checksum sum) {
        RowHasher hasher = hasher();
        List<NestedField> fields = Scans.union(hasher.fields(), unwritten.fields());
        Function<Record, RowDigest.Hash> hashes = hasher.ofOldRows(fields);
        return Scans.readToCompare(table, file.task(), hasher.fields(), unwritten.fields(), (row, position) -> {
            if (!file.removed().contains(position)) {
                return true;
            }
            sum.add(hashes.apply(row));
            return unwritten.areBlankIn(row);
        });
    }

    private RowHasher hasher() {
        return new RowHasher(LakeTypes.fields(table.schema(), columns));
    }
}
