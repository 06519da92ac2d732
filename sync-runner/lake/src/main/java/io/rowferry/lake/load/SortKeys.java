package io.rowferry.lake.load;

import io.rowferry.engine.row.Cell;
import io.rowferry.engine.verify.RowDigest;
import io.rowferry.lake.value.StoredValue;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * Gives each of a table's keys a few bytes, which only an equal key also has. A key with a NULL gets none, because it
 * equals no other. One thread may use it.
 */
final class SortKeys {
    private final StoredForm form;
    private final RowDigest digest;
    private final int[] floatColumns;
    private final StoredValue zero = new StoredValue();
    private final StoredValue negativeZero = new StoredValue();

    SortKeys(List<NestedField> fields) {
        form = new StoredForm(fields);
        digest = RowDigest.ofBytes(fields.size());
        floatColumns = IntStream.range(0, fields.size())
                .filter(i -> fields.get(i).type() instanceof Types.FloatType
                        || fields.get(i).type() instanceof Types.DoubleType)
                .toArray();
        zero.addDouble(0.0);
        negativeZero.addDouble(-0.0);
    }

    /** Returns the key in the form that {@link #of} takes, which is valid until the next call. */
    Cell @Nullable [] storedNew(Cell[] key) {
        return normal(form.ofNewRow(key));
    }

    /** The same for old rows. See {@link StoredForm#ofOldRows}. */
    Function<Record, Cell @Nullable []> storedOld(List<NestedField> read) {
        return form.ofOldRows(read).andThen(this::normal);
    }

    private Cell @Nullable [] normal(Cell[] key) {
        for (Cell cell : key) {
            if (cell.isNull()) {
                return null;
            }
        }
        for (int column : floatColumns) {
            key[column] = key[column].isSameAs(negativeZero.cell()) ? zero.cell() : key[column];
        }
        return key;
    }

    /** One short value is its own sort key, so ids that ascend are sorted already. A digest is a byte longer than any such value. */
    byte[] of(Cell[] key) {
        return key.length == 1 && key[0].length() <= RowDigest.Hash.BYTES
                ? key[0].copy()
                : Arrays.copyOf(digest.of(key).bytes(), RowDigest.Hash.BYTES + 1);
    }
}
