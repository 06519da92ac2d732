package io.rowferry.operator.progress;

import io.rowferry.api.run.RunProgress;
import io.rowferry.api.status.AttemptProgress;
import io.rowferry.operator.pods.ProgressPort;
import java.util.Locale;

/**
 * Puts an attempt's progress into words for status. The text has no time and no rate, so a run that stands still causes
 * no write.
 */
final class ProgressText {
    private ProgressText() {}

    static AttemptProgress started(String job, int attempt) {
        return new AttemptProgress("attempt " + attempt, job, attempt, null, null, null);
    }

    static AttemptProgress unreachable(String job, int attempt) {
        String summary = "attempt " + attempt + ": no progress known, as the operator cannot reach the pod's port "
                + ProgressPort.NUMBER;
        return new AttemptProgress(summary, job, attempt, null, null, null);
    }

    static AttemptProgress of(String job, int attempt, RunProgress progress) {
        String blocked = progress.blockedOn() == null ? "" : ", blocked: " + progress.blockedOn();
        return new AttemptProgress(
                "attempt " + attempt + ": " + rows(progress) + blocked,
                job,
                attempt,
                progress.rowsRead(),
                progress.rowsExpected() > 0 ? progress.rowsExpected() : null,
                progress.blockedOn());
    }

    private static String rows(RunProgress progress) {
        long read = progress.rowsRead();
        long expected = progress.rowsExpected();
        if (progress.publishing()) {
            return String.format(Locale.ROOT, "%,d rows read, publishing", read);
        }
        return expected <= read
                ? String.format(Locale.ROOT, "%,d rows", read)
                : String.format(
                        Locale.ROOT, "%,d of about %,d rows (%d%%)", read, expected, (long) (100.0 * read / expected));
    }
}
