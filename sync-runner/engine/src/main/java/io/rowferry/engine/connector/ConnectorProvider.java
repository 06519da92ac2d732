package io.rowferry.engine.connector;

import io.rowferry.api.spec.ConnectionSpec;

/**
 * A connector that {@link java.util.ServiceLoader} finds. If it can write, it also implements {@link Connector}. Its
 * constructor must load no driver or client, because a run creates each provider in turn until one serves its
 * connection.
 */
public interface ConnectorProvider extends SourceConnector {
    boolean serves(ConnectionSpec connection);
}
