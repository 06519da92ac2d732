package io.rowferry.e2e;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Counts a database's sessions every 50 ms, and keeps the highest count. */
final class PeakSessions implements AutoCloseable {
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final AtomicInteger peak = new AtomicInteger();
    private final Connection connection;
    private final Future<?> sampling;

    private PeakSessions(TenantDatabase server, String query, String database) throws SQLException {
        connection = server.connect();
        PreparedStatement count = connection.prepareStatement(query);
        count.setString(1, database);
        sampling = timer.scheduleWithFixedDelay(() -> sample(count), 0, 50, TimeUnit.MILLISECONDS);
    }

    static PeakSessions ofMariadb(String database) throws SQLException {
        String query = "SELECT count(*) FROM information_schema.processlist WHERE db = ?";
        return new PeakSessions(TenantDatabase.mariadb(""), query, database);
    }

    static PeakSessions ofPostgresql(String database) throws SQLException {
        String query = "SELECT count(*) FROM pg_stat_activity WHERE backend_type = 'client backend' AND datname = ?";
        return new PeakSessions(TenantDatabase.postgresql("postgres"), query, database);
    }

    int peak() {
        if (sampling.isDone()) {
            throw new IllegalStateException("Sampling stopped early");
        }
        return peak.get();
    }

    @Override
    public void close() throws SQLException {
        timer.shutdownNow();
        connection.close();
    }

    private void sample(PreparedStatement count) {
        try (var result = count.executeQuery()) {
            result.next();
            peak.accumulateAndGet(result.getInt(1), Math::max);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
