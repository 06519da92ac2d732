package io.rowferry.jdbc.load;

import io.rowferry.api.failure.Reason;
import io.rowferry.api.spec.TableName;
import io.rowferry.engine.failure.Failure;
import io.rowferry.engine.failure.RowsRefused;
import io.rowferry.jdbc.dialect.ForeignKey;
import io.rowferry.jdbc.dialect.Session;
import io.rowferry.jdbc.dialect.WriteDialect;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Changes tables that refer to each other in a cycle. Their statements run with no foreign key checked in between: as one
 * statement in PostgreSQL, and with the checks off in MySQL and SQLite. Where the database does not check the keys at the
 * end, this class does.
 */
final class CyclePublish {
    private final Session session;
    private final WriteDialect writing;
    private final List<CycleTable> tables;

    CyclePublish(Session session, List<TablePublish> members) {
        this.session = session;
        writing = session.dialect().writing();
        tables = members.stream().map(member -> new CycleTable(session, member)).toList();
    }

    /** Updates and inserts the rows. It looks for dirty rows only after the tables have refused something. */
    void write() {
        each(table -> table.publish().makeRoom());
        if (tables.stream().noneMatch(CycleTable::hasChanges)) {
            return;
        }
        RowsRefused refusal = attempt(false);
        if (refusal != null && refusal.duplicate()) {
            refusal = attempt(true);
        }
        if (refusal != null && tables.stream().anyMatch(CycleTable::toleratesDirtyRows)) {
            each(CycleTable::setRefusedRowsAside);
            setOrphansAside();
            refusal = attempt(true);
        }
        if (refusal != null) {
            RowsRefused cause = refusal;
            blame(cause).member().written().run(() -> {
                throw cause.asDirty();
            });
        }
    }

    /**
     * Tries to write all rows. Returns null if that worked, and otherwise the refusal, with nothing changed. With
     * {@code parks}, unique values that will change are first set to NULL or to unused values.
     */
    private @Nullable RowsRefused attempt(boolean parks) {
        List<String> parking = parks
                ? tables.stream()
                        .flatMap(table -> table.parkingStatements().stream())
                        .toList()
                : List.of();
        List<CycleTable> inserting =
                tables.stream().filter(table -> table.added().count() > 0).toList();
        try {
            List<Long> counts = session.undoable(() -> {
                // PostgreSQL lets one statement change a row only once.
                parking.forEach(statement -> writing.runAsOne(session, List.of(statement)));
                List<String> statements = new ArrayList<>();
                tables.forEach(table ->
                        table.sql().updateSql(table.changed(), List.of()).ifPresent(statements::add));
                inserting.forEach(table -> statements.add(table.sql().insertSql(table.added(), List.of())));
                List<Long> all = statements.isEmpty() ? List.of() : writing.runAsOne(session, statements);
                if (writing.cycles() != WriteDialect.Cycles.CHECKED_AT_END) {
                    tables.forEach(CycleTable::requireKeysHold);
                }
                return all.subList(all.size() - inserting.size(), all.size());
            });
            for (int i = 0; i < inserting.size(); i++) {
                CycleTable table = inserting.get(i);
                long count = counts.get(i);
                table.member()
                        .written()
                        .run(() -> table.publish().count(table.sql().inserted(table.added(), count), 0));
            }
            return null;
        } catch (RowsRefused refusal) {
            return refusal;
        }
    }

    /** Finds the table that has a row which is refused by itself, or whose parent is missing. */
    private CycleTable blame(RowsRefused refusal) {
        return tables.stream()
                .filter(table -> refusal.isByForeignKey() ? table.hasOrphans(this::find) : table.refusesARow())
                .findFirst()
                .orElse(tables.get(0));
    }

    /** A row without its parent is dirty. Leaving it out may in turn orphan its own children. */
    private void setOrphansAside() {
        boolean[] found = {true};
        while (found[0]) {
            found[0] = false;
            each(table -> found[0] |= table.setOrphansAside(this::find));
        }
    }

    private Optional<CycleTable> find(TableName name) {
        return tables.stream()
                .filter(table -> table.member().name().equals(name))
                .findFirst();
    }

    /**
     * Deletes the old rows. They may refer to each other, but no row that stays may refer to one of them.
     *
     * @param dirty whether older versions of dirty rows stay, whose parents must then stay too
     * @param referring the foreign keys of the transaction's tables that refer to a table
     */
    void delete(boolean dirty, Function<TablePublish, List<ForeignKey>> referring) {
        List<CycleTable> deleting = tables.stream()
                .filter(table -> table.publish().deletions().isPending())
                .toList();
        for (CycleTable table : deleting) {
            Optional<ForeignKey> obstacle =
                    table.member().written().during(() -> table.findSurvivingChildren(this::find));
            if (obstacle.isPresent()
                    && dirty
                    && deleting.stream()
                            .noneMatch(other -> other.publish().deletions().hasParked())) {
                deleteSparing(deleting, referring);
                return;
            }
            obstacle.ifPresent(key -> table.member().written().run(() -> {
                throw new Failure(
                        Reason.STILL_REFERENCED,
                        "Rows of " + key.child() + " that stay refer to rows of " + key.parent()
                                + " that the source no longer has. Nothing was changed. "
                                + (dirty
                                        ? "They may be the older versions of dirty rows, so correct those. Otherwise sync"
                                        : "Sync")
                                + " the deletes of "
                                + key.child() + " too"
                                + (key.actsOnDelete() && writing.cycles() != WriteDialect.Cycles.IGNORED
                                        ? ", or allow its foreign key's action with target.cascade: true."
                                        : "."));
            }));
        }
        if (!deleting.isEmpty()) {
            List<Long> counts = deleting.stream()
                    .map(table -> session.number("SELECT count(*) FROM "
                            + table.publish().deletions().from()))
                    .toList();
            deleting.get(0)
                    .member()
                    .written()
                    .during(() -> writing.runAsOne(
                            session,
                            deleting.stream()
                                    .map(table -> table.publish().deletions().statement())
                                    .toList()));
            IntStream.range(0, counts.size())
                    .forEach(i -> deleting.get(i).publish().count(0, counts.get(i)));
        }
    }

    private static void deleteSparing(List<CycleTable> deleting, Function<TablePublish, List<ForeignKey>> referring) {
        long deleted = 1;
        while (deleted > 0) {
            deleted = deleting.stream()
                    .mapToLong(table -> table.member()
                            .written()
                            .during(() -> table.publish().deleteSparing(referring.apply(table.member()))))
                    .sum();
        }
    }

    private void each(Consumer<CycleTable> step) {
        tables.forEach(table -> table.member().written().run(() -> step.accept(table)));
    }
}
