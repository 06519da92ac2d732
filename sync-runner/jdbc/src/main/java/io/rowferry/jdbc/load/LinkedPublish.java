package io.rowferry.jdbc.load;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import io.rowferry.api.spec.TableName;
import io.rowferry.engine.plan.DependencyOrder;
import io.rowferry.jdbc.dialect.ForeignKey;
import io.rowferry.jdbc.dialect.Session;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Publishes tables that foreign keys link, in an order in which every key holds:
 *
 * <ol>
 *   <li>Children first, old rows that nothing refers to are deleted, since new rows may take over their unique values.
 *   <li>Parents first, rows are updated and inserted. A row whose parent was refused is refused in turn.
 *   <li>Children first, the other old rows are deleted. Their children have gone or have new parents by now.
 * </ol>
 *
 * <p>Tables that refer to each other in a cycle have no such order, and take each step together: see {@link CyclePublish}.
 */
final class LinkedPublish {
    private final Session session;

    private final Map<TableName, TablePublish> members = new LinkedHashMap<>();
    private final Map<TableName, List<ForeignKey>> byParent;
    private final Map<TableName, List<ForeignKey>> byChild;

    LinkedPublish(Session session, List<TablePublish> tables, List<ForeignKey> keys) {
        this.session = session;
        tables.forEach(table -> members.put(table.name(), table));
        byParent = keys.stream().collect(groupingBy(ForeignKey::parent));
        byChild = keys.stream().collect(groupingBy(ForeignKey::child));
    }

    void run() {
        List<List<TablePublish>> parentsFirst =
                DependencyOrder.of(List.copyOf(members.keySet()), this::dependencies).stream()
                        .map(group -> group.stream().map(this::member).toList())
                        .toList();
        List<List<TablePublish>> childrenFirst = new ArrayList<>(parentsFirst);
        Collections.reverse(childrenFirst);

        childrenFirst.forEach(group ->
                group.forEach(table -> table.run(publisher -> publisher.deleteUnreferenced(referring(table)))));
        for (List<TablePublish> group : parentsFirst) {
            cycle(group)
                    .ifPresentOrElse(CyclePublish::write, () -> group.forEach(table -> table.run(Publisher::write)));
        }
        boolean dirty = members.values().stream()
                .anyMatch(table -> table.publisher() instanceof Publish publish && publish.keepsOlderRows());
        for (List<TablePublish> group : childrenFirst) {
            Optional<CyclePublish> cycle = cycle(group);
            if (cycle.isPresent()) {
                cycle.get().delete(dirty, this::referring);
            } else {
                group.forEach(table -> table.run(publisher -> deleteRest(table, dirty)));
            }
        }
    }

    /** The older version of a dirty row stays, so the rows that it refers to must stay too. */
    private void deleteRest(TablePublish table, boolean dirty) {
        if (dirty
                && table.publisher() instanceof Publish publish
                && !publish.deletions().hasParked()) {
            publish.deleteSparing(referring(table));
        } else {
            table.publisher().deleteRest();
        }
    }

    private TablePublish member(TableName name) {
        return requireNonNull(members.get(name));
    }

    private List<ForeignKey> referring(TablePublish table) {
        return byParent.getOrDefault(table.name(), List.of());
    }

    /**
     * Returns the tables that must be written before this one: its parents. If a referenced value may change, the
     * parent and the child must change together.
     */
    private Collection<TableName> dependencies(TableName table) {
        List<TableName> needed = new ArrayList<>();
        byChild.getOrDefault(table, List.of()).forEach(key -> needed.add(key.parent()));
        TablePublish parent = member(table);
        for (ForeignKey key : referring(parent)) {
            if (parent.publisher() instanceof Publish publish && publish.mayChange(key.parentColumns())) {
                needed.add(key.child());
                if (key.actsOnUpdate()) {
                    // The key's action could overwrite a value that the child has just been given.
                    member(key.child()).readBackAfterwards();
                }
            }
        }
        return needed;
    }

    /**
     * Empty for a table that is in no cycle. It is also empty if the database cannot defer its checks, so that only the
     * order of the tables can help.
     */
    private Optional<CyclePublish> cycle(List<TablePublish> group) {
        boolean cyclic = group.size() > 1 || referring(group.get(0)).stream().anyMatch(ForeignKey::selfReferring);
        return cyclic
                        && group.get(0).publisher() instanceof Publish
                        && group.stream().noneMatch(table -> table.plan().keepsVersions())
                ? Optional.of(new CyclePublish(session, group))
                : Optional.empty();
    }
}
