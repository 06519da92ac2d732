package io.rowferry.engine.verify;

import io.rowferry.engine.row.RowSink;
import io.rowferry.engine.table.Column;
import java.util.List;
import java.util.function.Consumer;

/** Counts the rows of one set that another lacks, in bounded memory. A row that is expected twice must be there twice. */
public final class MissingRows {
    private static final long MEMORY_BYTES = 4 << 20;

    private MissingRows() {}

    /** Each side passes its rows, which have these columns, to the sink that it is given. */
    public static long count(List<Column> columns, Consumer<RowSink> expected, Consumer<RowSink> present) {
        RowDigest digest = new RowDigest(columns);
        long[] missing = {0};
        try (RowSets sets = new RowSets(MEMORY_BYTES)) {
            expected.accept(row -> sets.add(line(true, digest.of(row))));
            present.accept(row -> sets.add(line(false, digest.of(row))));
            sets.compare(difference -> missing[0] += difference.how() == Difference.How.EXTRA ? 0 : 1);
        }
        return missing[0];
    }

    private static RowSets.Line line(boolean expected, RowDigest.Hash hash) {
        return new RowSets.Line(expected, hash, hash, "");
    }
}
