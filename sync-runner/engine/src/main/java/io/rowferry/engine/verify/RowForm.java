package io.rowferry.engine.verify;

import io.rowferry.engine.connector.OldRows;
import io.rowferry.engine.connector.WritePlan;
import io.rowferry.engine.row.Cell;
import io.rowferry.engine.row.RowBatch;
import io.rowferry.engine.table.Column;
import io.rowferry.engine.table.Trait;
import io.rowferry.engine.value.Conversion;
import io.rowferry.engine.value.DirtyValue;
import io.rowferry.engine.value.NormalForms;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Says when two rows with the same columns are equal, although different engines have written out their values. One
 * thread may use it.
 */
public final class RowForm {
    private final Conversion[] forms;
    private final int[] keyIndexes;
    private final int[] allIndexes;
    private final boolean dynamic;
    private boolean hasAddresses;
    private final Cell one = new Cell();
    private final Cell other = new Cell();
    private final Cell[] normal;
    private final RowBatch framed = new RowBatch();
    private final MessageDigest sha = Fingerprint.sha256();

    RowForm(List<Column> columns, List<Column> key, Function<Column, Conversion> form) {
        forms = columns.stream().map(form).toArray(Conversion[]::new);
        allIndexes = IntStream.range(0, forms.length).toArray();
        keyIndexes = key.stream().mapToInt(columns::indexOf).toArray();
        dynamic = !columns.isEmpty() && columns.get(0).type().has(Trait.DYNAMIC);
        normal = Cell.row(forms.length);
    }

    /** Rows are equal if they mean the same. So 1.0 equals 1.00, and JSON may have its keys in another order. */
    public static RowForm byMeaning(List<Column> columns, List<Column> key) {
        return new RowForm(columns, key, column -> NormalForms.of(column.type()));
    }

    /** Rows are equal only if writing one of them in place of the other would leave the target exactly as it is. */
    public static RowForm asStored(WritePlan plan) {
        RowForm form = new RowForm(
                plan.columns(),
                plan.key(),
                column -> plan.has(WritePlan.Option.BINARY) ? Conversion.NONE : NormalForms.asStored(column.type()));
        form.hasAddresses = !form.hasKey();
        return form;
    }

    /**
     * Whether nearly all these rows come in the order of their keys, as those with serial ids do. A target that several
     * readers have filled has them in another order, so it is then best read by its key.
     */
    public boolean ascend(RowBatch rows) {
        Cell[] cells = Cell.row(width());
        byte[] previous = {};
        int descents = 0;
        for (int i = 0; i < rows.rows(); i++) {
            byte[] key = normalKey(read(rows.data(), rows.start(i), cells));
            descents += Arrays.compareUnsigned(key, previous) < 0 ? 1 : 0;
            previous = key;
        }
        return hasKey() && rows.rows() > 1 && descents <= rows.rows() / 10;
    }

    int width() {
        return forms.length;
    }

    /** Whether each of the target's rows ends with its address. See {@link OldRows#read}. */
    boolean hasAddresses() {
        return hasAddresses;
    }

    boolean hasKey() {
        return keyIndexes.length > 0;
    }

    /** Points the cells at the values of a framed row, and returns them. */
    Cell[] read(byte[] data, int start, Cell[] cells) {
        RowBatch.read(data, start, cells, dynamic);
        return cells;
    }

    boolean equal(Cell[] left, Cell[] right) {
        for (int i = 0; i < forms.length; i++) {
            if (!equal(left, right, i)) {
                return false;
            }
        }
        return true;
    }

    boolean equal(Cell[] left, Cell[] right, int column) {
        return left[column].isSameAs(right[column])
                || normalize(left, column, one).isSameAs(normalize(right, column, other));
    }

    /** Whether the rows have a key, and it is the same. */
    boolean haveOneKey(Cell[] left, Cell[] right) {
        for (int index : keyIndexes) {
            if (!equal(left, right, index)) {
                return false;
            }
        }
        return hasKey();
    }

    /** Returns bytes that are equal for equal keys. */
    byte[] normalKey(Cell[] row) {
        return frame(Cell.pick(normalCells(row, keyIndexes), keyIndexes));
    }

    /** Returns cells that are the same for equal rows. They are valid until the next call. */
    Cell[] normalCells(Cell[] row) {
        return normalCells(row, allIndexes);
    }

    private Cell[] normalCells(Cell[] row, int[] indexes) {
        for (int index : indexes) {
            normalize(row, index, normal[index]);
        }
        return normal;
    }

    /** Returns the first 128 bits of the SHA-256 of the row's values. They are part of stored state, so they must never change. */
    RowDigest.Hash digest(Cell[] row) {
        framed.clear();
        framed.add(normalCells(row));
        sha.update(framed.data(), 0, framed.size());
        ByteBuffer hash = ByteBuffer.wrap(sha.digest());
        return new RowDigest.Hash(hash.getLong(), hash.getLong());
    }

    /** Returns the row with NULL in every column outside the key. Without a key, that is the whole row, or its address. */
    Cell[] keyOnly(Cell[] row) {
        Cell[] cells = new Cell[width()];
        one.setNull();
        Arrays.fill(cells, one);
        if (row.length > width()) {
            cells[0] = row[width()];
            return cells;
        }
        for (int index : hasKey() ? keyIndexes : allIndexes) {
            cells[index] = row[index];
        }
        return cells;
    }

    byte[] frame(Cell[] row) {
        framed.clear();
        framed.add(row);
        return Arrays.copyOf(framed.data(), framed.size());
    }

    private Cell normalize(Cell[] row, int column, Cell result) {
        result.set(row[column]);
        try {
            if (!result.isNull()) {
                forms[column].apply(result);
            }
        } catch (DirtyValue | NumberFormatException e) {
            // A value with no normal form is equal only to its own bytes.
            result.set(row[column]);
        }
        return result;
    }
}
