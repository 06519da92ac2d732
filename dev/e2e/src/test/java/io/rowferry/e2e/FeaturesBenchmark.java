package io.rowferry.e2e;

import static io.rowferry.e2e.Tenant.CONNECTION;
import static io.rowferry.e2e.Tenant.TASK;
import static io.rowferry.e2e.Tenant.manifest;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/**
 * Run by dev/benchmark-operator. It times tables of several shapes, and the features that change how rows are written, in
 * pods with the default resources. Each gets a first load, and a run after 1% of its rows have changed.
 */
@ExtendWith(Installed.class)
class FeaturesBenchmark {
    private static final String PLAIN = "n AS id, md5(n::text) AS code, n * 0.01 AS amount, now() AS at";
    private static final String OVERWRITE = "target: {connection: warehouse, table: %s, mode: Overwrite}";

    /**
     * @param columns the key {@code id} and the others, from the row's number {@code n}
     * @param spec the task's fields apart from its source, with a place for the target's table
     */
    private record Work(String name, int rows, String columns, String spec) {}

    private static final List<Work> WORKS = List.of(
            new Work("plain", 1_000_000, PLAIN, OVERWRITE),
            new Work(
                    "wide",
                    100_000,
                    IntStream.range(0, 99)
                            .mapToObj(i -> "n + %1$d AS n%1$d, left(md5(n::text), 6) AS t%1$d".formatted(i))
                            .collect(joining(", ", "n AS id, ", "")),
                    OVERWRITE),
            new Work("json", 1_000_000, "n AS id, jsonb_build_object('sku', md5(n::text), 'n', n) AS body", OVERWRITE),
            new Work("text", 1_000_000, "concat(n * 7919::bigint % 100000007, '@example.com') AS id", OVERWRITE),
            new Work("uuid", 1_000_000, "md5(n::text)::uuid AS id", OVERWRITE),
            new Work("indexes", 1_000_000, PLAIN, OVERWRITE.replace("}", ", structure: Full}")),
            new Work("keyless", 1_000_000, PLAIN, OVERWRITE),
            new Work("iceberg", 1_000_000, PLAIN, "target: {connection: lake, table: %s, mode: Upsert}"),
            new Work("sqlite", 1_000_000, PLAIN, OVERWRITE.replace("warehouse", "lite")),
            new Work(
                    "triggers",
                    1_000_000,
                    PLAIN,
                    OVERWRITE.replace("Overwrite", "Upsert") + "\nincremental: {triggers: {}}"),
            new Work("log", 1_000_000, PLAIN, OVERWRITE.replace("Overwrite", "Upsert") + "\nincremental: {log: {}}"),
            new Work("masks", 1_000_000, PLAIN, OVERWRITE + "\ncolumns: {mask: [{name: code, with: Hash}]}"),
            new Work("history", 1_000_000, PLAIN, OVERWRITE.replace("Overwrite", "History")));

    @Test
    void features(Tenant tenant, @TempDir(factory = FilesIT.OutsideTmp.class) Path folder) throws IOException {
        tenant.cluster.localNode();
        tenant.connectClaim(folder);
        tenant.connectLake();
        tenant.create(manifest(
                CONNECTION,
                "lite",
                "{type: sqlite, database: '%s', access: ReadWrite}"
                        .formatted(Files.createFile(folder.resolve("lite.db")))));
        tenant.patch(CONNECTION, "warehouse", "spec: {maskKey: {secretName: login, key: password}}");
        System.out.println("| work | rows | first load, s | 1% changed, s |");
        for (Work work : WORKS) {
            time(tenant, work, 1000);
            time(tenant, work, work.rows);
        }
    }

    private static void time(Tenant tenant, Work work, int rows) {
        String name = work.name + rows;
        tenant.warehouse.execute("CREATE TABLE %s AS SELECT %s, n AS v FROM generate_series(1, %d) n"
                .formatted(name, work.columns, rows));
        if (!work.name.equals("keyless")) {
            tenant.warehouse.execute("ALTER TABLE " + name + " ADD PRIMARY KEY (id)");
        }
        if (work.name.equals("indexes")) {
            List.of("code", "amount", "v")
                    .forEach(column -> tenant.warehouse.execute("CREATE INDEX ON " + name + " (" + column + ")"));
        }
        tenant.warehouse.execute("VACUUM ANALYZE " + name, "CHECKPOINT");
        tenant.create(manifest(
                TASK,
                name,
                String.join(
                        "\n",
                        "source: {connection: warehouse, table: " + name + "}",
                        work.spec.formatted(name + "_copy"),
                        Tenant.distantSchedule(),
                        "retry: {limit: 0}")));
        double first = run(tenant, name, "first", rows);
        tenant.warehouse.execute("UPDATE " + name + " SET v = 0 WHERE v % 100 = 0", "VACUUM ANALYZE", "CHECKPOINT");
        double second = run(tenant, name, "second", work.spec.contains("incremental") ? rows / 100 : rows);
        System.out.printf("| %s | %d | %.1f | %.1f |%n", work.name, rows, first, second);
        tenant.kubectl("delete", "synctask", name);
        tenant.warehouse.execute("DROP TABLE IF EXISTS " + name + ", " + name + "_copy");
    }

    /** Returns the seconds that the run reports. They leave out the pod's and the JVM's start. */
    private static double run(Tenant tenant, String task, String request, int written) {
        tenant.request(TASK, task, "run-now", request);
        Resource done = tenant.await(TASK, task, "/status/requests/runNow/value", request);
        assertThat(done.at("/status/lastRun/rowsWritten")).as("%s", done).isEqualTo(String.valueOf(written));
        return done.json().at("/status/lastRun/seconds").asDouble();
    }
}
