package io.rowferry.engine.verify;

import io.rowferry.engine.plan.ColumnMask;
import io.rowferry.engine.plan.TransferPlan;
import io.rowferry.engine.row.Cell;
import io.rowferry.engine.table.Column;
import io.rowferry.engine.table.ColumnType;
import io.rowferry.engine.table.Kind;
import io.rowferry.engine.value.NormalForms;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;

/** Hashes rows so that equal values give equal hashes, whichever engine wrote them out. For one thread. */
public final class RowDigest {
    private final RowForm form;

    public RowDigest(List<Column> columns) {
        this(RowForm.byMeaning(columns, List.of()));
    }

    private RowDigest(RowForm form) {
        this.form = form;
    }

    /** For rows that are equal only if their cells have the same bytes. */
    public static RowDigest ofBytes(int width) {
        return new RowDigest(Collections.nCopies(width, Column.of("", ColumnType.of(Kind.BYTES), true)));
    }

    /** For columns of the source, where the hashes are stored. They say no more of a masked value than the target does. */
    public static RowDigest masking(List<Column> columns, TransferPlan transfer) {
        return new RowDigest(new RowForm(
                columns,
                List.of(),
                column -> transfer.maskedField(column)
                        .map(field -> field.pairing().mask())
                        .map(ColumnMask::beforeDigest)
                        .orElseGet(() -> NormalForms.of(column.type()))));
    }

    /** 128 bits of a hash. */
    public record Hash(long high, long low) {
        public static final int BYTES = 2 * Long.BYTES;

        public byte[] bytes() {
            return ByteBuffer.allocate(BYTES).putLong(high).putLong(low).array();
        }
    }

    public Hash of(Cell[] row) {
        return form.digest(row);
    }
}
