package io.rowferry.jdbc.dialect;

import io.rowferry.engine.connector.LockWait;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Asks a server, on another connection, what one of Rowferry's sessions is doing. */
public interface SessionMonitor {
    /** For a server that cannot be asked. That it lets the other connection in is then the only sign of life. */
    SessionMonitor CONNECTING_ONLY = (probe, id, role) -> new Observation(true, null);

    /** Whether the session is working on a statement, and the lock that this waits for. */
    record Observation(boolean working, @Nullable LockWait lockWait) {}

    /** The server's number for the connection. Empty if that cannot be known, as behind a pooler. */
    default OptionalLong id(Connection connection) throws SQLException {
        return OptionalLong.empty();
    }

    /** A source's session that only waits to send rows which do not arrive is not working. */
    Observation observe(Connection probe, OptionalLong id, Role role) throws SQLException;
}
