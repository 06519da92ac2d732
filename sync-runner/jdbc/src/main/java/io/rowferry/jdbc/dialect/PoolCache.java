package io.rowferry.jdbc.dialect;

import io.rowferry.engine.connector.Endpoint;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/** The pools of the last task, kept for the next. Connecting takes longer than copying a small table. */
public final class PoolCache implements AutoCloseable {
    private final Map<Boolean, Pool> bySide = new HashMap<>();

    /**
     * At most one pool is kept for the source and one for the target, so no more connections are open than one task
     * has.
     */
    public Pool open(Endpoint endpoint, Role role, int size, Supplier<Dialect> dialect) {
        Pool spare;
        synchronized (this) {
            spare = bySide.remove(role == Role.SOURCE);
        }
        if (spare != null && spare.serves(endpoint, role, size)) {
            return spare.keptBy(this);
        }
        if (spare != null) {
            spare.close();
        }
        return new Pool(dialect.get(), endpoint, role, size).keptBy(this);
    }

    synchronized boolean keep(Pool pool, Role role) {
        return bySide.putIfAbsent(role == Role.SOURCE, pool) == null;
    }

    @Override
    public synchronized void close() {
        bySide.values().forEach(Pool::close);
        bySide.clear();
    }
}
