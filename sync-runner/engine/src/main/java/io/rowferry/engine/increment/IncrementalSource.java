package io.rowferry.engine.increment;

import io.rowferry.engine.connector.TableSource;
import io.rowferry.engine.plan.ResolvedTask;

/** A source that can find what has changed since the last run. Any other source is read whole in every run. */
public interface IncrementalSource extends TableSource {
    /** Returns the strategy with which this source finds the task's changed rows. It changes nothing. */
    IncrementalStrategy strategy(ResolvedTask task, PreviousRunState previousRun);
}
