package io.rowferry.jsonfile;

import io.rowferry.api.spec.ConnectionSpec;
import io.rowferry.engine.connector.Connector;
import io.rowferry.engine.connector.ConnectorProvider;
import io.rowferry.engine.connector.Endpoint;
import io.rowferry.engine.connector.TableSink;
import io.rowferry.engine.connector.TableSource;
import java.nio.file.Path;

/** The worked example of docs/internals/writing-a-connector.md: a store of tables that lives in one JSON file. */
public final class JsonFileConnector implements Connector, ConnectorProvider {
    @Override
    public boolean serves(ConnectionSpec connection) {
        return connection.isLake() && "json-file".equals(connection.catalog().name());
    }

    @Override
    public TableSource source(Endpoint endpoint, int readers) {
        return new JsonFileSource(fileOf(endpoint));
    }

    @Override
    public TableSink target(Endpoint endpoint, boolean readOnly) {
        return new JsonFileSink(fileOf(endpoint));
    }

    private static JsonFile fileOf(Endpoint endpoint) {
        return new JsonFile(Path.of(endpoint.spec().catalog().warehouse()));
    }
}
