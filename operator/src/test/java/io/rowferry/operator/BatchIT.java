package io.rowferry.operator;

import static io.rowferry.operator.Sandbox.eventually;
import static io.rowferry.operator.Sandbox.forAWhile;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.ServiceAccount;
import io.fabric8.kubernetes.api.model.batch.v1.CronJob;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.rbac.Role;
import io.fabric8.kubernetes.api.model.rbac.RoleBinding;
import io.rowferry.api.expansion.Names;
import io.rowferry.api.resource.BatchSyncTask;
import io.rowferry.api.resource.SyncConnection;
import io.rowferry.api.resource.SyncTask;
import io.rowferry.api.spec.Target;
import io.rowferry.api.status.BatchStatus;
import io.rowferry.api.status.ConnectionStatus;
import io.rowferry.api.status.TaskState;
import io.rowferry.operator.cluster.Conditions;
import io.rowferry.operator.pods.OperatorMetadata;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class BatchIT {
    @AutoClose
    private Sandbox box;

    @BeforeEach
    void operator() throws IOException {
        box = new Sandbox().start();
        box.apply(Sandbox.CONNECTIONS);
    }

    static String batch(String more) {
        return "kind: BatchSyncTask\nmetadata: {name: shop, labels: {team: finance}}\nspec: {source: {connection: shop}, target: {connection: warehouse, schema: raw, mode: Overwrite}, "
                + TaskIT.nightly() + ", " + more + "}";
    }

    @Test
    void editsAndDeletionsFlowDownAndAHandEditIsUndone() {
        box.apply(batch("select: {exclude: ['tmp_*']}, mappings: [{source: {table: orders}, target: {mode: Append}}]"));
        box.node.discover("shop", "orders", "items", "a ${b}", "tmp_1");
        assertThat(box.readyBatch("shop", 3).phase()).isEqualTo(BatchStatus.Phase.COMPLETED);
        assertThat(box.names(CronJob.class)).containsExactly(Names.task("shop", "a ${b}"), "shop-items", "shop-orders");
        assertThat(box.get(SyncTask.class, "shop-orders").getSpec().target().mode())
                .isEqualTo(Target.Mode.APPEND);
        assertThat(box.get(SyncTask.class, "shop-items").getMetadata().getLabels())
                .containsEntry(OperatorMetadata.BATCH, "shop")
                .doesNotContainKey("team");
        assertThat(box.get(Role.class, "shop-plan").getRules())
                .singleElement()
                .satisfies(rule -> assertThat(List.of(rule.getVerbs(), rule.getResources(), rule.getResourceNames())
                                .toString())
                        .isEqualTo("[[patch], [configmaps], [shop-plan]]"));

        box.patch(SyncTask.class, "shop-items", "spec: {target: {table: elsewhere}}");
        box.delete(SyncTask.class, "shop-orders");
        eventually(() -> assertThat(
                        box.get(SyncTask.class, "shop-items").getSpec().target().table())
                .isNull());
        box.get(SyncTask.class, "shop-orders");

        box.apply(batch("select: {exclude: ['tmp_*']}, suspend: true"));
        box.task("shop-orders", TaskState.SUSPENDED, null);
        box.apply(batch("select: {exclude: ['tmp_*', 'a *']}"));
        box.node.discover("shop", "orders");
        box.readyBatch("shop", 2);
        eventually(() -> assertThat(box.names(CronJob.class))
                .as("a table that is gone keeps its task")
                .containsExactly("shop-items", "shop-orders"));

        box.delete(BatchSyncTask.class, "shop");
        for (var kind : List.of(
                SyncTask.class,
                CronJob.class,
                Job.class,
                Pod.class,
                ConfigMap.class,
                ServiceAccount.class,
                Role.class,
                RoleBinding.class)) {
            eventually(() -> assertThat(box.names(kind)).noneMatch(name -> name.startsWith("shop")));
        }
    }

    @Test
    void aSettledBatchCausesNoWriteEvenInANewOperator() throws IOException {
        box.apply(batch("select: {}, channel: {rateLimit: {bytesPerSecond: 1000}}"));
        box.request(BatchSyncTask.class, "shop", "run-now", "1");
        box.node.discover("shop", "orders", "items");
        box.node.succeed(box.node.pod("SyncTask/shop-orders"), 5);
        box.node.fail(box.node.pod("SyncTask/shop-items"), 3, "DirtyRows", "A row is dirty.");
        BatchStatus status = box.batch(
                "shop",
                it -> assertThat(it.failures())
                        .isNotNull()
                        .allMatch(failure -> it.synced().equals("1/2")));
        assertThat(status.failures())
                .containsExactly(new BatchStatus.Failure("DirtyRows", 1, List.of("shop-items: A row is dirty.")));
        box.readyBatch("shop", 2);
        eventually(() -> assertThat(box.names(Job.class)).hasSize(2));
        // A connection's status follows its runs only at the next sample.
        for (String name : List.of("shop", "warehouse")) {
            eventually(() -> {
                ConnectionStatus connection =
                        box.get(SyncConnection.class, name).getStatus();
                assertThat(connection.permits().inUse()).isZero();
                assertThat(connection.conditions())
                        .anyMatch(it ->
                                it.type().equals("Connected") && it.status().equals("True"));
            });
        }

        box.stop();
        box.start();
        box.writes.clear();
        eventually(() -> assertThat(box.http("/metrics"))
                .containsPattern("operator_sdk_reconciliations_success_total\\{.*kind=\"BatchSyncTask\"")
                .containsPattern("rowferry_batch_tasks\\{batch=\"shop\",namespace=\"" + box.namespace
                        + "\",.*state=\"Failed\"} 1.0"));
        forAWhile(() -> assertThat(box.writes).isEmpty());

        box.apply(batch("select: {include: ['*']}"));
        box.node.discover("shop", "orders", "items", "later");
        box.readyBatch("shop", 3);
        assertThat(box.task("shop-later", TaskState.IDLE, null).lastRun())
                .as("a new task does not act on an old request")
                .isNull();
    }

    @Test
    void aFailedDiscoverySaysWhyAndIsTriedAgain() {
        box.apply(batch("select: {}"));
        box.node.fail(box.node.pod("BatchSyncTask/shop"), 1, "LoginFailed", "The password is wrong.");
        BatchStatus status = box.batch(
                "shop",
                it -> assertThat(Conditions.holding(it.conditions(), "Stalled")).isPresent());
        assertThat(Conditions.holding(status.conditions(), "Stalled")
                        .orElseThrow()
                        .message())
                .contains("The password is wrong.");
        assertThat(status.phase()).isEqualTo(BatchStatus.Phase.INITIALIZING);
        box.request(BatchSyncTask.class, "shop", "run-now", "1");
        box.node.discover("shop", "orders");
        assertThat(box.readyBatch("shop", 1).failures()).isNull();
    }

    @Test
    void aBatchThatFindsNoTableIsNotCompleted() {
        box.apply(batch("select: {include: [nothing]}"));
        box.node.discover("shop", "orders");
        BatchStatus status = box.batch(
                "shop",
                it -> assertThat(Conditions.holding(it.conditions(), "Stalled")).isPresent());
        assertThat(status.phase()).isEqualTo(BatchStatus.Phase.INITIALIZING);
    }

    @Test
    void badTasksHoldUpNoOther() {
        box.apply(TaskIT.task("shop-taken", TaskIT.nightly()));
        box.apply(batch("""
            mappings: [{source: {table: good}}, {source: {table: taken}}, {source: {table: lost, connection: nowhere}},
              {source: {table: a}, target: {table: same}}, {source: {table: b}, target: {table: same}}]"""));
        box.task("shop-good", TaskState.IDLE, null);
        BatchStatus status = box.batch(
                "shop",
                it -> assertThat(Conditions.holding(it.conditions(), "Stalled")).isPresent());
        assertThat(status.tasks()).isEqualTo(new BatchStatus.Tasks(5, 2, 3));
        assertThat(status.failures())
                .extracting(failure -> failure.reason() + " " + failure.count())
                .containsExactly("TargetConflict 2", "ConnectionMissing 1", "NameTaken 1");
        assertThat(box.get(SyncTask.class, "shop-taken").getMetadata().getOwnerReferences())
                .isEmpty();
    }

    @Test
    void aRequestThatComesWithAnEditRunsTheNewSpec() {
        box.apply(batch("select: {}"));
        box.node.discover("shop", "orders");
        box.readyBatch("shop", 1);

        // The exclusion reaches the task only once a planning pod has checked it.
        box.patch(BatchSyncTask.class, "shop", """
                metadata: {annotations: {rowferry.io/full-refresh: '1'}}
                spec: {columns: {exclude: [card]}}""");
        box.node.discover("shop", "orders");

        assertThat(OperatorMetadata.annotation(box.node.pod("SyncTask/shop-orders"), OperatorMetadata.SPEC))
                .contains("card");
    }

    @Test
    void aBatchThatIsWrongSaysSoAndCanStillBeSuspendedAndAMisspeltRequestIsRefused() {
        box.apply(batch("mappings: [{source: {table: orders}}]"));
        box.readyBatch("shop", 1);

        box.apply(batch("suspend: true, select: {refreshEvery: often}"));
        box.task("shop-orders", TaskState.SUSPENDED, null);
        box.batch("shop", status -> assertThat(status.reason()).isEqualTo("InvalidSpec"));

        box.request(BatchSyncTask.class, "shop", "runnow", "1");
        eventually(() -> assertThat(box.events("shop"))
                .filteredOn(event -> event.startsWith("RequestRefused"))
                .singleElement()
                .asString()
                .contains("rowferry.io/runnow is no request", "rowferry.io/run-now"));
    }

    @Test
    void aBatchSaysThatItsPlanWaitsAndMetricsCountALakesStorage() {
        box.request(SyncConnection.class, "shop", "pause-until", "2999-01-01T00:00:00Z");
        box.apply(batch("select: {}"));
        box.apply("""
                kind: SyncConnection
                metadata: {name: bucket}
                spec: {type: s3, root: lake, endpoint: 'https://s3.invalid', access: ReadWrite}
                ---
                kind: SyncConnection
                metadata: {name: lake}
                spec: {type: iceberg, catalog: {type: Rest, uri: 'https://lake.invalid'}, storage: bucket, access: ReadWrite}
                ---
                kind: SyncTask
                metadata: {name: export}
                spec: {source: {connection: shop, table: orders}, target: {connection: lake, mode: Append}}""");

        box.batch("shop", status -> assertThat(status.reason()).isEqualTo("Paused"));
        box.task("export", TaskState.QUEUED, "Paused");
        eventually(() -> assertThat(box.http("/metrics"))
                .containsPattern("rowferry_connection_runs\\{connection=\"bucket\".*state=\"Queued\"} 1.0"));
    }
}
