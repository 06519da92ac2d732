package io.rowferry.engine.increment;

import io.rowferry.api.run.TriggerFootprint;
import io.rowferry.api.spec.ConnectionSpec;
import io.rowferry.engine.connector.TableSource;
import io.rowferry.engine.connector.TriggerSource;
import io.rowferry.engine.failure.Failure;
import io.rowferry.engine.plan.ResolvedTask;
import io.rowferry.engine.plan.TransferPlan;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows the keys that triggers on the source's table have logged. */
public record TriggerStrategy(TriggerSource source, PreviousRunState previousRun) implements IncrementalStrategy {
    private static final Logger LOG = LoggerFactory.getLogger(TriggerStrategy.class);

    @Override
    public Increment plan(ResolvedTask task, TransferPlan whole, boolean refresh) {
        return new TriggerIncrement(task, source, whole, previousRun, refresh);
    }

    /** After a commit, removes the previous run's triggers from the source, unless the task still uses them. */
    public static void removeAbandoned(ResolvedTask task, TableSource store, PreviousRunState previousRun) {
        TriggerPosition old = previousRun.position(TriggerPosition.KEY);
        if (old == null
                || !(store instanceof TriggerSource source)
                || (task.incremental().triggers() != null
                        && TriggerFootprint.of(task.run(), source.defaultSchema())
                                .equals(Optional.of(old.footprint())))) {
            return;
        }
        String why = "The source's connection is ReadOnly.";
        try {
            if (task.run().source().spec().accessOrDefault() == ConnectionSpec.Access.READ_WRITE) {
                source.removeTriggers(old.footprint());
                return;
            }
        } catch (Failure failure) {
            why = failure.getMessage();
        }
        LOG.warn(
                "{} may still have this task's triggers. {} Remove them with: {};",
                task.scan(),
                why,
                String.join("; ", old.footprint().removal()));
    }
}
