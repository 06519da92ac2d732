package io.rowferry.streams;

import io.rowferry.api.spec.ConnectionSpec;
import io.rowferry.api.spec.ConnectionType;
import io.rowferry.engine.connector.ConnectorProvider;
import io.rowferry.engine.connector.Endpoint;
import io.rowferry.engine.connector.TableSource;
import io.rowferry.streams.index.IndexSource;
import io.rowferry.streams.kafka.KafkaSource;

/** Opens connections that hold topics or indices. Kafka's client loads only when a connection names it. */
public final class StreamConnector implements ConnectorProvider {
    @Override
    public boolean serves(ConnectionSpec connection) {
        return connection.holdsDocuments();
    }

    @Override
    public TableSource source(Endpoint endpoint, int readers) {
        return endpoint.spec().type() == ConnectionType.KAFKA ? new KafkaSource(endpoint) : new IndexSource(endpoint);
    }
}
