package io.rowferry.testkit.contract;

import io.rowferry.testkit.Database;
import io.rowferry.testkit.Engine;
import io.rowferry.testkit.WithDatabases;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test a new target. A subclass implements the subjects that it is tested on. */
public abstract class WithTarget extends WithDatabases implements Contract {
    private TargetUnderTest target;

    protected abstract TargetUnderTest newTarget();

    @BeforeEach
    void openTarget() {
        target = newTarget();
    }

    @Override
    public TargetUnderTest target() {
        return target;
    }

    @Override
    public Database database(Engine engine, String... statements) {
        return super.database(engine, statements);
    }
}
