package io.rowferry.engine.increment;

import io.rowferry.engine.plan.Assignment;
import io.rowferry.engine.plan.Intake;
import io.rowferry.engine.store.Ledger;
import java.util.Optional;
import java.util.stream.Stream;

/** A run that reads all the rows. */
record FullRead(Assignment task, Past past, boolean refresh) implements Increment {
    @Override
    public Optional<String> explain() {
        return Optional.empty();
    }

    @Override
    public Intake prepare() {
        return Intake.of(
                task.extract(),
                refresh || task.target().deleteMissingOrDefault() ? Intake.Removal.UNREAD : Intake.Removal.NONE);
    }

    /** An earlier position would not account for these rows, so it is removed. */
    @Override
    public Stream<Ledger.Entry> entries(long epoch, long written) {
        return past.replacedBy(null, epoch);
    }
}
