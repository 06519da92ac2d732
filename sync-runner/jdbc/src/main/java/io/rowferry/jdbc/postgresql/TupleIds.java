package io.rowferry.jdbc.postgresql;

import io.rowferry.api.spec.TableName;
import io.rowferry.jdbc.dialect.RowAddresses;
import io.rowferry.jdbc.dialect.Session;

/** In PostgreSQL, a row's address is its partition and its place there. */
final class TupleIds implements RowAddresses {
    /**
     * The rows must lie in this server's own ordinary tables. A foreign table is none, a TimescaleDB hypertable has no pages
     * of its own, and Citus may keep a table's rows on other servers.
     */
    @Override
    public boolean existIn(Session session, TableName table) {
        return session.number("""
    SELECT (bool_and(relkind = 'p' OR relam = 2) AND sum(pg_relation_size(oid)) > 0
      AND NOT EXISTS (SELECT FROM pg_extension WHERE extname = 'citus'))::int
    FROM pg_class WHERE oid IN (SELECT coalesce(relid, root) FROM %s AS wanted (root) LEFT JOIN pg_partition_tree(root) ON true)""".formatted(PostgresCatalog.OID), table.schema(), table.name()) == 1;
    }

    @Override
    public String select() {
        return "concat(tableoid, ' ', ctid)";
    }

    @Override
    public String match(String address) {
        return "t.tableoid = split_part(%1$s, ' ', 1)::oid AND t.ctid = split_part(%1$s, ' ', 2)::tid"
                .formatted(address);
    }
}
