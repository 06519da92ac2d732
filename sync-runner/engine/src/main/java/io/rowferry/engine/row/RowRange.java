package io.rowferry.engine.row;

/** The rows of a batch from {@code from}, inclusive, to {@code to}, exclusive. */
public record RowRange(RowBatch batch, int from, int to) {
    public int rows() {
        return to - from;
    }
}
