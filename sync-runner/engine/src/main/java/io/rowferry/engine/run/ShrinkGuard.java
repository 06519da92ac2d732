package io.rowferry.engine.run;

import io.rowferry.api.spec.Target;
import io.rowferry.engine.failure.Failure;
import io.rowferry.engine.failure.Reason;
import io.rowferry.engine.pump.Pump;
import io.rowferry.engine.store.WritePlan;
import java.util.Locale;

/** Stops a run that would delete nearly all of its target, which mostly means that the source was cut short. */
final class ShrinkGuard {
    private static final long MIN_GUARDED_ROWS = 1_000;

    private ShrinkGuard() {}

    /** Runs between the publish and the commit. Deletes that the source lists one by one are meant, and pass. */
    static void check(WritePlan plan, Pump.Totals totals) {
        boolean deletesMissing = plan.mode() == Target.Mode.OVERWRITE || plan.has(WritePlan.Option.KEEP_BY_KEY);
        long before = totals.remaining() + totals.netLoss();
        if (deletesMissing
                && !plan.has(WritePlan.Option.ALLOW_EMPTY)
                && before >= MIN_GUARDED_ROWS
                && 10 * totals.remaining() < before) {
            throw new Failure(
                    Reason.SOURCE_SHRANK,
                    String.format(
                            Locale.ROOT,
                            "The run would leave %s with %,d rows in place of %,d. Nothing was changed. If the source is complete, ask for a full refresh (the annotation rowferry.io/full-refresh, or --full-refresh) to pass this once, or set target.allowEmpty: true.",
                            plan.name(),
                            totals.remaining(),
                            before));
        }
    }
}
