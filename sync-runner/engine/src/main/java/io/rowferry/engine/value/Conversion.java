package io.rowferry.engine.value;

import io.rowferry.engine.row.Cell;

/**
 * Checks a value that is not NULL, and points its cell at a converted form if one is needed. It never changes the bytes
 * that the cell points to.
 */
@FunctionalInterface
public interface Conversion {
    /** The conversion for a pair of types between which every value passes unchanged. */
    Conversion NONE = cell -> {};

    void apply(Cell cell) throws DirtyValue;

    default Conversion then(Conversion next) {
        if (this == NONE || next == NONE) {
            return this == NONE ? next : this;
        }
        return cell -> {
            apply(cell);
            if (!cell.isNull()) {
                next.apply(cell);
            }
        };
    }
}
