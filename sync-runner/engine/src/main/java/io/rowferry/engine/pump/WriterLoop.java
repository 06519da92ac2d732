package io.rowferry.engine.pump;

import static java.util.Objects.requireNonNull;

import io.rowferry.engine.connector.OldRows;
import io.rowferry.engine.connector.PublishResult;
import io.rowferry.engine.connector.RowWriter;
import io.rowferry.engine.connector.SinkTransaction;
import io.rowferry.engine.connector.WritePlan;
import io.rowferry.engine.failure.RowsRefused;
import io.rowferry.engine.reject.RejectIsolator;
import io.rowferry.engine.row.Cell;
import io.rowferry.engine.row.DirtyRow;
import io.rowferry.engine.row.RowRange;
import io.rowferry.engine.verify.RowDigest;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The writer's side of the pump: takes batches off the queue and writes them. */
final class WriterLoop {
    /** The most bytes in one write. A server may report a refusal only when a write ends, so none goes on for long. */
    private static final long STREAM_BYTES = 256L << 20;
    /** A write that waits this long for rows is ended, well before a server would give up on it. */
    private static final long IDLE_WRITE_MILLIS = 2_000;

    private static final int KEPT_BYTES = 4 << 20;

    private final PumpContext context;
    private final BatchQueue queue;
    private final Consumer<List<DirtyRow>> rejects;
    private final RowWriter writer;
    private final Runnable keepAlive;
    private final WritePlan plan;

    private final WriteBatch aside = new WriteBatch();
    private final TolerantWriter tolerant;
    private final ChangeFilter filter;
    private long written;
    private long keysWritten;

    WriterLoop(PumpContext context, RowWriter writer, Consumer<List<DirtyRow>> rejects, Runnable keepAlive) {
        this.writer = writer;
        this.keepAlive = keepAlive;
        this.context = context;
        this.queue = context.queue();
        this.rejects = rejects;
        this.plan = context.transfer().write();

        tolerant = new TolerantWriter(writer, plan, this::refused);
        filter = new ChangeFilter(queue, context.transfer(), aside);
    }

    /**
     * Writes until the readers are done, and returns how many rows the target took.
     *
     * @param old if present, the rows that are among these are not written
     */
    long drain(Optional<OldRows> old) {
        try (filter) {
            old.ifPresent(filter::compare);
            return writeAll();
        }
    }

    /** How many rows were not written, because the target has them already. */
    long unchanged() {
        return filter.unchanged();
    }

    void checkComparison(PublishResult published) {
        filter.check(written, published);
    }

    private @Nullable WriteBatch receive(long millis) {
        return filter.hasRows() ? filter.next() : queue.receive(millis);
    }

    private long writeAll() {
        while (filter.hasRows() || !queue.hasEnded()) {
            WriteBatch first = receive(SinkTransaction.KEEP_ALIVE_INTERVAL.toMillis());
            if (first == null) {
                if (!queue.hasEnded()) {
                    keepAlive.run();
                }
            } else if (plan.has(WritePlan.Option.TOLERANT)) {
                writeKept(first);
            } else {
                writer.write(new Arrivals(first));
            }
            queue.throwIfFailed();
            writeAside();
        }
        queue.throwIfFailed();
        writeAside();
        return written;
    }

    /** The rows of one write, as they arrive. The task tolerates no dirty row, so none is kept for a second try. */
    private final class Arrivals implements Iterator<RowRange> {
        private @Nullable WriteBatch current;
        private boolean taken;
        private long bytes;

        Arrivals(WriteBatch first) {
            current = first;
        }

        @Override
        public boolean hasNext() {
            if (taken && current != null) {
                bytes += current.size();
                finish(current);
                boolean more = bytes < STREAM_BYTES && aside.size() < KEPT_BYTES;
                current = more ? receive(IDLE_WRITE_MILLIS) : null;
                taken = false;
            }
            return current != null;
        }

        @Override
        public RowRange next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            taken = true;
            return requireNonNull(current).rows.all();
        }
    }

    private void writeKept(WriteBatch first) {
        List<WriteBatch> kept = new ArrayList<>();
        int bytes = 0;
        for (WriteBatch writeBatch = first; writeBatch != null; writeBatch = bytes < KEPT_BYTES ? receive(0) : null) {
            kept.add(writeBatch);
            bytes += writeBatch.size();
        }
        tolerant.write(kept.stream().map(writeBatch -> writeBatch.rows.all()).toList());
        kept.forEach(this::finish);
    }

    private void refused(Cell[] row, RowsRefused refusal) {
        written--;
        reject(DirtyRow.of(refusal.column(), refusal.cause(), plan.columns(), row));
        if (context.checksum() != null) {
            context.checksum().remove(new RowDigest(plan.columns()).of(row));
        }
        if (plan.mode().sparesKeys()) {
            aside.keys.add(Cell.pick(row, context.transfer().keyIndexes()));
        }
    }

    /** Counts a dirty row, and sets it aside for the reject table. */
    void reject(DirtyRow row) {
        if (context.tolerance().tolerate(row)) {
            aside.reject(row);
        }
    }

    /** Recycles a written batch. Its keys and rejects are set aside until no write of rows is open. */
    private void finish(WriteBatch writeBatch) {
        written += writeBatch.rows.rows();
        aside.addKeysAndRejects(writeBatch);
        queue.recycle(writeBatch);
    }

    long keysWritten() {
        return keysWritten;
    }

    void writeAsideIfFull() {
        if (aside.size() >= KEPT_BYTES) {
            writeAside();
        }
    }

    /** Writes what another pod has set aside. Its dirty rows have been counted already. */
    void writeAside(OtherPods.Aside other) {
        other.keys().forEach(key -> aside.keys.addFramed(key, 0, key.length));
        other.rejects().forEach(aside::reject);
        writeAside();
    }

    void writeAside() {
        // If the target refuses a key, no row has that key, so there is nothing to delete or to keep.
        new RejectIsolator(writer::undoable)
                .write(
                        aside.keys.rows(),
                        (from, to) -> writer.writeKeys(List.of(new RowRange(aside.keys, (int) from, (int) to))
                                .iterator()),
                        (index, refusal) -> {});
        if (!aside.rejects.isEmpty()) {
            rejects.accept(aside.rejects);
        }
        keysWritten += aside.keys.rows();
        aside.clear();
    }
}
