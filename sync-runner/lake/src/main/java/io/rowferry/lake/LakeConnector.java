package io.rowferry.lake;

import io.rowferry.api.spec.ConnectionSpec;
import io.rowferry.engine.store.Connector;
import io.rowferry.engine.store.ConnectorProvider;
import io.rowferry.engine.store.Endpoint;
import io.rowferry.engine.store.SourceStore;
import io.rowferry.engine.store.TargetStore;
import io.rowferry.lake.catalog.Lake;
import io.rowferry.lake.load.LakeTarget;
import io.rowferry.lake.source.LakeSource;

/** Opens connections of type iceberg. */
public final class LakeConnector implements Connector, ConnectorProvider {
    @Override
    public boolean serves(ConnectionSpec connection) {
        return connection.isLake();
    }

    @Override
    public SourceStore source(Endpoint endpoint, int readers) {
        return new LakeSource(Lake.open(endpoint, true));
    }

    @Override
    public TargetStore target(Endpoint endpoint, boolean readOnly) {
        return new LakeTarget(Lake.open(endpoint, readOnly));
    }
}
