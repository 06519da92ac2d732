package io.rowferry.engine.pump;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How far a run has come. Any thread may read it. */
public final class Progress {
    final AtomicLong rowsRead = new AtomicLong();
    final AtomicLong bytesRead = new AtomicLong();
    final AtomicLong rowsRejected = new AtomicLong();
    final AtomicLong rowsKnown = new AtomicLong();
    volatile long expectedRows;
    volatile boolean drained;
    private final List<Progress> parts = new CopyOnWriteArrayList<>();
    private volatile Supplier<@Nullable String> locks = () -> null;

    /** Adds the progress of one table, which counts towards this one's figures. */
    public Progress addPart() {
        Progress part = new Progress();
        parts.add(part);
        return part;
    }

    private long sum(ToLongFunction<Progress> figure) {
        return parts.stream().mapToLong(figure).sum();
    }

    /** Sets where {@link #blockedOn} gets its answer. */
    public void watchLocks(Supplier<@Nullable String> answer) {
        locks = answer;
    }

    /** The lock that the run is waiting for, with its table and the session that holds it; null if there is none. */
    public @Nullable String blockedOn() {
        return locks.get();
    }

    public long rowsRead() {
        return rowsRead.get() + sum(Progress::rowsRead);
    }

    /** The size of the values that were read. */
    public long bytesRead() {
        return bytesRead.get() + sum(Progress::bytesRead);
    }

    public long rowsRejected() {
        return rowsRejected.get() + sum(Progress::rowsRejected);
    }

    /** The source's guess at its number of rows; 0 if it has none. */
    public long expectedRows() {
        return expectedRows + sum(Progress::expectedRows);
    }

    /** Forgets the rows of a try that was rolled back. */
    public void reset() {
        Stream.of(rowsRead, bytesRead, rowsRejected, rowsKnown).forEach(count -> count.set(0));
        drained = false;
        parts.forEach(Progress::reset);
    }

    /** Notes that the table has no rows to write. */
    public void skip() {
        drained = true;
    }

    /** Returns true once every row has been written, and only the publish is left. */
    public boolean drained() {
        return parts.isEmpty() ? drained : parts.stream().allMatch(Progress::drained);
    }
}
