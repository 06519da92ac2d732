package io.rowferry.engine.run;

import io.rowferry.api.run.RunReport;
import io.rowferry.api.spec.DirtyRows;
import io.rowferry.engine.failure.Failure;
import io.rowferry.engine.increment.Increment;
import io.rowferry.engine.plan.Assignment;
import io.rowferry.engine.pump.Progress;
import io.rowferry.engine.pump.Pump;
import io.rowferry.engine.store.RunRecord;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Words how an attempt ended. */
record Reporter(RunRequest request, Progress progress, Instant started) {
    RunReport succeeded(Pump.Totals totals, Increment increment) {
        return report(RunReport.Result.SUCCEEDED, null, increment.remark(), totals, increment.cursor());
    }

    RunReport idle(String why) {
        return report(RunReport.Result.SUCCEEDED, null, why, Pump.Totals.NONE, null);
    }

    RunReport alreadyDone(String why) {
        return report(RunReport.Result.ALREADY_DONE, null, why, Pump.Totals.NONE, null);
    }

    RunReport failed(Failure failure, boolean withholds) {
        // The detail of bad data is a row's values.
        if (!failure.reason().blamesData()
                || request.spec().spec().dirtyRowsOrDefault().keepOrDefault() != DirtyRows.Keep.NONE) {
            failure.log(request.spec().task(), withholds);
        }
        return report(RunReport.Result.FAILED, failure.reason().word(), failure.getMessage(), Pump.Totals.NONE, null);
    }

    RunRecord record(Assignment task, RunReport report) {
        return new RunRecord(RunState.identity(task, request.admission()), task.slot(), started, report);
    }

    private RunReport report(
            RunReport.Result result,
            @Nullable String reason,
            @Nullable String message,
            Pump.Totals totals,
            @Nullable String cursor) {
        return new RunReport(
                request.spec().task(),
                result,
                reason,
                message,
                request.shownSlot(),
                progress.rowsRead(),
                totals.written(),
                totals.deleted(),
                progress.rowsRejected(),
                totals.skipped(),
                progress.bytesRead(),
                Duration.between(started, Instant.now()).toMillis() / 1000.0,
                cursor);
    }
}
