package io.rowferry.jdbc.dialect;

import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Lets the pool connect through a {@link ConnectionFactory}. After a failure, it does not connect again until it is
 * told to.
 */
final class PoolDataSource implements DataSource {
    private final ConnectionFactory connectionFactory;
    private final Role role;
    private volatile @Nullable Exception failure;

    PoolDataSource(ConnectionFactory connectionFactory, Role role) {
        this.connectionFactory = connectionFactory;
        this.role = role;
    }

    @Override
    public Connection getConnection() throws SQLException {
        if (failure != null) {
            throw new SQLException("Not dialled again: repeating a wrong password can lock the account");
        }
        try {
            return connectionFactory.connect(role);
        } catch (SQLException | RuntimeException e) {
            failure = e;
            throw e;
        }
    }

    @Override
    public Connection getConnection(String username, String password) throws SQLException {
        return getConnection();
    }

    @Nullable
    Exception failure() {
        return failure;
    }

    void allowAnotherTry() {
        failure = null;
    }

    @Override
    public @Nullable PrintWriter getLogWriter() {
        return null;
    }

    @Override
    public void setLogWriter(PrintWriter out) {}

    @Override
    public int getLoginTimeout() {
        return 0;
    }

    @Override
    public void setLoginTimeout(int seconds) {}

    @Override
    public java.util.logging.Logger getParentLogger() throws SQLFeatureNotSupportedException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public boolean isWrapperFor(Class<?> type) {
        return false;
    }
}
