package io.rowferry.engine.run;

import io.rowferry.engine.connector.SinkTransaction;
import java.util.Timer;
import java.util.TimerTask;
import java.util.function.Supplier;

/**
 * Keeps the target from thinking that an attempt is frozen, while a huge source is counted, split or searched for gaps.
 */
final class Heartbeat implements AutoCloseable {
    private final Timer timer = new Timer("heartbeat", true);

    /** Does work at the source, and keeps the transaction alive meanwhile. */
    <T> T during(SinkTransaction transaction, Supplier<T> work) {
        Beats beats = new Beats(transaction);
        long interval = SinkTransaction.KEEP_ALIVE_INTERVAL.toMillis();
        timer.schedule(beats, interval, interval);
        try {
            return work.get();
        } finally {
            beats.stop();
        }
    }

    @Override
    public void close() {
        timer.cancel();
    }

    private static final class Beats extends TimerTask {
        private final SinkTransaction transaction;
        private boolean stopped;

        Beats(SinkTransaction transaction) {
            this.transaction = transaction;
        }

        /** Catches every exception, because one would end the timer for the attempt's other tables too. */
        @Override
        public synchronized void run() {
            try {
                if (!stopped) {
                    transaction.keepAlive();
                }
            } catch (RuntimeException broken) {
                // The attempt's own next statement will fail in the same way, and report it.
                stop();
            }
        }

        /** Once this returns, only the caller uses the connection. */
        synchronized void stop() {
            stopped = true;
            cancel();
        }
    }
}
