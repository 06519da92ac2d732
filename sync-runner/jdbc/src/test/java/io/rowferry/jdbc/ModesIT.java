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

/** What the modes do with a database's own keys, defaults and columns. The contract suite has the general rules. */
class ModesIT extends WithDatabases {
    private static final String KEYED = "CREATE TABLE t (id int PRIMARY KEY, v varchar(9))";
    private static final String PLAIN = "CREATE TABLE t (id int, v varchar(9))";

    private Database source(String rows) {
        return database(Engine.POSTGRESQL, PLAIN, "INSERT INTO t VALUES " + rows);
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
}
