package io.rowferry.streams;

import io.rowferry.engine.connector.Endpoint;
import io.rowferry.engine.connector.TableSource;
import io.rowferry.testkit.Database;
import io.rowferry.testkit.Endpoints;
import io.rowferry.testkit.Sql;
import io.rowferry.testkit.Sync;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;

/** Gives each test a name, for its topic or index and for its schema. */
abstract class IntoPostgres {
    private static final int PORT = Database.variable("PG");
    private static final Endpoint POSTGRES = Endpoints.of(
            "type: postgresql, host: 127.0.0.1, port: " + PORT + ", database: postgres, tls: {mode: Disable}",
            Database.USER,
            Database.PASSWORD);

    final String name = "rf_" + UUID.randomUUID().toString().substring(0, 8);

    abstract Endpoint source();

    Sync sync(String target) {
        return Sync.of(source(), "table: " + name, POSTGRES, "schema: " + name + ", table: t, " + target);
    }

    List<String> sql(String statement) throws SQLException {
        return Sql.script(
                "jdbc:postgresql://127.0.0.1:" + PORT + "/postgres?sslmode=disable&currentSchema=" + name,
                "SET timezone = 'UTC'",
                statement);
    }

    List<String> columns() throws SQLException {
        return sql(
                "SELECT attname || ' ' || format_type(atttypid, atttypmod) FROM pg_attribute WHERE attrelid = 't'::regclass AND attnum > 0 ORDER BY attnum");
    }

    /** What a batch's wildcard would take. */
    List<String> selectable() {
        try (TableSource store = new StreamConnector().source(source(), 1)) {
            return store.tables().stream()
                    .filter(TableSource.Listed::plain)
                    .map(table -> table.name().name())
                    .toList();
        }
    }

    /** JSON with apostrophes for quotes. */
    static String json(String text) {
        return text == null ? null : text.replace('\'', '"');
    }

    @AfterEach
    void dropSchema() throws SQLException {
        sql("DROP SCHEMA IF EXISTS " + name + " CASCADE");
    }
}
