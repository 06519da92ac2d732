package io.rowferry.engine.row;

import io.rowferry.engine.failure.Failure;
import io.rowferry.engine.failure.Reason;
import java.nio.ByteBuffer;
import java.util.OptionalInt;
import java.util.function.Consumer;

/** Takes the rows that a connector reads. What it is given is valid only during the call. */
@FunctionalInterface
public interface RowSink {
    void accept(Cell[] row);

    /** A sink that goes on after a row that the source could not make out. */
    static RowSink of(Consumer<DirtyRow> refused, RowSink rows) {
        return new RowSink() {
            @Override
            public void accept(Cell[] row) {
                rows.accept(row);
            }

            @Override
            public void refuse(DirtyRow row) {
                refused.accept(row);
            }
        };
    }

    /** The most rows that a driver should fetch at once, where the task says so. */
    default OptionalInt fetchSize() {
        return OptionalInt.empty();
    }

    /** Takes a row in the source's binary format, framed as in a {@link RowBatch}. By default each value becomes a cell. */
    default void acceptFramed(byte[] row, int from, int to) {
        RowBatch batch = new RowBatch();
        batch.addFramed(row, from, to);
        Cell[] cells = Cell.row(ByteBuffer.wrap(row).getShort(from));
        batch.read(0, cells, false);
        accept(cells);
    }

    /** Takes the place of a row that the source could not make out. */
    default void refuse(DirtyRow row) {
        throw new Failure(Reason.DIRTY_ROWS, "A row cannot be read: " + row.cause() + ".", row.values(), null);
    }
}
