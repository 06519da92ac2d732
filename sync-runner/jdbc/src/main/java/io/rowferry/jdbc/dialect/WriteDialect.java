package io.rowferry.jdbc.dialect;

import static java.util.stream.Collectors.joining;

import io.rowferry.api.spec.TableName;
import io.rowferry.engine.failure.RowsRefused;
import io.rowferry.engine.row.RowRange;
import io.rowferry.engine.table.Column;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** How a database takes rows, and the statements of a publish that the standard leaves open. */
public interface WriteDialect {
    /** Writes rows, and returns how many the server took. Any warning is a {@link RowsRefused}. */
    @FunctionalInterface
    interface Bulk {
        long write(Iterator<RowRange> rows);

        /** See {@link io.rowferry.engine.connector.RowWriter#suspects}. */
        default List<Long> suspects(Iterator<RowRange> rows) {
            return List.of();
        }
    }

    /** Present where a load cannot make temporary tables inside its transaction. */
    default Optional<PortableDialect> portable() {
        return Optional.empty();
    }

    /** The name of the bulk path, for people. */
    String protocol(Session session);

    Bulk bulk(Session session, TableName table, List<Column> columns, boolean binary);

    /** A condition, never NULL, that two lists of values differ in a column. Equal under a collation is not equal here. */
    String differs(List<Column> columns, List<String> one, List<String> other);

    /** Sets columns of the table, alias {@code t}, from the rows, alias {@code s}. Values are keyed by quoted name. */
    default String update(String table, String rows, String on, Map<String, String> values, String where) {
        return "UPDATE " + table + " AS t SET " + assignments(values, "") + " FROM " + rows + " AS s WHERE " + on
                + " AND (" + where + ")";
    }

    static String assignments(Map<String, String> values, String prefix) {
        return values.entrySet().stream()
                .map(value -> prefix + value.getKey() + " = " + value.getValue())
                .collect(joining(", "));
    }

    /** Inserts a query's rows. Its count must leave out those that {@code skipConflicts} skipped. */
    String insert(String table, List<String> columns, String query, boolean skipConflicts);

    /** What follows an INSERT into a table with no unique key but this one, to replace the row that is there. Empty if nothing does. */
    default String replacing(List<String> key, List<String> others) {
        return " ON CONFLICT (" + String.join(", ", key) + ") DO UPDATE SET "
                + others.stream()
                        .map(column -> column + " = excluded." + column)
                        .collect(joining(", "));
    }

    /** Whether a join with a table that has no index for it takes quadratic time. */
    default boolean joinsNeedIndex() {
        return false;
    }

    /** How a database can change rows that refer to each other in a cycle. */
    enum Cycles {
        /** It checks foreign keys, and runs their actions, when all of {@link #runAsOne}'s statements are done. */
        CHECKED_AT_END,
        /** It runs the keys' actions, but leaves the checking to Rowferry. */
        UNCHECKED,
        /** It neither checks the keys nor runs their actions. */
        IGNORED
    }

    default Cycles cycles() {
        return Cycles.CHECKED_AT_END;
    }

    /** Runs INSERTs, UPDATEs and DELETEs in order, with no foreign key checked in between, and returns their counts. */
    default List<Long> runAsOne(Session session, List<String> statements) {
        return statements.stream().map(session::execute).toList();
    }

    /** Locks rows against new rows that would refer to them, and waits for the transactions that are adding such. */
    default void lockRows(Session session, String from) {}

    /** What to group or partition by, so that two values are in one group just if they are equal. */
    default String grouping(Column column, String value) {
        return value;
    }

    /** Tells the planner about a temporary table that has just been filled. */
    default void analyze(Session session, TableName table, List<Column> key) {}

    /** For the rest of the transaction, has the table's own deferred constraints checked with each statement. */
    default void checkAtOnce(Session session, TableName table) {}

    /** Moves sequences past the loaded values, and never back. */
    default void advanceSequences(Session session, TableName table, List<Column> columns) {}

    /** Deletes the rows of the table, alias {@code t}, whose key is one of the rows', alias {@code s}, and that meet the condition. */
    default String delete(String table, List<String> key, String rows, List<String> rowsKey, String condition) {
        return "DELETE FROM " + table + " AS t WHERE (" + String.join(", ", key) + ") IN (SELECT "
                + String.join(", ", rowsKey) + " FROM " + rows + " AS s) AND EXISTS (SELECT 1 FROM " + rows
                + " AS s WHERE " + condition + ")";
    }

    /** Deletes rows that will be inserted again, where foreign keys that the catalog does not show could cascade. */
    default void withoutCascades(Session session, Runnable delete) {
        delete.run();
    }
}
