package io.rowferry.engine.pump;

import io.rowferry.engine.failure.Failure;
import io.rowferry.engine.failure.Reason;
import io.rowferry.engine.failure.RowsRefused;
import io.rowferry.engine.increment.Increment;
import io.rowferry.engine.plan.Assignment;
import io.rowferry.engine.plan.Transfer;
import io.rowferry.engine.proof.Checksum;
import io.rowferry.engine.proof.RowDigest;
import io.rowferry.engine.reject.Tolerance;
import io.rowferry.engine.store.Load;
import io.rowferry.engine.store.RunRecord;
import io.rowferry.engine.store.Snapshot;
import io.rowferry.engine.store.WritePlan;

/** Moves one snapshot's rows into one load, and publishes them. */
public final class Pump {
    private static final int QUEUED_BYTES = 8 << 20;

    /**
     * What a run did to its target.
     *
     * @param written the rows that the table now holds as they were read
     * @param remaining where the run deletes what the source lacks: the rows that it leaves
     * @param netLoss how many rows fewer the table has than before
     */
    public record Totals(long written, long skipped, long deleted, long remaining, long netLoss) {
        public static final Totals NONE = new Totals(0, 0, 0, 0, 0);
    }

    private final Flow flow;
    private final Snapshot snapshot;
    private final Load load;
    private final Unloader unloader;

    public Pump(
            Assignment task,
            Transfer transfer,
            Snapshot snapshot,
            Load load,
            Increment increment,
            RunRecord.Identity run,
            Progress progress) {
        this.snapshot = snapshot;
        this.load = load;
        progress.expectedRows = snapshot.estimatedRows();
        Integer fetchSize = task.source().fetchSize();
        flow = new Flow(
                transfer,
                new Operations(task.target().operation(), transfer),
                increment,
                new Conveyor(QUEUED_BYTES),
                new Throttle(task.spec().rateLimitOrDefault(), System::nanoTime),
                new Tolerance(
                        task.spec().dirtyRowsOrDefault(),
                        task.extract() + " into " + task.targetName(),
                        snapshot::countRows,
                        progress.rowsRejected),
                transfer.write().has(WritePlan.Option.CHECKSUM) ? new Checksum() : null,
                progress,
                fetchSize == null ? Long.MAX_VALUE : fetchSize);
        unloader = new Unloader(flow, load, run);
    }

    /** Makes {@link #run} fail soon, from any thread. */
    public void cancel(Failure cause) {
        flow.conveyor().fail(cause);
    }

    /** Closes the snapshot as soon as it is read, so that the source does not wait for the publish. */
    public Totals run() {
        Readers readers = new Readers(flow, snapshot);
        try {
            readers.start();
            long written = unloader.drain();

            snapshot.close();
            flow.progress().drained = true;
            checkChecksum();
            Load.Published published = load.publish(written, dirty -> {
                unloader.reject(dirty);
                unloader.writeAsideIfFull();
            });
            unloader.writeAside();
            WritePlan plan = flow.transfer().write();
            if (published.refused() > 0 && plan.has(WritePlan.Option.CLEAR_WITHHELD)) {
                throw new Failure(
                        Reason.DIRTY_ROWS,
                        plan.name()
                                + " refuses some rows, whose older versions would keep the values of an excluded or hidden column. Nothing was changed. Correct those rows, or list the column in target.keepColumns.");
            }
            return new Totals(
                    written - published.refused() - published.skipped(),
                    published.skipped() + flow.progress().rowsKnown.get(),
                    published.deleted(),
                    unloader.keysWritten() + (plan.has(WritePlan.Option.KEEP_BY_KEY) ? 0 : written),
                    published.netLoss());
        } catch (RowsRefused refusal) {
            throw flow.tolerance().fatal(refusal);
        } finally {
            readers.stop();
        }
    }

    private void checkChecksum() {
        Checksum checksum = flow.checksum();
        if (checksum == null) {
            return;
        }
        WritePlan plan = flow.transfer().write();
        RowDigest digest = new RowDigest(plan.columns());
        load.readBack(row -> checksum.remove(digest.of(row)));
        if (!checksum.isZero()) {
            throw new Failure(
                    Reason.CHECK_FAILED,
                    "The rows that " + plan.name() + " stored do not have the checksum of those that were read. Nothing"
                            + " was changed. Look for a trigger on the target that changes values.");
        }
    }
}
