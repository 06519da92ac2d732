package io.rowferry.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowferry.testkit.Database;
import io.rowferry.testkit.Engine;
import io.rowferry.testkit.OwnServer;
import io.rowferry.testkit.Sync;
import io.rowferry.testkit.WithDatabases;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Databases that are not in UTF-8, or do not count in dollars. */
class LocalesIT extends WithDatabases {
    private static OwnServer server;

    @BeforeAll
    static void start() throws IOException {
        server = OwnServer.start(Engine.POSTGRESQL);
    }

    @AfterAll
    static void stop() throws IOException {
        server.close();
    }

    @Test
    void rowferrysOwnTablesTakeWhatTheEncodingLacks() {
        Database from = database(
                Engine.POSTGRESQL,
                "CREATE TABLE t (id int PRIMARY KEY, 名 text)",
                "INSERT INTO t VALUES (1, 'é'), (2, '船🚢')");
        Database to = closedLater(Database.create(server, "ENCODING LATIN1"));
        Sync sync = Sync.of(from, to, "Upsert")
                .named("船")
                .with("columns: {map: [{from: 名, to: v}]}, incremental: {cursor: id}, channel: {dirtyRows: {max: 1}}");
        assertThat(sync.succeeds().rowsRejected()).isEqualTo(1);
        assertThat(sync.succeeds().rowsWritten()).isZero();
        assertThat(to.rows()).containsExactly("1|é");
        assertThat(to.one("SELECT row_data FROM rowferry_rejects")).contains("\\u8239\\ud83d\\udea2");
    }

    @Test
    void moneyKeepsItsAmountInEveryLocale() {
        server.compileLocale("ja_JP");
        server.compileLocale("de_DE");
        Database yen = closedLater(Database.create(server, "", "lc_monetary = 'ja_JP.UTF-8'"));
        Database euro = closedLater(Database.create(server, "", "lc_monetary = 'de_DE.UTF-8'"));
        yen.run("CREATE TABLE t (v money)", "INSERT INTO t VALUES (1000)");
        Sync.of(yen, euro, "Overwrite").copies();
        assertThat(euro.one("SELECT v::numeric FROM t")).isEqualTo("1000.00");
        Sync.of(euro, yen, "Overwrite").copies();
        assertThat(yen.one("SELECT v::numeric FROM t")).isEqualTo("1000");
        euro.run("UPDATE t SET v = 12.34");
        Sync.of(euro, yen, "Overwrite").fails("DirtyRows", "decimal places");
        Database cents = database(Engine.SQLITE, "CREATE TABLE t (v DECIMAL(5,2))", "INSERT INTO t VALUES (56.78)");
        euro.spec.put("type", "timescaledb");
        Sync.of(cents, euro, "Overwrite").copies();
        assertThat(euro.one("SELECT v::numeric FROM t")).isEqualTo("56.78");
        Database plain = database(Engine.MYSQL);
        Sync.of(yen, plain, "Overwrite").copies();
        assertThat(plain.one("SELECT v FROM t")).isEqualTo("1000");
    }

    @Test
    void aCharacterThatUnicodeLacksIsDirtyAndNoQuestionMark() {
        Database from = database(
                Engine.MYSQL,
                "CREATE TABLE t (id int, a varchar(9) CHARACTER SET gbk, b text CHARACTER SET cp1250)",
                "INSERT INTO t VALUES (1, '啊?', 'ř?'), (2, x'AAA1B0A1', ''), (3, NULL, x'81')");
        for (boolean query : List.of(false, true)) {
            Database to = database(Engine.MYSQL);
            Sync sync = query ? Sync.of(from, to, "Append").query("SELECT * FROM @t") : Sync.of(from, to, "Append");
            sync.fails("DirtyRows", "'a'", "no Unicode");
            assertThat(sync.with("channel: {dirtyRows: {max: 2}}").succeeds().rowsRejected())
                    .isEqualTo(2);
            assertThat(to.rows()).containsExactly("1|啊?|ř?");
        }
    }
}
