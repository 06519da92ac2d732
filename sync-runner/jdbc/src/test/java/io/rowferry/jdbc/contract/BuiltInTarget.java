package io.rowferry.jdbc.contract;

import io.rowferry.testkit.Database;
import io.rowferry.testkit.Sync;
import io.rowferry.testkit.contract.Results;
import java.util.List;
import java.util.Map;

/** PostgreSQL, MySQL or SQLite as a target. */
final class BuiltInTarget extends SqlTarget {
    private final Database database;

    BuiltInTarget(Database database) {
        this.database = database;
    }

    @Override
    List<Map<String, String>> query(String sql) {
        return Results.of(database.connection(), sql);
    }

    @Override
    List<String> tables() {
        return database.tables();
    }

    @Override
    public Sync sync(Database from, String mode) {
        return Sync.of(from, database, mode);
    }

    @Override
    public Sync back(Database to) {
        return Sync.of(database, to, "Overwrite");
    }

    @Override
    public void create(String columns) {
        database.run("CREATE TABLE t (" + columns + ")");
    }
}
