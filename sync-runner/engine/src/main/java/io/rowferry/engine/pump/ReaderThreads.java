package io.rowferry.engine.pump;

import io.rowferry.engine.connector.ReadPlan;
import io.rowferry.engine.connector.ReadSession;
import io.rowferry.engine.connector.Split;
import io.rowferry.engine.connector.SplitSource;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * The threads that read a scan's splits. Each takes the next split when it is done with one. The first thread reads
 * alone until the writer has to wait for rows. Before that, more readers would only cost connections, and break up the
 * order of the keys.
 */
final class ReaderThreads {
    private static final long WATCH_NANOS = Duration.ofMillis(100).toNanos();
    private static final int MOMENTS = 3;

    private final PumpContext context;
    private final ReadSession session;
    private final SplitSource snapshot;
    private final Queue<Split> waiting;
    private final AtomicInteger unfinished;
    private final List<Thread> threads = new CopyOnWriteArrayList<>();
    private volatile boolean finished;

    ReaderThreads(PumpContext context, ReadSession session, SplitSource snapshot) {
        this.session = session;
        this.context = context;
        this.snapshot = snapshot;
        waiting = new ConcurrentLinkedQueue<>(snapshot.splits());
        unfinished = new AtomicInteger(waiting.size());
    }

    void startFirst() {
        start(0, waiting.isEmpty() ? this::finish : () -> read(0));
    }

    /** Starts the readers after the first. */
    void startUpTo(int count) {
        for (int i = 1; i < count && !waiting.isEmpty(); i++) {
            int index = i;
            start(index, () -> read(index));
        }
    }

    private void start(int index, Runnable work) {
        Thread thread = new Thread(
                () -> {
                    try {
                        work.run();
                    } catch (RuntimeException | Error e) {
                        if (!finished) {
                            context.queue().fail(e);
                        }
                    }
                },
                "reader-" + index);
        thread.setDaemon(true);
        threads.add(thread);
        thread.start();
    }

    private void read(int index) {
        Optional<SplitSource.Reader> opened = index == 0 || awaitNeed() ? snapshot.reader(index) : Optional.empty();
        if (opened.isPresent()) {
            try (SplitSource.Reader reader = opened.get()) {
                read(reader);
            }
        }
    }

    /**
     * Waits until another reader would help. Returns true once the writer has spent most of several intervals in a row
     * waiting, and false if no split is left by then.
     */
    private boolean awaitNeed() {
        for (int starved = 0; !waiting.isEmpty(); ) {
            long before = context.queue().waitedNanos();
            LockSupport.parkNanos(WATCH_NANOS);
            starved = context.queue().waitedNanos() - before > WATCH_NANOS / 2 ? starved + 1 : 0;
            if (starved >= MOMENTS && !lacksProcessors(threads.get(0))) {
                return !waiting.isEmpty();
            }
        }
        return false;
    }

    /** Returns true if the reader is busy computing, and it and the writer already use all the processors. */
    private static boolean lacksProcessors(Thread reader) {
        if (Runtime.getRuntime().availableProcessors() > 2) {
            return false;
        }
        ThreadMXBean times = ManagementFactory.getThreadMXBean();
        long before = times.getThreadCpuTime(reader.getId());
        LockSupport.parkNanos(2 * WATCH_NANOS);
        return times.getThreadCpuTime(reader.getId()) - before > WATCH_NANOS / 2;
    }

    private void read(SplitSource.Reader reader) {
        BatchBuilder builder = new BatchBuilder(context);
        for (Split split = waiting.poll(); split != null; split = waiting.poll()) {
            reader.read(split, builder);
            builder.flush();
            if (unfinished.decrementAndGet() == 0) {
                finish();
            }
        }
    }

    /** If keys are read separately from the rows, reads them after the last split, when no other reader is reading. */
    private void finish() {
        context.increment().afterRows(session);
        ReadPlan keys = context.transfer().keys();
        if (keys != null) {
            BatchBuilder builder = new BatchBuilder(context);
            session.read(keys, builder::acceptKey);
            builder.flushKeys();
        }
        finished = true;
        context.queue().end();
    }

    /** Wakes the readers that wait for room or for the rate limit. */
    void stop() {
        waiting.clear();
        threads.forEach(Thread::interrupt);
    }
}
