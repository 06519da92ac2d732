package io.rowferry.jdbc.load;

import static java.util.stream.Collectors.joining;

import io.rowferry.api.failure.Reason;
import io.rowferry.api.spec.TableName;
import io.rowferry.engine.connector.WritePlan;
import io.rowferry.engine.connector.WritePlan.Option;
import io.rowferry.engine.failure.RowsRefused;
import io.rowferry.engine.reject.RejectIsolator;
import io.rowferry.engine.table.Column;
import io.rowferry.jdbc.dialect.ForeignKey;
import io.rowferry.jdbc.dialect.PublishDialect;
import io.rowferry.jdbc.dialect.Session;
import io.rowferry.jdbc.dialect.WriteDialect;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One table of a {@link CyclePublish}. It holds the new and the changed rows, without those that were found dirty. */
final class CycleTable {
    private final Session session;
    private final TablePublish member;
    private final Publish publish;
    private final Statements sql;
    private final WritePlan plan;

    /** The rows to update, and those to insert. They are numbered once single rows must be told apart. */
    private final StagedRows[] rows;

    /** The highest number in each of the two; -1 until they are numbered. */
    private final long[] last = {-1, -1};

    private @Nullable List<ForeignKey> ownKeys;

    private static final int CHANGED = 0;
    private static final int ADDED = 1;

    CycleTable(Session session, TablePublish member) {
        this.session = session;
        this.member = member;
        publish = (Publish) member.publisher();
        sql = publish.sql();
        plan = sql.plan();
        rows = new StagedRows[] {publish.changes().changed(), publish.changes().added()};
    }

    TablePublish member() {
        return member;
    }

    Publish publish() {
        return publish;
    }

    Statements sql() {
        return sql;
    }

    StagedRows changed() {
        return rows[CHANGED];
    }

    StagedRows added() {
        return rows[ADDED];
    }

    boolean hasChanges() {
        return changed().count() + added().count() > 0;
    }

    boolean toleratesDirtyRows() {
        return plan.has(Option.TOLERANT);
    }

    private StagedRows numbered(int which) {
        if (last[which] < 0) {
            last[which] = rows[which].count();
            rows[which] = publish.isolator().number(rows[which]);
        }
        return rows[which];
    }

    List<String> parkingStatements() {
        return changed().count() == 0
                ? List.of()
                : publish.updates()
                        .parkingStatements(numbered(CHANGED), publish.updates().parkingSpots());
    }

    private List<ForeignKey> ownKeys() {
        if (ownKeys == null) {
            ownKeys = session.dialect().catalog().foreignKeys(session, plan.name(), ForeignKey.Side.CHILD);
        }
        return ownKeys;
    }

    boolean refusesARow() {
        return !findRefusedRows(1).stream().allMatch(Map::isEmpty);
    }

    void setRefusedRowsAside() {
        if (toleratesDirtyRows()) {
            List<Map<Long, RowsRefused>> refused = findRefusedRows(Long.MAX_VALUE);
            IntStream.of(CHANGED, ADDED)
                    .forEach(which -> refused.get(which).forEach((index, refusal) -> setAside(which, index, refusal)));
        }
    }

    /**
     * Finds refused rows by bisection, and undoes every try. A missing parent does not count here, because another
     * table of the cycle may bring it.
     */
    private List<Map<Long, RowsRefused>> findRefusedRows(long limit) {
        List<Map<Long, RowsRefused>> refused = List.of(new TreeMap<>(), new TreeMap<>());
        numbered(CHANGED);
        numbered(ADDED);
        List<String> parking = parkingStatements();
        try {
            session.undoable(() -> {
                parking.forEach(statement -> tryIgnoringKeys(statement, false));
                for (int which : List.of(CHANGED, ADDED)) {
                    RejectIsolator.expectingRefusals(session::undoable)
                            .write(
                                    last[which],
                                    (from, to) -> {
                                        StagedRows some = ViolationIsolator.range(rows[which], from, to);
                                        (which == ADDED
                                                        ? Optional.of(sql.insertSql(some, List.of()))
                                                        : sql.updateSql(some, List.of()))
                                                .ifPresent(statement -> tryIgnoringKeys(statement, true));
                                    },
                                    (index, refusal) -> {
                                        refused.get(which).put(index, refusal);
                                        if (refused.get(which).size() >= limit) {
                                            throw ViolationIsolator.UNDO;
                                        }
                                    });
                }
                throw ViolationIsolator.UNDO;
            });
        } catch (RowsRefused undone) {
            // The exception only serves to undo the tries.
        }
        return refused;
    }

    private void tryIgnoringKeys(String statement, boolean mustSucceed) {
        try {
            session.undoable(() -> session.dialect().writing().runAsOne(session, List.of(statement)));
        } catch (RowsRefused refusal) {
            if (mustSucceed && !refusal.isByForeignKey()) {
                throw refusal;
            }
        }
    }

    private void setAside(int which, long index, RowsRefused refusal) {
        StagedRows all = rows[which];
        publish.isolator().report(all, index, refusal);
        session.execute("DELETE FROM " + all.table() + " WHERE " + ViolationIsolator.ROW + " = " + (index + 1));
        rows[which] = new StagedRows(all.table(), true, StagedRows.ALL, all.count() - 1);
    }

    boolean hasOrphans(Function<TableName, Optional<CycleTable>> cycle) {
        return ownKeys().stream()
                .anyMatch(key -> IntStream.of(CHANGED, ADDED)
                        .anyMatch(which -> !findOrphans(which, key, cycle).isEmpty()));
    }

    /** Reports the rows without a parent as dirty, and returns true if there were any. */
    boolean setOrphansAside(Function<TableName, Optional<CycleTable>> cycle) {
        boolean found = false;
        for (ForeignKey key : toleratesDirtyRows() ? ownKeys() : List.<ForeignKey>of()) {
            for (int which : List.of(CHANGED, ADDED)) {
                for (long index : findOrphans(which, key, cycle)) {
                    setAside(which, index, broken(key));
                    found = true;
                }
            }
        }
        return found;
    }

    /** The indexes of the rows whose parent is neither in the target nor among the rows that the cycle is about to write. */
    private List<Long> findOrphans(int which, ForeignKey key, Function<TableName, Optional<CycleTable>> cycle) {
        Optional<List<Column>> columns = written(key.childColumns());
        if (rows[which].count() == 0 || columns.isEmpty()) {
            return List.of();
        }
        StagedRows some = numbered(which);
        List<String> values = sql.values(some, columns.get());
        String coming = cycle.apply(key.parent()).stream()
                .flatMap(parent -> parent.comingValues(key.parentColumns()).stream())
                .map(table -> " AND NOT " + exists(table, aliases(values.size()), values, ""))
                .collect(joining());
        return session.query(
                "SELECT s." + ViolationIsolator.ROW + " - 1 FROM " + some.from() + " AND " + lacksParent(key, values)
                        + coming,
                row -> row.getLong(1));
    }

    /** Temporary tables with these columns of the rows that will be written. */
    private List<String> comingValues(List<String> names) {
        return written(names).stream()
                .flatMap(columns -> Stream.of(rows)
                        .filter(some -> some.count() > 0)
                        .map(some -> {
                            List<Column> renamed = IntStream.range(0, columns.size())
                                    .mapToObj(i -> Column.of(
                                            aliases(columns.size()).get(i),
                                            columns.get(i).type(),
                                            true))
                                    .toList();
                            String items =
                                    Statements.pairs(sql.values(some, columns), " AS ", sql.values("", renamed), ", ");
                            return sql.temporary(
                                    "coming",
                                    "SELECT " + items + " FROM " + some.from(),
                                    renamed,
                                    PublishDialect.Uniqueness.NONE);
                        }))
                .toList();
    }

    private static List<String> aliases(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> "rowferry_value_" + (i + 1))
                .toList();
    }

    /** Empty unless the task writes all these columns. */
    private Optional<List<Column>> written(List<String> names) {
        List<Column> columns = names.stream().map(plan.table()::column).toList();
        return plan.columns().containsAll(columns) ? Optional.of(columns) : Optional.empty();
    }

    private String lacksParent(ForeignKey key, List<String> values) {
        // The lock keeps another session from deleting the parent, as the server's own check would.
        return String.join(" IS NOT NULL AND ", values) + " IS NOT NULL AND NOT "
                + exists(
                        session.syntax().name(key.parent()),
                        key.parentColumns(),
                        values,
                        session.dialect().writing().sharedLock());
    }

    private String exists(String table, List<String> columns, List<String> values, String lock) {
        return "EXISTS (SELECT 1 FROM " + table + " p WHERE "
                + Statements.pairs(sql.named("p.", columns), " = ", values, " AND ") + lock + ")";
    }

    /**
     * After rows were written with the checks off, fails unless they have their parents, and their children still have
     * them as parents.
     */
    void requireKeysHold() {
        if (!hasChanges()) {
            return;
        }
        for (ForeignKey key : ownKeys()) {
            boolean broken = written(key.childColumns())
                    .map(columns -> Stream.of(rows)
                            .anyMatch(some -> some.count() > 0
                                    && session.hasRows(
                                            some.from() + " AND " + lacksParent(key, sql.values(some, columns)))))
                    .orElseGet(() -> hasOrphansAnywhere(key));
            if (broken) {
                throw broken(key);
            }
        }
        boolean updatesKeys = changed().count() > 0
                && sql.updatable().stream()
                        .anyMatch(column -> plan.table().keys().stream().anyMatch(key -> key.contains(column.name()))
                                || plan.table().indexed().contains(column.name()));
        for (ForeignKey key :
                updatesKeys ? session.dialect().catalog().referringKeys(session, plan.name()) : List.<ForeignKey>of()) {
            if (!Collections.disjoint(key.parentColumns(), Column.names(sql.updatable())) && hasOrphansAnywhere(key)) {
                throw broken(key);
            }
        }
    }

    private boolean hasOrphansAnywhere(ForeignKey key) {
        return session.hasRows(session.syntax().name(key.child()) + " c WHERE "
                + lacksParent(key, sql.named("c.", key.childColumns())));
    }

    private static RowsRefused broken(ForeignKey key) {
        String cause = "it breaks the constraint " + key.name();
        return new RowsRefused(Reason.DIRTY_ROWS, cause, null, -1, cause + " of " + key.child()).byForeignKey(true);
    }

    /** Locks the rows that will be deleted, and finds a key by which a row that stays refers to one of them. */
    Optional<ForeignKey> findSurvivingChildren(Function<TableName, Optional<CycleTable>> cycle) {
        String from = publish.deletions().from();
        WriteDialect writing = session.dialect().writing();
        writing.lockRows(session, from);
        boolean actionsMayRun = plan.has(Option.CASCADE) && writing.cycles() != WriteDialect.Cycles.IGNORED;
        return session.dialect().catalog().referringKeys(session, plan.name()).stream()
                .filter(key -> !(actionsMayRun && key.actsOnDelete()))
                .filter(key -> publish.cascades()
                        .hasSurvivingChildren(
                                key,
                                from,
                                cycle.apply(key.child())
                                        .map(CycleTable::publish)
                                        .filter(child -> child.deletions().isPending())
                                        .map(child -> child.cascades()
                                                .childValues(
                                                        key, child.deletions().from()))
                                        .orElse(null)))
                .findFirst();
    }
}
