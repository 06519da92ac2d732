package io.rowferry.engine.connector;

/** Opens sources and targets. */
public interface Connector extends SourceConnector {
    /**
     * Connects to a target at once, and throws a {@link Failure} that names the cause if it cannot. The sink holds one
     * connection, or as many as the operator has admitted for its task. With {@code readOnly} it changes nothing, so
     * opening it does not even create a missing file.
     */
    TableSink target(Endpoint endpoint, boolean readOnly);
}
