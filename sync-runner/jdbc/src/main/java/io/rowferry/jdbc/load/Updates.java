package io.rowferry.jdbc.load;

import io.rowferry.engine.connector.WritePlan;
import io.rowferry.engine.connector.WritePlan.Option;
import io.rowferry.engine.failure.RowsRefused;
import io.rowferry.engine.table.Column;
import io.rowferry.engine.table.Kind;
import io.rowferry.engine.table.Table;
import io.rowferry.jdbc.dialect.PublishDialect;
import io.rowferry.jdbc.dialect.Session;
import io.rowferry.jdbc.dialect.Syntax;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Updates rows, including those that swap unique values, which would fail if they were updated one by one. */
final class Updates {
    private static final long TEXT_BASE = 900_000_000_000_000L;

    /** For fewer rows, asking the catalog whether an INSERT would be safe takes longer than it saves. */
    private static final int MIN_ROWS_TO_REPLACE = 1_000;

    private final Session session;
    private final WritePlan plan;
    private final Statements sql;
    private final ViolationIsolator isolator;

    Updates(Session session, WritePlan plan, Statements sql, ViolationIsolator isolator) {
        this.session = session;
        this.plan = plan;
        this.sql = sql;
        this.isolator = isolator;
    }

    void run(StagedRows changed) {
        RowsRefused refusal = changed.count() == 0 ? null : refusal(() -> updateAll(changed));
        if (refusal == null) {
            return;
        }
        boolean tolerant = plan.has(Option.TOLERANT);
        if (!refusal.duplicate() && !tolerant) {
            throw refusal;
        }
        Set<String> referenced = session.dialect().catalog().referenced(session, plan.name());
        StagedRows rows = isolator.number(changed);
        Map<List<Column>, Column> spots = parkingSpots(referenced);
        boolean parks = !spots.isEmpty()
                && refusal(() -> {
                            park(rows, spots);
                            throw ViolationIsolator.UNDO;
                        })
                        == ViolationIsolator.UNDO;
        if (parks
                && refusal(() -> {
                            park(rows, spots);
                            update(rows);
                        })
                        == null) {
            return;
        }
        if (refusal.duplicate()
                && referenced.isEmpty()
                && plan.retention() == null
                && refusal(() -> reinsert(rows)) == null) {
            return;
        }
        if (!tolerant) {
            throw refusal.asDirty();
        }
        isolator.runAfter(rows, () -> park(rows, parks ? spots : Map.of()), this::update);
    }

    /**
     * Updates the table's rows that differ from the staged ones, and returns how many they were. {@code added} are the
     * staged rows that the table lacks. It does nothing about a refusal.
     */
    long runOnDiffering(StagedRows staged, StagedRows added) {
        long known = staged.count() - added.count();
        if (!shouldReplace(known)) {
            return update(staged.where(sql.differs(staged, sql.updatable()), known));
        }
        String isAdded = sql.isAmong(added.table(), sql.renamed(plan.key()), "s.");
        return replace(added.count() == 0 ? staged : staged.where("NOT " + isAdded, known));
    }

    private void updateAll(StagedRows changed) {
        if (shouldReplace(changed.count())) {
            replace(changed);
        } else {
            update(changed);
        }
    }

    private boolean shouldReplace(long rows) {
        return rows >= MIN_ROWS_TO_REPLACE
                && session.dialect().publishing().updatesFasterByInsert()
                && insertActsAsUpdate();
    }

    /** Returns how many rows have changed. The server counts each of them twice, and an unchanged one not at all. */
    private long replace(StagedRows rows) {
        String replacing =
                session.dialect().writing().replacing(sql.values("", plan.key()), sql.values("", sql.updatable()));
        return session.execute(sql.insertSql(rows, List.of()) + replacing) / 2;
    }

    /**
     * Whether an INSERT that replaces rows would have the same effect as an UPDATE. The server first builds each row as a
     * new one, with defaults, checks and insert triggers, and then finds the old row by the primary key.
     */
    private boolean insertActsAsUpdate() {
        Table table = plan.table();
        return plan.retention() == null
                && Set.copyOf(table.primaryKey()).equals(Set.copyOf(Column.names(plan.key())))
                && plan.writesEveryColumn()
                && session.dialect().catalog().triggers(session, plan.name()).isEmpty();
    }

    private long update(StagedRows rows) {
        return sql.update(rows, List.of());
    }

    private @Nullable RowsRefused refusal(Runnable work) {
        try {
            session.undoable(work);
            return null;
        } catch (RowsRefused refusal) {
            return refusal;
        }
    }

    Map<List<Column>, Column> parkingSpots() {
        return parkingSpots(session.dialect().catalog().referenced(session, plan.name()));
    }

    /** For each unique key that an update can change, chooses a column that can briefly hold another value. */
    private Map<List<Column>, Column> parkingSpots(Set<String> referenced) {
        Map<List<Column>, Column> spots = new LinkedHashMap<>();
        for (List<String> names : plan.table().keys()) {
            List<Column> key = plan.columns().stream()
                    .filter(column -> names.contains(column.name()))
                    .toList();
            key.stream()
                    .filter(column -> !plan.key().contains(column) && !referenced.contains(column.name()))
                    .filter(column -> column.nullable()
                            || column.type().kind() == Kind.TEXT
                            || column.type().kind() == Kind.INTEGER)
                    // The leading columns of a key tend to refer to other tables.
                    .reduce((one, next) -> one.nullable() ? one : next)
                    .ifPresent(column -> spots.put(key, column));
        }
        return spots;
    }

    /**
     * Sets the unique values that will change to NULL, or to numbers that no row has, so that other rows can take them.
     */
    private void park(StagedRows rows, Map<List<Column>, Column> spots) {
        parkingStatements(rows, spots).forEach(session::execute);
    }

    /** The rows must be numbered. */
    List<String> parkingStatements(StagedRows rows, Map<List<Column>, Column> spots) {
        return spots.entrySet().stream()
                .flatMap(spot -> sql
                        .setSql(
                                rows,
                                Map.of(
                                        session.syntax().name(spot.getValue().name()),
                                        spareValue(rows, spot.getValue(), false)),
                                sql.differs(rows, spot.getKey()))
                        .stream())
                .toList();
    }

    /**
     * Returns SQL for a value that neither the table nor the new rows have, for a numbered row with the alias {@code
     * s}. In a text column, rows that will be deleted count downwards, so that they do not collide with rows that are
     * parked for an update.
     */
    String spareValue(StagedRows newRows, Column column, boolean willBeDeleted) {
        return column.nullable()
                ? "NULL"
                : base(newRows, column)
                        + (willBeDeleted && column.type().kind() == Kind.TEXT ? " - s." : " + s.")
                        + ViolationIsolator.ROW;
    }

    private long base(StagedRows rows, Column column) {
        long size = column.type().size();
        if (column.type().kind() == Kind.TEXT) {
            return size == 0 || size >= 15 ? TEXT_BASE : TEXT_BASE / (long) Math.pow(10, 15.0 - size);
        }
        return Math.max(
                session.number("SELECT max(" + session.syntax().name(column.name()) + ") FROM " + sql.target()),
                session.number("SELECT max(" + sql.values(rows, List.of(column)).get(0) + ") FROM " + rows.from()));
    }

    /** Deletes the rows and inserts them again, with the values of the columns that only the target has. */
    private void reinsert(StagedRows rows) {
        Syntax syntax = session.syntax();
        List<Column> own = plan.table().columns().stream()
                .filter(column -> !plan.columns().contains(column) && column.filling() != Column.Filling.GENERATED)
                .toList();
        List<String> names = syntax.names(
                Stream.concat(plan.columns().stream(), own.stream()).toList());
        List<String> values = Stream.concat(sql.values(rows, plan.columns()).stream(), sql.values("t.", own).stream())
                .toList();
        String moved = sql.temporary(
                "moved",
                "SELECT " + Statements.pairs(values, " AS ", names, ", ") + " FROM " + rows.table()
                        + " AS s JOIN " + sql.table() + " AS t ON " + sql.matches(rows) + " WHERE "
                        + sql.scope(),
                List.of(),
                PublishDialect.Uniqueness.NONE);
        PublishDialect writing = session.dialect().publishing();
        writing.withoutCascades(session, () -> sql.delete(rows, StagedRows.ALL));
        session.execute(
                writing.insert(sql.target(), names, "SELECT " + String.join(", ", names) + " FROM " + moved, false));
    }
}
