package io.rowferry.engine.row;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class BatchTest {
    @Test
    void growingFarPastFullCopiesEachByteOnlyAFewTimes() {
        RowBatch batch = new RowBatch();
        Cell[] row = Cell.row(1);
        row[0].set("x".repeat(1000));
        long copied = 0;
        while (batch.size() < 32 * RowBatch.FULL) {
            int room = batch.data().length;
            batch.add(row);
            copied += batch.data().length == room ? 0 : room;
        }
        assertThat(copied).isLessThan(3L * batch.size());
    }
}
