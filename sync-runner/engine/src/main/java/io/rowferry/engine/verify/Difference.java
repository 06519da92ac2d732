package io.rowferry.engine.verify;

/** A row that is not the same at both ends. {@code key} is a JSON object: the key, or the row where there is none. */
public record Difference(How how, String key) {
    public enum How {
        MISSING,
        EXTRA,
        CHANGED
    }
}
