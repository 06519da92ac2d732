package io.rowferry.engine.verify;

/**
 * A row that differs between source and target. {@code key} is a JSON object with the row's key, or with the whole row
 * if there is no key.
 */
public record Difference(How how, String key) {
    public enum How {
        MISSING,
        EXTRA,
        CHANGED
    }
}
