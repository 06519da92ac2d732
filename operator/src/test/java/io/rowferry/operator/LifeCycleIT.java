package io.rowferry.operator;

import static io.rowferry.operator.BatchIT.batch;
import static io.rowferry.operator.Sandbox.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.rowferry.api.expansion.Names;
import io.rowferry.api.resource.BatchSyncTask;
import io.rowferry.api.resource.SyncTask;
import io.rowferry.api.run.PlanResult;
import io.rowferry.api.run.PlanSpec;
import io.rowferry.api.status.BatchStatus;
import io.rowferry.api.status.TaskState;
import io.rowferry.operator.cluster.Conditions;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A batch's phases, with the test as its planning pod. */
class LifeCycleIT {
    private static final String PLANNER = "BatchSyncTask/shop";

    @AutoClose
    private Sandbox box;

    @BeforeEach
    void operator() throws IOException {
        box = new Sandbox().start();
        box.apply(Sandbox.CONNECTIONS);
    }

    private BatchStatus reaches(BatchStatus.Phase phase, String condition, int total, int created, int failed) {
        return box.batch("shop", status -> {
            assertThat(status.observedGeneration())
                    .isEqualTo(
                            box.get(BatchSyncTask.class, "shop").getMetadata().getGeneration());
            assertThat(Arrays.asList(status.phase(), status.tasks()))
                    .as("%s", status)
                    .containsExactly(phase, new BatchStatus.Tasks(total, created, failed));
            assertThat(Conditions.holding(status.conditions(), condition))
                    .as("%s", status)
                    .isPresent();
        });
    }

    private void later(Duration time) {
        box.later(time);
        box.request(BatchSyncTask.class, "shop", "wake", box.now().toString());
    }

    @Test
    void holdPlansAndChangesNothingAndTerminateKeepsWhatExists() {
        box.apply(batch("select: {}, creation: Hold"));
        Pod pod = box.node.pod(PLANNER);
        assertThat(PlayedNode.planSpec(pod).work()).isEqualTo(PlanSpec.Work.PREVIEW);
        assertThat(PlayedNode.planSpec(pod).connections()).containsOnlyKeys("shop", "warehouse");
        box.node.answer(
                pod, Map.of("shop-items", new PlanResult.Failed("ColumnMismatch", "No type fits.")), "orders", "items");
        BatchStatus held = reaches(BatchStatus.Phase.HELD, "Stalled", 2, 0, 0);
        assertThat(held.failures().get(0).examples()).containsExactly("shop-items: No type fits.");
        assertThat(held.createdBy()).isEqualTo("a-user");
        assertThat(held.startTime()).isNull();
        assertThat(box.names(SyncTask.class)).isEmpty();

        box.apply(batch("select: {}"));
        BatchStatus completed = reaches(BatchStatus.Phase.COMPLETED, "Ready", 2, 2, 0);
        assertThat(completed.endTime()).isAfterOrEqualTo(completed.startTime());

        String more = "select: {}, mappings: [{source: {table: extra}}], timeout: 1h, suspend: true";
        box.apply(batch(more + ", creation: Hold"));
        box.node.discover("shop", "orders", "items");
        reaches(BatchStatus.Phase.HELD, "Ready", 3, 2, 0);
        box.task("shop-orders", TaskState.SUSPENDED, null);
        assertThat(box.get(SyncTask.class, "shop-orders").getSpec().timeout()).isNull();

        box.apply(batch(more + ", creation: Terminate"));
        assertThat(reaches(BatchStatus.Phase.TERMINATED, "Ready", 3, 2, 1)
                        .failures()
                        .get(0)
                        .reason())
                .isEqualTo("Terminated");
        assertThat(box.get(SyncTask.class, "shop-orders").getSpec().timeout()).isEqualTo("1h");
        box.apply(batch(more));
        reaches(BatchStatus.Phase.COMPLETED, "Ready", 3, 3, 0);
    }

    @Test
    void upFrontCreatesATaskOnceItsTableIsThereAndRetriesTheOthers() {
        box.apply(batch(
                        "mappings: [{source: {table: a}}, {source: {table: b}}, {source: {table: c}, target: {create: IfMissing}}]")
                .replace("schema: raw", "schema: raw, create: UpFront"));
        Pod pod = box.node.pod(PLANNER);
        assertThat(PlayedNode.planSpec(pod).work()).isEqualTo(PlanSpec.Work.CREATE);
        reaches(BatchStatus.Phase.CREATING, "Reconciling", 3, 1, 0);
        Map<String, PlanResult.Failed> failed =
                Map.of("shop-b", new PlanResult.Failed("PermissionDenied", "Grant CREATE."));
        box.node.answer(pod, failed);
        assertThat(reaches(BatchStatus.Phase.COMPLETED, "Stalled", 3, 2, 1)
                        .failures()
                        .get(0)
                        .examples())
                .containsExactly("shop-b: Grant CREATE.");

        later(Duration.ofMinutes(5));
        pod = box.node.pod(PLANNER);
        assertThat(PlayedNode.planSpec(pod).existing())
                .containsExactlyInAnyOrder(Names.mark("shop-a"), Names.mark("shop-c"));
        box.node.answer(pod, failed);
        box.request(BatchSyncTask.class, "shop", "retry-failed", "1");
        box.node.discover("shop");
        reaches(BatchStatus.Phase.COMPLETED, "Ready", 3, 3, 0);
    }

    @Test
    void terminateStopsThePodThatCreatesTables() {
        String upFront = batch("mappings: [{source: {table: a}, target: {create: UpFront}}], creation: Start");
        box.apply(upFront);
        box.node.pod(PLANNER);
        box.apply(upFront.replace("Start", "Terminate"));
        reaches(BatchStatus.Phase.TERMINATED, "Ready", 1, 0, 1);
        assertThat(box.list(Pod.class)).isEmpty();
    }

    @Test
    void aRefreshAddsTablesAndOneThatFailsOrFindsNothingRemovesNone() {
        box.apply(batch("select: {refreshEvery: 10m}"));
        box.node.discover("shop", "orders");
        box.readyBatch("shop", 1);
        later(Duration.ofMinutes(10));
        box.node.discover("shop", "orders", "items");
        box.readyBatch("shop", 2);

        later(Duration.ofMinutes(10));
        box.node.fail(box.node.pod(PLANNER), 1, "Unreachable", "The host is down.");
        box.batch("shop", status -> assertThat(status.discoveryFailure()).isNotNull());
        assertThat(box.readyBatch("shop", 2).failures().get(0).reason()).isEqualTo("Unreachable");
        eventually(() -> assertThat(box.events("shop")).anyMatch(event -> event.contains("The host is down.")));

        later(Duration.ofMinutes(1));
        box.node.discover("shop");
        box.batch("shop", status -> assertThat(status.discoveryFailure()).isNull());
        box.readyBatch("shop", 2);
    }

    @Test
    void whileAnExcludedTableIsNotFoundNoTaskIsCreatedAndTheOthersGoOn() {
        box.apply(batch("select: {}"));
        box.node.discover("shop", "a");
        box.readyBatch("shop", 1);
        box.apply(batch("select: {exclude: [user_secret]}, mappings: [{source: {table: b}}]"));
        box.node.fail(box.node.pod(PLANNER), 2, "InvalidSpec", "It matches no table.");
        reaches(BatchStatus.Phase.CREATING, "Stalled", 2, 1, 0);
        box.task("shop-a", TaskState.IDLE, null);

        box.apply(batch("select: {excludeIfPresent: [user_secret]}, mappings: [{source: {table: b}}]"));
        box.node.discover("shop", "a", "b");
        box.readyBatch("shop", 2);
    }

    @Test
    void anExclusionThatMatchesNowhereNeitherCreatesNorChangesATask() {
        Function<String, String> excluding =
                column -> batch("mappings: [{source: {table: users}}], columns: {exclude: [" + column + "]}");
        box.apply(excluding.apply("pasword"));
        box.node.fail(box.node.pod(PLANNER), 2, "ColumnMismatch", "No table has it.");
        reaches(BatchStatus.Phase.CREATING, "Stalled", 1, 0, 0);

        box.apply(excluding.apply("password"));
        box.node.discover("shop");
        box.readyBatch("shop", 1);
        box.apply(excluding.apply("passwort"));
        box.node.fail(box.node.pod(PLANNER), 2, "ColumnMismatch", "No table has it.");
        reaches(BatchStatus.Phase.COMPLETED, "Stalled", 1, 1, 0);
        assertThat(box.get(SyncTask.class, "shop-users").getSpec().columns().excludeIfPresent())
                .containsExactly("password");
    }

    @Test
    void aSlotIsCompleteOnceEveryTaskHasDeliveredIt() {
        box.apply(batch("mappings: [{source: {table: a}}, {source: {table: b}}]"));
        box.readyBatch("shop", 2);
        box.request(BatchSyncTask.class, "shop", "run-now", "1");
        Pod a = box.node.pod("SyncTask/shop-a");
        box.node.succeed(a, 1);
        box.node.fail(box.node.pod("SyncTask/shop-b"), 3, "DirtyRows", "A row is dirty.");
        assertThat(box.batch(
                                "shop",
                                status -> assertThat(status.synced() + status.failures())
                                        .startsWith("1/2["))
                        .lastCompleteSlot())
                .isNull();
        box.request(BatchSyncTask.class, "shop", "retry-failed", "1");
        box.node.succeed(box.node.pod("SyncTask/shop-b"), 1);
        box.batch(
                "shop",
                status -> assertThat(status.lastCompleteSlot())
                        .isEqualTo(PlayedNode.admission(a).slot()));
        assertThat(box.get(SyncTask.class, "shop-a").getStatus().totals().succeeded())
                .isEqualTo(1);
    }
}
