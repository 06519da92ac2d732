package io.rowferry.engine.verify;

import io.rowferry.api.run.Json;
import io.rowferry.engine.connector.WritePlan;
import io.rowferry.engine.plan.RowConverter;
import io.rowferry.engine.plan.TransferPlan;
import io.rowferry.engine.row.Cell;
import io.rowferry.engine.row.DirtyRow;
import io.rowferry.engine.row.RowSink;
import io.rowferry.engine.table.Column;
import io.rowferry.engine.value.DirtyValue;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Compares what a task would write now with what its target holds. */
public final class Comparison {
    private static final long MEMORY_BYTES = 4L << 20;

    private final TransferPlan transfer;
    private final List<Column> key;
    private final int[] keyIndexes;
    private final RowDigest rowDigest;
    private final RowDigest keyDigest;
    private long sourceRows;
    private long targetRows;

    public Comparison(TransferPlan transfer) {
        this.transfer = transfer;
        WritePlan write = transfer.write();
        key = write.key().isEmpty() ? write.columns() : write.key();
        keyIndexes = key.stream().mapToInt(write.columns()::indexOf).toArray();
        rowDigest = new RowDigest(write.columns());
        keyDigest = new RowDigest(key);
    }

    /**
     * Reads both ends and reports each row that differs.
     *
     * @param deletes tells the source's rows that stand for a deletion, and so must not be in the target
     */
    public void run(
            Consumer<RowSink> source,
            Consumer<RowSink> target,
            Predicate<Cell[]> deletes,
            Consumer<Difference> differences) {
        RowConverter converter = new RowConverter(transfer);
        try (RowSets sets = new RowSets(MEMORY_BYTES)) {
            Consumer<DirtyRow> unreadable = row -> {
                sourceRows++;
                differences.accept(new Difference(Difference.How.MISSING, transfer.withholds() ? "{}" : row.values()));
            };
            source.accept(RowSink.of(unreadable, row -> {
                sourceRows++;
                if (deletes.test(row)) {
                    return;
                }
                try {
                    sets.add(line(true, converter.convert(row)));
                } catch (DirtyValue e) {
                    dirty(converter, row, sets, differences);
                }
            }));
            target.accept(row -> {
                targetRows++;
                sets.add(line(false, row));
            });
            sets.compare(differences);
        }
    }

    public long sourceRows() {
        return sourceRows;
    }

    public long targetRows() {
        return targetRows;
    }

    /** A row that cannot arrive is equal to none of the target's, but its key may be there. */
    private void dirty(RowConverter converter, Cell[] row, RowSets sets, Consumer<Difference> differences) {
        try {
            if (!transfer.write().key().isEmpty()) {
                Cell[] cells = converter.convertKey(row);
                RowDigest.Hash unequal = new RowDigest.Hash(0, sourceRows);
                sets.add(new RowSets.Line(true, keyDigest.of(cells), unequal, shown(key, cells)));
                return;
            }
        } catch (DirtyValue e) {
            // Not even its key could be in the target.
        }
        differences.accept(
                new Difference(Difference.How.MISSING, shown(transfer.shownSources(), converter.masked(row))));
    }

    private RowSets.Line line(boolean source, Cell[] row) {
        Cell[] cells = new Cell[keyIndexes.length];
        Arrays.setAll(cells, i -> row[keyIndexes[i]]);
        return new RowSets.Line(source, keyDigest.of(cells), rowDigest.of(row), shown(key, cells));
    }

    private static String shown(List<Column> columns, Cell[] cells) {
        return Json.write(DirtyRow.json(columns, cells));
    }
}
