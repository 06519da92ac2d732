package io.rowferry.engine.connector;

/** Opens sources. */
public interface SourceConnector {
    /**
     * Connects at once, and throws a {@link Failure} that names the cause if it cannot. The source holds at most one
     * connection for each reader, and one more if there are several.
     */
    TableSource source(Endpoint endpoint, int readers);
}
