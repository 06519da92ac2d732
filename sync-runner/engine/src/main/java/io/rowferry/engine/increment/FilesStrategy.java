package io.rowferry.engine.increment;

import io.rowferry.engine.plan.Assignment;
import io.rowferry.engine.plan.Transfer;
import io.rowferry.engine.store.FileSource;
import java.util.Optional;

/** Reads the files that a glob matches: all of them, or with {@code incremental.files} each one once. */
public record FilesStrategy(FileSource source, Past past) implements IncrementalStrategy {
    @Override
    public Optional<Assignment> select(Assignment task, boolean refresh) {
        return FilesIncrement.settle(task, source, past, refresh);
    }

    @Override
    public String unit() {
        return "file";
    }

    @Override
    public Increment plan(Assignment task, Transfer whole, boolean refresh) {
        return task.incremental().files() == null
                ? new FullRead(task, past, refresh)
                : new FilesIncrement(task, source, whole, past, refresh);
    }

    @Override
    public boolean mayLeaveOtherRows(Assignment all) {
        return all.incremental().files() != null;
    }
}
