package io.rowferry.jdbc.postgresql;

import static java.util.stream.Collectors.joining;

import io.rowferry.api.spec.TableName;
import io.rowferry.engine.failure.RowsRefused;
import io.rowferry.engine.table.Column;
import io.rowferry.engine.table.Kind;
import io.rowferry.jdbc.dialect.PublishDialect;
import io.rowferry.jdbc.dialect.RowAddresses;
import io.rowferry.jdbc.dialect.Session;
import io.rowferry.jdbc.dialect.Syntax;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** PostgreSQL's way with the statements of a publish. */
final class PostgresWriteDialect implements PublishDialect {
    private static final Logger LOG = LoggerFactory.getLogger(PostgresWriteDialect.class);

    private static final int MAX_UNINDEXED_ROWS = 500;
    private static final int MIN_ROWS_TO_CHOOSE_JOIN = 10_000;
    private static final int MAX_INDEX_COLUMNS = 32;

    private record Sequence(String column, String name, long max, boolean permitted) {}

    @Override
    public String protocol(Session session) {
        return "COPY";
    }

    @Override
    public Bulk bulk(Session session, TableName table, List<Column> columns, boolean binary) {
        return new CopyWriter(session, table, columns, binary);
    }

    @Override
    public boolean storesRowsAsWritten() {
        return true;
    }

    /** An expression that mixes a domain with an untyped value has the domain's base type. */
    @Override
    public String unconstrained(String column) {
        return "coalesce(" + column + ", NULL)";
    }

    /** Compares stored images: that works for types without equality, and tells 1.0 from 1.00. */
    @Override
    public String differs(List<Column> columns, List<String> one, List<String> other) {
        return "ROW(" + String.join(", ", one) + ")::record *<> ROW(" + String.join(", ", other) + ")::record";
    }

    @Override
    public String delete(String table, List<String> key, String rows, List<String> rowsKey, String condition) {
        return "DELETE FROM " + table + " AS t USING " + rows + " AS s WHERE " + condition;
    }

    @Override
    public Optional<RowAddresses> rowAddresses() {
        return Optional.of(new TupleIds());
    }

    @Override
    public String insert(String table, List<String> columns, String query, boolean skipConflicts) {
        return "INSERT INTO " + table + " (" + String.join(", ", columns) + ") OVERRIDING SYSTEM VALUE " + query
                + (skipConflicts ? " ON CONFLICT DO NOTHING" : "");
    }

    @Override
    public void lockRows(Session session, String from) {
        session.number("SELECT count(*) FROM (SELECT FROM " + from + " FOR UPDATE) locked");
    }

    /**
     * If a wide table has no statistics yet, the planner may expect it to have one row, and scan the temporary table again
     * for each row that it really has. An index keeps such a plan from taking quadratic time.
     */
    @Override
    public void prepareJoins(Session session, TableName table, List<Column> key) {
        String name = session.syntax().name(table);
        String columns =
                name + " (" + session.syntax().list("", key.subList(0, Math.min(key.size(), MAX_INDEX_COLUMNS))) + ")";
        session.execute("ANALYZE " + columns);
        if (session.number("SELECT reltuples::int8 FROM pg_class WHERE oid = ?::regclass AND NOT relhasindex", name)
                > MAX_UNINDEXED_ROWS) {
            try {
                session.undoable(() -> session.execute("CREATE INDEX ON " + columns));
            } catch (RowsRefused tooLong) {
                LOG.debug("{} has a key that is too long for an index", table);
            }
        }
    }

    /**
     * A large hash join shuffles the rows, which makes their update about half as slow again. But a merge join is worse
     * if the staged rows are not stored in key order, because it fetches each of them from another page.
     */
    @Override
    public <T> T joiningStaging(Session session, String staging, long rows, boolean updates, Supplier<T> statements) {
        if (rows < MIN_ROWS_TO_CHOOSE_JOIN) {
            return statements.get();
        }
        boolean inKeyOrder = session.number(
                        "SELECT count(*) FROM pg_stats, pg_class c WHERE c.oid = ?::regclass AND tablename = relname"
                                + " AND schemaname = relnamespace::regnamespace::name AND abs(correlation) > 0.9",
                        staging)
                > 0;
        if (inKeyOrder && !updates) {
            return statements.get();
        }
        String setting = "SET LOCAL " + (inKeyOrder ? "enable_hashjoin" : "enable_mergejoin");
        session.execute(setting + " = off");
        T result = statements.get();
        session.execute(setting + " TO DEFAULT");
        return result;
    }

    @Override
    public void checkAtOnce(Session session, TableName table) {
        session.texts(
                        "SELECT connamespace::regnamespace || '.' || quote_ident(conname) FROM pg_constraint WHERE condeferred AND contype <> 't' AND conrelid = "
                                + PostgresCatalog.OID,
                        table.schema(),
                        table.name())
                .forEach(constraint -> session.execute("SET CONSTRAINTS " + constraint + " IMMEDIATE"));
    }

    @Override
    public void advanceSequences(Session session, TableName table, List<Column> columns) {
        Set<String> filled = columns.stream()
                .filter(column -> column.filling() == Column.Filling.SEQUENCE
                        && (column.type().kind() == Kind.INTEGER
                                || column.type().kind() == Kind.DECIMAL))
                .map(Column::name)
                .collect(Collectors.toSet());
        if (filled.isEmpty()) {
            return;
        }
        List<Sequence> sequences = session.query(
                "SELECT attname, seqrelid::regclass::text, seqmax, has_sequence_privilege(seqrelid, 'UPDATE') AND has_sequence_privilege(seqrelid, 'SELECT') "
                        + PostgresCatalog.SEQUENCES + " AND seqincrement > 0",
                row -> new Sequence(row.getString(1), row.getString(2), row.getLong(3), row.getBoolean(4)),
                table.schema(),
                table.name());
        Syntax syntax = session.syntax();
        for (Sequence sequence : sequences) {
            if (filled.contains(sequence.column()) && sequence.permitted()) {
                session.execute("SELECT setval(" + syntax.literal(sequence.name()) + ", top::int8) FROM (SELECT max("
                        + syntax.name(sequence.column()) + ") AS top FROM " + syntax.name(table) + ") loaded, "
                        + sequence.name() + " WHERE top <= " + sequence.max()
                        + " AND (top > last_value OR top = last_value AND NOT is_called)");
            } else if (filled.contains(sequence.column())) {
                LOG.warn(
                        "{} is not moved past the loaded ids. Grant the login SELECT and UPDATE on it.",
                        sequence.name());
            }
        }
    }

    /** Keys are checked at the end of a statement, and one statement can change many tables. That needs no privilege. */
    @Override
    public List<Long> runAsOne(Session session, List<String> statements) {
        String changes = IntStream.range(0, statements.size())
                .mapToObj(i -> "rowferry_" + i + " AS (" + statements.get(i) + " RETURNING 1)")
                .collect(joining(", "));
        String counts = IntStream.range(0, statements.size())
                .mapToObj(i -> "(SELECT count(*) FROM rowferry_" + i + ")")
                .collect(joining(", "));
        return session.query(
                        "WITH " + changes + " SELECT ARRAY[" + counts + "]",
                        row -> List.of((Long[]) row.getArray(1).getArray()))
                .get(0);
    }

    @Override
    public TableName createTemporary(
            Session session, String schema, String name, String query, List<Column> key, Uniqueness uniqueness) {
        TableName table = new TableName("pg_temp", name);
        session.execute("CREATE TEMPORARY TABLE " + session.syntax().name(name) + " ON COMMIT DROP AS " + query
                + (uniqueness == Uniqueness.ENFORCED
                        ? "; CREATE UNIQUE INDEX ON " + session.syntax().name(table) + " ("
                                + session.syntax().list("", key) + ")"
                        : ""));
        return table;
    }
}
