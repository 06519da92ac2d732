package io.rowferry.engine.pump;

import io.rowferry.engine.row.DirtyRow;
import io.rowferry.engine.row.RowBatch;
import java.util.ArrayList;
import java.util.List;

/** What a reader hands to the writer at once. It is emptied and used again. */
final class WriteBatch {
    final RowBatch rows = new RowBatch();
    final RowBatch keys = new RowBatch();
    final List<DirtyRow> rejects = new ArrayList<>();
    private int rejectBytes;

    void reject(DirtyRow row) {
        rejects.add(row);
        rejectBytes += 200 + 2 * row.values().length();
    }

    int size() {
        return rows.size() + keys.size() + rejectBytes;
    }

    void clear() {
        rows.clear();
        keys.clear();
        rejects.clear();
        rejectBytes = 0;
    }
}
