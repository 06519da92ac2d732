package io.rowferry.e2e;

import static io.rowferry.e2e.Tenant.BATCH;
import static io.rowferry.e2e.Tenant.CONNECTION;
import static io.rowferry.e2e.Tenant.TASK;
import static io.rowferry.e2e.Tenant.eventually;
import static io.rowferry.e2e.Tenant.manifest;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Container;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Every pod gets a second container, which never exits. */
@ExtendWith(Installed.class)
class MeshIT {

    @Test
    void aRunWithASidecarFreesItsPermitsWhenItsRunnerEnds(Tenant tenant) {
        tenant.injectSidecars();
        tenant.createTable("a", 5);
        tenant.createTable("b", 5);
        tenant.patch(CONNECTION, "shop", "spec: {maxConnections: 1}");

        // The planning pod and the two runs need the one permit in turn.
        tenant.create(manifest(
                BATCH,
                "shop",
                "{source: {connection: shop}, target: {connection: warehouse, mode: Overwrite}, select: {}}"));

        tenant.awaitCondition(BATCH, "shop", "Synced", "True");
        tenant.assertCopied("a");
        tenant.assertCopied("b");
        Instant firstEnd = tenant.list(TASK).stream()
                .map(task -> Instant.parse(task.at("/status/lastRun/endTime")))
                .min(Instant::compareTo)
                .orElseThrow();
        Instant secondAdmission = tenant.jobs().stream()
                .map(job -> Instant.parse(job.getMetadata().getAnnotations().get("rowferry.io/admitted-at")))
                .max(Instant::compareTo)
                .orElseThrow();
        // It takes about a second. The bound leaves room for a busy machine.
        assertThat(Duration.between(firstEnd, secondAdmission)).isBetween(Duration.ZERO, Duration.ofSeconds(30));
        assertThat(tenant.pods())
                .isNotEmpty()
                .allSatisfy(pod -> assertThat(pod.getSpec().getContainers())
                        .extracting(Container::getName)
                        .containsExactly("proxy", "runner"));
        eventually(() -> assertThat(tenant.runningPods()).isEmpty());
        assertThat(tenant.kubectl("logs", "job/" + tenant.get(TASK, "shop-a").at("/status/lastRun/job")))
                .contains("5 written");
    }

    @Test
    void aProxyThatStartsLateCostsNoRetry(Tenant tenant) throws IOException {
        tenant.injectSidecars();
        tenant.createTable("a", 5);
        try (var proxy = new LateProxy(Integer.parseInt(TenantDatabase.MYSQL_PORT))) {
            tenant.patch(CONNECTION, "shop", "spec: {port: " + proxy.port() + "}");
            tenant.create(Tenant.task("a", "retry: {limit: 0}"));
            eventually(() -> assertThat(tenant.runningPods()).hasSize(1));
            var log = tenant.cluster
                    .client
                    .pods()
                    .resource(tenant.runningPods().get(0))
                    .inContainer("runner");
            eventually(() -> assertThat(log.getLog()).contains("in case a proxy is still starting"));

            proxy.start();

            assertThat(tenant.awaitState("a", "Succeeded").at("/status/lastRun/attempt"))
                    .isEqualTo("1");
        }
        tenant.assertCopied("a");
    }
}
