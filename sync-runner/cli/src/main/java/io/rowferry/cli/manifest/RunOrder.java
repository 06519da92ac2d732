package io.rowferry.cli.manifest;

import io.rowferry.api.spec.After;
import io.rowferry.api.validation.AfterCycles;
import io.rowferry.api.validation.Problem;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Applies {@code after} on the command line. It orders the tasks, and a task that has failed holds back those that come
 * after it.
 */
public final class RunOrder {
    private static final Logger LOG = LoggerFactory.getLogger(RunOrder.class);

    /** The reason of a task that did not run because one before it failed. */
    public static final String HELD_BACK = "Upstream";

    private final Map<After, List<Task>> named = new HashMap<>();
    private final Set<Task> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private final List<Task> ordered = new ArrayList<>();
    private final Set<After> placed = new HashSet<>();
    private final Map<After, List<After>> waitsFor = new HashMap<>();

    private RunOrder(List<Task> tasks) {
        tasks.forEach(task -> names(task)
                .forEach(name ->
                        named.computeIfAbsent(name, first -> new ArrayList<>()).add(task)));
        named.forEach((name, members) -> waitsFor.put(
                name,
                members.stream()
                        .flatMap(task -> after(task).stream())
                        .distinct()
                        .toList()));
    }

    /**
     * Moves each task behind those that it names, and refuses the tasks of a cycle. A name that the files lack only
     * gets a warning, because a user may run or check one manifest of many.
     */
    static List<Task> of(List<Task> tasks) {
        RunOrder order = new RunOrder(tasks);
        tasks.stream()
                .flatMap(task -> after(task).stream())
                .distinct()
                .filter(name -> !order.named.containsKey(name))
                .forEach(name -> LOG.warn(
                        "after names the {}, which is not in these files, so nothing waits for it here.", name));
        tasks.forEach(order::place);
        return order.ordered;
    }

    private void place(Task task) {
        if (!seen.add(task)) {
            return;
        }
        Optional<Problem> cycle = after(task).isEmpty()
                ? Optional.empty()
                : AfterCycles.through(task.name(), task.batch(), name -> waitsFor.getOrDefault(name, List.of()));
        if (cycle.isPresent()) {
            ordered.add(new Task.Refused(task.name(), task.batch(), List.of(cycle.get())));
            return;
        }
        for (After name : after(task)) {
            if (placed.add(name)) {
                named.getOrDefault(name, List.of()).forEach(this::place);
            }
        }
        ordered.add(task);
    }

    /** The names under which {@code after} can refer to the task. */
    public static List<After> names(Task task) {
        return List.of(After.ofTask(task.name()), After.ofBatch(task.batch()));
    }

    /** The task, or its refusal if it follows one that has {@code failed}. */
    public static Task unlessHeldBack(Task task, Set<After> failed) {
        return after(task).stream()
                .filter(failed::contains)
                .findFirst()
                .<Task>map(name -> new Task.Refused(
                        task.name(),
                        task.batch(),
                        List.of(new Problem(
                                HELD_BACK,
                                "It did not run, because it comes after the " + name
                                        + ", which failed. Mend that, and run both again."))))
                .orElse(task);
    }

    private static List<After> after(Task task) {
        return task instanceof Task.Ready ready ? ready.run().spec().afterOrDefault() : List.of();
    }
}
