package io.rowferry.engine.pump;

/**
 * Says that a run has left out unchanged rows, and cannot bring the table to the source's rows from there. Usually a key is
 * repeated in the source. The attempt starts again and sends every row, which lets the target name that key.
 */
public final class ComparisonFailed extends RuntimeException {
    private static final long serialVersionUID = 1;

    ComparisonFailed() {}
}
