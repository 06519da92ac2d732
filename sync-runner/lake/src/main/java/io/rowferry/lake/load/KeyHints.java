package io.rowferry.lake.load;

import static java.util.Objects.requireNonNull;

import io.rowferry.engine.row.Cell;
import io.rowferry.engine.value.DirtyValue;
import io.rowferry.lake.scan.Pushdown;
import io.rowferry.lake.value.IcebergValues;
import java.util.List;
import java.util.zip.CRC32C;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** A small summary of a run's keys. It rules out most of the files and rows that have none of them. */
final class KeyHints {
    private static final int HASH_BITS = 26;

    private final List<NestedField> fields;
    private final List<IcebergValues.Parser> parsers;
    private final CRC32C crc = new CRC32C();
    private final @Nullable Object[] least;
    private final @Nullable Object[] greatest;
    private @Nullable RoaringBitmap hashes = new RoaringBitmap();
    private boolean any;

    KeyHints(List<NestedField> fields) {
        this.fields = fields;
        parsers =
                fields.stream().map(field -> IcebergValues.parser(field.type())).toList();
        least = new Object[fields.size()];
        greatest = new Object[fields.size()];
    }

    /** The key has no NULL. {@code stored} is the form that {@link SortKeys} gives it. */
    void add(Cell[] key, Cell[] stored) {
        try {
            for (int i = 0; i < key.length; i++) {
                if (Pushdown.isOrdered(fields.get(i).type())) {
                    Object value = requireNonNull(parsers.get(i).parse(key[i]));
                    least[i] = least[i] == null || compare(value, least[i]) < 0 ? value : least[i];
                    greatest[i] = greatest[i] == null || compare(value, greatest[i]) > 0 ? value : greatest[i];
                }
            }
            any = true;
            if (hashes != null) {
                hashes.add(hash(stored));
            }
        } catch (DirtyValue e) {
            // The table cannot hold this key, so no old row has it.
        }
    }

    @SuppressWarnings("unchecked") // two values of one ordered type
    private static int compare(Object one, Object other) {
        return one instanceof String text
                ? Comparators.charSequences().compare(text, (String) other)
                : ((Comparable<Object>) one).compareTo(other);
    }

    private int hash(Cell[] stored) {
        crc.reset();
        for (Cell cell : stored) {
            crc.update(cell.bytes(), cell.from(), cell.length());
        }
        return (int) (crc.getValue() >>> (Integer.SIZE - HASH_BITS));
    }

    /** Returns true for every key that was added, and for few others. */
    boolean mayHave(Cell[] stored) {
        return hashes == null || hashes.contains(hash(stored));
    }

    /** Frees nearly all the memory. From now on, only the {@link #range} rules anything out. */
    void dropHashes() {
        hashes = null;
    }

    /** Returns an expression that is true of every row which has one of the keys. */
    Expression range() {
        Expression range = any ? Expressions.alwaysTrue() : Expressions.alwaysFalse();
        for (int i = 0; i < least.length; i++) {
            if (least[i] != null) {
                range = Expressions.and(
                        range,
                        Pushdown.compare(Expression.Operation.GT_EQ, fields.get(i), least[i]),
                        Pushdown.compare(Expression.Operation.LT_EQ, fields.get(i), requireNonNull(greatest[i])));
            }
        }
        return range;
    }
}
