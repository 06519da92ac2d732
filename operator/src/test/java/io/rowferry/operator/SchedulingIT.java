package io.rowferry.operator;

import static io.rowferry.operator.Sandbox.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.ServiceAccountBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.CronJob;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.rowferry.api.resource.SyncConnection;
import io.rowferry.api.resource.SyncResourceGroup;
import io.rowferry.api.resource.SyncTask;
import io.rowferry.api.run.Admission;
import io.rowferry.api.run.Json;
import io.rowferry.api.run.RunSpec;
import io.rowferry.api.status.TaskState;
import io.rowferry.api.status.TaskStatus;
import io.rowferry.operator.cluster.Conditions;
import io.rowferry.operator.pods.JobWithPods;
import io.rowferry.operator.pods.OperatorMetadata;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.TreeMap;
import java.util.function.BiFunction;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the pure scheduler decides, as it reaches Jobs, pods and status. */
class SchedulingIT {
    @AutoClose
    private Sandbox box;

    @BeforeEach
    void operator() throws IOException {
        box = new Sandbox().start();
        box.apply(Sandbox.CONNECTIONS);
    }

    private static String triggers(String table) {
        return "kind: SyncTask\nmetadata: {name: orders}\nspec: {source: {connection: warehouse, table: " + table
                + "}, target: {connection: warehouse, schema: copy, mode: Upsert}, incremental: {triggers: {}}}";
    }

    private static RunSpec spec(Pod pod) {
        return Json.read(OperatorMetadata.annotation(pod, OperatorMetadata.SPEC), RunSpec.class);
    }

    @Test
    void aResourceGroupPlacesPodsAndLimitsRuns() {
        box.apply(TaskIT.task("a", "resourceGroup: default, timeout: 1h"));
        box.task("a", TaskState.FAILED, "ResourceGroupMissing");
        box.apply(
                "kind: SyncResourceGroup\nmetadata: {name: default}\nspec: {volumes: [{claimName: c, mountPath: /tmp/x}]}");
        assertThat(box.task("a", TaskState.FAILED, "ResourceGroupInvalid").message())
                .contains("/tmp/x");
        box.client
                .serviceAccounts()
                .inNamespace(box.namespace)
                .resource(new ServiceAccountBuilder()
                        .withNewMetadata()
                        .withName("lake-writer")
                        .endMetadata()
                        .build())
                .create();
        box.apply(Sandbox.CONNECTIONS.replace("shop-login", "shop-login, usernameKey: who, passwordKey: word"));
        box.apply("""
            kind: SyncResourceGroup
            metadata: {name: default}
            spec:
              maxConcurrentRuns: 1
              resources: {requests: {cpu: 2}, limits: {memory: 256Mi}}
              nodeSelector: {pool: sync}
              tolerations: [{key: sync, operator: Exists}]
              affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference: {matchExpressions: [{key: a, operator: Exists}]}}]}}
              podLabels: {team: finance}
              podAnnotations: {cost-centre: "42"}
              serviceAccountName: lake-writer
              priorityClassName: system-node-critical
              volumes: [{claimName: files, mountPath: /data, readOnly: true}]
              fsGroup: 2000""");
        Pod pod = box.node.pod("SyncTask/a");
        assertThat(pod.getSpec().getNodeSelector()).containsEntry("pool", "sync");
        assertThat(pod.getSpec().getAffinity().getNodeAffinity()).isNotNull();
        assertThat(pod.getSpec().getTolerations()).anyMatch(toleration -> "sync".equals(toleration.getKey()));
        assertThat(pod.getMetadata().getLabels()).containsEntry("team", "finance");
        assertThat(pod.getMetadata().getAnnotations()).containsEntry("cost-centre", "42");
        assertThat(pod.getSpec().getServiceAccountName()).isEqualTo("lake-writer");
        assertThat(pod.getSpec().getPriorityClassName()).isEqualTo("system-node-critical");
        assertThat(Json.write(pod.getSpec().getVolumes()))
                .contains(
                        "{\"key\":\"who\",\"path\":\"source/username\"}",
                        "{\"key\":\"word\",\"path\":\"source/password\"}");
        Container runner = pod.getSpec().getContainers().get(0);
        assertThat(new TreeMap<>(runner.getResources().getRequests())).hasToString("{cpu=2, memory=256Mi}");
        assertThat(runner.getVolumeMounts())
                .anyMatch(mount -> mount.getMountPath().equals("/data") && mount.getReadOnly());
        assertThat(box.get(Job.class, JobWithPods.jobName(pod)).getSpec().getActiveDeadlineSeconds())
                .isEqualTo(75 * 60);

        box.apply("kind: SyncConnection\nmetadata: {name: file}\nspec: {type: sqlite, database: /data/shop.db}\n---\n"
                + TaskIT.task("b", "").replace("connection: shop", "connection: file"));
        assertThat(box.task("b", TaskState.QUEUED, "NoCapacity").waitingFor())
                .isEqualTo("resource group default (maxConcurrentRuns 1)");
        box.node.succeed(pod, 1);
        box.node.pod("SyncTask/b");
        assertThat(Conditions.holding(
                        box.get(SyncResourceGroup.class, "default").getStatus().conditions(), "Ready"))
                .isPresent();
    }

    @Test
    void requestsReachThePodAndTheirResultsTheStatus() throws IOException {
        box.request(SyncConnection.class, "warehouse", "pause-until", "2999-01-01T00:00:00Z");
        box.apply(TaskIT.task("orders", "variables: {shard: 7}, incremental: {cursor: id, initialValue: 1000}")
                .replace("Overwrite", "Append"));
        assertThat(box.task("orders", TaskState.QUEUED, "Paused").waitingFor()).contains("SyncConnection/warehouse");
        box.request(SyncConnection.class, "warehouse", "pause-until", "2001-01-01T00:00:00Z");
        Pod first = box.node.pod("SyncTask/orders");
        assertThat(spec(first).spec().incremental().initialValue()).isEqualTo("1000");

        box.request(SyncTask.class, "orders", "cancel", "1");
        box.task("orders", TaskState.FAILED, "Cancelled");
        eventually(() -> assertThat(box.list(Pod.class)).isEmpty());
        box.request(SyncTask.class, "orders", "retry-failed", "1");
        Pod second = box.node.pod("SyncTask/orders");
        assertThat(PlayedNode.admission(second)).isEqualTo(PlayedNode.admission(first));
        box.node.end(
                second,
                0,
                "Completed",
                "{\"task\":\"orders\",\"result\":\"Succeeded\",\"rowsSkipped\":3,\"cursor\":\"1234\"}");
        assertThat(box.task("orders", TaskState.SUCCEEDED, null).cursor()).isEqualTo("1234");
        assertThat(box.http("/metrics")).containsPattern("outcome=\"skipped\",.*task=\"orders\"} 3.0");

        box.request(SyncTask.class, "orders", "verify", "1");
        box.node.fail(box.node.pod("SyncTask/orders"), 3, "Different", "2 keys differ.");
        TaskStatus status = box.task("orders", it -> assertThat(it.lastVerify()).isNotNull());
        assertThat(Conditions.find(status.conditions(), "Verified")
                        .orElseThrow()
                        .status())
                .isEqualTo("False");
        assertThat(status.totals().succeeded()).isEqualTo(1);

        box.request(SyncTask.class, "orders", "full-refresh", "1");
        assertThat(PlayedNode.admission(box.node.pod("SyncTask/orders")).action())
                .isEqualTo(Admission.Action.FULL_REFRESH);
    }

    @Test
    void anOrderedTaskShowsTheSlotThatHoldsItAndExpiresAfterItsLast() {
        Instant slot = box.now().plus(Duration.ofHours(3)).truncatedTo(ChronoUnit.HOURS);
        box.apply(TaskIT.task(
                "orders",
                "schedule: {interval: {every: 1h}, selfDependency: Ordered, notBefore: '" + slot + "', notAfter: '"
                        + slot.plusSeconds(3600) + "'}"));
        assertThat(box.task("orders", TaskState.IDLE, null).nextSlots())
                .containsExactly(slot.toString(), slot.plusSeconds(3600).toString());
        assertThat(box.get(CronJob.class, "orders").getSpec().getSuspend()).isTrue();
        box.later(Duration.ofDays(1));
        box.request(SyncTask.class, "orders", "cancel", "only to wake it");
        box.node.fail(box.node.pod("SyncTask/orders"), 3, "DirtyRows", "A row is dirty.");
        assertThat(box.task("orders", TaskState.FAILED, "DirtyRows").waitingFor())
                .contains("skip-slot", slot.toString());
        box.request(SyncTask.class, "orders", "skip-slot", slot.toString());
        box.node.succeed(box.node.pod("SyncTask/orders"), 1);
        assertThat(box.task("orders", TaskState.EXPIRED, null).ledger().newestSuccess())
                .isEqualTo(slot.plusSeconds(3600));
    }

    @Test
    void aTaskWithOneSlotHasSucceededAfterIt() {
        box.apply(TaskIT.task(
                "orders",
                "schedule: {once: '" + box.now().plus(Duration.ofHours(3)).truncatedTo(ChronoUnit.HOURS) + "'}"));
        box.task("orders", TaskState.IDLE, null);
        box.later(Duration.ofDays(1));
        box.patch(SyncTask.class, "orders", "metadata: {labels: {only: to-wake-it}}");
        box.node.succeed(box.node.pod("SyncTask/orders"), 1);
        box.task("orders", TaskState.SUCCEEDED, null);
    }

    @Test
    void tasksShareATableOnlyWhileAllOfThemSaySo() {
        BiFunction<String, Boolean, String> task = (name, shared) -> TaskIT.task(name, TaskIT.nightly())
                .replace("mode: Overwrite", "table: all, mode: Append, shared: " + shared);
        box.apply(task.apply("a", true));
        box.task("a", TaskState.IDLE, null);
        box.apply(task.apply("b", false));
        box.task("b", TaskState.FAILED, "TargetConflict");
        box.apply(task.apply("b", true));
        box.task("b", TaskState.IDLE, null);
        box.apply(task.apply("a", false));
        box.task("a", TaskState.FAILED, "TargetConflict");
        box.task("b", TaskState.IDLE, null);
    }

    @Test
    void triggersAreRemovedWithTheOldSpecAfterAnEditAndOnDeletion() {
        box.apply(triggers("orders"));
        box.node.succeed(box.node.pod("SyncTask/orders"), 1);
        box.task("orders", TaskState.SUCCEEDED, null);
        box.apply(triggers("items"));
        Pod removal = box.node.pod("SyncTask/orders");
        assertThat(PlayedNode.admission(removal).action()).isEqualTo(Admission.Action.REMOVE_TRIGGERS);
        assertThat(spec(removal).spec().source().table()).isEqualTo("orders");
        box.node.succeed(removal, 0);
        Pod running = box.node.pod("SyncTask/orders");
        assertThat(PlayedNode.admission(running).action()).isEqualTo(Admission.Action.SYNC);

        box.delete(SyncConnection.class, "warehouse");
        box.delete(SyncTask.class, "orders");
        eventually(() -> assertThat(box.names(Pod.class))
                .doesNotContain(running.getMetadata().getName()));
        removal = box.node.pod("SyncTask/orders");
        assertThat(spec(removal).spec().source().table()).isEqualTo("items");
        box.node.fail(removal, 2, "PrivilegeMissing", "The login may not drop them.");
        eventually(() -> assertThat(box.names(SyncTask.class)).isEmpty());
        assertThat(box.events("orders"))
                .anyMatch(event -> event.startsWith("TriggersLeft")
                        && event.contains("DROP FUNCTION IF EXISTS \"public\".rowferry_changes_"));
    }

    @Test
    void aTaskWithTriggersDoesNotHoldUpTheDeletionOfItsNamespace() {
        box.apply(triggers("orders"));
        box.node.succeed(box.node.pod("SyncTask/orders"), 1);
        box.task("orders", TaskState.SUCCEEDED, null);
        box.client.namespaces().withName(box.namespace).delete();
        // The namespace's controller would get there too, but would also take this operator's Lease.
        box.delete(SyncTask.class, "orders");

        eventually(() -> assertThat(box.names(SyncTask.class)).isEmpty());
    }
}
