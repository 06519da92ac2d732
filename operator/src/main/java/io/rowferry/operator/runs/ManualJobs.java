package io.rowferry.operator.runs;

import io.rowferry.api.status.OpenRun;
import java.util.Comparator;
import java.util.List;

/** Opens a run for each Job that a user has created from the CronJob. */
final class ManualJobs {
    private ManualJobs() {}

    /** A user who deletes such a Job before it starts takes the request back. */
    static void open(SchedulerState state, List<JobState.Waiting> waiting) {
        List<JobState.Waiting> manual = waiting.stream()
                .filter(job -> job.slot() == null)
                .sorted(Comparator.comparing(JobState.Waiting::created))
                .toList();
        state.open.removeIf(run -> run.cause() == OpenRun.Cause.MANUAL_JOB
                && run.attempts() == 0
                && manual.stream().noneMatch(job -> job.runId().equals(run.id())));
        for (JobState.Waiting job : manual) {
            if (!state.has(job.runId()) && !ended(state, job) && !state.full()) {
                state.open.add(OpenRun.queued(
                        job.runId(), OpenRun.Cause.MANUAL_JOB, state.slotOfRequest(job.created()), state.now));
            }
        }
    }

    static boolean ended(SchedulerState state, JobState.Waiting job) {
        return !state.has(job.runId())
                && state.results.newestFirst().anyMatch(attempt -> attempt.id().equals(job.runId()));
    }
}
