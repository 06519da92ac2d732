package io.rowferry.testkit;

import io.rowferry.api.spec.ConnectionSpec;
import io.rowferry.engine.connector.Endpoint;
import java.nio.file.Path;

/** Connections that may be written to, each given as the inside of a YAML flow mapping. */
public final class Endpoints {
    private Endpoints() {}

    public static Endpoint of(String spec, String username, String password) {
        return of(spec, username, password, null);
    }

    /** A lake, whose files are in {@code storage}. */
    public static Endpoint of(String spec, String username, String password, Endpoint storage) {
        return new Endpoint(
                "test",
                Yaml.parse("access: ReadWrite, " + spec, ConnectionSpec.class),
                username,
                password,
                null,
                storage);
    }

    public static Endpoint folder(Path root) {
        return of("type: file, root: '" + root + "'", null, null);
    }
}
