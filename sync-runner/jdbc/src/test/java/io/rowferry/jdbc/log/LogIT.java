package io.rowferry.jdbc.log;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowferry.api.failure.Reason;
import io.rowferry.api.run.RunReport;
import io.rowferry.engine.connector.Connector;
import io.rowferry.engine.failure.Failure;
import io.rowferry.jdbc.JdbcConnector;
import io.rowferry.testkit.Engine;
import io.rowferry.testkit.OnEachServer;
import io.rowferry.testkit.Sql;
import io.rowferry.testkit.Steps;
import io.rowferry.testkit.Sync;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** What {@code incremental.log} does on every server. */
class LogIT extends WithLogTasks {
    @OnEachServer
    void onlyTheChangedRowsAreRead(Engine engine) {
        load(engine, TABLE, ROWS, "CREATE TABLE other (id int PRIMARY KEY)");
        from.run(
                "INSERT INTO t VALUES (6, 6), (7, 7)",
                "UPDATE t SET v = v + 1 WHERE id = 1",
                "UPDATE t SET v = v + 1 WHERE id = 1",
                "UPDATE t SET id = 20 WHERE id = 2",
                "DELETE FROM t WHERE id IN (3, 7)",
                "INSERT INTO other VALUES (4)",
                "BEGIN",
                "DELETE FROM t",
                "ROLLBACK");

        RunReport report = sync.copies();

        assertThat(report.rowsRead()).isEqualTo(3);
        assertThat(report.rowsDeleted()).isEqualTo(2);
        assertThat(report.log().lagSeconds()).isPositive();
        RunReport idle = sync.succeeds();
        assertThat(idle.rowsRead()).isZero();
        assertThat(idle.log().lagSeconds()).isZero();
    }

    @OnEachServer
    void aTransactionThatCommitsAfterTheSnapshotArrivesWithTheNextRun(Engine engine) {
        load(engine, TABLE, ROWS);
        Sql late = from.session().run("BEGIN", "UPDATE t SET v = 10 WHERE id = 1", "DELETE FROM t WHERE id = 2");
        from.run("UPDATE t SET v = 30 WHERE id = 3");

        sync.meanwhile(() -> late.run("COMMIT")).succeeds();

        assertThat(to.rows("SELECT v FROM t ORDER BY id")).containsExactly("1", "2", "30", "4", "5");
        assertThat(sync.syncs()).isEqualTo("+1 -1");
    }

    @OnEachServer
    void aChangeDuringTheFirstLoadIsNotLost(Engine engine) {
        prepare(database(engine, TABLE, ROWS));
        sync.meanwhile(() -> from.run("DELETE FROM t WHERE id = 1")).succeeds();

        assertThat(sync.syncs()).isEqualTo("+0 -1");
    }

    @OnEachServer
    void aRunThatDiesBeforeItsCommitLeavesTheChangesToTheNext(Engine engine) {
        load(engine, TABLE, ROWS);
        from.run("UPDATE t SET v = 0 WHERE id = 1");

        sync.watched(Steps.once("commit", () -> {
                    throw new Failure(Reason.TERMINATED, "The test killed this attempt.");
                }))
                .fails("Terminated");

        assertThat(sync.syncs()).isEqualTo("+1 -0");
    }

    @OnEachServer
    void aRowThatLeavesTheFilterIsDeleted(Engine engine) {
        prepare(database(engine, TABLE, ROWS));
        sync = sync.where("t.v < 4");
        sync.copies();
        from.run("UPDATE t SET v = 9 WHERE id = 1", "UPDATE t SET v = 0 WHERE id = 5", "INSERT INTO t VALUES (8, 8)");

        assertThat(sync.syncs()).isEqualTo("+1 -1");
    }

    @OnEachServer
    void truncationAndDdlLeadToAFullComparison(Engine engine) {
        load(engine, TABLE, ROWS);
        from.run("TRUNCATE TABLE t", "INSERT INTO t VALUES (9, 9)");
        comparesInFull("");

        from.run("ALTER TABLE t DROP COLUMN v", "ALTER TABLE t ADD COLUMN v int DEFAULT 7");
        comparesInFull("");

        from.run("DROP TABLE t", TABLE, ROWS);
        comparesInFull("");
        from.run("DELETE FROM t WHERE id = 1");
        assertThat(sync.syncs()).isEqualTo("+0 -1");
    }

    @OnEachServer
    void aGroupSharesOneSlotAndATableThatAppearsLaterJoins(Engine engine) {
        prepare(database(engine, TABLE, ROWS, TABLE.replace(" t ", " u "), "INSERT INTO u VALUES (1, 1)"));
        together("t", "u");
        from.run("DELETE FROM t WHERE id = 1", TABLE.replace(" t ", " w "), "INSERT INTO w VALUES (1, 1), (2, 2)");

        assertThat(together("t", "u", "w").rowsRead()).isEqualTo(2);
        from.run("UPDATE w SET v = 0 WHERE id = 2", "UPDATE u SET v = 0");
        assertThat(together("t", "u", "w").rowsRead()).isEqualTo(2);

        assertThat(table("t").differences()).isEmpty();
        assertThat(table("u").differences()).isEmpty();
        assertThat(table("w").differences()).isEmpty();
        if (engine.isPostgres()) {
            assertThat(from.count("pg_replication_slots WHERE database = current_database()"))
                    .isOne();
            together("t", "w");
            assertThat(from.rows("SELECT tablename FROM pg_publication_tables WHERE pubname = '" + slot() + "'"))
                    .containsExactlyInAnyOrder("t", "w");
        }
    }

    @OnEachServer
    void aTableWithoutChangesIsNeitherReadNorOpenedButIsLoadedAgainOnceEmptied(Engine engine) {
        prepare(database(engine, TABLE, ROWS, TABLE.replace(" t ", " u "), "INSERT INTO u VALUES (1, 1)"));
        together("t", "u");
        from.run("UPDATE t SET v = 0 WHERE id = 1");
        List<String> steps = new CopyOnWriteArrayList<>();
        Sync.succeeded(attempt(Steps.watch(Connector.class, new JdbcConnector(), steps::add), "t", "u"));
        assertThat(steps).containsOnlyOnce("scan", "open", "raiseFences");
        assertThat(to.count("rowferry_runs")).isEqualTo(4);

        to.run("DELETE FROM u");
        assertThat(together("t", "u").rowsRead()).isOne();
        assertThat(table("t").differences()).isEmpty();
        assertThat(table("u").differences()).isEmpty();
    }

    @Test
    void theTasksOwnSqlRunsWithoutChangesToo() {
        load(Engine.POSTGRESQL, TABLE, ROWS);
        to.run("CREATE TABLE marks (v int)");
        Sync.succeeded(sync.with("target: {postSql: ['INSERT INTO " + to.schema + ".marks VALUES (1)']}")
                .run());
        assertThat(to.count("marks")).isOne();
    }

    @OnEachServer
    void twoTasksFollowOneTableEachAtItsOwnPace(Engine engine) {
        load(engine, TABLE, ROWS);
        Sync other = sync.named("other").with("target: {table: u}");
        other.copies();
        from.run("DELETE FROM t WHERE id = 1");
        assertThat(sync.syncs()).isEqualTo("+0 -1");
        from.run("DELETE FROM t WHERE id = 2");

        assertThat(sync.meanwhile(() -> assertThat(other.syncs()).isEqualTo("+0 -2"))
                        .syncs())
                .isEqualTo("+0 -1");
    }

    @OnEachServer
    void aKeyThatChangesToAnEqualOneKeepsItsRow(Engine engine) {
        String table = "CREATE TABLE t (id " + engine.pick("numeric", "varchar(9)", "") + " PRIMARY KEY, v int)";
        prepare(database(engine, table, "INSERT INTO t VALUES (" + engine.pick("1.0", "'a'", "") + ", 1)"));
        to = database(engine, table);
        sync = Sync.of(from, to, "Upsert").with("incremental: {log: {}}");
        sync.succeeds();
        from.run("UPDATE t SET v = 2, id = " + engine.pick("1.00", "'A'", ""));

        sync.succeeds();

        assertThat(to.rows()).isEqualTo(from.rows());
    }

    /** On MySQL the two spellings are one key, and they lie in different pages of keys. */
    @OnEachServer
    void moreKeysThanFitOneStatementArriveOnceEach(Engine engine) {
        load(engine, "CREATE TABLE t (id varchar(400) PRIMARY KEY, v int)");
        from.run(
                "INSERT INTO t SELECT concat(repeat('k', 300), i), i FROM " + from.numbers(2000),
                "UPDATE t SET id = upper(id)");

        assertThat(sync.syncs()).isEqualTo("+2000 -0");
    }

    @Test
    void moreChangesThanRowsLeadToAFullComparison() {
        prepare(database(Engine.POSTGRESQL, TABLE));
        from.run("INSERT INTO t SELECT i, 0 FROM " + from.numbers(1000), "ANALYZE t");
        sync.copies();
        for (int i = 0; i < 101; i++) {
            from.run("UPDATE t SET v = v + 1");
        }

        comparesInFull("more changes than it has rows");
    }
}
