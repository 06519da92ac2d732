package io.rowferry.engine.connector;

import static java.util.Objects.requireNonNullElse;

import io.rowferry.api.spec.TableName;
import io.rowferry.api.spec.TaskSpec;
import io.rowferry.api.variables.Variables;
import io.rowferry.engine.table.Column;
import io.rowferry.engine.table.Table;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A store to write to. */
public interface TableSink extends DataStore, RunLogWriter {
    /** Tells the store which task it serves, before anything is asked of it. Returns the name of its target there. */
    default TableName assign(TaskSpec task, Variables variables) {
        return new TableName(requireNonNullElse(variables.targetSchema(), defaultSchema()), variables.targetTable());
    }

    /**
     * For a store that commits one table at a time: another on the same connection, to be assigned another table. It is
     * not closed by itself. Empty if this store takes many tables in one transaction.
     */
    default Optional<TableSink> forAnotherTable() {
        return Optional.empty();
    }

    /** The tables to which this one's foreign keys refer, by the keys' names. */
    default Map<String, TableName> parents(TableName table) {
        return Map.of();
    }

    /** Whether each run lays the table out anew, as its source is then. */
    default boolean followsSource() {
        return false;
    }

    /** How this connection, opened as a source, reads the rows that the task has written. */
    default Scan written(TableName table, @Nullable String scope) {
        return new Scan(
                table,
                null,
                scope,
                Map.of(),
                null,
                null,
                hasInheritors(table) ? Scan.Inheritors.EXCLUDED : Scan.Inheritors.NONE);
    }

    Optional<Table> describe(TableName table);

    /** Whether a table that exists has no row that meets the condition, or none at all if that is null. No load may be open. */
    boolean isEmpty(TableName table, @Nullable String scope);

    /** Whether the source reads this very database, under whatever name. */
    boolean isSameDatabase(TableSource source);

    /** Whether two table names that differ in case alone are one table. */
    boolean ignoresCase();

    /** The SQL that creates the table. */
    String ddl(CreateTablePlan creation);

    /** The parts of the source's structure that the table would not get, each with the reason. */
    default List<String> leftOut(CreateTablePlan creation) {
        return List.of();
    }

    /** Creates the types and sequences that a new table's structure shares with other tables, and commits. */
    default void createSharedObjects(CreateTablePlan creation) {}

    /** How the rows would be written, for people. Fails if that could not be all or nothing. */
    String explain(WritePlan plan);

    /** Fails if the login is known to lack a privilege that the write needs. */
    default void checkPrivileges(WritePlan plan) {}

    /** The state of the tasks that write to this schema. */
    StateStore ledger(String schema);

    /** Creates the table, and its schema, unless it exists, and commits. A store that has no empty tables does nothing. */
    default void create(CreateTablePlan creation) {}

    /** Adds nullable columns and commits. Gives up rather than keep readers waiting. */
    void addColumns(TableName table, List<Column> columns);

    /** Gives a column room for the source column's values and commits, if that changes no value and is allowed. */
    boolean widen(TableName table, Column column, Column source);

    /** Whether this store can make any {@link TableChange}. If not, the next two methods are never called. */
    default boolean canAlter() {
        return false;
    }

    /** The SQL for a change; empty if this store has no way to make it. No transaction may be open. */
    default Optional<String> sql(TableName table, TableChange change) {
        return Optional.empty();
    }

    /** Makes a change for which there is SQL, and commits. Fails if that would change a value. */
    default void alter(TableName table, TableChange change) {}

    /** Starts the one transaction of an attempt. */
    SinkTransaction begin();
}
