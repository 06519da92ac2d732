package io.rowferry.lake;

import io.rowferry.api.spec.ConnectionSpec;
import io.rowferry.engine.connector.Connector;
import io.rowferry.engine.connector.ConnectorProvider;
import io.rowferry.engine.connector.Endpoint;
import io.rowferry.engine.connector.TableSink;
import io.rowferry.engine.connector.TableSource;
import io.rowferry.lake.catalog.Lake;
import io.rowferry.lake.load.LakeSink;
import io.rowferry.lake.load.Rehearsal;
import io.rowferry.lake.source.LakeSource;

/** Opens connections of type iceberg. */
public final class LakeConnector implements Connector, ConnectorProvider {
    @Override
    public boolean serves(ConnectionSpec connection) {
        return connection.isLake();
    }

    @Override
    public TableSource source(Endpoint endpoint, int readers) {
        return new LakeSource(Lake.open(endpoint, true));
    }

    @Override
    public TableSink target(Endpoint endpoint, boolean readOnly) {
        if (!readOnly) {
            Rehearsal.start();
        }
        return new LakeSink(Lake.open(endpoint, readOnly));
    }
}
