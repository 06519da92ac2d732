package io.rowferry.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowferry.testkit.Database;
import io.rowferry.testkit.Engine;
import io.rowferry.testkit.OnEachEngine;
import io.rowferry.testkit.OnEachServer;
import io.rowferry.testkit.Sql;
import io.rowferry.testkit.Sync;
import io.rowferry.testkit.WithDatabases;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A run changes no row outside its own table unless target.cascade allows it. */
class ForeignKeyActionsIT extends WithDatabases {
    private static final String PARENT = "CREATE TABLE t (id int PRIMARY KEY, code varchar(9) UNIQUE)";
    private static final String ROWS = "INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c')";

    @OnEachEngine
    void aDeleteThatWouldReachAnotherTableIsRefused(Engine engine) {
        for (String action : List.of("CASCADE", "SET NULL")) {
            Database from = database(engine, PARENT, ROWS, "DELETE FROM t WHERE id = 3");
            Database to = database(
                    engine,
                    PARENT,
                    ROWS,
                    "CREATE TABLE posts (id int PRIMARY KEY, parent int, FOREIGN KEY (parent) REFERENCES t (id) ON DELETE "
                            + action + ")",
                    "INSERT INTO posts VALUES (10, 2)");
            Sync sync = Sync.of(from, to, "Overwrite");
            assertThat(sync.succeeds().rowsDeleted())
                    .as("a row without children")
                    .isEqualTo(1);

            from.run("DELETE FROM t WHERE id = 2");
            sync.fails("StillReferenced", "posts", "target.cascade");
            sync.with("target: {mode: Upsert, deleteMissing: true}").fails("StillReferenced", "posts");
            sync.query("SELECT 2 AS id, 'b' AS code, 'D' AS op")
                    .with("target: {mode: Upsert, operation: {column: op}}")
                    .fails("StillReferenced", "posts");
            assertThat(to.rows("SELECT * FROM posts")).containsExactly("10|2");

            sync.with("target: {cascade: true}").succeeds();
            assertThat(to.rows()).containsExactly("1|a");
            assertThat(to.count("posts WHERE parent = 2")).isZero();
        }
    }

    @OnEachEngine
    void anUpdateThatWouldReachAnotherTableIsRefused(Engine engine) {
        Database from = database(engine, PARENT, ROWS, "UPDATE t SET code = 'x' WHERE id = 1");
        Database to = database(
                engine,
                PARENT,
                ROWS,
                "CREATE TABLE posts (id int PRIMARY KEY, code varchar(9), FOREIGN KEY (code) REFERENCES t (code) ON UPDATE CASCADE)",
                "INSERT INTO posts VALUES (10, 'b')");
        Sync sync = Sync.of(from, to, "Upsert");
        sync.succeeds();
        from.run("UPDATE t SET code = 'y' WHERE id = 2");
        sync.fails("StillReferenced", "posts", "'code'", "target.cascade");
        assertThat(to.rows("SELECT * FROM posts")).containsExactly("10|b");
    }

    @OnEachEngine
    void aDeleteDoesNotTakeRowsOfTheSameTableThatShouldStay(Engine engine) {
        Database from = database(
                engine, "CREATE TABLE t (id int PRIMARY KEY, boss int)", "INSERT INTO t VALUES (1, NULL), (3, 2)");
        Database to = database(
                engine,
                "CREATE TABLE t (id int PRIMARY KEY, boss int, FOREIGN KEY (boss) REFERENCES t (id) ON DELETE SET NULL)",
                "INSERT INTO t VALUES (1, NULL), (2, 1), (3, 2), (4, 2)");
        Sync sync = Sync.of(from, to, "Overwrite");
        sync.fails("StillReferenced");
        from.run("UPDATE t SET boss = 1 WHERE id = 3");
        sync.succeeds();
        assertThat(to.rows()).containsExactly("1|NULL", "3|1");
    }

    @OnEachServer
    void aChildThatCommitsDuringThePublishIsSeen(Engine engine) {
        Database from = database(engine, PARENT, ROWS, "DELETE FROM t WHERE id = 3");
        Database to = database(
                engine,
                PARENT,
                ROWS,
                "CREATE TABLE posts (id int PRIMARY KEY, parent int, FOREIGN KEY (parent) REFERENCES t (id) ON DELETE CASCADE)");
        Sql writer = to.session().run("BEGIN", "INSERT INTO posts VALUES (10, 3)");
        Sync.of(from, to, "Overwrite")
                .before(
                        "publish",
                        () -> CompletableFuture.delayedExecutor(500, TimeUnit.MILLISECONDS)
                                .execute(() -> writer.run("COMMIT")))
                .fails("StillReferenced", "posts");
        assertThat(to.count("posts")).isEqualTo(1);
    }
}
