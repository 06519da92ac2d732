package io.rowferry.engine.run;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.rowferry.api.failure.Reason;
import io.rowferry.api.run.RunReport;
import io.rowferry.api.run.RunSpec;
import io.rowferry.engine.connector.Connector;
import io.rowferry.engine.connector.StateStore;
import io.rowferry.engine.connector.TableSource;
import io.rowferry.engine.failure.Failure;
import io.rowferry.engine.pods.Pod;
import io.rowferry.engine.pump.ComparisonFailed;
import io.rowferry.engine.pump.Progress;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Timer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One attempt at a run, of one table or of several together. Whatever happens, the target ends up wholly old or wholly
 * new, and the report says which. Files and Iceberg commit several tables one by one, and there a retry does the tables
 * that are left.
 */
public final class Attempt {
    private static final Logger LOG = LoggerFactory.getLogger(Attempt.class);
    private static final int FENCE_TRIES = 5;

    private final Connector connector;
    private final @Nullable String group;
    private final RunRequest first;
    private final List<TableAttempt> tables;
    private final Progress progress = new Progress();
    private final Instant started;
    private final Cancellation cancellation = new Cancellation();

    /** Any one of the tables that follow the source's log, or null if none does. */
    private final @Nullable RunSpec logFollower;

    /** The table that is being worked on; null during a step for all the tables. */
    private volatile @Nullable TableAttempt current;

    public Attempt(Connector connector, RunRequest request) {
        this(connector, null, List.of(request));
    }

    private Attempt(Connector connector, @Nullable String group, List<RunRequest> requests) {
        this.connector = connector;
        this.group = group;
        first = requests.get(0);
        started = first.clock().instant();
        logFollower = requests.stream()
                .map(RunRequest::spec)
                .filter(run -> run.spec().followsLog())
                .findFirst()
                .orElse(null);
        tables = requests.stream()
                .map(request -> new TableAttempt(new Reporter(request, progress.addPart(), started)))
                .toList();
    }

    /**
     * An attempt that reads all these tables from one snapshot, and commits them together. The requests must share their two
     * connections and their admission. The first one's timeout holds for all.
     *
     * @param name what the report of the whole is called
     */
    public static Attempt together(Connector connector, String name, List<RunRequest> requests) {
        return new Attempt(connector, name, requests);
    }

    public Progress progress() {
        return progress;
    }

    /**
     * Makes the attempt roll back and report this cause. Any thread may call it. An attempt that has already committed
     * still succeeds.
     */
    public void cancel(Failure cause) {
        cancellation.cancel(cause);
    }

    /** After {@link #run}: a report for each table that has committed, had nothing to do, or made the attempt fail. */
    public List<RunReport> tableReports() {
        return tables.stream().flatMap(table -> table.report().stream()).toList();
    }

    /** Runs the attempt. It never throws. */
    public RunReport run() {
        Timer deadline = cancellation.after(first.spec().spec().timeoutOrDefault());
        try {
            each(tables, TableAttempt::checkRequest);
            try {
                return connectAndAttempt();
            } catch (ComparisonFailed failed) {
                LOG.info(
                        "Sending only the differences did not give the source's rows, so the run starts again and sends every row.");
                tables.forEach(TableAttempt::sendEveryRow);
                progress.reset();
                return connectAndAttempt();
            }
        } catch (RuntimeException | Error e) {
            RunReport report = failed(Failure.of(e));
            return logFollower == null
                    ? report
                    : SourceCleanup.afterFailure(connector, logFollower, first.source(), report);
        } finally {
            progress.watchLocks(() -> null);
            deadline.cancel();
        }
    }

    private RunReport connectAndAttempt() {
        try (SourceAndSink ends = SourceAndSink.open(connector, first)) {
            cancellation.onCancel(cause -> ends.abort());
            progress.watchLocks(
                    () -> ends.blockedOn(blamed().flatMap(TableAttempt::task).orElse(null)));
            RunReport report = attempt(ends);
            ends.resume();
            tables.forEach(table -> table.logAfterwards(ends.source()));
            return logFollower == null ? report : SourceCleanup.afterAttempt(ends.source(), logFollower, report);
        }
    }

    private RunReport attempt(SourceAndSink ends) {
        try {
            expectSourceTables(ends.source());
            each(
                    tables,
                    table -> table.resolve(
                            ends.source(),
                            group == null
                                    ? ends.target()
                                    : ends.target().forAnotherTable().orElse(ends.target())));
            Pod pod = first.pod();
            if (pod != null && pod.isWorker()) {
                return tables.get(0).runAsWorker(pod, ends, cancellation);
            }
            for (int tries = 1; !raiseFencesAndCopy(ends); tries++) {
                if (tries == FENCE_TRIES) {
                    throw new Failure(
                            Reason.SUPERSEDED,
                            "Other attempts keep starting on "
                                    + blamed().flatMap(TableAttempt::task)
                                            .map(task -> task.targetName().toString())
                                            .orElse("the tables")
                                    + ". Run one at a time.");
                }
            }
            return group == null ? tableReports().get(0) : Reporter.sum(group, first, tableReports(), started);
        } catch (ComparisonFailed failed) {
            throw failed;
        } catch (RuntimeException | Error e) {
            return failed(Failure.of(e));
        }
    }

    /** Plans every table before it raises any fence. False if another attempt has moved a fence meanwhile. */
    private boolean raiseFencesAndCopy(SourceAndSink ends) {
        Map<TableRun, TableAttempt> runs = new LinkedHashMap<>();
        try {
            plan(ends, runs);
            for (List<TableRun> some : byStateStore(runs.keySet(), run -> requireNonNull(runs.get(run)))) {
                cancellation.check();
                current = some.size() == 1 ? runs.get(some.get(0)) : null;
                if (!TableRun.raiseFences(some)) {
                    return false;
                }
            }
            current = null;
            if (!runs.isEmpty()) {
                copy(ends.source(), runs);
            }
            return true;
        } finally {
            runs.keySet().forEach(TableRun::close);
        }
    }

    /** Takes each step for all the tables before the next, so that the stores can answer for all of them at once. */
    private void plan(SourceAndSink ends, Map<TableRun, TableAttempt> runs) {
        List<TableAttempt> open =
                tables.stream().filter(table -> table.report().isEmpty()).toList();
        prefetch(open, TableAttempt::runQueries);
        try {
            expectSourceTables(ends.source());
            ends.target()
                    .expect(open.stream()
                            .map(table -> table.task().orElseThrow().targetName())
                            .toList());
            each(open, TableAttempt::describeTarget);
            prefetch(open, TableAttempt::checkpointQueries);
            each(open, table -> table.plan(ends.source()).ifPresent(run -> runs.put(run, table)));
        } finally {
            ends.source().expect(List.of());
            ends.target().expect(List.of());
        }
    }

    private void expectSourceTables(TableSource source) {
        source.expect(tables.stream()
                .flatMap(table -> table.sourceTable(source).stream())
                .toList());
    }

    private void prefetch(List<TableAttempt> open, Function<TableAttempt, List<StateStore.Query>> queries) {
        for (List<TableAttempt> some : byStateStore(open, table -> table)) {
            some.get(0)
                    .stateStore()
                    .prefetch(some.stream().map(queries).flatMap(List::stream).toList());
        }
    }

    private static <T> Collection<List<T>> byStateStore(Collection<T> all, Function<T, TableAttempt> table) {
        return all.stream()
                .collect(groupingBy(table.andThen(TableAttempt::stateStoreIdentity), LinkedHashMap::new, toList()))
                .values();
    }

    private void copy(TableSource source, Map<TableRun, TableAttempt> runs) {
        List<TableRun> all = List.copyOf(runs.keySet());
        CopyTransaction copy = new CopyTransaction(source, all, first.refreshes(), cancellation);
        try (copy) {
            copy.run((run, report) -> requireNonNull(runs.get(run)).end(report));
        } catch (Failure failure) {
            current = copy.failedTable().map(runs::get).orElse(null);
            List<TableRun> open = all.stream()
                    .filter(run -> requireNonNull(runs.get(run)).report().isEmpty())
                    .toList();
            Optional<Failure> cause = diagnose(failure, copy.failedTable().orElse(all.get(0)), open);
            if (cause.isPresent()) {
                throw cause.get();
            }
            open.forEach(run -> requireNonNull(runs.get(run)).endAsDone("A later attempt committed this run."));
        }
    }

    /**
     * Finds the real cause of a failure by asking the target, now that the transaction is over. A later attempt may
     * have broken this one's connection or taken its table, which is no fault of the network or the spec. The result is
     * empty if that attempt has done the work.
     */
    private Optional<Failure> diagnose(Failure failure, TableRun failed, List<TableRun> open) {
        try {
            if (!open.isEmpty() && open.stream().allMatch(TableRun::wasCommittedByAnother)) {
                return Optional.empty();
            }
            if (!failure.reason().curable() && failed.wasOvertaken()) {
                return Optional.of(new Failure(
                        Reason.SUPERSEDED,
                        "A later attempt has started, so this one changed nothing.",
                        failure.getMessage(),
                        null));
            }
            return Optional.of(MissingParents.explain(failed.explain(failure), failed, open));
        } catch (Failure stillDown) {
            return Optional.of(failure);
        }
    }

    private void each(List<TableAttempt> some, Consumer<TableAttempt> step) {
        for (TableAttempt table : some) {
            cancellation.check();
            current = table;
            step.accept(table);
        }
        current = null;
    }

    private Optional<TableAttempt> blamed() {
        return Optional.ofNullable(group == null ? tables.get(0) : current);
    }

    private RunReport failed(Failure thrown) {
        Failure failure = cancellation.explain(blamed().flatMap(TableAttempt::task)
                .map(task -> task.inUsersTerms(thrown))
                .orElse(thrown));
        String lock = progress.blockedOn();
        if (lock != null && (failure.reason() == Reason.LOCKED || failure.reason() == Reason.TIMEOUT)) {
            failure = failure.reworded(failure.reason(), failure.getMessage() + " It was waiting for " + lock + ".");
        }
        boolean withholds = tables.stream().anyMatch(TableAttempt::withholds);
        TableAttempt table = blamed().orElse(null);
        if (table == null) {
            failure.log(requireNonNull(group), withholds);
            return Reporter.failedTogether(group, first, failure, progress, started);
        }
        RunReport report = table.fail(failure, withholds);
        return group == null
                ? report
                : Reporter.failedTogether(group, first, failure.during(table.name()), progress, started);
    }
}
