package io.rowferry.jdbc.mysql;

import static java.util.Objects.requireNonNull;

import io.rowferry.engine.connector.Endpoint;
import io.rowferry.jdbc.dialect.Dialect;
import io.rowferry.jdbc.dialect.Session;
import io.rowferry.jdbc.dialect.Syntax;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Puts MySQL's parts together. */
public final class MysqlDialect {
    static final String ENGINE = "mysql";
    static final Syntax SYNTAX = new Syntax('`', Set.of(Syntax.Feature.MYSQL_STRINGS));

    private static final String LOAD_DATA = "allowLoadLocalInfile";
    private static final Set<String> PROPERTIES = Set.of(
            "allowPublicKeyRetrieval",
            "connectTimeout",
            "connectionAttributes",
            "socketTimeout",
            "tcpKeepAlive",
            "tcpRcvBuf",
            "tcpSndBuf",
            "tlsCiphersuites",
            "tlsVersions",
            "useCompression",
            LOAD_DATA);

    private MysqlDialect() {}

    public static Dialect of(Endpoint endpoint) {
        Map<String, String> properties = new HashMap<>(endpoint.properties(PROPERTIES));
        boolean loadData = !"false".equalsIgnoreCase(properties.remove(LOAD_DATA));
        return new Dialect(
                SYNTAX,
                new MysqlConnectionFactory(endpoint, properties),
                new MysqlCatalog(requireNonNull(endpoint.spec().database())),
                new MysqlReadDialect(),
                new MysqlTransactions(),
                new MysqlDdl(),
                new MysqlWriteDialect(loadData));
    }

    static boolean isMariaDb(Session session) {
        return session.call(connection -> connection.getMetaData().getDatabaseProductVersion())
                .contains("MariaDB");
    }
}
