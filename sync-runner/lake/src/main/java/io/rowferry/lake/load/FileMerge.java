package io.rowferry.lake.load;

import static java.util.Objects.requireNonNull;

import io.rowferry.api.failure.Reason;
import io.rowferry.engine.connector.PublishResult;
import io.rowferry.engine.connector.WriteMode;
import io.rowferry.engine.connector.WritePlan;
import io.rowferry.engine.connector.WritePlan.Option;
import io.rowferry.engine.failure.Background;
import io.rowferry.engine.failure.RowsRefused;
import io.rowferry.engine.row.DirtyRow;
import io.rowferry.engine.row.ExternalSorter;
import io.rowferry.engine.verify.RowDigest;
import io.rowferry.lake.scan.BoundFilter;
import io.rowferry.lake.scan.RowPosition;
import io.rowferry.lake.scan.Scans;
import io.rowferry.lake.value.LakeTypes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/** Works out how a run's rows change one snapshot. The keys of both sides are sorted on disk, and then merged. */
final class FileMerge implements AutoCloseable {
    private final BaseTable table;
    private final WritePlan plan;
    private final WriteMode mode;
    private final BoundFilter scope;
    private final RunKeys keys;
    private final NewRows newRows;
    private final @Nullable DeletionMarks marks;
    private final boolean upsert;
    private final RowHasher hasher;
    private final UnwrittenValues unwritten;
    private final ReplacedRows replacedRows;
    private final List<OldFile> oldFiles = new ArrayList<>();
    private final ExternalSorter oldKeys = new ExternalSorter();
    private final RowPositions leftOut = new RowPositions();
    private long skipped;
    private long deleted;
    private long replaced;

    /** Whether the old rows are hashed while their keys are read, which spares a second reading. */
    private boolean hashesOldRows;

    FileMerge(BaseTable table, PreparedLoad load) {
        this.table = table;
        plan = load.plan();
        mode = plan.mode();
        scope = load.scope();
        keys = load.keys();
        newRows = load.rows();
        marks = load.marks();
        upsert = load.upsert();
        hasher = new RowHasher(LakeTypes.fields(table.schema(), plan.columns()));
        unwritten = new UnwrittenValues(UnwrittenValues.columns(table, plan));
        replacedRows = new ReplacedRows(table, hasher, unwritten, upsert);
    }

    SnapshotChange run(Output output) {
        boolean keyed = !plan.key().isEmpty();
        // A plain Overwrite replaces whole files, so that the table gets no delete files.
        boolean rowByRow = upsert || marks != null;
        boolean matches = keyed
                && (!mode.overwrites()
                        || rowByRow
                        || keys.anyListed()
                        || (plan.keyIsConstraint() && !scope.isAlwaysTrue()));
        boolean hasSnapshot = table.currentSnapshot() != null;
        boolean mayKeepRows = hasSnapshot && !plan.has(Option.CLEAR_WITHHELD);
        boolean readsKeys = keyed
                && ((matches && hasSnapshot)
                        || !plan.has(Option.EXACT_KEY)
                        || mode.lists(WriteMode.Keys.DELETED_BY_OPERATION));
        RowHasher newRowHasher = rowByRow && mayKeepRows ? new RowHasher(hasher.fields()) : null;
        Runnable readNewKeys = readsKeys ? () -> keys.addRows(newRows, plan, newRowHasher) : () -> {};
        // Such a run will want nearly every old row, so both sides are read at once.
        boolean whole = matches && bringsMostRows();
        hashesOldRows = whole && newRowHasher != null && unwritten.fields().isEmpty();
        Expression filter;
        List<FileScanTask> files;
        if (whole) {
            keys.dropHints();
            filter = Expressions.alwaysTrue();
            files = Background.beside("new-rows", readNewKeys, () -> scanOldFiles(filter, true));
        } else {
            readNewKeys.run();
            filter = Expressions.or(
                    mode.deletesUnlisted() ? scope.pushed() : Expressions.alwaysFalse(),
                    !matches ? Expressions.alwaysFalse() : readsKeys ? keys.range() : Expressions.alwaysTrue());
            files = scanOldFiles(filter, matches);
        }
        if (readsKeys) {
            match(rowByRow);
        }

        long written = newRows.count();
        long netLoss = deleted + replaced - written + skipped;
        Long updated = mode.appends() || !hasSnapshot ? Long.valueOf(0) : null;

        if (rowByRow) {
            replacedRows.findUnchanged(oldFiles, deleted > 0 || netLoss != 0, (oldRow, newRow) -> {
                oldFiles.get(oldRow.file()).removed().remove(oldRow.position());
                leftOut.add(newRow);
            });
            updated = mayKeepRows ? replacedRows.changedRows() : updated;
        } else if (mode.overwrites()
                && mayKeepRows
                && netLoss == 0
                && new OverwriteComparison(table, plan.columns(), unwritten).findsNoChange(newRows, oldFiles)) {
            return SnapshotChange.empty(filter, files, new PublishResult(0, 0, 0, 0, 0L));
        }
        SnapshotChange change = SnapshotChange.empty(
                filter,
                files,
                new PublishResult(0, skipped, matches ? deleted : Math.max(0, netLoss), netLoss, updated));
        change.added().addAll(newRows.toCommit(leftOut, unwritten));
        for (OldFile file : oldFiles) {
            change.added()
                    .addAll(output.copy(
                            table,
                            file.task(),
                            file.marked(),
                            (row, position) -> requireNonNull(marks).mark(row)));
            if (!file.removed().isEmpty()) {
                change.shrink(table, file.task(), file.kept(), output);
            }
        }
        return change;
    }

    /** Whether the run has about as many rows as the table, or more. An Append brings new keys, however many. */
    private boolean bringsMostRows() {
        Snapshot snapshot = table.currentSnapshot();
        return snapshot != null
                && snapshot.summary() != null
                && !mode.appends()
                && PropertyUtil.propertyAsLong(snapshot.summary(), SnapshotSummary.TOTAL_RECORDS_PROP, Long.MAX_VALUE)
                        <= newRows.count() * 3 / 2;
    }

    private List<FileScanTask> scanOldFiles(Expression filter, boolean matches) {
        List<FileScanTask> files = Scans.files(table, filter);
        files.forEach(file -> scanOldFile(file, matches));
        return files;
    }

    /** Decides on those rows of a file whose keys the run certainly lacks, and notes the others for the merge. */
    private void scanOldFile(FileScanTask task, boolean matches) {
        OldFile file = new OldFile(task);
        int number = oldFiles.size();
        oldFiles.add(file);
        if (!matches && scope.isAlwaysTrue() && task.deletes().isEmpty()) {
            file.live().add(0, task.file().recordCount());
            file.removed().or(file.live());
            deleted += task.file().recordCount();
            return;
        }
        List<NestedField> compared =
                Scans.union(matches ? keys.fields() : List.of(), hashesOldRows ? hasher.fields() : List.of());
        List<NestedField> tested = Scans.union(scope.fields(), marks == null ? List.of() : List.of(marks.column()));
        List<NestedField> fields = Scans.union(compared, tested);
        Function<Record, RowDigest.Hash> hashes = hasher.ofOldRows(fields);
        Function<Record, byte @Nullable []> sortKeys = keys.sortKeysOfOldRows(fields);
        Scans.readToCompare(table, task, compared, tested, (row, position) -> {
            file.live().add(position);
            OldRow oldRow = new OldRow(
                    new RowPosition(number, position),
                    scope.surelyHolds(row),
                    marks != null && marks.isMarked(row),
                    hashesOldRows ? hashes.apply(row) : null);
            byte[] key = matches ? sortKeys.apply(row) : null;
            if (key != null) {
                oldKeys.add(key, oldRow.bytes());
            } else {
                resolveUnreplaced(oldRow, false);
            }
            return true;
        });
        file.live().runOptimize();
    }

    private void match(boolean rowByRow) {
        ExternalSorter.Sorted newKeys = keys.sorted();
        ExternalSorter.Sorted oldRows = oldKeys.sorted();
        while (newKeys.hasNext() || oldRows.hasNext()) {
            byte[] key = !oldRows.hasNext()
                            || (newKeys.hasNext() && Arrays.compareUnsigned(newKeys.peekKey(), oldRows.peekKey()) < 0)
                    ? newKeys.peekKey()
                    : oldRows.peekKey();
            RowPosition row = null;
            RowDigest.Hash rowHash = null;
            boolean listed = false;
            while (newKeys.hasNextWith(key)) {
                ByteBuffer entry = ByteBuffer.wrap(newKeys.next());
                RowPosition next = RowPosition.read(entry);
                if (next.equals(RunKeys.LISTED)) {
                    listed = true;
                } else if (row == null) {
                    row = next;
                    rowHash = RowHasher.readIfPresent(entry);
                } else {
                    conflict(
                            next,
                            "two of the source's rows have one key"
                                    + (upsert ? ", and no incremental.cursor says which is later" : ""));
                }
            }
            if (row != null && listed && mode.lists(WriteMode.Keys.DELETED_BY_OPERATION)) {
                conflict(row, "one key is both written and deleted, and no incremental.cursor says which came last");
            }
            // Another writer may have left several rows with one key. All go, and only one is paired with the new row.
            for (boolean paired = false; oldRows.hasNextWith(key); ) {
                OldRow oldRow = OldRow.read(oldRows.next());
                if (row == null) {
                    resolveUnreplaced(oldRow, listed);
                } else if (mode.appends()) {
                    conflict(row, "the table has a row with its key");
                    row = null;
                } else if (oldRow.inScope()) {
                    replaced += oldRow.marked() ? 0 : 1;
                    if (rowByRow && !paired && replacedRows.pair(oldRow, row, oldRow.marked() ? null : rowHash)) {
                        leftOut.add(row);
                    } else {
                        oldFiles.get(oldRow.at().file())
                                .removed()
                                .add(oldRow.at().position());
                    }
                    paired = true;
                } else if (plan.keyIsConstraint()) {
                    conflict(row, "a row outside target.overwriteWhere has its key");
                }
            }
        }
    }

    /** Keeps, deletes or marks an old row that no new row replaces. */
    private void resolveUnreplaced(OldRow row, boolean keyIsListed) {
        boolean deletes = row.inScope() && mode.deletes(keyIsListed) && !row.marked();
        if (deletes || (row.inScope() && row.marked() && requireNonNull(marks).clearsValues())) {
            OldFile file = oldFiles.get(row.at().file());
            file.removed().add(row.at().position());
            if (marks != null) {
                file.marked().add(row.at().position());
            }
        }
        deleted += deletes ? 1 : 0;
    }

    private void conflict(RowPosition row, String cause) {
        if (mode.skipsConflicts()) {
            leftOut.add(row);
            skipped++;
            return;
        }
        newRows.read(plan.key(), (key, position) -> {
            if (position.equals(row)) {
                throw new RowsRefused(
                        Reason.DUPLICATE_KEY, cause, null, -1, "The key is " + DirtyRow.json(plan.key(), key));
            }
        });
        throw new IllegalStateException("A file has lost a row");
    }

    @Override
    public void close() {
        try (oldKeys;
                replacedRows) {
            unwritten.close();
        }
    }
}
