package io.rowferry.lake.load;

import io.rowferry.api.failure.Reason;
import io.rowferry.engine.connector.WritePlan;
import io.rowferry.engine.connector.WritePlan.Option;
import io.rowferry.engine.failure.RowsRefused;
import io.rowferry.engine.row.Cell;
import io.rowferry.engine.row.DirtyRow;
import io.rowferry.engine.row.PartitionedRows;
import io.rowferry.engine.row.RowRange;
import io.rowferry.engine.row.SpareDisk;
import io.rowferry.engine.table.Column;
import io.rowferry.engine.value.DirtyValue;
import io.rowferry.lake.scan.BoundFilter;
import io.rowferry.lake.scan.RowPosition;
import io.rowferry.lake.scan.Scans;
import io.rowferry.lake.value.IcebergValues;
import io.rowferry.lake.value.LakeTypes;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericDataUtil;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * A run's rows, on their way into data files. Rows are held back in a temporary file if the table is partitioned, so
 * that only one file is open at a time. They are also held back, up to a limit, if they may turn out to be in the table
 * already. In a {@link RowPosition}, the held rows count as one more file after those that are written.
 */
final class NewRows implements AutoCloseable {
    private final BaseTable table;
    private final WritePlan plan;
    private final Output output;
    private final BoundFilter scope;
    private final IcebergValues.Parser[] parsers;
    private final int[] fieldIndexes;
    private final int[] all;
    private final int[] routingColumns;
    private final int[] refusableColumns;
    private final Record record;
    private final Cell[] row;
    private final PartitionKey partition;
    private final InternalRecordWrapper internal;
    private final PartitionedRows<PartitionKey> held = new PartitionedRows<>();
    private final List<DataFile> files = new ArrayList<>();
    private final Output.DataFiles<Record> recordFiles;

    /** Null for a table that needs records. */
    private final Output.@Nullable DataFiles<Cell[]> cellFiles;

    /** The cells of {@link #row} at the places of the table's columns. The others are NULL. */
    private final Cell[] tableRow;

    private long heldBytesLimit;

    NewRows(BaseTable table, WritePlan plan, BoundFilter scope, Output output) {
        this.table = table;
        this.plan = plan;
        this.scope = scope;
        this.output = output;
        Schema schema = table.schema();
        List<NestedField> fields = LakeTypes.fields(schema, plan.columns());
        fields.forEach(IcebergValues::requireKnown);
        parsers =
                fields.stream().map(field -> IcebergValues.parser(field.type())).toArray(IcebergValues.Parser[]::new);
        fieldIndexes = fields.stream().mapToInt(schema.columns()::indexOf).toArray();
        all = IntStream.range(0, fields.size()).toArray();
        routingColumns = IntStream.of(all)
                .filter(i ->
                        partitionsBy(table, fields.get(i)) || scope.fields().contains(fields.get(i)))
                .toArray();
        refusableColumns = IntStream.of(all)
                .filter(i -> IcebergValues.mayRefuse(fields.get(i).type()))
                .toArray();
        record = GenericRecord.create(schema);
        schema.columns().stream()
                .filter(field -> field.writeDefault() != null)
                .forEach(field -> record.setField(
                        field.name(), GenericDataUtil.internalToGeneric(field.type(), field.writeDefault())));
        row = Cell.row(fields.size());
        tableRow = Cell.row(schema.columns().size());
        IntStream.of(all).forEach(i -> tableRow[fieldIndexes[i]] = row[i]);
        recordFiles = output.records(table, table.spec());
        cellFiles = CellAppender.suits(table) ? output.cells(table) : null;
        partition = new PartitionKey(table.spec(), schema);
        internal = new InternalRecordWrapper(schema.asStruct());
        if (table.currentSnapshot() != null && !plan.mode().appends()) {
            heldBytesLimit = SpareDisk.bytes();
        }
    }

    static boolean partitionsBy(BaseTable table, NestedField column) {
        Set<Integer> ids = TypeUtil.indexById(Types.StructType.of(column)).keySet();
        return table.spec().fields().stream()
                .anyMatch(field -> !field.transform().isVoid() && ids.contains(field.sourceId()));
    }

    /** Throws {@link RowsRefused} for a value that Iceberg cannot hold. If the task tolerates dirty rows, it checks all rows before it writes any. */
    void write(Iterator<RowRange> rows) {
        Iterator<RowRange> slices = plan.has(Option.TOLERANT) && refusableColumns.length > 0 ? checked(rows) : rows;
        boolean partitioned = table.spec().isPartitioned();
        while (slices.hasNext()) {
            RowRange slice = slices.next();
            for (int i = slice.from(); i < slice.to(); i++) {
                slice.batch().read(i, row, false);
                fill(routingColumns, -1);
                if (!scope.surelyHolds(record)) {
                    throw plan.outsideScope();
                }
                if (partitioned) {
                    partition.partition(internal.wrap(record));
                    held.add(partition.copy(), row);
                } else if (heldBytesLimit > 0) {
                    held.add(partition, row);
                } else {
                    append(partition);
                }
            }
            if (!partitioned && held.bytes() > heldBytesLimit) {
                writeHeld();
            }
        }
    }

    private Iterator<RowRange> checked(Iterator<RowRange> rows) {
        List<RowRange> slices = new ArrayList<>();
        rows.forEachRemaining(slices::add);
        long index = 0;
        for (RowRange slice : slices) {
            for (int i = slice.from(); i < slice.to(); i++) {
                slice.batch().read(i, row, false);
                fill(refusableColumns, index++);
            }
        }
        return slices.iterator();
    }

    private void fill(int[] columns, long index) {
        for (int column : columns) {
            try {
                record.set(fieldIndexes[column], row[column].isNull() ? null : parsers[column].parse(row[column]));
            } catch (DirtyValue e) {
                throw new RowsRefused(
                        Reason.DIRTY_ROWS,
                        e.getMessage(),
                        plan.columns().get(column).name(),
                        index,
                        DirtyRow.json(plan.columns(), row).toString());
            }
        }
    }

    /** Writes the current row. */
    private void append(PartitionKey key) {
        if (cellFiles == null) {
            fill(all, -1);
            recordFiles.write(key, record);
        } else {
            fill(refusableColumns, -1);
            cellFiles.write(key, tableRow);
        }
    }

    private void finishInto(List<DataFile> complete) {
        complete.addAll(recordFiles.finish());
        if (cellFiles != null) {
            complete.addAll(cellFiles.finish());
        }
    }

    /** Writes all the held rows, and holds back no more. */
    void writeHeld() {
        held.forEach(row, this::append);
        held.clear();
        heldBytesLimit = 0;
    }

    /** Completes the open file, and returns the files that have been written. They lack the held rows. */
    List<FileScanTask> files() {
        finishInto(files);
        return Scans.uncommitted(table, files);
    }

    /** Completes the open file, and moves the held rows to disk. */
    void freeMemory() {
        finishInto(files);
        held.freeMemory();
    }

    /** Adds files that another pod has written, as if their rows had come here. */
    void adopt(List<DataFile> others) {
        finishInto(files);
        files.addAll(others);
        others.forEach(file -> output.locations().add(file.location()));
    }

    long count() {
        return held.rows()
                + files().stream().mapToLong(file -> file.file().recordCount()).sum();
    }

    /** Passes on some of the written columns of every row. */
    void read(List<Column> columns, BiConsumer<Cell[], RowPosition> rows) {
        List<NestedField> fields = LakeTypes.fields(table.schema(), columns);
        List<FileScanTask> written = files();
        for (int i = 0; i < written.size(); i++) {
            int file = i;
            Scans.read(table, written.get(i), fields, false, (stored, position) -> {
                rows.accept(Scans.cells(fields, stored), new RowPosition(file, position));
                return true;
            });
        }
        Cell[] wanted = columns.stream()
                .map(column -> row[plan.columns().indexOf(column)])
                .toArray(Cell[]::new);
        forEachHeld((key, at) -> rows.accept(wanted, at));
    }

    private void forEachHeld(BiConsumer<PartitionKey, RowPosition> rows) {
        long[] position = {0};
        held.forEach(row, key -> rows.accept(key, new RowPosition(files.size(), Math.toIntExact(position[0]++))));
    }

    /**
     * Returns the files that a snapshot must add. It writes the held rows, and rewrites the files that have a row to leave
     * out or to complete. It can be called again with other arguments.
     */
    List<DataFile> toCommit(RowPositions leftOut, UnwrittenValues unwritten) {
        List<DataFile> added = new ArrayList<>();
        List<FileScanTask> written = files();
        for (int i = 0; i < written.size(); i++) {
            int number = i;
            DataFile file = written.get(i).file();
            if (leftOut.in(i).isEmpty() && !unwritten.anyFor(i)) {
                added.add(file);
            } else {
                RoaringBitmap kept = RoaringBitmap.flip(leftOut.in(i), 0, file.recordCount());
                added.addAll(output.copy(
                        table,
                        written.get(i),
                        kept,
                        (stored, position) -> unwritten.fill(new RowPosition(number, position), stored)));
            }
        }
        RoaringBitmap heldLeftOut = leftOut.in(written.size());
        if (heldLeftOut.getLongCardinality() == held.rows()) {
            return added;
        }
        boolean passesValues = unwritten.anyFor(written.size());
        forEachHeld((key, at) -> {
            if (heldLeftOut.contains(at.position())) {
                return;
            }
            if (passesValues || cellFiles == null) {
                fill(all, -1);
                unwritten.fill(at, record);
                recordFiles.write(key, record);
            } else {
                append(key);
            }
        });
        finishInto(added);
        return added;
    }

    @Override
    public void close() {
        held.close();
    }
}
