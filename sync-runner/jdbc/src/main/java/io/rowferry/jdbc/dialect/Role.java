package io.rowferry.jdbc.dialect;

/** What a store's connections are for. */
public enum Role {
    SOURCE,
    TARGET,
    /** A target that is only inspected, and never changed. */
    PREVIEW
}
