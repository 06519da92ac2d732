package io.rowferry.jdbc.postgresql;

import io.rowferry.engine.connector.LockWait;
import io.rowferry.jdbc.dialect.Role;
import io.rowferry.jdbc.dialect.SessionMonitor;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.OptionalLong;
import org.postgresql.PGConnection;

/** Finds a session in pg_stat_activity, where a login sees all that its own sessions do. */
final class PostgresMonitor implements SessionMonitor {
    /**
     * A session that waits for a row waits for the transaction that wrote it. It also holds another lock, which names
     * the table.
     */
    private static final String SESSIONS = """
SELECT state = 'active' AND NOT (? AND wait_event_type IS NOT DISTINCT FROM 'Client'),
  wait_event_type = 'Lock',
  (SELECT relnamespace::regnamespace || '.' || relname FROM pg_locks l JOIN pg_class c ON c.oid = relation
    WHERE l.pid = a.pid AND (NOT granted OR locktype = 'tuple') LIMIT 1),
  (SELECT 'session ' || b.pid || coalesce(' of ' || b.usename, '') || coalesce(' (' || nullif(b.application_name, '') || ')', '')
    FROM pg_stat_activity b WHERE b.pid = (pg_blocking_pids(a.pid))[1])
FROM pg_stat_activity a WHERE usename = session_user AND pid <> pg_backend_pid() AND ? IN (pid, 0)
ORDER BY 1 DESC NULLS LAST LIMIT 1""";

    /** A pooler reports a number of its own, and may run each transaction in a different session. */
    @Override
    public OptionalLong id(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("SELECT pg_backend_pid()")) {
            int pid = connection.unwrap(PGConnection.class).getBackendPID();
            return row.next() && row.getInt(1) == pid ? OptionalLong.of(pid) : OptionalLong.empty();
        }
    }

    /** Without an id, any working session of the login counts as this one. */
    @Override
    public Observation observe(Connection probe, OptionalLong id, Role role) throws SQLException {
        try (PreparedStatement statement = probe.prepareStatement(SESSIONS)) {
            statement.setBoolean(1, role == Role.SOURCE);
            statement.setLong(2, id.orElse(0));
            ResultSet row = statement.executeQuery();
            if (!row.next()) {
                return new Observation(false, null);
            }
            return new Observation(
                    row.getBoolean(1),
                    id.isPresent() && row.getBoolean(2) ? new LockWait(row.getString(3), row.getString(4)) : null);
        }
    }
}
