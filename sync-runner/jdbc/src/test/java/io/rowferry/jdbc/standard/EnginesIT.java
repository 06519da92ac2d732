package io.rowferry.jdbc.standard;

import io.rowferry.engine.connector.Endpoint;
import io.rowferry.testkit.Endpoints;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.io.TempDir;

/** The suite against the real engines that need no account. */
class EnginesIT {
    @TempDir
    static Path folder;

    static Endpoint endpoint(String yaml, String user, String password) {
        return Endpoints.of(yaml, user, password);
    }

    abstract static class Embedded extends DialectSuite {
        @Override
        Subject open() {
            String type = getClass().getSimpleName().toLowerCase(Locale.ROOT);
            return new Subject(
                    endpoint("type: " + type + ", database: '" + folder.resolve(type + "_db") + "'", null, null),
                    Map.of());
        }
    }

    /** A new database, and a login that is no administrator there. */
    static Endpoint plainLogin(String type, Path database) {
        String yaml = "type: " + type + ", database: '" + database + "'";
        try (Subject administrator = new Subject(endpoint(yaml, "SA", "s"), Map.of())) {
            administrator.run("CREATE USER PLAIN PASSWORD 'p'");
            if (type.equals("h2")) {
                administrator.run("GRANT ALTER ANY SCHEMA TO PLAIN");
            } else {
                administrator.run("CREATE SCHEMA OWN AUTHORIZATION PLAIN");
                administrator.run("ALTER USER PLAIN SET INITIAL SCHEMA OWN");
            }
        }
        return endpoint(yaml, "PLAIN", "p");
    }

    @Nested
    class H2 extends DialectSuite {
        @Override
        Subject open() {
            return new Subject(plainLogin("h2", folder.resolve("h2_db")), Map.of());
        }
    }

    @Nested
    class Hsqldb extends DialectSuite {
        @Override
        Subject open() {
            return new Subject(plainLogin("hsqldb", folder.resolve("hsqldb_db")), Map.of());
        }
    }

    @Nested
    class Derby extends Embedded {}

    @Nested
    class Duckdb extends Embedded {}

    @Nested
    class Sqlite extends Embedded {}

    @Nested
    class FirebirdServer extends DialectSuite {
        private Firebird server;

        @Override
        Subject open() throws Exception {
            server = new Firebird(Files.createDirectory(folder.resolve("firebird")));
            return new Subject(
                    endpoint(
                            "type: firebird, host: 127.0.0.1, port: " + server.port
                                    + ", database: test, tls: {mode: Require}",
                            "SYSDBA",
                            Firebird.PASSWORD),
                    Map.of());
        }

        @Override
        @AfterAll
        void disconnect() throws Exception {
            try {
                super.disconnect();
            } finally {
                server.close();
            }
        }
    }
}
