package io.rowferry.jdbc.load;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.rowferry.engine.connector.WritePlan;
import io.rowferry.engine.connector.WritePlan.Option;
import io.rowferry.engine.row.RowSink;
import io.rowferry.engine.table.Column;
import io.rowferry.engine.table.Kind;
import io.rowferry.jdbc.dialect.PublishDialect;
import io.rowferry.jdbc.dialect.ReadDialect;
import io.rowferry.jdbc.dialect.Session;
import io.rowferry.jdbc.dialect.SqlText;
import io.rowferry.jdbc.dialect.Syntax;
import io.rowferry.jdbc.dialect.WriteDialect;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Builds and runs the statements that move rows from temporary tables into one target, which has the alias {@code t}.
 */
final class Statements {
    private final Session session;
    private final Syntax syntax;
    private final WriteDialect writing;
    private final WritePlan plan;
    private final TemporaryTables temporaries;
    private final @Nullable EndedRows ended;
    private @Nullable String table;

    /** {@code number} tells this load's temporary tables from those of the transaction's other loads. */
    Statements(Session session, WritePlan plan, int number) {
        this.session = session;
        this.syntax = session.syntax();
        this.writing = session.dialect().writing();
        this.plan = plan;
        ended = plan.retention() == null ? null : new EndedRows(session, plan, plan.retention());
        temporaries = new TemporaryTables(session, plan, this, number);
    }

    static String scope(Syntax syntax, @Nullable String scope) {
        return scope == null || scope.equals("true")
                ? StagedRows.ALL
                : new SqlText(syntax, scope).enclosed("target.overwriteWhere");
    }

    TemporaryTables temporaries() {
        return temporaries;
    }

    /** See {@link TemporaryTables#from}. */
    String temporary(String purpose, String query, List<Column> key, PublishDialect.Uniqueness uniqueness) {
        return temporaries.from(purpose, query, key, uniqueness);
    }

    WritePlan plan() {
        return plan;
    }

    /** Empty if the table loses the rows that a load deletes. */
    Optional<EndedRows> ended() {
        return Optional.ofNullable(ended);
    }

    /** Present if deleted rows are only marked, so that a row which is written again takes the place of its marked one. */
    Optional<EndedRows> marked() {
        return ended().filter(rows -> !plan.keepsVersions());
    }

    /** The condition that {@code target.overwriteWhere} gives. */
    String userScope() {
        return scope(syntax, plan.scope());
    }

    /** The condition that marks the task's rows, which new rows are matched with. Older versions are not among them. */
    String scope() {
        return plan.keepsVersions() ? current() : userScope();
    }

    /** The condition for those of the task's rows that have not ended. */
    String current() {
        return userScope() + (ended == null ? "" : " AND " + ended.isCurrent());
    }

    /** The target's name, as INSERT and a column's prefix take it. */
    String target() {
        return syntax.name(plan.name());
    }

    /** The target as FROM, UPDATE and DELETE take it, without the rows of tables that inherit from it. */
    String table() {
        if (table == null) {
            table = session.dialect().catalog().ownRows(session, plan.name());
        }
        return table;
    }

    /** What to group by, so that each group has one value of the key. */
    String grouping(List<String> key) {
        return IntStream.range(0, key.size())
                .mapToObj(i -> writing.grouping(plan.key().get(i), key.get(i)))
                .collect(joining(", "));
    }

    /**
     * Returns a query in a form that can follow FROM. Its result is stored if possible, because MySQL cannot open a
     * temporary table twice in one statement.
     */
    String subquery(String purpose, String query, List<Column> key) {
        return syntax.has(Syntax.Feature.PORTABLE)
                ? "(" + query + ")"
                : temporaries.from(purpose, query, key, PublishDialect.Uniqueness.NONE);
    }

    /** The task's rows, as something to select from. */
    String ownRows() {
        return scope().equals(StagedRows.ALL)
                ? table()
                : "(SELECT " + ownColumns("") + " FROM " + table() + " WHERE " + scope() + ")";
    }

    /** The columns of {@link #ownRows}, between commas. */
    String ownColumns(String prefix) {
        return syntax.list(prefix, plan.columns())
                + marked().map(rows -> ", " + prefix + rows.column()).orElse("");
    }

    boolean targetHasRows() {
        return session.hasRows(table() + " WHERE " + scope());
    }

    long countCurrentRows() {
        return session.number("SELECT count(*) FROM " + table() + " WHERE " + current());
    }

    /** Fails unless the task has as many rows as it should, which shows that the new ones meet its scope. */
    void requireInScope(long before, long inserted, long deleted) {
        if (countOwnRows() != before + inserted - (marked().isPresent() ? 0 : deleted)) {
            throw plan.outsideScope();
        }
    }

    long countOwnRows() {
        return session.number("SELECT count(*) FROM " + table() + " WHERE " + scope());
    }

    /** Returns the columns under names that cannot clash with those in a user's condition. */
    List<Column> renamed(List<Column> columns) {
        return columns.stream()
                .map(column -> new Column(
                        "rowferry_" + (plan.columns().indexOf(column) + 1),
                        column.type(),
                        column.nullable(),
                        Column.Filling.NONE,
                        column.collation()))
                .toList();
    }

    String renaming(String prefix, List<Column> columns) {
        return pairs(values(prefix, columns), " AS ", values("", renamed(columns)), ", ");
    }

    /** The same for columns of staged rows, which may be renamed already. */
    String renaming(StagedRows rows, List<Column> columns) {
        return pairs(values(rows, columns), " AS ", values("", renamed(columns)), ", ");
    }

    List<String> values(String prefix, List<Column> columns) {
        return syntax.names(columns).stream().map(name -> prefix + name).toList();
    }

    List<String> named(String prefix, List<String> columns) {
        return columns.stream().map(name -> prefix + syntax.name(name)).toList();
    }

    List<String> values(StagedRows rows, List<Column> columns) {
        return values("s.", rows.renamed() ? renamed(columns) : columns);
    }

    static String pairs(List<String> left, String between, List<String> right, String separator) {
        return IntStream.range(0, left.size())
                .mapToObj(i -> left.get(i) + between + right.get(i))
                .collect(joining(separator));
    }

    /**
     * Returns the condition that two lists of values are the same key. If the target's collation may equate keys that
     * differ in the source, it compares them exactly.
     */
    String sameKey(List<String> one, List<String> other) {
        return pairs(one, " = ", other, " AND ")
                + (plan.has(Option.STRICT_KEY)
                        ? " AND NOT (" + session.dialect().publishing().differs(plan.key(), one, other) + ")"
                        : "");
    }

    /** The condition that a row, whose columns have this prefix, has its key in these columns of a temporary table. */
    String isAmong(String table, List<Column> key, String prefix) {
        return "EXISTS (SELECT 1 FROM " + table + " AS w WHERE "
                + sameKey(values("w.", key), values(prefix, plan.key())) + ")";
    }

    String matches(StagedRows rows) {
        return sameKey(values("t.", plan.key()), values(rows, plan.key()));
    }

    String differs(StagedRows rows, List<Column> columns) {
        return session.dialect().publishing().differs(columns, values("t.", columns), values(rows, columns));
    }

    /**
     * Returns the columns that an update writes. They may include the key, because equal keys can be spelt differently.
     */
    List<Column> updatable() {
        return plan.columns().stream()
                .filter(column -> !plan.key().contains(column)
                        || (!plan.has(Option.STRICT_KEY)
                                && (column.type().kind().isText()
                                        || column.type().kind() == Kind.DECIMAL)))
                .toList();
    }

    /** Inserts the rows, with NULL in the columns that are left out, and returns how many the table took. */
    long insert(StagedRows rows, List<Column> without) {
        return inserted(rows, session.execute(insertSql(rows, without)));
    }

    String insertSql(StagedRows rows, List<Column> without) {
        Map<String, String> values = new LinkedHashMap<>();
        plan.columns().forEach(column -> values.put(syntax.name(column.name()), value(rows, column, without)));
        ended().map(EndedRows::starting).ifPresent(values::putAll);
        String items = String.join(", ", values.values());
        return session.dialect()
                .publishing()
                .insert(
                        target(),
                        List.copyOf(values.keySet()),
                        "SELECT " + items + " FROM " + rows.from(),
                        plan.mode().skipsConflicts());
    }

    /** Returns an INSERT's count, and fails unless it took every row that it may not skip. */
    long inserted(StagedRows rows, long count) {
        if (!plan.mode().skipsConflicts()) {
            LoadGuards.requireCount(plan, count, rows.count());
        }
        return count;
    }

    /** Gives the matching rows these rows' values, with NULL in the columns that are left out. */
    long update(StagedRows rows, List<Column> without) {
        return updateSql(rows, without).map(session::execute).orElse(0L);
    }

    /** Empty if there is nothing to update. */
    Optional<String> updateSql(StagedRows rows, List<Column> without) {
        Map<String, String> values = new LinkedHashMap<>();
        // A column that is GENERATED ALWAYS AS IDENTITY may not be named, even with the value that it has.
        updatable().stream()
                .filter(column -> column.filling() != Column.Filling.SEQUENCE
                        || (rows.count() > 0
                                && session.hasRows(ownRows() + " AS t, " + rows.from() + " AND " + matches(rows)
                                        + " AND " + differs(rows, List.of(column)))))
                .forEach(column -> values.put(syntax.name(column.name()), value(rows, column, without)));
        marked().ifPresent(marks -> values.put(marks.column(), "NULL"));
        return setSql(rows, values, StagedRows.ALL);
    }

    /** Ends the current versions of these rows, which must be renamed, and inserts the new ones. */
    long addVersions(StagedRows rows) {
        set(rows, requireNonNull(ended).ending("t."), StagedRows.ALL);
        return insert(rows, List.of());
    }

    /** The rows must be renamed. */
    long set(StagedRows rows, Map<String, String> values, String condition) {
        return setSql(rows, values, condition).map(session::execute).orElse(0L);
    }

    Optional<String> setSql(StagedRows rows, Map<String, String> values, String condition) {
        return rows.count() == 0 || values.isEmpty()
                ? Optional.empty()
                : Optional.of(writing.update(
                        table(),
                        rows.table(),
                        matches(rows),
                        values,
                        rows.condition() + " AND " + scope() + " AND " + condition));
    }

    /** Deletes the rows that match these, which must be renamed. */
    long delete(StagedRows rows, String condition) {
        return session.execute(deleteSql(rows, condition));
    }

    /** Returns the statement that deletes the rows which meet the condition, or ends them if the table keeps them. */
    String deleteSql(String condition) {
        return ended == null ? "DELETE FROM " + table() + " WHERE " + condition : ended.endSql(table(), condition);
    }

    String deleteSql(StagedRows rows, String condition) {
        if (ended != null) {
            return setSql(rows, ended.ending("t."), condition + " AND " + ended.isCurrent())
                    .orElseThrow();
        }
        return writing.delete(
                table(),
                values("t.", plan.key()),
                rows.table(),
                values(rows, plan.key()),
                matches(rows) + " AND " + rows.condition() + " AND " + scope() + " AND " + condition);
    }

    private String value(StagedRows rows, Column column, List<Column> without) {
        return without.contains(column) ? "NULL" : values(rows, List.of(column)).get(0);
    }

    /** Reads a value for each of the plan's columns. */
    void read(List<String> values, String from, RowSink sink) {
        read(plan.columns(), values, from, sink);
    }

    void read(List<Column> columns, List<String> values, String from, RowSink sink) {
        session.dialect()
                .reading()
                .read(session, select(columns, values, false) + " FROM " + from, columns, false, sink);
    }

    /** Returns the start of a query that reads an expression for each of the columns. */
    String select(List<Column> columns, List<String> values, boolean binary) {
        ReadDialect reading = session.dialect().reading();
        return IntStream.range(0, values.size())
                .mapToObj(i -> reading.select(values.get(i), columns.get(i).type(), binary))
                .collect(joining(", ", "SELECT ", ""));
    }
}
