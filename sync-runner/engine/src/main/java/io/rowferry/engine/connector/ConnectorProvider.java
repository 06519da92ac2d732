package io.rowferry.engine.connector;

import io.rowferry.api.spec.ConnectionSpec;

/**
 * A connector that {@link java.util.ServiceLoader} finds. One that can write is a {@link Connector} too. Making one must
 * load no driver or client, since a run makes every provider until it finds the right one.
 */
public interface ConnectorProvider extends SourceConnector {
    boolean serves(ConnectionSpec connection);
}
