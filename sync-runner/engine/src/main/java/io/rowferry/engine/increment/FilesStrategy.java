package io.rowferry.engine.increment;

import io.rowferry.engine.connector.FileSource;
import io.rowferry.engine.plan.ResolvedTask;
import io.rowferry.engine.plan.TransferPlan;
import java.util.Optional;

/** Reads the files that a glob matches: all of them, or with {@code incremental.files} each one once. */
public record FilesStrategy(FileSource source, PreviousRunState previousRun) implements IncrementalStrategy {
    @Override
    public Optional<ResolvedTask> select(ResolvedTask task, boolean refresh) {
        return FilesIncrement.select(task, source, previousRun, refresh);
    }

    @Override
    public String unit() {
        return "file";
    }

    @Override
    public Increment plan(ResolvedTask task, TransferPlan whole, boolean refresh) {
        return task.incremental().files() == null
                ? new FullRead(task, previousRun, refresh)
                : new FilesIncrement(task, source, whole, previousRun, refresh);
    }

    @Override
    public boolean mayLeaveOtherRows(ResolvedTask all) {
        return all.incremental().files() != null;
    }
}
