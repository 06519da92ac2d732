package io.rowferry.jdbc.dialect;

import io.rowferry.engine.connector.LockWait;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Asks a server, on another connection, what one of Rowferry's sessions is doing. */
public interface SessionMonitor {
    /**
     * The monitor for a server that cannot be asked. The only sign of life is then that it accepts the other
     * connection.
     */
    SessionMonitor CONNECTING_ONLY = (probe, id, role) -> new Observation(true, null);

    /** Whether the session is working on a statement, and the lock that this waits for. */
    record Observation(boolean working, @Nullable LockWait lockWait) {}

    /** The server's number for the connection. Empty if that cannot be known, as behind a pooler. */
    default OptionalLong id(Connection connection) throws SQLException {
        return OptionalLong.empty();
    }

    /**
     * Asks what the session is doing. A source's session does not count as working if it is only waiting to send rows,
     * since those are evidently not arriving.
     */
    Observation observe(Connection probe, OptionalLong id, Role role) throws SQLException;
}
