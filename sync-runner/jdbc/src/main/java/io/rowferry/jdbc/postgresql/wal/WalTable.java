package io.rowferry.jdbc.postgresql.wal;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.rowferry.api.spec.TableName;
import io.rowferry.engine.verify.Fingerprint;
import io.rowferry.jdbc.dialect.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What the catalog says of a table, as far as logical decoding depends on it.
 *
 * @param relations the table itself and all its partitions
 * @param membership the id of the table's entry in the task's publication, or empty if it is not published in full. It
 *     changes when the table is taken out and added again.
 */
record WalTable(TableName name, List<Relation> relations, String membership, boolean owned, boolean hasChildren) {
    /**
     * A table or a partition.
     *
     * @param identity the columns that the log keeps of an old row. With none, publishing the table would make the
     *     application's updates and deletes fail.
     * @param logged false if its changes never reach the log, as with an unlogged or foreign table
     * @param state a text that changes when its rows may change without a trace in the log
     */
    record Relation(
            int oid,
            String name,
            boolean holdsRows,
            boolean logged,
            List<String> identity,
            String state,
            long estimatedRows) {}

    /**
     * A deferrable key is no identity. Nor are all the columns together if one of them is a virtual one. The state has
     * the file, which a rewrite replaces; the row that attaches a partition; the columns' numbers, which differ after a
     * column is dropped and added again; and the labels of enums, which can be renamed.
     */
    private static final String QUERY = """
SELECT s, t, c.oid, c.oid::regclass::text, c.relkind <> 'p', c.relkind = 'r' AND c.relpersistence = 'p',
  ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped AND CASE c.relreplident
    WHEN 'f' THEN NOT EXISTS (SELECT FROM pg_attribute WHERE attrelid = c.oid AND attgenerated = 'v')
    ELSE EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid AND indimmediate AND indisvalid
      AND attnum = ANY ((indkey::int2[])[0:indnkeyatts - 1])
      AND CASE c.relreplident WHEN 'd' THEN indisprimary WHEN 'i' THEN indisreplident END) END),
  concat_ws(' ', c.oid, c.relfilenode, (SELECT max(xmin::text) FROM pg_inherits WHERE inhrelid = c.oid),
    (SELECT string_agg(concat_ws(' ', attnum, attname, atttypid, atttypmod,
        (SELECT string_agg(enumlabel, ',' ORDER BY e.oid) FROM pg_enum e WHERE enumtypid = atttypid)), ',' ORDER BY attnum)
      FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped)),
  greatest(c.reltuples, 0)::int8,
  coalesce((SELECT m.oid || '/' || p.xmin FROM pg_publication p JOIN pg_publication_rel m ON prpubid = p.oid
    WHERE pubname = '%s' AND prrelid = r.oid
      AND to_jsonb(m) ->> 'prqual' IS NULL AND to_jsonb(m) ->> 'prattrs' IS NULL), ''),
  pg_has_role(r.relowner, 'USAGE'),
  r.relkind = 'r' AND EXISTS (SELECT FROM pg_inherits WHERE inhparent = r.oid)
FROM unnest(%s, %s) AS wanted (s, t)
  JOIN pg_namespace n ON n.nspname = s::name
  JOIN pg_class r ON r.relnamespace = n.oid AND r.relname = t::name
  CROSS JOIN LATERAL (SELECT r.oid UNION SELECT relid::oid FROM pg_partition_tree(r.oid)) AS tree (oid)
  JOIN pg_class c ON c.oid = tree.oid
ORDER BY c.oid""";

    /** Like {@link #describe}, for a session that is in no transaction. */
    static Map<TableName, WalTable> describeAlone(Session session, String publication, List<TableName> names) {
        return session.inTransaction(() -> {
            session.execute("SET LOCAL jit = off");
            return describe(session, publication, names);
        });
    }

    /**
     * Describes all these tables with one query. A table that does not exist is left out. The transaction should have
     * {@code jit} off, because the server overestimates the query and takes longer to compile it than to run it.
     */
    static Map<TableName, WalTable> describe(Session session, String publication, List<TableName> names) {
        List<TableName> distinct = names.stream().distinct().toList();
        String query = QUERY.formatted(
                publication,
                WalDialect.array(session.syntax(), distinct.stream().map(TableName::schema)),
                WalDialect.array(session.syntax(), distinct.stream().map(TableName::name)));
        Map<TableName, WalTable> tables = new HashMap<>();
        session.query(query, WalTable::withOneRelation).stream()
                .collect(groupingBy(WalTable::name))
                .forEach((name, rows) -> {
                    WalTable any = rows.get(0);
                    List<Relation> all =
                            rows.stream().map(row -> row.relations.get(0)).toList();
                    tables.put(name, new WalTable(name, all, any.membership, any.owned, any.hasChildren));
                });
        return tables;
    }

    private static WalTable withOneRelation(ResultSet row) throws SQLException {
        Relation relation = new Relation(
                (int) row.getLong(3),
                row.getString(4),
                row.getBoolean(5),
                row.getBoolean(6),
                List.of((String[]) row.getArray(7).getArray()),
                row.getString(8),
                row.getLong(9));
        return new WalTable(
                new TableName(row.getString(1), row.getString(2)),
                List.of(relation),
                row.getString(10),
                row.getBoolean(11),
                row.getBoolean(12));
    }

    boolean isPublished() {
        return !membership.isEmpty();
    }

    /** Returns the first relation whose updates and deletes would fail if the table were published. */
    Optional<Relation> withoutIdentity() {
        return leaves().stream().filter(leaf -> leaf.identity().isEmpty()).findFirst();
    }

    List<Relation> leaves() {
        return relations.stream().filter(Relation::holdsRows).toList();
    }

    long estimatedRows() {
        return leaves().stream().mapToLong(Relation::estimatedRows).sum();
    }

    String signature() {
        return Fingerprint.of(
                membership, relations.stream().map(Relation::state).collect(joining(";")));
    }
}
