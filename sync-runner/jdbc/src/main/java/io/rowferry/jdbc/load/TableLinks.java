package io.rowferry.jdbc.load;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.rowferry.api.spec.TableName;
import io.rowferry.engine.connector.WritePlan;
import io.rowferry.engine.failure.RowsRefused;
import io.rowferry.jdbc.dialect.DatabaseCatalog;
import io.rowferry.jdbc.dialect.ForeignKey;
import io.rowferry.jdbc.dialect.Session;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables of one transaction, and the foreign keys among them. Ask about the keys only once all tables are added. */
final class TableLinks {
    private final Session session;
    private final List<JdbcLoad> loads = new ArrayList<>();
    private final Map<TableName, JdbcLoad> byName = new HashMap<>();
    private final Set<TableName> linked = new HashSet<>();
    private final Map<TableName, Set<TableName>> parents = new HashMap<>();

    /** Null until they are first needed. */
    private @Nullable List<ForeignKey> keys;

    /** See {@link #mayChangeThroughForeignKey}; null until it is first needed. */
    private @Nullable Set<TableName> followers;

    TableLinks(Session session) {
        this.session = session;
    }

    void add(JdbcLoad load) {
        loads.add(load);
        byName.put(load.name(), load);
    }

    Set<TableName> tables() {
        return byName.keySet();
    }

    boolean hasSeveralTables() {
        return loads.size() > 1;
    }

    private JdbcLoad loadOf(TableName table) {
        return requireNonNull(byName.get(table));
    }

    /** Empty for a single table, whose publish sorts out its references to itself. */
    List<ForeignKey> keys() {
        if (keys == null) {
            keys = hasSeveralTables() ? readKeys() : List.of();
            for (ForeignKey key : keys) {
                linked.addAll(List.of(key.child(), key.parent()));
                parents.computeIfAbsent(key.child(), child -> new HashSet<>()).add(key.parent());
            }
        }
        return keys;
    }

    private List<ForeignKey> readKeys() {
        DatabaseCatalog catalog = session.dialect().catalog();
        List<ForeignKey> found = new ArrayList<>();
        session.catalogCache()
                .about(
                        tables(),
                        () -> loads.forEach(load ->
                                found.addAll(catalog.foreignKeys(session, load.name(), ForeignKey.Side.CHILD))));
        found.removeIf(key -> !tables().contains(key.parent()));
        return found;
    }

    /** Whether a foreign key links the table with itself or another of the transaction's several tables. */
    boolean isLinked(TableName table) {
        return !keys().isEmpty() && linked.contains(table);
    }

    Set<TableName> parents(TableName table) {
        return isLinked(table) ? parents.getOrDefault(table, Set.of()) : Set.of();
    }

    /** Whether the refusal names a foreign key by which another of the transaction's tables refers to its parent. */
    boolean namesKeyOfAnotherTable(RowsRefused refusal, TableName table) {
        return keys().stream().anyMatch(key -> !key.child().equals(table) && refusal.namesConstraint(key.name()));
    }

    /**
     * Whether a table's rows must be staged for the sake of its foreign keys. An empty table need not wait if its parents
     * are complete already. So a first load needs no staging table, each of which takes several of PostgreSQL's locks.
     */
    boolean mustWaitForOthers(TableName table, boolean empty) {
        return isLinked(table)
                && (!empty
                        || session.dialect().writing().portable().isPresent()
                        || !parents(table).stream()
                                .allMatch(parent -> loadOf(parent).isWrittenDirectly()));
    }

    /**
     * Whether the publish may delete a row, or change a value, that this table's rows refer to, in a way that reaches
     * those rows. Such a table must stage all its rows, even unchanged ones, so that they can be checked afterwards.
     */
    boolean mayChangeThroughForeignKey(TableName table) {
        if (followers == null) {
            Stream<TableName> children = keys().stream()
                    .filter(key -> {
                        JdbcLoad parent = loadOf(key.parent());
                        return parent.plan().has(WritePlan.Option.CASCADE) || parent.mayUpdate(key.parentColumns());
                    })
                    .map(ForeignKey::child);
            Stream<TableName> selfReferring = loads.stream()
                    .map(JdbcLoad::plan)
                    .filter(plan -> plan.has(WritePlan.Option.CASCADE)
                            && !plan.table().links().isEmpty())
                    .map(WritePlan::name);
            followers = Stream.concat(children, selfReferring).collect(toSet());
        }
        return followers.contains(table);
    }
}
