package io.rowferry.engine.pump;

import io.rowferry.engine.connector.RowWriter;
import io.rowferry.engine.connector.WritePlan;
import io.rowferry.engine.failure.RowsRefused;
import io.rowferry.engine.row.Cell;
import io.rowferry.engine.row.RowBatch;
import io.rowferry.engine.row.RowRange;
import io.rowferry.engine.table.Trait;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Passes on the values of rows that the target refused. Binary rows are collected first, so that the target can convert
 * many of them to text at once.
 */
final class RejectedRowDecoder {
    /** This is kept small, so that a run that has passed its limit of dirty rows still ends early. */
    private static final int MAX_WAITING = 64;

    private final RowWriter writer;
    private final WritePlan plan;
    private final BiConsumer<Cell[], RowsRefused> dirty;
    private final RowBatch waiting = new RowBatch();

    /** The refusal that all the waiting rows have in common. */
    private @Nullable RowsRefused shared;

    RejectedRowDecoder(RowWriter writer, WritePlan plan, BiConsumer<Cell[], RowsRefused> dirty) {
        this.writer = writer;
        this.plan = plan;
        this.dirty = dirty;
    }

    void add(RowRange row, RowsRefused refusal) {
        if (refusal.duplicate()) {
            throw refusal;
        }
        if (!plan.has(WritePlan.Option.BINARY)) {
            handOn(row, refusal);
            return;
        }
        if (shared != null
                && !(shared.cause().equals(refusal.cause()) && Objects.equals(shared.column(), refusal.column()))) {
            flush();
        }
        shared = refusal;
        RowBatch batch = row.batch();
        waiting.addFramed(batch.data(), batch.start(row.from()), batch.start(row.to()));
        if (waiting.rows() == MAX_WAITING) {
            flush();
        }
    }

    void flush() {
        if (shared != null) {
            handOn(writer.toText(waiting).all(), shared);
            waiting.clear();
            shared = null;
        }
    }

    private void handOn(RowRange rows, RowsRefused refusal) {
        Cell[] row = Cell.row(plan.columns().size());
        for (int i = rows.from(); i < rows.to(); i++) {
            rows.batch().read(i, row, plan.columns().get(0).type().has(Trait.DYNAMIC));
            dirty.accept(row, refusal);
        }
    }
}
