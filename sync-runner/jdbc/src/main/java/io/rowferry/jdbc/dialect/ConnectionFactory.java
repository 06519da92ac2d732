package io.rowferry.jdbc.dialect;

import io.rowferry.engine.failure.Failure;
import io.rowferry.engine.failure.RowsRefused;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;

/** A driver: how it connects, and what its errors mean. */
public interface ConnectionFactory {
    /** Opens a connection in auto-commit mode. */
    Connection connect(Role role) throws SQLException;

    /**
     * What an error means. The message holds no value of a row, though the server's may; that goes in the detail. An
     * error about a row's values is a {@link RowsRefused}.
     */
    Failure explain(SQLException error);

    /** Fails if SQL that a task brings in the field could reach beyond the database, into the runner. */
    default void admitSql(Pool pool, String field) {}

    /** Asks the server to stop the connection's statement, from another thread, just before the connection is broken. */
    default void interrupt(Connection connection) throws SQLException {}

    /** Empty for a database inside the runner, which cannot fall silent. */
    default Optional<SessionMonitor> monitor() {
        return Optional.empty();
    }

    /** Whether such a connection is opened read-only, which the pool must then not try to change. */
    default boolean isReadOnly(Role role) {
        return false;
    }

    /** Makes a connection as good as new, for another task. False if it cannot be. */
    default boolean reset(Connection connection, Role role) throws SQLException {
        return false;
    }
}
