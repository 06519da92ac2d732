package io.rowferry.jdbc.dialect;

import io.rowferry.api.spec.TableName;
import io.rowferry.engine.table.Column;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * What a load needs from a database that can create temporary tables inside its transaction. Every other database has a
 * {@link PortableDialect} instead.
 */
public interface PublishDialect extends WriteDialect {
    /** What a temporary table's key is. */
    enum Uniqueness {
        /** Rows may repeat it. It only serves look-ups. */
        NONE,
        /** It is known to be unique, so an index is made only where joins need one. */
        KNOWN,
        /** A row that repeats it is refused. */
        ENFORCED
    }

    /** Creates a table that only this session sees, and that does not outlive it, with the query's columns and rows. */
    TableName createTemporary(
            Session session, String schema, String name, String query, List<Column> key, Uniqueness uniqueness);

    /** Returns an expression for a column's values whose type has no constraint of its own, as a domain may have. */
    default String unconstrained(String column) {
        return column;
    }

    /** Whether an INSERT that {@linkplain #replacing replaces} rows is much quicker than an UPDATE with a join. */
    default boolean updatesFasterByInsert() {
        return false;
    }

    /**
     * Runs statements that join a staging table with the target, and helps the server to choose how.
     *
     * @param rows how many rows the staging table has
     * @param updates whether most of them will update a row of the target
     */
    default <T> T joiningStaging(Session session, String staging, long rows, boolean updates, Supplier<T> statements) {
        return statements.get();
    }

    /** Empty if the database cannot tell a row from its equal copies. */
    default Optional<RowAddresses> rowAddresses() {
        return Optional.empty();
    }

    /** Whether {@link #createTemporary} can keep this key unique. */
    default boolean enforcesTemporaryKey(List<Column> key) {
        return true;
    }

    /**
     * Returns a condition that is true if two lists of values differ in some column, and is never NULL. Two texts that
     * are only equal under a collation count as different.
     */
    String differs(List<Column> columns, List<String> one, List<String> other);

    /**
     * Returns an INSERT of a query's rows. Its count must leave out the rows that {@code skipConflicts} has skipped.
     */
    String insert(String table, List<String> columns, String query, boolean skipConflicts);
}
