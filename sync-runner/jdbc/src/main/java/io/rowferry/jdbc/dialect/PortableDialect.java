package io.rowferry.jdbc.dialect;

import io.rowferry.api.spec.TableName;
import io.rowferry.engine.table.Column;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;

/**
 * What a load needs from a database that offers transactions and little else. DDL may commit in such a database, so
 * none runs once the load's transaction has begun.
 */
public interface PortableDialect {
    /** Creates an empty table with some of the target's columns, an index for joins on the key, and no rights for others. */
    void createStaging(Session session, TableName staging, TableName target, List<Column> columns, List<Column> key);

    /**
     * Returns an UPDATE that sets the table's columns from the rows, which have the alias {@code s}. It is empty if the
     * database has no quicker way than subqueries.
     */
    Optional<String> update(String table, String rows, String on, List<String> columns);

    /**
     * Returns one statement that updates the table from the rows, which have the alias {@code s}, and inserts the rest.
     * It is called only if {@link #hasWeakTransactions} is true.
     */
    String merge(String table, String rows, String on, List<String> key, List<String> others);

    /**
     * True for GBase 8a, whose transactions depend on its configuration. Such a server may allow a transaction only one
     * change of each table, and fail a second writer. It does not enforce keys. Outside a load's transaction, each
     * statement commits by itself, and waits for other writers.
     */
    boolean hasWeakTransactions();

    /** Runs work outside a transaction, and gives up after seconds if it must wait for a lock. */
    void withoutWaiting(Session session, Runnable work);

    /** Returns the names of the schema's tables that start with the prefix. */
    List<String> tablesStartingWith(Session session, String schema, String prefix);

    /** The statement that drops a staging table, and keeps no copy of it. */
    String drop(String table);

    /** Runs a write, and undoes it if a row is refused. Without savepoints, the refusal then ends the run. */
    void undoable(Session session, Runnable write);

    /** Runs a write that gives an identity column values of its own. */
    long withIdentity(Session session, TableName table, List<Column> columns, LongSupplier write);

    /**
     * Moves identity columns past the table's values, and never back. That takes DDL, so it comes after the commit, and
     * a failure only logs a warning.
     */
    void advanceIdentities(Session session, TableName table, List<Column> columns);
}
