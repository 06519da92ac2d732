package io.rowferry.jdbc;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowferry.api.run.RunReport;
import io.rowferry.engine.connector.Connector;
import io.rowferry.engine.connector.SourceActivity;
import io.rowferry.testkit.Database;
import io.rowferry.testkit.Engine;
import io.rowferry.testkit.OnEachEngine;
import io.rowferry.testkit.OnEachServer;
import io.rowferry.testkit.Sql;
import io.rowferry.testkit.Steps;
import io.rowferry.testkit.Sync;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A committed row arrives with the next run, once. */
class CursorsIT extends WithCursors {

    /** Moves the source's clock on, as the engine sees it. */
    private static Sync later(Sync sync, Duration by) {
        return sync.through(real -> Steps.intercept(Connector.class, real, (method, call) -> {
            Object result = call.call();
            return result instanceof SourceActivity seen
                    ? new SourceActivity(seen.clock().plus(by), seen.transactions(), seen.prepared(), seen.complete())
                    : result;
        }));
    }

    @ParameterizedTest
    @CsvSource({
        "POSTGRESQL, id, Append",
        "POSTGRESQL, at, Append",
        "PGBOUNCER, at, Upsert",
        "MYSQL, id, Upsert",
        "MYSQL, id, Append",
        "MYSQL, at, Append"
    })
    void aLateCommitArrivesOnce(Engine engine, String cursor, String mode) {
        Database from = source(engine, "");
        // PgBouncer knows the one user.
        if (engine != Engine.PGBOUNCER) {
            from.loginWith("SELECT");
        }
        Database to = keyless();
        Sync sync = Sync.of(from, to, mode)
                .with("incremental: {cursor: " + cursor + "}" + (mode.equals("Upsert") ? ", target: {key: [id]}" : ""));
        for (int round = 0; round < 2; round++) {
            Sql late = from.session()
                    .run("BEGIN", "INSERT INTO t VALUES (" + (2 * round + 1) + ", CURRENT_TIMESTAMP(6), 0)");
            from.run("INSERT INTO t VALUES (" + (2 * round + 2) + ", CURRENT_TIMESTAMP(6), 0)");
            assertThat(sync.succeeds().rowsWritten()).isEqualTo(1);
            assertThat(sync.succeeds().rowsWritten()).isZero();
            late.run("COMMIT");
            assertThat(sync.copies().rowsWritten()).isEqualTo(1);
        }
        assertThat(ids(to)).containsExactly("1", "2", "3", "4");
    }

    @ParameterizedTest
    @ValueSource(strings = {"id", "at"})
    void aTransactionThatOutlastsTheLookbackIsWaitedFor(String cursor) {
        Database from = source(Engine.POSTGRESQL, "(1, '2026-01-01 09:00', 0)");
        from.loginWith("SELECT");
        Database to = keyless();
        Sync sync = Sync.of(from, to, "Append").with("incremental: {cursor: " + cursor + "}");
        sync.succeeds();
        // It has not written yet, so it has neither a transaction id nor a lock on the table.
        Sql late = from.session().run("BEGIN", "SELECT 1");
        from.run("INSERT INTO t VALUES (3, '2026-01-01 15:00', 0)");
        sync.succeeds();
        later(sync, Duration.ofHours(5)).succeeds();
        late.run("INSERT INTO t VALUES (2, '2026-01-01 10:00', 0)", "COMMIT");
        assertThat(later(sync, Duration.ofHours(6)).copies().rowsWritten()).isEqualTo(1);
        assertThat(later(sync, Duration.ofHours(7)).copies().rowsRead()).isLessThanOrEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"id", "at"})
    void whereTransactionsCannotBeSeenAVeryLongOneIsLateAndNotLost(String cursor) {
        Database from = source(Engine.MYSQL, "(1, '2026-01-01 09:00', 0), (3, '2026-01-01 15:00', 0)");
        from.loginWith("SELECT");
        Database to = keyless();
        Sync sync = Sync.of(from, to, "Append").with("incremental: {cursor: " + cursor + "}");
        Sql late = from.session().run("BEGIN", "INSERT INTO t VALUES (2, '2026-01-01 10:00', 0)");
        sync.succeeds();
        later(sync, Duration.ofHours(2)).succeeds();
        late.run("COMMIT");
        assertThat(later(sync, Duration.ofHours(3)).succeeds().rowsWritten()).isZero();
        assertThat(later(sync, Duration.ofHours(27)).copies().rowsWritten()).isEqualTo(1);
        assertThat(later(sync, Duration.ofHours(52)).copies().rowsWritten()).isZero();
    }

    @OnEachEngine
    void tiesNullsMicrosecondsAndTheYear2099HideNothing(Engine engine) {
        Database from =
                source(engine, "(1, '2026-01-01 10:00:00.000001', 0), (2, NULL, 0), (3, '2099-01-01 00:00:00', 0)");
        Database to = keyless();
        Sync sync = Sync.of(from, to, "Append").with("incremental: {cursor: at, lookback: 0s}");
        assertThat(sync.copies().cursor()).startsWith("2026-01-01 10:00:00");
        from.run(
                "INSERT INTO t VALUES (4, '2026-01-01 10:00:00.000001', 0), (5, NULL, 0), (6, '2026-01-01 10:00:00.000002', 0), (7, '2026-06-01 00:00:00', 0), (8, '0001-01-01 00:00:00', 0)");
        assertThat(sync.copies().rowsWritten()).isEqualTo(5);
        from.run("UPDATE t SET v = 1 WHERE id = 7");
        assertThat(sync.succeeds().rowsWritten()).isZero();
        assertThat(to.count("t")).isEqualTo(8);
    }

    @OnEachEngine
    void equalRowsWithoutAKeyArriveAsOftenAsTheyAreWritten(Engine engine) {
        for (String cursor : List.of("day", "n")) {
            Database from = database(
                    engine,
                    "CREATE TABLE t (day date, n int)",
                    "INSERT INTO t VALUES ('2026-01-01', 1), ('2026-01-02', 2), ('2026-01-02', 2)");
            Sync sync = Sync.of(from, database(engine), "Append").with("incremental: {cursor: " + cursor + "}");
            sync.copies();
            from.run("INSERT INTO t VALUES ('2026-01-02', 2), ('2026-01-01', 1)");
            assertThat(sync.copies().rowsWritten()).isEqualTo(2);
            assertThat(sync.copies().rowsWritten()).isZero();
        }
    }

    @OnEachEngine
    void sparseIdsAndOneFarAheadLoseNothing(Engine engine) {
        Database from = source(engine, "(4611686018427387904, NULL, 0)");
        from.run("INSERT INTO t SELECT 3 * i, NULL, 0 FROM " + from.numbers(2000));
        Database to = keyless();
        Sync sync = Sync.of(from, to, "Append").with("incremental: {cursor: id}");
        assertThat(sync.copies().cursor()).isEqualTo("6000");
        from.run("INSERT INTO t VALUES (4, NULL, 0), (5999, NULL, 0)");
        assertThat(later(sync, Duration.ofHours(2)).copies().rowsWritten()).isEqualTo(2);
        from.run("INSERT INTO t VALUES (6001, NULL, 0)");
        RunReport settled = later(sync, Duration.ofHours(3)).copies();
        assertThat(List.of(settled.rowsRead(), settled.rowsWritten())).containsExactly(2L, 1L);
    }

    @OnEachEngine
    void aHugeLoadCommitsInSteps(Engine engine) {
        for (String cursor : List.of("id", "at")) {
            Database from = source(
                    engine,
                    IntStream.rangeClosed(1, 9)
                            .mapToObj(i -> "(" + i + ", '2026-01-0" + i + " 00:00:00', 0)")
                            .collect(joining(", ")));
            Database to = keyless();
            Sync sync = Sync.of(from, to, "Append")
                    .with("incremental: {maxRowsPerRun: 3, cursor: " + cursor + ", initialValue: '"
                            + (cursor.equals("id") ? "3" : "2026-01-03") + "'}");
            assertThat(sync.succeeds().message()).contains("maxRowsPerRun");
            assertThat(ids(to)).containsExactly("3", "4", "5");
            assertThat(sync.succeeds().rowsWritten()).isEqualTo(3);
            assertThat(sync.copies().message()).isNull();
            assertThat(to.count("t")).isEqualTo(7);
        }
    }

    @OnEachServer
    void aQueryWithBoundsNeedsNoCursor(Engine engine) {
        for (String cursor : List.of("", "at", "id")) {
            Database from = source(engine, "(1, '2020-01-01 00:00:00', 0)");
            Database to = database(Engine.POSTGRESQL);
            String column = cursor.isEmpty() ? "at" : cursor;
            Sync sync = Sync.of(from, to, "Append")
                    .query("SELECT " + (cursor.isEmpty() ? "v" : "*") + " FROM @t WHERE " + column
                            + " > '${lastTime}' AND " + column + " <= ${currentTime}")
                    .with(cursor.isEmpty() ? "" : "incremental: {cursor: " + cursor + "}");
            Sql late = from.session().run("BEGIN", "INSERT INTO t VALUES (2, CURRENT_TIMESTAMP(6), 0)");
            from.run("INSERT INTO t VALUES (3, CURRENT_TIMESTAMP(6), 0)");
            assertThat(sync.succeeds().rowsWritten()).isEqualTo(2);
            late.run("COMMIT");
            assertThat(sync.copies().rowsWritten()).isEqualTo(1);
            assertThat(sync.copies().rowsWritten()).isZero();
            assertThat(later(sync, Duration.ofHours(25)).copies().rowsWritten()).isZero();
        }
    }

    @OnEachEngine
    void theLatestRowOfAKeyWinsEvenIfAnEarlierOneCommitsLater(Engine engine) {
        Database from = database(
                engine,
                "CREATE TABLE t (seq int PRIMARY KEY, id int, v int, op char(1))",
                "INSERT INTO t VALUES (1, 1, 1, 'I'), (3, 1, 3, 'U'), (4, 2, 4, 'I'), (5, 2, 0, 'D'), (6, 3, 0, 'D'), (7, 3, 7, 'I')");
        Database to = database(engine);
        Sync sync = Sync.of(from, to, "Upsert")
                .with(
                        "incremental: {cursor: seq}, columns: {exclude: [seq]}, target: {key: [id], operation: {column: op}}");
        sync.copies();
        from.run("INSERT INTO t VALUES (2, 1, 2, 'U'), (8, 3, 0, 'D')");
        sync.copies();
        assertThat(to.rows()).containsExactly("1|3");
        sync.refresh();
        assertThat(to.rows()).containsExactly("1|3");
    }

    @OnEachEngine
    void deleteMissingComparesKeysAndWritesNothingToTheSource(Engine engine) {
        Database from = source(Engine.MYSQL, "(1, '2020-01-01', 0), (2, '2021-01-01', 0), (3, '2022-01-01', 0)");
        from.loginWith("SELECT");
        Database to = database(engine);
        Sync sync = Sync.of(from, to, "Upsert").with("incremental: {cursor: at}, target: {deleteMissing: true}");
        sync.copies();
        from.run("DELETE FROM t WHERE id = 1", "UPDATE t SET v = 1, at = '2023-01-01' WHERE id = 3");
        RunReport report = sync.copies();
        assertThat(List.of(report.rowsRead(), report.rowsDeleted())).containsExactly(1L, 1L);
        from.run("DELETE FROM t");
        sync.fails("EmptySource");
        sync.with("target: {allowEmpty: true}").copies();
    }

    @ParameterizedTest
    @ValueSource(strings = {"id", "at", ""})
    void anAppendWithNoSnapshotBringsEachRowOnceWheneverItComes(String cursor) {
        Database from = source(Engine.MYSQL, "(1, now(6), 0)");
        from.run("ALTER TABLE t ENGINE = MyISAM");
        Database to = keyless();
        Sync sync = cursor.isEmpty()
                ? Sync.of(from, to, "Append")
                        .query("SELECT * FROM @t WHERE at >= '${lastTime}' AND at < '${currentTime}'")
                : Sync.of(from, to, "Append").with("incremental: {cursor: " + cursor + "}");
        Sql writer = from.session();
        AtomicInteger id = new AtomicInteger(1);
        sync.watched(step -> {
                    if (step.matches("(after )?(read|reader|positions)")) {
                        writer.run(
                                "INSERT INTO t VALUES (" + id.incrementAndGet() + ", now(6) - INTERVAL 1 MINUTE, 0)");
                    }
                })
                .succeeds();
        sync.succeeds();
        assertThat(ids(to)).hasSizeGreaterThan(4).isEqualTo(ids(from));
    }

    @Test
    void aCursorThatCannotWorkIsRefusedAndOneWithoutAnIndexIsNamed() {
        Database from = database(
                Engine.POSTGRESQL,
                "CREATE TABLE t (id int GENERATED ALWAYS AS IDENTITY (CACHE 20) PRIMARY KEY, name text, n int)");
        Sync sync = Sync.of(from, database(Engine.SQLITE), "Append");
        sync.with("incremental: {cursor: id}").fails("InvalidSpec", "CACHE");
        sync.with("incremental: {cursor: name}").fails("InvalidSpec", "timestamp, date or integer");
        sync.with("incremental: {cursor: nope}").fails("ColumnMismatch", "'nope'");
        assertThat(sync.with("incremental: {cursor: n}").preview(0).path().get(0))
                .contains("leads no index");
        sync.with("incremental: {cursor: n}").succeeds();
    }

    @Test
    void aRowThatAFilterOnTheClockTakesOnlyLaterStillArrives() {
        Database from = source(Engine.POSTGRESQL, "(1, '2020-01-01', 0), (2, '2099-01-01', 0)");
        Database to = keyless();
        Sync sync =
                Sync.of(from, to, "Append").with("incremental: {cursor: id}").with("source", "where", "at < now()");
        sync.succeeds();
        // To a cursor on the id, this is the passing of time.
        from.run("UPDATE t SET at = '2020-01-02' WHERE id = 2");
        sync.succeeds();
        assertThat(ids(to)).containsExactly("1", "2");
    }
}
