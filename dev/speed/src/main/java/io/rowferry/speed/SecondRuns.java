package io.rowferry.speed;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/** Runs into a table that already has the rows, against the pipe's time for loading them all. */
record SecondRuns(Race race, Orders orders, Tools tools) {
    void routes() {
        for (Server to : Server.values()) {
            for (Server from : Server.values()) {
                route(from, to);
            }
        }
    }

    /** The task with preSql cannot compare, so it shows what a run costs that sends every row. */
    void allChanged() {
        for (Server server : Server.values()) {
            String table = orders.table(server);
            Runnable check = Orders.check(server, table, server);
            Runnable stale = () -> {
                server.reset(
                        Orders.ddl(server, table),
                        Orders.insert(server, table, 1, orders.rows()).replace("n * 7919", "1 + n * 7919"));
                server.sql(Server.TO, server.pick("VACUUM ANALYZE ", "ANALYZE TABLE ") + table);
            };
            race.run(
                    "every row changed, " + server.type(),
                    List.of(
                            Race.Entry.checked(
                                    "without comparing",
                                    stale,
                                    tools.rowferry(server, server, table, ", mode: Overwrite, preSql: [SELECT 1]", ""),
                                    check),
                            Race.Entry.checked(
                                    "by default",
                                    stale,
                                    tools.rowferry(server, server, table, ", mode: Overwrite", ""),
                                    check)));
        }
    }

    /** PostgreSQL puts an updated row wherever there is room. So after many runs, two equal tables differ in their order. */
    void drifted() {
        Server server = Server.POSTGRESQL;
        String table = "drifted";
        server.create(Server.FROM);
        server.sql(
                Server.FROM,
                "DROP TABLE IF EXISTS " + table,
                Orders.ddl(server, table),
                Orders.insert(server, table, 1, orders.rows()),
                "VACUUM ANALYZE " + table);
        server.create(Server.TO);
        Runnable check = Orders.check(server, table, server);
        String overwrite = tools.rowferry(server, server, table, ", mode: Overwrite", "");
        IntFunction<Runnable> moving = percent -> () -> {
            server.sql(
                    Server.FROM,
                    "CREATE TEMPORARY TABLE moved AS SELECT * FROM " + table
                            + " ORDER BY CASE WHEN abs(hashint8(id)) % 100 < " + percent + " THEN abs(hashint8(-id)) % "
                            + orders.rows() + " ELSE id END",
                    "TRUNCATE " + table,
                    "INSERT INTO " + table + " SELECT * FROM moved");
            server.sql(Server.FROM, "VACUUM ANALYZE " + table);
            server.sql(Server.TO, "VACUUM ANALYZE", "CHECKPOINT");
        };
        race.run(
                "none changed, in another order",
                List.of(
                        Race.Entry.checked(
                                "the pipe, into an empty table",
                                () -> {
                                    moving.apply(0).run();
                                    server.reset(Orders.ddl(server, table));
                                },
                                Tools.pipe(server, server, table),
                                check),
                        Race.Entry.checked("a tenth of the rows moved", moving.apply(10), overwrite, check),
                        Race.Entry.checked("two fifths", moving.apply(40), overwrite, check),
                        Race.Entry.checked("all", moving.apply(100), overwrite, check)));
        server.sql(Server.FROM, "DROP TABLE " + table);
    }

    private void route(Server from, Server to) {
        String table = orders.table(from);
        Runnable check = Orders.check(from, table, to);
        String overwrite = tools.rowferry(from, to, table, ", mode: Overwrite", "");
        Runnable settle = () ->
                to.sql(Server.TO, to.pick("VACUUM ANALYZE ", "ANALYZE TABLE ") + table, to.pick("CHECKPOINT", "DO 1"));
        IntFunction<Runnable> changing = every -> () -> {
            to.sql(Server.TO, "UPDATE " + table + " SET amount = -1 WHERE id % " + every + " = 0");
            settle.run();
        };
        List<Race.Entry> entries = new ArrayList<>(List.of(
                Race.Entry.checked(
                        "the pipe, into an empty table",
                        () -> to.reset(Orders.ddl(to, table)),
                        Tools.pipe(from, to, table),
                        () -> {}),
                Race.Entry.checked(
                        "the servers' clients, reading both tables at once",
                        settle,
                        from.reader(Server.FROM, table) + " >/dev/null & " + to.reader(Server.TO, table)
                                + " >/dev/null && wait $!",
                        () -> {}),
                Race.Entry.checked("Overwrite, none changed", () -> {}, overwrite, () -> {}),
                Race.Entry.checked(
                        "Upsert, none changed",
                        () -> {},
                        tools.rowferry(from, to, table, ", mode: Upsert", ""),
                        () -> {}),
                Race.Entry.checked(
                        "verify", () -> {}, overwrite.replace("rowferry run", "rowferry verify"), () -> {})));
        String query = tools.rowferry(
                from,
                from.port(),
                to,
                to.port(),
                "SyncTask",
                ", query: SELECT * FROM " + table,
                ", mode: Overwrite, table: " + table,
                "");
        entries.add(Race.Entry.checked("Overwrite from a query, none changed", () -> {}, query, () -> {}));
        if (from == Server.MYSQL && to == Server.MYSQL) {
            entries.add(Race.Entry.checked("pt-table-sync, none changed", () -> {}, Tools.tableSync(table), () -> {}));
        }
        entries.add(Race.Entry.checked("Overwrite, 0.1% changed", changing.apply(1000), overwrite, () -> {}));
        entries.add(Race.Entry.checked("Overwrite, 1% changed", changing.apply(100), overwrite, check));

        race.run("second run, " + from.type() + " to " + to.type(), entries);
    }
}
