package io.rowferry.cli.command;

import static java.util.Objects.requireNonNull;

import io.rowferry.api.spec.After;
import io.rowferry.cli.manifest.RunOrder;
import io.rowferry.cli.manifest.Task;
import io.rowferry.engine.connector.Connector;
import io.rowferry.engine.plan.DependencyOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Arranges tasks into the runs that {@code rowferry run} makes: a group's tables are one run, and parents go first. */
final class RunUnits {
    private RunUnits() {}

    /** The tasks come in the order that {@code after} asks for, and that order wins over the foreign keys. */
    static List<List<Task>> of(List<Task> tasks, Connector connector) {
        List<List<Task>> units = grouped(tasks);
        IdentityHashMap<Task, Integer> unitOf = new IdentityHashMap<>();
        Map<After, List<Task>> named = new HashMap<>();
        for (int i = 0; i < units.size(); i++) {
            for (Task task : units.get(i)) {
                unitOf.put(task, i);
                RunOrder.names(task)
                        .forEach(name -> named.computeIfAbsent(name, first -> new ArrayList<>())
                                .add(task));
            }
        }
        ParentTasks parents = ParentTasks.of(tasks, connector);
        return DependencyOrder.of(IntStream.range(0, units.size()).boxed().toList(), unit -> {
                    Task task = units.get(unit).get(0);
                    List<After> after = task instanceof Task.Ready ready
                            ? ready.run().spec().afterOrDefault()
                            : List.of();
                    return Stream.concat(
                                    parents.parentsOf(task).stream(),
                                    after.stream().flatMap(name -> named.getOrDefault(name, List.of()).stream()))
                            .map(before -> requireNonNull(unitOf.get(before)))
                            .toList();
                })
                .stream()
                .flatMap(cycle -> cycle.stream().sorted())
                .map(units::get)
                .toList();
    }

    /** A refused task joins the group of its batch, which then does not run. */
    private static List<List<Task>> grouped(List<Task> tasks) {
        Map<String, String> groupOfBatch = new HashMap<>();
        for (Task task : tasks) {
            if (task instanceof Task.Ready ready && ready.group() != null) {
                groupOfBatch.put(ready.batch(), ready.group());
            }
        }
        Map<Object, List<Task>> units = new LinkedHashMap<>();
        for (Task task : tasks) {
            String group = task instanceof Task.Ready ready ? ready.group() : groupOfBatch.get(task.batch());
            units.computeIfAbsent(group == null ? units.size() : group, first -> new ArrayList<>())
                    .add(task);
        }
        return List.copyOf(units.values());
    }
}
