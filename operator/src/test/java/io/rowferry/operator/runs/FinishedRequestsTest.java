package io.rowferry.operator.runs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.rowferry.api.status.FinishedRequest;
import io.rowferry.api.status.OpenRun;
import io.rowferry.api.status.TaskStatus;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FinishedRequestsTest {
    private static String finished(TaskDriver task, String field) {
        FinishedRequest request = task.status.requests().get(field);
        return request == null ? "none" : request.value() + " " + request.result();
    }

    @Test
    void aRequestFinishesWithItsOwnRunAndNotWithAnAttempt() {
        TaskDriver task = new TaskDriver("").request("run-now", "a").request("run-now", "b");
        assertThat(finished(task.succeed(), "runNow")).isEqualTo("none");
        assertThat(finished(task.fail(Outcome.Next.RETRY), "runNow")).isEqualTo("none");
        assertThat(finished(task.at("01T00:20:00").succeed(), "runNow")).isEqualTo("a SUCCEEDED");
        assertThat(finished(task.fail(Outcome.Next.END), "runNow")).isEqualTo("b FAILED");
        assertThat(finished(task.request("retry-failed", "1"), "retryFailed")).isEqualTo("none");
        assertThat(finished(task.succeed(), "retryFailed")).isEqualTo("1 SUCCEEDED");
    }

    @Test
    void oneThatComesWithAnEditFinishesWithTheEditsRun() {
        TaskDriver task = new TaskDriver("").succeed();
        task.requests.put("run-now", "1");
        assertThat(finished(task.edit("source: {where: b}"), "runNow")).isEqualTo("none");
        assertThat(finished(task.succeed(), "runNow")).isEqualTo("1 SUCCEEDED");
    }

    @Test
    void aBackfillFinishesWithItsLastSlotAndFailsIfAnyDid() {
        TaskDriver task = new TaskDriver(RequestsTest.DAILY)
                .request("backfill", "2026-12-01/2026-12-02")
                .fail(Outcome.Next.END);
        assertThat(finished(task, "backfill")).isEqualTo("none");
        assertThat(finished(task.succeed(), "backfill")).isEqualTo("2026-12-01/2026-12-02 FAILED");
        assertThat(finished(task.request("retry-failed", "1").succeed(), "retryFailed"))
                .isEqualTo("1 SUCCEEDED");
        assertThat(finished(
                        task.request("backfill", "2026-11-01/2026-11-02")
                                .succeed()
                                .succeed(),
                        "backfill"))
                .endsWith("SUCCEEDED");
    }

    @Test
    void anOrderedBackfillFinishesAtTheSlotThatStopsIt() {
        TaskDriver task = new TaskDriver(SelfDependencyTest.ORDERED)
                .request("backfill", "2026-12-01")
                .fail(Outcome.Next.END);
        assertThat(finished(task, "backfill")).isEqualTo("2026-12-01 FAILED");
    }

    @Test
    void aRefusalAndACancellationFinishARequestToo() {
        TaskDriver task = new TaskDriver("")
                .request("backfill", "2026-12-01")
                .request("verify", "1")
                .request("cancel", "2");
        assertThat(Stream.of("backfill", "verify", "cancel").map(field -> finished(task, field)))
                .containsExactly("2026-12-01 REFUSED", "1 CANCELLED", "2 SUCCEEDED");
    }

    @Test
    void aBatchsRequestIsKeptApartFromTheTasksOwn() {
        TaskDriver task = new TaskDriver(SchedulerTest.HOURLY)
                .request("batch/run-now", "1")
                .succeed();
        assertThat(finished(task, "runNow")).isEqualTo("none");
        assertThat(task.status.ledger().batchRequests()).containsOnlyKeys("runNow");
    }

    @Test
    void retryFailedBringsAWaitingRetryForward() {
        TaskDriver task =
                new TaskDriver("retry: {wait: 6h}").fail(Outcome.Next.RETRY).request("retry-failed", "1");
        assertThat(task.running())
                .extracting(OpenRun::attempts, OpenRun::failures)
                .containsExactly(tuple(2, 1));
        assertThat(finished(task.succeed(), "retryFailed")).isEqualTo("1 SUCCEEDED");
    }

    @Test
    void theStatusOfTheFirstReleaseGoesOnWithItsOpenRunAndItsSuccesses() {
        TaskDriver task = new TaskDriver(SchedulerTest.BY_SLOT + SchedulerTest.HOURLY);
        task.status = new KubernetesSerialization()
                .unmarshal("""
            observedGeneration: 1
            ledger:
              schedule: %s
              settledThrough: "2027-01-01T03:00:00Z"
              skipping: false
              newestSuccess: "2027-01-01T03:00:00Z"
              requests: {run-now: "7"}
              openRuns: [{id: "run-now:7", cause: Request, slot: "2027-01-01T03:00:00Z", since: "2027-01-01T03:10:00Z", attempts: 1, failures: 0, job: old}]
              failed: [{from: "2027-01-01T02:00:00Z", through: "2027-01-01T02:00:00Z"}]
              backlog: []
              redo: []
              toSkip: []
            """.formatted("'" + task.status.ledger().schedule() + "'"), TaskStatus.class);
        task.requests.put("run-now", "7");
        task.jobs.put("old", new JobState.Admitted("old", false, true, true, null, null));
        assertThat(finished(task.at("01T03:20:00").succeed(), "runNow")).isEqualTo("7 SUCCEEDED");
        assertThat(task.started).isEmpty();
        assertThat(task.progress().complete())
                .extracting(span -> span.before().get(0).toString())
                .containsExactly("2027-01-01T02:00:00Z", "2027-01-01T04:00:00Z");
    }
}
