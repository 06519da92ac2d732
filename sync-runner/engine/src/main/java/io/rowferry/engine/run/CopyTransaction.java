package io.rowferry.engine.run;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import io.rowferry.api.failure.Reason;
import io.rowferry.api.run.RunReport;
import io.rowferry.api.spec.TableName;
import io.rowferry.engine.connector.PublishResult;
import io.rowferry.engine.connector.ReadPlan;
import io.rowferry.engine.connector.ReadSession;
import io.rowferry.engine.connector.SinkTransaction;
import io.rowferry.engine.connector.StateChange;
import io.rowferry.engine.connector.TableSource;
import io.rowferry.engine.failure.Failure;
import io.rowferry.engine.failure.Retries;
import io.rowferry.engine.failure.RowsRefused;
import io.rowferry.engine.plan.DependencyOrder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The work of an attempt that has raised its fences: one snapshot of the source, and one transaction in the target. Where the
 * target commits one table at a time, each table has a transaction, and all are published before the first commits.
 */
final class CopyTransaction implements AutoCloseable {
    private static final Duration LOST_COMMIT_TIMEOUT = Duration.ofSeconds(20);

    /** A transaction, and the tables that commit in it. */
    private record Unit(SinkTransaction transaction, List<TableRun> tables) {}

    private final TableSource source;
    private final List<TableRun> tables;
    private final boolean refresh;
    private final Cancellation cancellation;
    private final List<Unit> units = new ArrayList<>();
    private final Heartbeat heartbeat = new Heartbeat();
    private @Nullable TableRun current;

    CopyTransaction(TableSource source, List<TableRun> tables, boolean refresh, Cancellation cancellation) {
        this.source = source;
        this.tables = tables;
        this.refresh = refresh;
        this.cancellation = cancellation;
    }

    /** After a failure, returns the table whose step failed. It is empty if that step was for all the tables. */
    Optional<TableRun> failedTable() {
        return Optional.ofNullable(current);
    }

    /** Passes on each table's report as soon as that table has committed. */
    void run(BiConsumer<TableRun, RunReport> committed) {
        each(tables, TableRun::setUpSource);
        each(tables, table -> table.awaitPods(cancellation));
        StructurePlanner structures =
                new StructurePlanner(tables.stream().map(TableRun::analysis).toList());
        source.expect(structures.sourceTables());
        each(tables, table -> table.alterTarget(structures, cancellation));
        source.expect(List.of());
        tables.stream()
                .collect(groupingBy(TableRun::target, LinkedHashMap::new, Collectors.toList()))
                .forEach((target, some) -> {
                    Unit unit = new Unit(target.begin(), some);
                    units.add(unit);
                    each(some, table -> table.join(unit.transaction()));
                    target.expect(some.stream()
                            .map(table -> table.task().targetName())
                            .toList());
                    each(some, TableRun::planTransfer);
                    target.expect(List.of());
                });
        ShrinkGuard guard = writeAndPublish();
        if (!refresh) {
            guard.refuseShrinking();
        }
        for (Unit unit : units) {
            List<StateChange> changes =
                    unit.tables().stream().map(TableRun::stateChange).toList();
            cancellation.check();
            commit(unit, changes);
            IntStream.range(0, changes.size())
                    .forEach(i -> committed.accept(
                            unit.tables().get(i), changes.get(i).run().report()));
        }
        tables.forEach(TableRun::acknowledge);
    }

    /** Ends the snapshot as soon as it is read, so that the source does not wait for the last publish. */
    private ShrinkGuard writeAndPublish() {
        Unit last = units.get(units.size() - 1);
        List<SinkTransaction.Written> written;
        try (ReadSession session = heartbeat.during(last.transaction(), this::openSnapshot)) {
            units.subList(0, units.size() - 1).forEach(unit -> publish(unit, write(unit, session)));
            written = write(last, session);
        }
        ShrinkGuard guard = new ShrinkGuard(tables);
        guard.refuseEmptying();
        publish(last, written);
        return guard;
    }

    private ReadSession openSnapshot() {
        List<ReadPlan> plans = new ArrayList<>();
        each(tables, table -> plans.add(table.prepareSource()));
        ReadSession session = source.snapshot(plans);
        try {
            each(tables, table -> table.observe(session));
            return session;
        } catch (RuntimeException | Error e) {
            session.close();
            throw e;
        }
    }

    private List<SinkTransaction.Written> write(Unit unit, ReadSession session) {
        each(unit.tables(), TableRun::prepareTarget);
        Map<TableRun, SinkTransaction.Written> written = new HashMap<>();
        each(parentsFirst(unit.tables()), table -> {
            SinkTransaction.Written rows = table.drain(session, unit.transaction(), heartbeat, cancellation);
            written.put(table, new SinkTransaction.Written(rows.rows(), rows.rejected(), rows.dirty(), failure -> {
                current = table;
                return rows.explain().apply(failure);
            }));
        });
        return unit.tables().stream()
                .map(table -> requireNonNull(written.get(table)))
                .toList();
    }

    private static List<TableRun> parentsFirst(List<TableRun> some) {
        Map<TableName, List<TableRun>> byName =
                some.stream().collect(groupingBy(table -> table.task().targetName()));
        return DependencyOrder.of(
                        some,
                        table -> table.parents().stream()
                                .flatMap(parent -> byName.getOrDefault(parent, List.of()).stream())
                                .toList())
                .stream()
                .flatMap(List::stream)
                .toList();
    }

    private void publish(Unit unit, List<SinkTransaction.Written> written) {
        Iterator<PublishResult> published = unit.transaction().publish(written).iterator();
        each(unit.tables(), table -> table.finish(published.next()));
    }

    /** Takes one step for each table, and stops as soon as the attempt is cancelled. */
    private void each(List<TableRun> some, Consumer<TableRun> step) {
        for (TableRun table : some) {
            cancellation.check();
            current = table;
            step.accept(table);
        }
        current = null;
    }

    private void commit(Unit unit, List<StateChange> changes) {
        TableRun first = unit.tables().get(0);
        current = unit.tables().size() == 1 ? first : null;
        try {
            unit.transaction().commit(changes);
        } catch (RowsRefused refusal) {
            throw new Failure(
                            refusal.reason(),
                            (current == null
                                            ? "A"
                                            : first.task().scan() + " into "
                                                    + first.task().targetName() + ": a")
                                    + " deferred constraint failed at the commit, where no row can be set aside: "
                                    + refusal.cause()
                                    + ". Nothing was changed. Correct the rows, or sync the related table first.",
                            refusal.detail(),
                            refusal)
                    .quotingOnlyCopiedValues();
        } catch (Failure failure) {
            if (failure.reason() != Reason.CONNECTION_LOST || !wasCommitted(first)) {
                throw failure;
            }
        }
    }

    /** The tables of a transaction commit together, so any one of them can tell. */
    private static boolean wasCommitted(TableRun table) {
        try {
            return Retries.within(LOST_COMMIT_TIMEOUT, failure -> true).call(() -> {
                table.target().resume();
                return table.wasCommitted();
            });
        } catch (Failure failure) {
            throw new Failure(
                    Reason.COMMIT_UNKNOWN,
                    "The connection broke while " + table.task().targetName()
                            + " committed, and the target cannot be asked how that ended. It is wholly old or wholly new. A retry of the same run finds out, and does nothing twice.",
                    failure.getMessage(),
                    null);
        }
    }

    /** Rolls back whatever has not committed. */
    @Override
    public void close() {
        heartbeat.close();
        units.forEach(unit -> unit.transaction().close());
    }
}
