package io.rowferry.jdbc.dialect;

import io.rowferry.api.spec.TableName;
import io.rowferry.engine.table.Column;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;

/**
 * What a load needs of a database that has transactions and little else. Its DDL may commit, so none runs once the
 * load's transaction has begun.
 */
public interface PortableDialect {
    /** Creates an empty table with some of the target's columns, an index for joins on the key, and no rights for others. */
    void createStaging(Session session, TableName staging, TableName target, List<Column> columns, List<Column> key);

    /** Sets columns of the table from the rows, alias {@code s}. Empty if there is no quicker way than subqueries. */
    Optional<String> update(String table, String rows, String on, List<String> columns);

    /** One statement that updates the table's rows from these, alias {@code s}, and inserts the rest. Only a wary database is asked. */
    String merge(String table, String rows, String on, List<String> key, List<String> others);

    /**
     * Whether the server's settings decide what a transaction is worth. It may then allow only one change of each table, and
     * fail a second writer. It keeps no key unique, and outside a load's transaction each statement commits, and waits its turn.
     */
    boolean hasWeakTransactions();

    /** Runs work outside a transaction, and gives up after seconds if it must wait for a lock. */
    void withoutWaiting(Session session, Runnable work);

    /** The names of the schema's tables that start so. */
    List<String> tablesStartingWith(Session session, String schema, String prefix);

    /** The statement that drops a staging table, and keeps no copy of it. */
    String drop(String table);

    /** Runs a write, and undoes it if a row is refused. Without savepoints, the refusal then ends the run. */
    void undoable(Session session, Runnable write);

    /** Runs a write that gives an identity column values of its own. */
    long withIdentity(Session session, TableName table, List<Column> columns, LongSupplier write);

    /** Moves identity columns past the table's values, and never back. That is DDL, so it follows the commit, and only warns. */
    void advanceIdentities(Session session, TableName table, List<Column> columns);
}
