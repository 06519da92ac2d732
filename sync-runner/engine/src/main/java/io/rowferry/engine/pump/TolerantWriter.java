package io.rowferry.engine.pump;

import io.rowferry.engine.connector.RowWriter;
import io.rowferry.engine.connector.WritePlan;
import io.rowferry.engine.failure.RowsRefused;
import io.rowferry.engine.reject.RejectIsolator;
import io.rowferry.engine.row.Cell;
import io.rowferry.engine.row.RowRange;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * Writes rows that are kept in memory, so that they can be written again after a refusal. It passes on the rows that
 * the target refuses.
 */
final class TolerantWriter {
    /** Asking the writer for suspects costs about as much as finding this many bad rows by trial. */
    private static final int WORTH_ASKING = 3;

    private final RowWriter writer;
    private final RejectIsolator isolation;
    private final RejectedRowDecoder refusals;
    private int refusedLastTime;

    /** False once the suspects have turned out to miss most of the rows that the target refuses. */
    private boolean foreseeable = true;

    TolerantWriter(RowWriter writer, WritePlan plan, BiConsumer<Cell[], RowsRefused> dirty) {
        this.writer = writer;
        isolation = new RejectIsolator(writer::undoable);
        refusals = new RejectedRowDecoder(writer, plan, dirty);
    }

    /** Writes each suspect by itself, so that it cannot make the write of other rows fail. */
    void write(List<RowRange> rows) {
        boolean asks = foreseeable && refusedLastTime >= WORTH_ASKING;
        List<Long> suspects = asks ? writer.suspects(rows.iterator()) : List.of();
        refusedLastTime = 0;
        List<RowRange> others = new ArrayList<>();
        long from = 0;
        for (long suspect : suspects) {
            others.addAll(between(rows, from, suspect));
            from = suspect + 1;
        }
        others.addAll(between(rows, from, Long.MAX_VALUE));
        write(others, isolation);
        foreseeable &= !asks || refusedLastTime < Math.max(WORTH_ASKING, suspects.size());
        suspects.forEach(suspect -> write(between(rows, suspect, suspect + 1), new RejectIsolator(writer::undoable)));
        refusals.flush();
    }

    private void write(List<RowRange> rows, RejectIsolator way) {
        way.write(
                rows.stream().mapToLong(RowRange::rows).sum(),
                (from, to) -> writer.write(between(rows, from, to).iterator()),
                (index, refusal) -> {
                    refusedLastTime++;
                    refusals.add(between(rows, index, index + 1).get(0), refusal);
                });
    }

    private static List<RowRange> between(List<RowRange> rows, long from, long to) {
        List<RowRange> slices = new ArrayList<>();
        long start = 0;
        for (RowRange slice : rows) {
            long first = Math.max(from - start, 0);
            long last = Math.min(to - start, slice.rows());
            if (first < last) {
                slices.add(new RowRange(slice.batch(), slice.from() + (int) first, slice.from() + (int) last));
            }
            start += slice.rows();
        }
        return slices;
    }
}
