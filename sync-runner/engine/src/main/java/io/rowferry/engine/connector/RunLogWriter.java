package io.rowferry.engine.connector;

/** A store that can keep the run log. Every target can, and so can a source that is a database. */
public interface RunLogWriter {
    /** Adds a row to the run log in a transaction of its own, on a new connection if need be. */
    void log(String schema, RunLogEntry record);
}
