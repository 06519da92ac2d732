package io.rowferry.e2e;

import static io.rowferry.e2e.Tenant.BATCH;
import static io.rowferry.e2e.Tenant.TASK;
import static io.rowferry.e2e.Tenant.manifest;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Run by dev/benchmark-operator. One task runs for real. Its objects are then copied 5,000 times into a stand-in for the
 * API server, and the operator's image is started on those with the chart's memory limit.
 */
@ExtendWith(Installed.class)
class MemoryBenchmark {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int TASKS = 5_000;
    private static final String TABLE = "orders00000";
    private static final String NUMBER = "(?<=orders)00000";

    @Test
    void memory(Tenant tenant) throws IOException {
        tenant.createTable(TABLE, 5);
        tenant.create(manifest(BATCH, "shop", """
                source: {connection: shop}
                target: {connection: warehouse, mode: Overwrite}
                select: {}
                """ + Tenant.distantSchedule()));
        tenant.awaitCondition(BATCH, "shop", "Ready", "True");
        String task = tenant.list(TASK).get(0).name();
        for (int run = 1; run <= Integer.getInteger("runs", 1); run++) {
            tenant.request(TASK, task, "run-now", Integer.toString(run));
            tenant.await(TASK, task, "/status/totals/succeeded", run);
        }
        Tenant.eventually(() -> assertThat(tenant.pods()).hasSize(1));
        JsonNode real = JSON.readTree(tenant.kubectl(
                "get",
                "rowferry,cronjobs,jobs,pods,configmaps,serviceaccounts,roles,rolebindings",
                "-o=json",
                "--show-managed-fields"));

        try (var api = new StandInApiServer()) {
            for (JsonNode object : real.path("items")) {
                multiply((ObjectNode) object, api);
            }
            // The copies have the original's hashes, so the first operator rewrites every one, as after an upgrade.
            measure(tenant, api, "an operator that rewrites every task");
            long before = api.writes.get();
            measure(tenant, api, "a new operator on the settled batch");
            assertThat(api.writes.get()).as("writes of the second operator").isEqualTo(before);
            List.of("synctasks", "cronjobs", "jobs", "pods")
                    .forEach(plural ->
                            assertThat(api.objects(plural).size()).as(plural).isEqualTo(TASKS));
        }
    }

    private static void multiply(ObjectNode object, StandInApiServer api) throws IOException {
        if (object.at("/data/plan.json").isTextual()) {
            JsonNode plan = JSON.readTree(object.at("/data/plan.json").asText());
            ArrayNode tables = (ArrayNode) plan.get("tables");
            String table = tables.get(0).toString();
            for (int copy = 1; copy < TASKS; copy++) {
                tables.add(numbered(table, copy));
            }
            object.withObjectProperty("data").put("plan.json", plan.toString());
        }
        boolean ofTheTask = object.at("/metadata/name").asText().contains("orders");
        String text = object.toString();
        for (int copy = 0; copy < (ofTheTask ? TASKS : 1); copy++) {
            api.put(numbered(text, copy));
        }
    }

    private static ObjectNode numbered(String json, int number) throws IOException {
        return (ObjectNode) JSON.readTree(json.replaceAll(NUMBER, "%05d".formatted(number)));
    }

    /** Runs an operator until it has seen every task and written nothing for half a minute, and scrapes it meanwhile. */
    private static void measure(Tenant tenant, StandInApiServer api, String what) throws IOException {
        Pod leader = tenant.cluster.leader();
        String address = leader.getStatus().getPodIP();
        long original = tenant.cluster.localNode().process(leader).orElseThrow().pid();
        Path log = tenant.cluster.folders.home().resolve("memory-benchmark.log");
        var builder = new ProcessBuilder(Files.readString(Path.of("/proc/" + original + "/cmdline"))
                        .split("\0"))
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
        builder.environment().clear();
        builder.environment()
                .putAll(Map.of(
                        "KUBERNETES_MASTER",
                        api.url(),
                        "KUBERNETES_AUTH_TRYKUBECONFIG",
                        "false",
                        "KUBERNETES_AUTH_TRYSERVICEACCOUNT",
                        "false",
                        "ROWFERRY_RUNNER_IMAGE",
                        "rowferry-runner",
                        "ROWFERRY_NAMESPACE",
                        tenant.name,
                        "ROWFERRY_WATCH_NAMESPACES",
                        tenant.name,
                        "ROWFERRY_BIND_ADDRESS",
                        address,
                        "ROWFERRY_PORT",
                        "8081"));
        Process operator = builder.start();
        try {
            AtomicLong writes = new AtomicLong(-1);
            Awaitility.await()
                    .ignoreExceptionsInstanceOf(IOException.class)
                    .failFast("The operator has ended. Its log is " + log, () -> !operator.isAlive())
                    .pollInterval(Duration.ofSeconds(30))
                    .atMost(Duration.ofMinutes(20))
                    .until(() -> scrape(address)
                                            .values("rowferry_task_last_success_timestamp_seconds")
                                            .size()
                                    == TASKS
                            && writes.getAndSet(api.writes.get()) == api.writes.get());
            String status = Files.readString(Path.of("/proc/" + operator.pid() + "/status"));
            long peak = Long.parseLong(status.replaceFirst("(?s).*VmHWM:\\s*(\\d+).*", "$1")) / 1024;
            String jcmd =
                    Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
            String heap = Command.run(Map.of(), "", List.of(jcmd, Long.toString(operator.pid()), "GC.class_histogram"))
                    .orFail();
            long live = Long.parseLong(heap.replaceFirst("(?s).*Total\\s+\\d+\\s+(\\d+).*", "$1")) >> 20;
            System.out.printf(
                    "%s: peak resident memory %d MiB, live heap %d MiB, %d writes so far%n",
                    what, peak, live, writes.get());
        } finally {
            operator.destroyForcibly().onExit().join();
        }
    }

    private static Metrics scrape(String address) throws IOException {
        try (var body =
                URI.create("http://" + address + ":8081/metrics").toURL().openStream()) {
            return new Metrics(new String(body.readAllBytes(), UTF_8));
        }
    }
}
