package io.rowferry.engine.pump;

import static java.util.Objects.requireNonNull;

import io.rowferry.api.failure.Reason;
import io.rowferry.api.run.RowChanges;
import io.rowferry.engine.connector.OldRows;
import io.rowferry.engine.connector.PublishResult;
import io.rowferry.engine.connector.ReadSession;
import io.rowferry.engine.connector.RowWriter;
import io.rowferry.engine.connector.RunLogEntry;
import io.rowferry.engine.connector.SharedTarget;
import io.rowferry.engine.connector.SinkTransaction;
import io.rowferry.engine.connector.SplitSource;
import io.rowferry.engine.connector.TableLoad;
import io.rowferry.engine.connector.WriteMode;
import io.rowferry.engine.connector.WritePlan;
import io.rowferry.engine.failure.Failure;
import io.rowferry.engine.failure.RowsRefused;
import io.rowferry.engine.increment.Increment;
import io.rowferry.engine.plan.ResolvedTask;
import io.rowferry.engine.plan.TransferPlan;
import io.rowferry.engine.reject.Tolerance;
import io.rowferry.engine.row.DirtyRow;
import io.rowferry.engine.table.Kind;
import io.rowferry.engine.table.Table;
import io.rowferry.engine.verify.Checksum;
import io.rowferry.engine.verify.RowDigest;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Moves one table's rows from a scan to a writer, and accounts for what the publish then does with them. */
public final class Pump implements AutoCloseable {
    private static final int QUEUED_BYTES = 8 << 20;

    /** Reading this many rows takes longer than opening their split, even in a distant bucket. */
    private static final long LARGE_SPLIT_ROWS = 50_000;

    /**
     * What a run did to its target.
     *
     * @param written the rows that the table now holds as they were read
     * @param remaining the rows that are left in the table, for a run that deletes whatever the source lacks
     * @param netLoss how many rows fewer the table has than before
     * @param changes null if the target cannot tell
     */
    public record Totals(
            long written,
            long skipped,
            long deleted,
            long remaining,
            long netLoss,
            @Nullable RowChanges changes) {
        public static final Totals NONE = new Totals(0, 0, 0, 0, 0, null);
    }

    private final PumpContext context;
    private final SplitSource scan;
    private final ReaderThreads readers;
    private final boolean asksForReaders;

    private @Nullable WriterLoop writerLoop;
    private boolean sendsEveryRow;
    private long written;

    /** For {@code maxPercent} this counts the scan's rows, which may take long. Closing the pump closes the scan. */
    public Pump(
            ResolvedTask task,
            TransferPlan transfer,
            ReadSession session,
            PodScan scan,
            Increment increment,
            Progress progress) {
        this.scan = scan;
        asksForReaders = task.spec().setsConcurrency() || scan.share() < 1;
        progress.expectedRows = scan.estimatedRows();
        Integer fetchSize = task.source().fetchSize();
        context = new PumpContext(
                transfer,
                new OperationColumn(task.target().operation(), transfer),
                increment,
                new BatchQueue(QUEUED_BYTES),
                new Throttle(task.spec().rateLimitOrDefault(), scan.share(), System::nanoTime),
                new Tolerance(
                        task.spec().dirtyRowsOrDefault(),
                        task.scan() + " into " + task.targetName(),
                        scan::countRows,
                        progress.rowsRejected),
                transfer.write().has(WritePlan.Option.CHECKSUM) ? new Checksum() : null,
                progress,
                fetchSize == null ? Long.MAX_VALUE : fetchSize);
        readers = new ReaderThreads(context, session, scan);
    }

    /** Has every row written unless the source's keys are known to be unique. See {@link ComparisonFailed}. */
    public void sendEveryRow() {
        sendsEveryRow = true;
    }

    /** Makes {@link #drain} fail soon, from any thread. */
    public void cancel(Failure cause) {
        context.queue().fail(cause);
    }

    /**
     * Writes every row, and returns what the transaction needs to publish them.
     *
     * @param others null if this pod works alone
     */
    public SinkTransaction.Written drain(
            TableLoad load, RunLogEntry.Identity run, Runnable keepAlive, @Nullable OtherPods others) {
        if (others != null) {
            others.watch(this::count, context.queue()::fail);
        }
        // The source begins its query while the target gets ready.
        readers.startFirst();
        RowWriter rows = load.open();
        WriterLoop writer = write(rows, rejects -> load.keep(run, rejects), keepAlive);
        if (others != null) {
            load.adopt(await(others, keepAlive).stream().map(this::add).toList());
            others.forEachAside(writer::writeAside);
        }
        context.progress().drained = true;
        checkChecksum(load);
        rows.end();
        return new SinkTransaction.Written(
                written,
                context.progress().rowsRejected(),
                dirty -> {
                    writer.reject(dirty);
                    writer.writeAsideIfFull();
                },
                this::explain);
    }

    /** Writes this pod's rows as a part of the first pod's load. */
    public OtherPods.Part drainPart(SharedTarget.PartWriter part, Consumer<OtherPods.Aside> aside) {
        readers.startFirst();
        var unused = write(
                new KeyForwarder(part, aside),
                rejects -> aside.accept(new OtherPods.Aside(List.of(), List.copyOf(rejects))),
                part::keepAlive);
        Checksum checksum = context.checksum();
        return new OtherPods.Part(written, checksum == null ? null : checksum.sum(), part.finish());
    }

    private void count(OtherPods.Counts more) {
        context.progress().rowsRead.addAndGet(more.rows());
        context.progress().bytesRead.addAndGet(more.bytes());
        context.tolerance().countOthers(more.rejected());
    }

    private List<OtherPods.Part> await(OtherPods others, Runnable keepAlive) {
        while (true) {
            Optional<List<OtherPods.Part>> parts = others.poll();
            context.queue().throwIfFailed();
            if (parts.isPresent()) {
                return parts.get();
            }
            keepAlive.run();
        }
    }

    private String add(OtherPods.Part part) {
        written += part.rows();
        if (context.checksum() != null) {
            context.checksum().add(requireNonNull(part.checksum()));
        }
        return part.text();
    }

    private WriterLoop write(RowWriter rows, Consumer<List<DirtyRow>> rejects, Runnable keepAlive) {
        WritePlan plan = context.transfer().write();
        Optional<OldRows> old = mayCompare(plan)
                ? rows.oldRows().filter(present -> ChangeFilter.isWorthTrying(plan, present, scan.estimatedRows()))
                : Optional.empty();
        WriterLoop writer = new WriterLoop(context, rows, rejects, keepAlive);
        writerLoop = writer;
        try {
            // Several readers would mix up the order of the rows, on which the comparison's speed depends.
            readers.startUpTo(old.isPresent() || laterRunsNeedOrder(plan, rows) ? 1 : scan.readers());
            written = writer.drain(old);
        } catch (RowsRefused refusal) {
            throw explain(refusal);
        } finally {
            readers.stop();
        }
        return writer;
    }

    private boolean mayCompare(WritePlan plan) {
        return plan.isComparable() && (plan.has(WritePlan.Option.UNIQUE_KEYS) || (!sendsEveryRow && suitsOneReader()));
    }

    /** A comparison has one reader. In a folder of many files, that could lose more time than the comparison saves. */
    private boolean suitsOneReader() {
        return scan.readers() == 1
                || context.transfer().read().shape().form() == Table.Form.TABLE
                || scan.estimatedRows() >= LARGE_SPLIT_ROWS * scan.splits().size();
    }

    /**
     * Numbers and times usually ascend in the source, so a later run can read the target along its index. With another
     * key or none, each later run is quick only if the target has stored the rows as the source has.
     */
    private boolean laterRunsNeedOrder(WritePlan plan, RowWriter rows) {
        return !asksForReaders
                && mayCompare(plan)
                && rows.keepsOrder()
                && (plan.key().isEmpty()
                        || plan.key().stream()
                                .map(column -> column.type().kind())
                                .anyMatch(kind -> kind.isText() || kind == Kind.UUID || kind == Kind.BYTES));
    }

    /**
     * After {@link #drain}, returns true if the source gave any row. If the run lists the keys to keep, it returns true
     * if there was any key.
     */
    public boolean keepsRows() {
        WriterLoop writer = requireNonNull(writerLoop);
        return context.transfer().write().mode().lists(WriteMode.Keys.KEPT)
                ? writer.keysWritten() > 0
                : written + writer.unchanged() > 0;
    }

    private Failure explain(Failure failure) {
        return failure instanceof RowsRefused refusal ? context.tolerance().fatal(refusal) : failure;
    }

    /** Stores the last rejects after the publish, and returns the totals. */
    public Totals finish(PublishResult published) {
        WriterLoop writer = requireNonNull(writerLoop);
        writer.checkComparison(published);
        writer.writeAside();
        WritePlan plan = context.transfer().write();
        if (published.refused() > 0 && plan.has(WritePlan.Option.CLEAR_WITHHELD)) {
            throw new Failure(
                    Reason.DIRTY_ROWS,
                    plan.name()
                            + " refuses some rows, whose older versions would keep the values of an excluded or hidden column. Nothing was changed. Correct those rows, or list the column in target.keepColumns.");
        }
        long arrived = written + writer.unchanged();
        long held = arrived - published.refused() - published.skipped();
        return new Totals(
                held,
                published.skipped() + context.progress().rowsKnown.get(),
                published.deleted(),
                writer.keysWritten() + (plan.mode().lists(WriteMode.Keys.KEPT) ? 0 : arrived),
                published.netLoss(),
                published.changes(held));
    }

    private void checkChecksum(TableLoad load) {
        Checksum checksum = context.checksum();
        if (checksum == null) {
            return;
        }
        WritePlan plan = context.transfer().write();
        RowDigest digest = new RowDigest(plan.columns());
        load.readBack(row -> checksum.remove(digest.of(row)));
        if (!checksum.isZero()) {
            throw new Failure(
                    Reason.CHECK_FAILED,
                    "The rows that " + plan.name() + " stored do not have the checksum of those that were read. Nothing"
                            + " was changed. Look for a trigger on the target that changes values.");
        }
    }

    /** Ends the scan, and frees the buffers. The rows can still be published. */
    @Override
    public void close() {
        readers.stop();
        scan.close();
        context.queue().release();
    }
}
