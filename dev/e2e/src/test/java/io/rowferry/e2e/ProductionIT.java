package io.rowferry.e2e;

import static io.rowferry.e2e.Tenant.BATCH;
import static io.rowferry.e2e.Tenant.CONNECTION;
import static io.rowferry.e2e.Tenant.manifest;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The settings of docs/guides/production.md. The chart's side of them is in dev/e2e/values.yaml. */
@ExtendWith(Installed.class)
class ProductionIT {
    private static final String GROUP = "SyncResourceGroup";

    @Test
    void aBatchRunsWithTheClustersAuthorityItsOwnAccountAndItsGroupOverTheChartsDefaults(Tenant tenant)
            throws IOException {
        tenant.createTable("a", 5);
        tenant.cluster
                .client
                .resource(new ConfigMapBuilder()
                        .withNewMetadata()
                        .withNamespace(tenant.name)
                        .withName("cluster-ca")
                        .endMetadata()
                        .addToData("ca.crt", Files.readString(Path.of(TenantDatabase.variable("ROWFERRY_TEST_CA"))))
                        .build())
                .create();
        List.of("shop", "warehouse").forEach(name -> tenant.patch(CONNECTION, name, "spec: {tls: {ca: null}}"));
        tenant.create("""
                apiVersion: v1
                kind: ServiceAccount
                metadata: {name: shop-plan, labels: {rowferry.io/planning-account: "true"}}
                """ + manifest(GROUP, "default", """
                jobLabels: {tier: gold}
                env: [{name: FROM_GROUP, value: "1"}]
                scratch: {size: 1Gi}
                runAsUser: 1200
                supplementalGroups: [4000]
                topologySpreadConstraints:
                  - {maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway, labelSelector: {}}
                """));
        tenant.awaitCondition(GROUP, "default", "Ready", "True");

        tenant.create(manifest(
                BATCH,
                "shop",
                "{source: {connection: shop}, target: {connection: warehouse, mode: Overwrite}, select: {}}"));

        String job = tenant.awaitState("shop-a", "Succeeded").at("/status/lastRun/job");
        tenant.assertCopied("a");
        var client = tenant.cluster.client;
        assertThat(client.serviceAccounts()
                        .inNamespace(tenant.name)
                        .withName("shop-plan")
                        .require()
                        .getMetadata()
                        .getOwnerReferences())
                .isEmpty();
        assertThat(client.batch()
                        .v1()
                        .jobs()
                        .inNamespace(tenant.name)
                        .withName(job)
                        .require()
                        .getMetadata()
                        .getLabels())
                .containsEntry("team", "platform")
                .containsEntry("tier", "gold");
        Pod pod = client.pods()
                .inNamespace(tenant.name)
                .withLabel("batch.kubernetes.io/job-name", job)
                .list()
                .getItems()
                .get(0);
        assertThat(pod.getSpec().getSecurityContext().getRunAsUser()).isEqualTo(1200);
        assertThat(pod.getSpec().getSecurityContext().getSupplementalGroups()).containsExactly(4000L);
        assertThat(pod.getSpec().getTopologySpreadConstraints()).hasSize(1);
        // In a pod's spec, $$ stands for one dollar sign.
        assertThat(pod.getSpec().getContainers().get(0).getEnv())
                .contains(new EnvVar("FROM_GROUP", "1", null), new EnvVar("FROM_CHART", "$$(HOME) costs $$$$5", null));
    }

    @Test
    void aVariableCannotComeFromASecret(Tenant tenant) {
        Command.Result refused = tenant.tryApply(manifest(
                GROUP, "default", "env: [{name: PASSWORD, valueFrom: {secretKeyRef: {name: login, key: password}}}]"));

        assertThat(refused.status()).isNotZero();
        assertThat(refused.output()).contains("valueFrom");
    }

    @Test
    void theApiServerTakesEveryManifestOfThePageAndThePodsOfItsGroups(Tenant tenant) throws IOException {
        tenant.apply(Pattern.compile("(?s)```yaml\n(.*?)```")
                .matcher(Files.readString(Command.ROOT.resolve("docs/guides/production.md")))
                .results()
                .map(block -> block.group(1))
                .filter(block -> block.matches("(?s)(.*\n)?apiVersion: (v1|rowferry.io|networking.k8s.io).*"))
                .collect(joining("---\n")));

        assertThat(tenant.list(GROUP)).hasSizeGreaterThan(4);
        for (Resource group : tenant.list(GROUP)) {
            tenant.create(
                    Tenant.task(group.name(), "resourceGroup: " + group.name() + "\n" + Tenant.distantSchedule()));
        }
        // A task is ready once the API server has accepted its CronJob.
        tenant.list(GROUP).forEach(group -> tenant.awaitCondition(Tenant.TASK, group.name(), "Ready", "True"));
    }
}
