package io.rowferry.jdbc.log;

import static io.rowferry.testkit.Engine.MYSQL;
import static io.rowferry.testkit.Engine.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rowferry.api.failure.Reason;
import io.rowferry.api.run.RunReport;
import io.rowferry.testkit.Database;
import io.rowferry.testkit.OwnServer;
import io.rowferry.testkit.Sql;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Following the log of a server that is misconfigured, crashes, fails over or loses its log. */
class LogServersIT extends WithLogTasks {
    private static final String CHANGE = "UPDATE t SET v = v + 1 WHERE id = 1";

    @Test
    void postgresql() throws IOException {
        OwnServer server = closedLater(OwnServer.start(POSTGRESQL));
        prepare(closedLater(Database.create(POSTGRESQL, server)));
        from.run(TABLE, ROWS);
        sync.fails("LogUnavailable", "ALTER SYSTEM SET wal_level = logical;");
        from.run("ALTER SYSTEM SET wal_level = logical", "ALTER SYSTEM SET max_replication_slots = 1");
        crash(server);
        from.run("SELECT pg_create_physical_replication_slot('other')");
        assertThat(sync.plan().problems()).singleElement().satisfies(problem -> {
            assertThat(problem.reason()).isEqualTo(Reason.LOG_UNAVAILABLE.word());
            assertThat(problem.message()).contains("max_replication_slots");
        });
        from.run("SELECT pg_drop_replication_slot('other')");
        sync.copies();

        aCommitInTheLogThatIsNotYetVisibleWaitsForTheNextRun();

        from.run(CHANGE);
        crash(server);
        sync.copies();

        from.run("ALTER SYSTEM SET max_slot_wal_keep_size = '1MB'", "ALTER SYSTEM RESET max_replication_slots");
        crash(server);
        from.run(CHANGE, "SELECT pg_switch_wal()", CHANGE, "SELECT pg_switch_wal()", "CHECKPOINT");
        assertThat(from.count(slotRow() + " AND wal_status = 'lost'")).isOne();
        comparesInFull("slot was lost");

        aFailoverLeadsToAFullComparison(server);
    }

    private void crash(OwnServer server) {
        server.crash();
        from.reconnect();
    }

    /** A commit that waits for a synchronous standby is in the log, and no snapshot sees it. */
    private void aCommitInTheLogThatIsNotYetVisibleWaitsForTheNextRun() {
        from.run(
                "ALTER SYSTEM SET synchronous_standby_names = 'absent'",
                "ALTER SYSTEM SET synchronous_commit = local",
                "SELECT pg_reload_conf()");
        Sql writer = from.session().run("SET synchronous_commit = on");
        String waiting = "pg_stat_activity WHERE wait_event = 'SyncRep'";
        // The server takes the new setting a moment later, so the writer repeats until its commit has to wait.
        CompletableFuture<?> commits = CompletableFuture.runAsync(() -> {
            while (!Thread.currentThread().isInterrupted()) {
                writer.run(CHANGE);
            }
        });
        await().atMost(WAIT_TIMEOUT).until(() -> from.count(waiting) == 1);
        from.run("UPDATE t SET v = 0 WHERE id = 2");
        sync.copies();
        String before = to.one("SELECT v FROM t WHERE id = 1");

        from.run("SELECT pg_terminate_backend(pid) FROM " + waiting);
        await().atMost(WAIT_TIMEOUT).until(commits::isDone);
        await().atMost(WAIT_TIMEOUT)
                .until(() -> !from.one("SELECT v FROM t WHERE id = 1").equals(before));

        withoutFullComparison(sync::copies);
    }

    /** The new primary lacks a change that the target has. */
    private void aFailoverLeadsToAFullComparison(OwnServer server) throws IOException {
        OwnServer replica = closedLater(server.replica());
        from.spec.put("port", replica.port);
        sync.fails("LogUnavailable", "standby");
        try (Sql promoted = replica.connect(from.schema)) {
            promoted.run("SELECT pg_promote()", "DELETE FROM t WHERE id = 3");
        }
        comparesInFull("another server");
    }

    @Test
    void mariadb() throws IOException {
        OwnServer server = closedLater(OwnServer.start(MYSQL));
        prepare(closedLater(Database.create(MYSQL, server)));
        from.run(
                "CREATE TABLE t (id int PRIMARY KEY, v int, note text)",
                "INSERT INTO t VALUES (1, 1, repeat('x', 999))");
        sync.fails("LogUnavailable", "log_bin", "SET GLOBAL binlog_format = 'ROW';");
        server.restartWith(LogWritersIT.BINLOG);
        from.reconnect();
        sync.copies();

        from.run(CHANGE, "FLUSH BINARY LOGS", "SET GLOBAL binlog_checksum = NONE", "SET GLOBAL log_bin_compress = ON");
        from.run("INSERT INTO t SELECT 2, v, note FROM t", "UPDATE t SET id = 3 WHERE id = 2");
        crash(server);
        from.run("INSERT INTO t VALUES (4, 4, '')");
        RunReport report = withoutFullComparison(sync::copies);
        assertThat(report.rowsRead()).isEqualTo(3);

        from.run(CHANGE);
        LogWritersIT.purge(from);
        comparesInFull("purged");

        // The new log has a file of the same name, with other events at the stored offset.
        String file = from.one("SHOW MASTER STATUS").replaceAll("\\D*(\\d+).*", "$1");
        long created = Long.parseLong(from.one("SELECT UNIX_TIMESTAMP()"));
        await().atMost(WAIT_TIMEOUT).until(() -> Long.parseLong(from.one("SELECT UNIX_TIMESTAMP()")) > created);
        from.run(CHANGE, "RESET MASTER TO " + file);
        for (int i = 0; i < 3; i++) {
            from.run("UPDATE t SET note = repeat('y', 900 + " + i + ") WHERE id = 4");
        }
        comparesInFull("was reset or is damaged");
    }
}
