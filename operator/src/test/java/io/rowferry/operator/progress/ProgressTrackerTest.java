package io.rowferry.operator.progress;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.rowferry.api.resource.SyncTask;
import io.rowferry.api.run.RunProgress;
import io.rowferry.api.status.AttemptProgress;
import io.rowferry.api.status.OpenRun;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** The pod is a function here, so no request leaves the test. */
class ProgressTrackerTest {
    private static final Pod POD = new KubernetesSerialization().unmarshal("""
            metadata:
              namespace: sync
              name: orders-1-abcde
              uid: the-uid
              labels: {batch.kubernetes.io/job-name: orders-1}
              annotations: {rowferry.io/owner: SyncTask/orders, rowferry.io/admission: '{"action": "Sync"}'}
            status:
              podIP: "::1"
              containerStatuses: [{name: proxy, state: {running: {}}}, {name: runner, state: {running: {}}}]
            """, Pod.class);

    private final List<URI> requests = new ArrayList<>();
    private Instant now = Instant.EPOCH;
    private RunProgress answer = new RunProgress(1_250_000, 4_000_000, false, null);
    private final ProgressTracker tracker = new ProgressTracker(
            uri -> {
                requests.add(uri);
                return CompletableFuture.completedFuture(Optional.ofNullable(answer));
            },
            () -> now,
            task -> {});

    @Test
    void aShortRunIsNeverAskedAndALongOneThreeTimesAMinute() {
        runFor(10);
        assertThat(requests).isEmpty();
        assertThat(shown().summary()).isEqualTo("attempt 1");

        for (int rest = 119; rest >= 0; rest--) {
            answer = new RunProgress(1_250_000 - rest / 4 * 1000, 4_000_000, false, null);
            runFor(5);
        }
        assertThat(requests).hasSize(30).containsOnly(URI.create("http://[::1]:8080/progress/the-uid"));
        assertThat(shown().summary()).isEqualTo("attempt 1: 1,250,000 of about 4,000,000 rows (31%)");
    }

    @Test
    void aRunThatStandsStillLeavesItsStatusAsItIs() {
        answer = new RunProgress(0, 0, false, "orders, locked by session 7");
        runFor(20);
        AttemptProgress first = shown();
        runFor(600);

        assertThat(shown()).isEqualTo(first);
        assertThat(first.blockedOn()).isEqualTo("orders, locked by session 7");
    }

    @Test
    void aLockShowsAtTheNextPollOnceTheRunStandsStill() {
        runFor(40);
        answer = new RunProgress(1_250_000, 4_000_000, false, "a lock on orders");
        runFor(5);

        assertThat(shown().summary()).endsWith("(31%), blocked: a lock on orders");
    }

    @Test
    void aPodThatStopsAnsweringIsSaidToBeOutOfReachAtTheSecondMiss() {
        runFor(20);
        answer = null;
        runFor(20);
        assertThat(shown().rowsRead()).isEqualTo(1_250_000);

        runFor(20);
        assertThat(shown().summary()).contains("cannot reach the pod's port 8080");
    }

    private void runFor(int seconds) {
        for (Instant end = now.plusSeconds(seconds); now.isBefore(end); now = now.plus(ProgressTracker.POLL_INTERVAL)) {
            tracker.poll(List.of(POD));
        }
    }

    private AttemptProgress shown() {
        SyncTask task = new SyncTask();
        task.setMetadata(
                new ObjectMetaBuilder().withNamespace("sync").withName("orders").build());
        return tracker.of(
                task,
                List.of(OpenRun.queued("run", OpenRun.Cause.SLOT, Instant.EPOCH, Instant.EPOCH)
                        .startedAs("orders-1", null)));
    }
}
