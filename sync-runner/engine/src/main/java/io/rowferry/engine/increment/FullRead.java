package io.rowferry.engine.increment;

import io.rowferry.engine.connector.StateStore;
import io.rowferry.engine.plan.ReadScope;
import io.rowferry.engine.plan.ResolvedTask;
import java.util.Optional;
import java.util.stream.Stream;

/** A run that reads all the rows. */
record FullRead(ResolvedTask task, PreviousRunState previousRun, boolean refresh) implements Increment {
    @Override
    public Optional<String> explain() {
        return Optional.empty();
    }

    @Override
    public ReadScope prepare() {
        return ReadScope.of(
                task.scan(),
                refresh || task.target().deleteMissingOrDefault() ? ReadScope.Removal.UNREAD : ReadScope.Removal.NONE);
    }

    /** An earlier position would not account for these rows, so it is removed. */
    @Override
    public Stream<StateStore.Entry> entries(long epoch, long written) {
        return previousRun.replacedBy(null, epoch);
    }
}
