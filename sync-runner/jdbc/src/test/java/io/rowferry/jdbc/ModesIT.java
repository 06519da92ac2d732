package io.rowferry.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowferry.api.run.RunReport;
import io.rowferry.testkit.Database;
import io.rowferry.testkit.Engine;
import io.rowferry.testkit.OnEachEngine;
import io.rowferry.testkit.OnEachPath;
import io.rowferry.testkit.Sync;
import io.rowferry.testkit.WithDatabases;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;

/** What each mode leaves in the target. */
class ModesIT extends WithDatabases {
    private static final String KEYED = "CREATE TABLE t (id int PRIMARY KEY, v varchar(9))";
    private static final String PLAIN = "CREATE TABLE t (id int, v varchar(9))";

    private Database source(String rows) {
        return database(Engine.POSTGRESQL, PLAIN, "INSERT INTO t VALUES " + rows);
    }

    @OnEachPath
    void overwriteLeavesExactlyTheSourcesRows(Engine engine) {
        Database to =
                database(engine, KEYED, "INSERT INTO t VALUES (1, 'same'), (2, 'a'), (3, 'gone'), (5, NULL), (6, 'x')");
        RunReport report = Sync.of(source("(1, 'same'), (2, 'A'), (4, 'new'), (5, ''), (6, 'x ')"), to, "Overwrite")
                .succeeds();
        assertThat(to.rows()).containsExactly("1|same", "2|A", "4|new", "5|", "6|x ");
        assertThat(List.of(report.rowsRead(), report.rowsWritten(), report.rowsDeleted()))
                .containsExactly(5L, 5L, 1L);
    }

    @OnEachPath
    void upsertUpdatesAndExtendsByTheTargetsKey(Engine engine) {
        Database from = database(
                Engine.POSTGRESQL,
                "CREATE TABLE t (id int, v varchar(9) PRIMARY KEY)",
                "INSERT INTO t VALUES (2, 'new'), (3, 'c')");
        Database to = database(
                engine,
                "CREATE TABLE t (id int PRIMARY KEY, v varchar(9), note varchar(9))",
                "INSERT INTO t VALUES (1, 'a', 'mine'), (2, 'b', 'mine')");
        Sync.of(from, to, "Upsert").succeeds();
        assertThat(to.rows()).containsExactly("1|a|mine", "2|new|mine", "3|c|NULL");
    }

    @OnEachEngine
    void aLogicalKeyNeedsNoConstraint(Engine engine) {
        Database to =
                database(engine, PLAIN, "INSERT INTO t VALUES (1, 'a'), (1, 'twice'), (2, 'b'), (NULL, 'n'), (9, 'z')");
        Sync sync = Sync.of(source("(1, 'a'), (2, 'new'), (3, 'c')"), to, "Upsert");
        sync.fails("KeyMissing", "target.key");
        sync.with("target: {key: [ID]}").succeeds();
        assertThat(to.rows()).containsExactlyInAnyOrder("1|a", "1|a", "2|new", "3|c", "NULL|n", "9|z");
        sync.with("target: {key: [id], mode: Overwrite}").copies();
        assertThat(to.rows()).containsExactly("1|a", "2|new", "3|c");
    }

    @OnEachPath
    void twoRowsWithOneKeyAndNoOrderFail(Engine engine) {
        Database from = source("(1, 'a'), (1, 'b')");
        Database to = database(engine, KEYED);
        Sync tolerant = Sync.of(from, to, "Upsert").with("channel: {dirtyRows: {max: 5}}");
        Sync.of(from, to, "Upsert").fails("DuplicateKey");
        tolerant.fails("DuplicateKey");
        to.run("INSERT INTO t VALUES (7, 'old')");
        tolerant.fails("DuplicateKey");
        assertThat(to.rows()).containsExactly("7|old");
    }

    @OnEachPath
    void anAppendFailsOnATakenKeyOrSkipsAndCountsIt(Engine engine) {
        for (String table : List.of(KEYED, PLAIN)) {
            Database to = database(engine, table, "INSERT INTO t VALUES (1, 'old')");
            Sync sync = Sync.of(source("(1, 'new'), (2, 'b'), (2, 'b')"), to, "Append")
                    .with("target: {key: [id]}");
            sync.fails("DuplicateKey", "onConflict");
            assertThat(to.rows()).containsExactly("1|old");
            RunReport report = sync.with("target: {onConflict: Skip}").succeeds();
            assertThat(to.rows()).containsExactly("1|old", "2|b");
            assertThat(List.of(report.rowsWritten(), report.rowsSkipped())).containsExactly(1L, 2L);
        }
    }

    @OnEachEngine
    void aColumnSaysWhatToDoWithEachRow(Engine engine) {
        Database from = database(
                Engine.MYSQL,
                "CREATE TABLE t (id int, v varchar(9), op char(1))",
                "INSERT INTO t VALUES (1, NULL, 'D'), (2, 'new', 'U'), (3, 'c', 'I'), (8, NULL, 'D')");
        Database to = database(
                engine,
                "CREATE TABLE t (id int PRIMARY KEY, v varchar(9) NOT NULL)",
                "INSERT INTO t VALUES (1, 'a'), (2, 'b')");
        Sync sync = Sync.of(from, to, "Upsert").with("target: {operation: {column: op}}");
        assertThat(sync.copies().rowsDeleted()).isEqualTo(1);
        assertThat(to.rows()).containsExactly("2|new", "3|c");
        from.run("INSERT INTO t VALUES (3, NULL, 'D')");
        sync.fails("DuplicateKey", "both written and deleted");
        from.run("UPDATE t SET op = 'X' WHERE id = 3");
        sync.fails("DirtyRows", "'op'");
    }

    @OnEachEngine
    void overwriteWhereReplacesOnlyItsRows(Engine engine) {
        for (String key : List.of("", " PRIMARY KEY")) {
            Database from = source("(1, '20270104'), (4, '20270104'), (5, 'other')");
            Database to = database(
                    engine,
                    "CREATE TABLE t (id int" + key + ", v varchar(9))",
                    "INSERT INTO t VALUES (1, '20270104'), (2, '20270104'), (3, '20270103')");
            Sync sync = Sync.of(from, to, "Overwrite").with("target", "overwriteWhere", "v = '${bizdate}'");
            sync.fails("OutsideOverwriteWhere");
            sync.with("source", "where", "v = '$bizdate'").copies();
            assertThat(to.rows()).containsExactly("1|20270104", "3|20270103", "4|20270104");
        }
    }

    @OnEachEngine
    void overwriteWhereMayNameAColumnThatTheTargetFills(Engine engine) {
        Database to = database(
                engine,
                "CREATE TABLE t (id int PRIMARY KEY, v varchar(9), origin int DEFAULT 1)",
                "INSERT INTO t VALUES (1, 'a', 1), (2, 'b', 2)");
        Sync sync = Sync.of(source("(3, 'c')"), to, "Overwrite");
        sync.with("target: {overwriteWhere: origin = 2}").fails("OutsideOverwriteWhere");
        sync.with("target: {overwriteWhere: origin = 1}").copies();
        assertThat(to.rows()).containsExactly("2|b|2", "3|c|1");
    }

    @OnEachEngine
    void sixteenShardsMergeIntoOneTableAtOnce(Engine engine) {
        Database from = database(Engine.POSTGRESQL);
        Database to = database(engine);
        List<Sync> shards = IntStream.range(0, 16)
                .mapToObj(i -> {
                    from.run(
                            "CREATE TABLE s" + i + " (id int PRIMARY KEY)",
                            "INSERT INTO s" + i + " VALUES (1), (2), (3)");
                    return Sync.of(from, to, "Overwrite")
                            .named("shard-" + i)
                            .with(
                                    "source: {table: s" + i
                                            + "}, target: {shared: true, overwriteWhere: 'shard = ${table}'}, columns: {map: [{value: '${table}', to: shard}]}");
                })
                .toList();
        ExecutorService pods = Executors.newFixedThreadPool(8);
        closedLater(pods::shutdown);
        for (int rows = 3; rows >= 2; rows--) {
            shards.stream()
                    .map(shard -> CompletableFuture.supplyAsync(shard::succeeds, pods))
                    .toList()
                    .forEach(CompletableFuture::join);
            assertThat(to.count("t")).isEqualTo(16L * rows);
            IntStream.range(0, 16).forEach(i -> from.run("DELETE FROM s" + i + " WHERE id = 3"));
        }
        assertThat(shards.get(5).differences()).isEmpty();
    }

    @OnEachEngine
    void aFullRefreshMakesAnyTargetEqualToItsSource(Engine engine) {
        for (String mode : List.of("Append", "Upsert")) {
            Database to = database(engine, KEYED, "INSERT INTO t VALUES (1, 'old'), (2, 'gone')");
            assertThat(Sync.of(source("(1, 'new')"), to, mode).refresh().rowsDeleted())
                    .isEqualTo(1);
            assertThat(to.rows()).containsExactly("1|new");
        }
    }

    @OnEachEngine
    void deleteMissingRemovesWhatTheSourceLost(Engine engine) {
        Database to = database(engine, KEYED, "INSERT INTO t VALUES (1, 'old'), (2, 'gone')");
        assertThat(Sync.of(source("(1, 'new')"), to, "Upsert")
                        .with("target: {deleteMissing: true}")
                        .copies()
                        .rowsDeleted())
                .isEqualTo(1);
    }
}
