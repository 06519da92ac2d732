package io.rowferry.engine.pump;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** How far a run is. Any thread may look. */
public final class Progress {
    final AtomicLong rowsRead = new AtomicLong();
    final AtomicLong bytesRead = new AtomicLong();
    final AtomicLong rowsRejected = new AtomicLong();
    final AtomicLong rowsKnown = new AtomicLong();
    volatile long expectedRows;
    volatile boolean drained;
    private volatile Supplier<@Nullable String> locks = () -> null;

    /** Sets where {@link #blockedOn} gets its answer. */
    public void watchLocks(Supplier<@Nullable String> answer) {
        locks = answer;
    }

    /** The lock that the run is waiting for, with its table and the session that holds it; null if there is none. */
    public @Nullable String blockedOn() {
        return locks.get();
    }

    public long rowsRead() {
        return rowsRead.get();
    }

    /** The size of the values that were read. */
    public long bytesRead() {
        return bytesRead.get();
    }

    public long rowsRejected() {
        return rowsRejected.get();
    }

    /** The source's guess at its number of rows; 0 if it has none. */
    public long expectedRows() {
        return expectedRows;
    }

    /** Whether every row has travelled, and only the publish is left. */
    public boolean drained() {
        return drained;
    }
}
