package io.rowferry.operator.runs;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import io.rowferry.api.run.RunReport;
import io.rowferry.api.status.FinishedRequest;
import io.rowferry.api.status.RunRecord;
import io.rowferry.api.status.TaskStatus;
import io.rowferry.api.status.Totals;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a task's attempts have gone. A comparison changes nothing, so it does not count as a run. */
public record RunHistory(
        @Nullable RunRecord lastRun,
        List<RunRecord> history,
        @Nullable Instant lastSuccessTime,
        @Nullable String cursor,
        @Nullable RunRecord lastVerify,
        Totals totals,
        Map<String, FinishedRequest> requests) {
    private static final int HISTORY = 4;

    static RunHistory of(TaskStatus status) {
        return new RunHistory(
                status.lastRun(),
                requireNonNullElse(status.history(), List.of()),
                status.lastSuccessTime(),
                status.cursor(),
                status.lastVerify(),
                requireNonNullElse(status.totals(), Totals.ZERO),
                requireNonNullElse(status.requests(), Map.of()));
    }

    RunHistory plus(RunRecord attempt, @Nullable String newCursor, boolean last) {
        boolean moved = attempt.result() == RunReport.Result.SUCCEEDED || (!attempt.failed() && newCursor != null);
        return new RunHistory(
                attempt,
                newestFirst().map(RunRecord::withoutMessage).limit(HISTORY).toList(),
                attempt.failed() ? lastSuccessTime : attempt.endTime(),
                moved ? newCursor : cursor,
                lastVerify,
                totals.plus(attempt, last),
                requests);
    }

    RunHistory verified(RunRecord attempt) {
        return new RunHistory(lastRun, history, lastSuccessTime, cursor, attempt, totals, requests);
    }

    RunHistory with(Map<String, FinishedRequest> finished) {
        return new RunHistory(lastRun, history, lastSuccessTime, cursor, lastVerify, totals, finished);
    }

    Stream<RunRecord> newestFirst() {
        return Stream.concat(Stream.ofNullable(lastRun), history.stream());
    }

    /** The Jobs that stay for their logs: the latest, the latest failure and the latest comparison. */
    Set<String> jobsToKeep() {
        return Stream.of(
                        newestFirst().filter(run -> run.job() != null).limit(1),
                        newestFirst()
                                .filter(run -> run.job() != null && run.failed())
                                .limit(1),
                        Stream.ofNullable(lastVerify))
                .flatMap(Function.identity())
                .map(RunRecord::job)
                .filter(Objects::nonNull)
                .collect(toSet());
    }
}
