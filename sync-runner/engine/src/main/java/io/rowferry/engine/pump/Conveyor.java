package io.rowferry.engine.pump;

import io.rowferry.engine.failure.Failure;
import io.rowferry.engine.failure.Reason;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Carries parcels from the readers to the writer. It is bounded by bytes, so memory depends neither on the table's
 * size nor, beyond one row for each reader, on the rows'.
 */
final class Conveyor {
    private static final Parcel END = new Parcel();
    private static final int LEAST_WEIGHT = 16 * 1024;

    private final BlockingQueue<Parcel> full = new LinkedBlockingQueue<>();
    private final Queue<Parcel> spare = new ConcurrentLinkedQueue<>();
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private final int capacity;
    private final Semaphore room;
    private boolean ended;
    private final AtomicLong waited = new AtomicLong();
    /** When the writer began to wait; 0 while it does not. */
    private volatile long waitingSince;

    Conveyor(int capacity) {
        this.capacity = capacity;
        room = new Semaphore(capacity, true);
    }

    Parcel empty() {
        Parcel parcel = spare.poll();
        return parcel == null ? new Parcel() : parcel;
    }

    void send(Parcel parcel) throws InterruptedException {
        room.acquire(weight(parcel));
        full.add(parcel);
    }

    void end() {
        full.add(END);
    }

    /** Ends the flow. The first cause is the one that the writer gets. */
    void fail(Throwable cause) {
        failure.compareAndSet(null, cause);
        end();
    }

    /** The next parcel; null if none came in time or the flow has ended. */
    @Nullable
    Parcel receive(long millis) {
        try {
            long start = System.nanoTime();
            waitingSince = start;
            Parcel parcel = hasEnded() ? null : full.poll(millis, TimeUnit.MILLISECONDS);
            waitingSince = 0;
            waited.addAndGet(System.nanoTime() - start);
            ended |= END.equals(parcel);
            return ended ? null : parcel;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            fail(new Failure(Reason.TERMINATED, "The run was interrupted."));
            return null;
        }
    }

    /** How long the writer has waited for parcels so far. */
    long waitedNanos() {
        long since = waitingSince;
        return waited.get() + (since == 0 ? 0 : System.nanoTime() - since);
    }

    void recycle(Parcel parcel) {
        int weight = weight(parcel);
        parcel.clear();
        spare.add(parcel);
        room.release(weight);
    }

    /** Frees the parcels that were kept for reuse. */
    void release() {
        spare.clear();
    }

    boolean hasEnded() {
        return ended || failure.get() != null;
    }

    void throwIfFailed() {
        Throwable cause = failure.get();
        if (cause != null) {
            throw Failure.of(cause);
        }
    }

    private int weight(Parcel parcel) {
        return Math.min(capacity, Math.max(LEAST_WEIGHT, parcel.size()));
    }
}
