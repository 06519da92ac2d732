package io.rowferry.jdbc;

import io.rowferry.testkit.Database;
import io.rowferry.testkit.Engine;
import io.rowferry.testkit.WithDatabases;
import java.util.List;

/** The tables that the tests of cursors share. */
abstract class WithCursors extends WithDatabases {
    static String time(Engine engine) {
        return engine.pick("timestamptz", "datetime(6)", "datetime");
    }

    Database source(Engine engine, String rows) {
        Database from = database(
                engine,
                "CREATE TABLE t (id bigint PRIMARY KEY, at " + time(engine) + ", v int)",
                "CREATE INDEX by_time ON t (at)");
        return rows.isEmpty() ? from : (Database) from.run("INSERT INTO t VALUES " + rows);
    }

    /** Without a key, a row that came twice would be there twice. */
    Database keyless() {
        return database(Engine.POSTGRESQL, "CREATE TABLE t (id bigint, at timestamp, v int)");
    }

    static List<String> ids(Database to) {
        return to.rows("SELECT id FROM t ORDER BY 1");
    }
}
