package io.rowferry.lake.catalog;

import io.rowferry.api.spec.Catalog;
import io.rowferry.api.spec.TableName;
import io.rowferry.engine.connector.DataStore;
import java.util.Optional;
import java.util.UUID;
import org.apache.iceberg.BaseTable;

/** What a source and a target in a lake have in common. */
public abstract class LakeStore implements DataStore {
    protected final Lake lake;

    protected LakeStore(Lake lake) {
        this.lake = lake;
    }

    /** Returns the table's identity, which is the same under any name. It is empty if there is no such table. */
    public Optional<UUID> identity(TableName name) {
        return lake.find(name).map(BaseTable::uuid);
    }

    @Override
    public String defaultSchema() {
        return Catalog.DEFAULT_NAMESPACE;
    }

    @Override
    public void abort() {
        lake.abort();
    }

    @Override
    public void close() {
        lake.close();
    }
}
