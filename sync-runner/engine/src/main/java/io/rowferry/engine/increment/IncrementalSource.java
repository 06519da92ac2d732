package io.rowferry.engine.increment;

import io.rowferry.engine.connector.TableSource;
import io.rowferry.engine.plan.ResolvedTask;

/** A source that can find what has changed since the last run. Every run of any other source reads all its rows. */
public interface IncrementalSource extends TableSource {
    /** The way in which this source follows the task's rows, given what the last run left. It changes nothing. */
    IncrementalStrategy strategy(ResolvedTask task, PreviousRunState previousRun);
}
