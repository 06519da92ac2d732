package io.rowferry.engine.verify;

import io.rowferry.engine.row.RowSink;
import io.rowferry.engine.table.Column;
import java.util.List;
import java.util.function.Consumer;

/** Counts the rows of one set that another lacks, in bounded memory. A row that is expected twice must be there twice. */
public final class MissingRows {

    private MissingRows() {}

    /** Each side passes its rows, which have these columns, to the sink that it is given. */
    public static long count(List<Column> columns, Consumer<RowSink> expected, Consumer<RowSink> present) {
        long[] missing = {0};
        MatchListener counter = (how, row, differs) -> missing[0] += how == Difference.How.EXTRA ? 0 : 1;
        try (RowMatcher rows = new RowMatcher(RowForm.byMeaning(columns, List.of()), false, () -> null, counter)) {
            expected.accept(row -> rows.offer(true, row));
            present.accept(row -> rows.offer(false, row));
            rows.finish();
        }
        return missing[0];
    }
}
