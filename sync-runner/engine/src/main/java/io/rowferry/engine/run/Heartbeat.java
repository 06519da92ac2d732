package io.rowferry.engine.run;

import io.rowferry.engine.connector.SinkTransaction;
import io.rowferry.engine.failure.Failure;
import java.util.Timer;
import java.util.TimerTask;
import java.util.function.Supplier;

/**
 * Keeps the target from thinking that an attempt is frozen, while a huge source is counted, split or searched for gaps.
 */
final class Heartbeat extends TimerTask {
    private final Timer timer = new Timer("heartbeat", true);
    private final Runnable beat;
    private boolean stopped;

    private Heartbeat(Runnable beat) {
        this.beat = beat;
    }

    /** Does work at the source, and keeps the transaction alive meanwhile. */
    static <T> T during(SinkTransaction transaction, Supplier<T> work) {
        Heartbeat heartbeat = new Heartbeat(transaction::keepAlive);
        long interval = SinkTransaction.KEEP_ALIVE_INTERVAL.toMillis();
        heartbeat.timer.schedule(heartbeat, interval, interval);
        try {
            return work.get();
        } finally {
            heartbeat.stop();
        }
    }

    @Override
    public synchronized void run() {
        try {
            if (!stopped) {
                beat.run();
            }
        } catch (Failure broken) {
            // The attempt's own next statement will fail in the same way, and report it.
            stop();
        }
    }

    /** Once this returns, only the caller uses the connection. */
    private synchronized void stop() {
        stopped = true;
        timer.cancel();
    }
}
