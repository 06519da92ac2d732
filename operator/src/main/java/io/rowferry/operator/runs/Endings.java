package io.rowferry.operator.runs;

import static java.util.Objects.requireNonNullElse;

import io.rowferry.api.run.RunReport;
import io.rowferry.api.status.OpenRun;
import io.rowferry.api.status.RunRecord;
import io.rowferry.api.status.SlotRange;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** Records the attempts that have ended, and decides whether their runs go on. */
final class Endings {
    /** How often a run is repeated after the cluster has taken its pod away. */
    private static final int MAX_REPEATS = 10;

    private static final Duration MAX_REPEAT_WAIT = Duration.ofMinutes(30);

    private Endings() {}

    static void record(Books books) {
        for (OpenRun run : List.copyOf(books.open)) {
            Outcome outcome = books.outcome(run);
            if (outcome != null && outcome.next() == Outcome.Next.WITHDRAW) {
                books.replace(withdrawn(books, run, outcome));
            } else if (outcome != null) {
                end(books, run, outcome);
            } else if (books.lost(run)) {
                // The run keeps its identity, so if it had already committed, the new attempt changes nothing.
                books.replace(run.waitingUntil(null, run.failures()));
            }
        }
    }

    static OpenRun withdrawn(Books books, OpenRun run, Outcome outcome) {
        JobState.Admitted job = books.admitted.get(run.job());
        return run.withNoRoom(job != null && job.noRoom() ? job.starting() : null)
                .withdrawnUntil(outcome.time().isAfter(books.now) ? outcome.time() : null);
    }

    static void end(Books books, OpenRun run, Outcome outcome) {
        RunReport report = outcome.report();
        boolean repeat = outcome.next() == Outcome.Next.REPEAT && run.repeats() < MAX_REPEATS;
        String message = report.message();
        if (outcome.next() == Outcome.Next.REPEAT) {
            message += repeat
                    ? " That uses up no retry."
                    : " The run has been repeated " + MAX_REPEATS
                            + " times, and now counts as failed. Find out what takes its pods away, and ask for rowferry.io/retry-failed.";
        }
        RunRecord attempt = new RunRecord(
                run.id(),
                run.job(),
                run.attempts(),
                report.result(),
                report.reason(),
                message,
                books.format(run.slot()),
                report.rowsRead(),
                report.rowsWritten(),
                report.rowsDeleted(),
                report.rowsRejected(),
                report.rowsSkipped(),
                report.bytesRead(),
                report.seconds(),
                outcome.time());
        int failures = run.failures() + (outcome.next() == Outcome.Next.RETRY ? 1 : 0);
        boolean again = repeat || (outcome.next() == Outcome.Next.RETRY && failures <= books.policy.retryLimit());
        boolean verify = run.cause() == OpenRun.Cause.VERIFY;
        books.results = verify ? books.results.verified(attempt) : books.results.plus(attempt, report.cursor(), !again);
        String reason = requireNonNullElse(report.reason(), "Failed");
        String what = (verify ? "comparison" : "run") + " of slot " + attempt.slot();
        if (again) {
            Instant retryAt = outcome.time()
                    .plus(repeat ? repeatWait(books.policy.retryWait(), run.repeats()) : books.policy.retryWait());
            books.replace(repeat ? run.repeatedAt(retryAt) : run.waitingUntil(retryAt, failures));
            books.notices.add(new Notice(
                    true,
                    reason,
                    "Attempt " + run.attempts() + " at the " + what + " failed, and the next follows at "
                            + books.format(retryAt) + ". " + message));
            return;
        }
        books.open.remove(run);
        books.openRequests.runEnded(run, attempt.failed());
        if (attempt.failed()) {
            books.notices.add(new Notice(true, reason, "The " + what + " failed. " + message));
            failed(books, run);
        } else if (verify) {
            books.notices.add(
                    new Notice(false, "Verified", requireNonNullElse(report.message(), "The two ends agree.")));
        } else {
            succeeded(books, run);
            books.notices.add(success(attempt));
        }
    }

    /** The wait doubles with each repeat, so that a cluster in trouble gets time to settle. */
    private static Duration repeatWait(Duration first, int repeats) {
        Duration doubled = first.multipliedBy(1L << repeats);
        return Collections.max(List.of(first, Collections.min(List.of(doubled, MAX_REPEAT_WAIT))));
    }

    private static void failed(Books books, OpenRun run) {
        if (run.cause().ownsSlot()) {
            if (!books.policy.slotsDiffer() && !books.policy.ordered()) {
                books.failed.clear();
            }
            books.failed.add(run.ownSlot());
        } else if (run.cause() != OpenRun.Cause.VERIFY) {
            books.failedRun = run;
        }
    }

    private static void succeeded(Books books, OpenRun run) {
        if (books.newestSuccess == null || run.slot().isAfter(books.newestSuccess)) {
            books.newestSuccess = run.slot();
        }
        Deliveries.record(books, run);
        // Where all slots do the same work, one success makes up for every earlier failure.
        SlotRange madeUp = SlotRange.of(
                books.policy.slotsDiffer() || run.cause() == OpenRun.Cause.RETRY ? run.slot() : Instant.EPOCH,
                run.slot());
        books.failed.cut(madeUp, range -> true);
        books.redo.cut(madeUp, range -> range.backfill() == null);
        books.open.removeIf(
                other -> other.cause() == OpenRun.Cause.RETRY && other.job() == null && madeUp.contains(other.slot()));
        books.failedRun = null;
    }

    private static Notice success(RunRecord attempt) {
        return attempt.result() == RunReport.Result.ALREADY_DONE
                ? new Notice(false, "AlreadyDone", "The run of slot " + attempt.slot() + " had committed before.")
                : new Notice(
                        false,
                        "Succeeded",
                        String.format(
                                Locale.ROOT,
                                "Wrote %d rows in %.1f s, for slot %s.",
                                attempt.rowsWritten(),
                                attempt.seconds(),
                                attempt.slot()));
    }
}
