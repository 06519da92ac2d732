package io.rowferry.engine.connector;

/** Opens sources and targets. */
public interface Connector extends SourceConnector {
    /**
     * Connects at once, and throws a {@link Failure} that names the cause if it cannot. The target holds one connection, or
     * as many as admission counted for its task. With {@code readOnly} it changes nothing, not even by being opened.
     */
    TableSink target(Endpoint endpoint, boolean readOnly);
}
