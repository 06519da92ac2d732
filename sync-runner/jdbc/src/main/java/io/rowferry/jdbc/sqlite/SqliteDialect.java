package io.rowferry.jdbc.sqlite;

import io.rowferry.engine.connector.Endpoint;
import io.rowferry.jdbc.dialect.Dialect;
import io.rowferry.jdbc.dialect.Syntax;
import java.util.Set;

/** Puts SQLite's parts together. */
public final class SqliteDialect {
    static final String ENGINE = "sqlite";
    static final String SCHEMA = "main";
    static final Syntax SYNTAX = new Syntax('"', Set.of(Syntax.Feature.BRACKETS));

    private SqliteDialect() {}

    public static Dialect of(Endpoint endpoint) {
        return new Dialect(
                SYNTAX,
                new SqliteConnectionFactory(endpoint, endpoint.properties(Set.of("busy_timeout", "cache_size"))),
                new SqliteCatalog(),
                new SqliteReadDialect(),
                new SqliteTransactions(),
                new SqliteDdl(),
                new SqliteWriteDialect());
    }
}
