package io.rowferry.jdbc.dialect;

import static java.util.stream.Collectors.joining;

import io.rowferry.api.spec.TableName;
import io.rowferry.engine.connector.TableChange;
import java.util.List;
import java.util.Optional;

/** How a database changes the definition of a table that has rows. */
public interface AlterDialect {
    /** The SQL for the change; empty if this database has none. */
    Optional<String> sql(Session session, TableName table, TableChange change);

    /** Whether each of the column's values could be turned into the new type, and back into itself. */
    boolean keepsValues(Session session, TableName table, TableChange.Retype change);

    /** Runs what {@link #sql} gave, and commits. */
    default void run(Session session, TableName table, TableChange change, String sql) {
        session.dialect().transactions().alter(session, sql);
    }

    static String rename(Syntax syntax, TableChange.Rename change) {
        return "RENAME COLUMN " + syntax.name(change.column().name()) + " TO " + syntax.name(change.name());
    }

    /** The clause that follows the one which drops the old key. */
    static String addKey(Syntax syntax, TableChange.ReplaceKey change) {
        return change.columns().isEmpty()
                ? ""
                : change.columns().stream().map(syntax::name).collect(joining(", ", ", ADD PRIMARY KEY (", ")"));
    }

    static String newType(Session session, TableChange.Retype change) {
        return session.dialect()
                .definitions()
                .declare(session, List.of(change.source()), List.of())
                .get(0);
    }
}
