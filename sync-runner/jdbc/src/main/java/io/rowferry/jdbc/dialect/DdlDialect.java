package io.rowferry.jdbc.dialect;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowferry.api.spec.TableName;
import io.rowferry.engine.table.Column;
import java.util.List;
import java.util.Optional;

/** How a database declares tables. */
public interface DdlDialect {
    /** For each column, a type that holds all its values. Those of the key compare byte by byte. */
    List<String> declare(Session session, List<Column> columns, List<String> key);

    /** Returns the lines that a new table without a primary key needs after its columns, if the server demands a key. */
    default List<String> surrogateKey(Session session) {
        return List.of();
    }

    /** What follows the columns in CREATE TABLE. */
    default String tableOptions(List<Column> key) {
        return "";
    }

    /** Whether an empty string is stored as NULL. */
    default boolean emptyIsNull(Session session) {
        return false;
    }

    /** Whether Rowferry's own tables can hold every character. */
    default boolean holdsUnicode(Session session) {
        return true;
    }

    /** Says why a schema, a table or a column cannot have this name, in a clause that starts with "it". */
    default Optional<String> nameFault(String name, boolean column) {
        return Optional.empty();
    }

    /** Returns the same text for two names of columns if the database takes them for one. */
    default String foldColumnName(String name) {
        return name;
    }

    /** Fails if it is certain that no table can have columns of these types. */
    default void requireRoom(Session session, List<String> types) {}

    /** The most columns that a table can have. */
    default int maxColumns() {
        return Integer.MAX_VALUE;
    }

    /** The fault of a name that a database would refuse, or cut in silence, for its length. */
    static Optional<String> lengthFault(String name, int maxBytes) {
        return name.isEmpty()
                ? Optional.of("it is empty")
                : Optional.of("it is longer than the " + maxBytes + " bytes that the target keeps")
                        .filter(fault -> name.getBytes(UTF_8).length > maxBytes);
    }

    /** Returns the statement that creates a schema. It is empty if a task cannot create one in this database. */
    Optional<String> createSchema(String schema);

    /** Empty for a database whose tables only gain columns and widen them. */
    default Optional<AlterDialect> alterations() {
        return Optional.empty();
    }

    /** Empty for a database whose indexes, constraints and defaults are neither read nor created. */
    default Optional<StructureDialect> structures() {
        return Optional.empty();
    }

    /** Empty for a database that cannot switch triggers off for one transaction. */
    default Optional<TriggerSwitch> triggerSwitch() {
        return Optional.empty();
    }

    /** The statement that gives a column another type and changes nothing else, if there is one. */
    Optional<String> retype(Session session, TableName table, Column column, Column source);

    /**
     * In a transaction: takes back what default privileges granted on one of Rowferry's own tables. The logins that may
     * create tables in its schema can be other tasks' writers, so they keep the privileges that are given.
     */
    default void keepToWriters(Session session, TableName table, String privileges, boolean othersMayRead) {}

    /** False if the table is from before {@link #keepToWriters} was done to it, and this login can do that now. */
    default boolean isKeptToWriters(Session session, TableName table) {
        return true;
    }

    /** Unless tables are created in the load's transaction: drops one if it has no rows, and nobody can add one meanwhile. */
    default void dropIfEmpty(Session session, TableName table) {}

    /** Returns the statement that gives a table another name in its schema. */
    default String rename(Session session, TableName table, TableName to) {
        return "ALTER TABLE " + session.syntax().name(table) + " RENAME TO "
                + session.syntax().name(to.name());
    }

    /**
     * Renames a table that the load has just created. Returns false if it has rows, which it can have only where other
     * sessions already see it.
     */
    default boolean renameIfEmpty(Session session, TableName table, TableName to) {
        session.execute(rename(session, table, to));
        return true;
    }
}
