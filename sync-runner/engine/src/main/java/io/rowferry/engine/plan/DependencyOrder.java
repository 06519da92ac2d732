package io.rowferry.engine.plan;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** Orders things so that each comes after those that it depends on, as tables come after their parents. */
public final class DependencyOrder {
    private DependencyOrder() {}

    /**
     * Returns the nodes in groups, each after the groups that it depends on. Nodes share a group only if they are in a
     * cycle. Dependencies that are not among the nodes are ignored.
     */
    public static <T> List<List<T>> of(List<T> nodes, Function<T, Collection<T>> dependencies) {
        Map<T, List<T>> forward = new HashMap<>();
        Map<T, List<T>> backward = new HashMap<>();
        nodes.forEach(node -> backward.put(node, new ArrayList<>()));
        for (T node : nodes) {
            List<T> needed = dependencies.apply(node).stream()
                    .filter(backward::containsKey)
                    .toList();
            forward.put(node, needed);
            needed.forEach(other -> requireNonNull(backward.get(other)).add(node));
        }
        // Kosaraju's algorithm: the second search cannot leave a cycle if it starts where the first one finished last.
        List<T> finished = new ArrayList<>();
        Set<T> seen = new HashSet<>();
        for (int i = nodes.size() - 1; i >= 0; i--) {
            search(nodes.get(i), backward, seen, finished);
        }
        Collections.reverse(finished);
        seen.clear();
        List<List<T>> groups = new ArrayList<>();
        for (T node : finished) {
            List<T> group = new ArrayList<>();
            search(node, forward, seen, group);
            if (!group.isEmpty()) {
                groups.add(group);
            }
        }
        return groups;
    }

    /** Adds the unseen nodes that can be reached, each after all that can be reached from it. A long chain needs no deep stack. */
    private static <T> void search(T start, Map<T, List<T>> edges, Set<T> seen, List<T> finished) {
        Deque<Map.Entry<T, Iterator<T>>> path = new ArrayDeque<>();
        Consumer<T> enter = node -> {
            if (seen.add(node)) {
                path.push(Map.entry(node, requireNonNull(edges.get(node)).iterator()));
            }
        };
        enter.accept(start);
        while (!path.isEmpty()) {
            Iterator<T> next = path.element().getValue();
            if (next.hasNext()) {
                enter.accept(next.next());
            } else {
                finished.add(path.pop().getKey());
            }
        }
    }
}
