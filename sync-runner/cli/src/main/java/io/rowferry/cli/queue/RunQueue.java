package io.rowferry.cli.queue;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import io.rowferry.api.failure.Reason;
import io.rowferry.api.run.NamedConnection;
import io.rowferry.cli.manifest.Task;
import io.rowferry.cli.running.InstalledConnectors;
import io.rowferry.engine.connector.Connector;
import io.rowferry.engine.failure.Background;
import io.rowferry.engine.failure.Failure;
import io.rowferry.jdbc.dialect.ConnectionPools;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Hands runs to a few threads. A run starts once every earlier run that it depends on has ended, and its connections fit
 * within {@code maxConnections}. So the result is the same as if the runs had gone one after another.
 */
public final class RunQueue {
    /** Only this many waiting runs are considered at a time, so that a step costs the same in a queue of any length. */
    private static final int LOOKAHEAD = 100;

    private record Entry(RunUnit unit, Set<RunUnit> parents, TableAccess access, Map<NamedConnection, Integer> needs) {
        boolean dependsOn(Entry earlier) {
            return access.conflictsWith(earlier.access)
                    || parents.contains(earlier.unit)
                    || earlier.parents.contains(unit)
                    || unit.after().stream().anyMatch(earlier.unit.names()::contains);
        }
    }

    /** The runs that wait or are running, in their order. */
    private final Map<RunUnit, Entry> unfinished = new LinkedHashMap<>();

    private final Set<RunUnit> running = new HashSet<>();
    private final Map<NamedConnection, Integer> inUse = new HashMap<>();

    private RunQueue(List<RunUnit> units, ParentTasks parentTasks) {
        IdentityHashMap<Task, RunUnit> unitOf = new IdentityHashMap<>();
        units.forEach(unit -> unit.tasks().forEach(task -> unitOf.put(task, unit)));
        Function<RunUnit, Set<RunUnit>> parents =
                unit -> parentTasks.parentsOf(unit.tasks().get(0)).stream()
                        .map(task -> requireNonNull(unitOf.get(task)))
                        .collect(toCollection(LinkedHashSet::new));
        for (RunUnit unit : RunOrder.of(units, parents)) {
            List<Task.Ready> tasks = unit.refused().isEmpty() ? unit.ready() : List.of();
            Map<NamedConnection, Integer> needs =
                    tasks.isEmpty() ? Map.of() : tasks.get(0).needs().connections();
            unfinished.put(unit, new Entry(unit, parents.apply(unit), TableAccess.of(tasks), needs));
        }
    }

    /** Calls {@code action} for each run, on at most this many threads, and returns when all have ended. */
    public static void run(List<RunUnit> units, int threads, BiConsumer<RunUnit, Connector> action) {
        Connector connector = new InstalledConnectors();
        if (units.size() == 1) {
            action.accept(units.get(0), connector);
            return;
        }
        List<Task> tasks = units.stream().flatMap(unit -> unit.tasks().stream()).toList();
        RunQueue queue = new RunQueue(units, ParentTasks.of(tasks, connector));
        Background.onThreads("run", Math.min(threads, units.size()), () -> queue.work(action));
    }

    /** A thread keeps its connections, and its share of their limits, for as long as its next run needs the same. */
    private void work(BiConsumer<RunUnit, Connector> action) {
        for (Entry first = take(); first != null; first = take()) {
            try (ConnectionPools pools = new ConnectionPools()) {
                Connector connector = new InstalledConnectors(pools);
                for (Entry entry = first; entry != null; entry = finishAndTakeSimilar(entry)) {
                    action.accept(entry.unit(), connector);
                }
            } catch (RuntimeException | Error e) {
                abandon();
                throw e;
            } finally {
                release(first.needs());
            }
        }
    }

    /** Waits for a run that may start. Returns null once none is left. */
    private synchronized @Nullable Entry take() {
        while (unfinished.size() > running.size()) {
            Entry next = next(Map.of());
            if (next != null) {
                running.add(next.unit());
                next.needs().forEach((connection, count) -> inUse.merge(connection, count, Integer::sum));
                return next;
            }
            try {
                wait();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new Failure(Reason.TERMINATED, "The runner was told to stop.");
            }
        }
        return null;
    }

    private synchronized @Nullable Entry finishAndTakeSimilar(Entry done) {
        unfinished.remove(done.unit());
        running.remove(done.unit());
        notifyAll();
        Entry next = next(done.needs());
        if (next == null || !next.needs().equals(done.needs())) {
            return null;
        }
        running.add(next.unit());
        return next;
    }

    private synchronized void release(Map<NamedConnection, Integer> needs) {
        needs.forEach((connection, count) -> inUse.merge(connection, -count, Integer::sum));
        notifyAll();
    }

    private synchronized void abandon() {
        unfinished.clear();
    }

    /** The first run that may start, for a thread that already holds these connections. */
    private @Nullable Entry next(Map<NamedConnection, Integer> held) {
        List<Entry> earlier = new ArrayList<>();
        for (Entry entry : unfinished.values()) {
            if (earlier.size() == LOOKAHEAD + running.size()) {
                break;
            }
            if (!running.contains(entry.unit())
                    && fits(entry, held)
                    && earlier.stream().noneMatch(entry::dependsOn)) {
                return entry;
            }
            earlier.add(entry);
        }
        return null;
    }

    private boolean fits(Entry entry, Map<NamedConnection, Integer> held) {
        return entry.needs().entrySet().stream()
                .allMatch(need ->
                        inUse.getOrDefault(need.getKey(), 0) - held.getOrDefault(need.getKey(), 0) + need.getValue()
                                <= need.getKey().spec().maxConnectionsOrDefault());
    }
}
