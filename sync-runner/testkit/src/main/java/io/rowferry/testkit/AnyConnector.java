package io.rowferry.testkit;

import io.rowferry.api.spec.ConnectionSpec;
import io.rowferry.engine.store.Connector;
import io.rowferry.engine.store.Endpoint;
import io.rowferry.engine.store.SourceStore;
import io.rowferry.engine.store.TargetStore;

/** Opens a connection with the real connector for its type, which must be on the test's class path. */
public class AnyConnector implements Connector {
    @Override
    public SourceStore source(Endpoint endpoint, int readers) {
        return of(endpoint.spec()).source(endpoint, readers);
    }

    @Override
    public TargetStore target(Endpoint endpoint, boolean readOnly) {
        return of(endpoint.spec()).target(endpoint, readOnly);
    }

    private static Connector of(ConnectionSpec spec) {
        try {
            return Class.forName(className(spec))
                    .asSubclass(Connector.class)
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("This module's tests have no connector for " + spec.type(), e);
        }
    }

    private static String className(ConnectionSpec spec) {
        if (spec.isLake()) {
            return "io.rowferry.lake.LakeConnector";
        }
        if (spec.holdsDocuments()) {
            return "io.rowferry.streams.StreamConnector";
        }
        return spec.holdsFiles() ? "io.rowferry.files.FileConnector" : "io.rowferry.jdbc.JdbcConnector";
    }
}
