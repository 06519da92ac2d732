package io.rowferry.files;

import io.rowferry.api.spec.ConnectionSpec;
import io.rowferry.engine.store.Connector;
import io.rowferry.engine.store.ConnectorProvider;
import io.rowferry.engine.store.Endpoint;
import io.rowferry.engine.store.SourceStore;
import io.rowferry.engine.store.TargetStore;
import io.rowferry.files.load.FilesTarget;
import io.rowferry.files.source.FilesSource;
import io.rowferry.files.store.Root;

/** Opens connections that hold files. A store's classes, and its client's, load only when a connection names it. */
public final class FileConnector implements Connector, ConnectorProvider {
    @Override
    public boolean serves(ConnectionSpec connection) {
        return connection.holdsFiles();
    }

    @Override
    public SourceStore source(Endpoint endpoint, int readers) {
        return new FilesSource(Root.open(endpoint), endpoint);
    }

    @Override
    public TargetStore target(Endpoint endpoint, boolean readOnly) {
        return new FilesTarget(Root.open(endpoint), readOnly);
    }
}
