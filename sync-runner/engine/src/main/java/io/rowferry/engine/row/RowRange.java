package io.rowferry.engine.row;

/** The rows of a batch from one index up to, but without, another. */
public record RowRange(RowBatch batch, int from, int to) {
    public int rows() {
        return to - from;
    }
}
