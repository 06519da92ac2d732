package io.rowferry.engine.run;

import static java.util.Objects.requireNonNull;

import io.rowferry.api.spec.TableName;
import io.rowferry.api.spec.Target;
import io.rowferry.api.variables.Variables;
import io.rowferry.engine.failure.Failure;
import io.rowferry.engine.failure.Reason;
import io.rowferry.engine.increment.IncrementalStrategy;
import io.rowferry.engine.increment.Past;
import io.rowferry.engine.plan.Assignment;
import io.rowferry.engine.plan.History;
import io.rowferry.engine.plan.Layout;
import io.rowferry.engine.plan.Transfer;
import io.rowferry.engine.store.Creation;
import io.rowferry.engine.store.Extract;
import io.rowferry.engine.store.SourceStore;
import io.rowferry.engine.store.TargetStore;
import io.rowferry.engine.table.Column;
import io.rowferry.engine.table.Names;
import io.rowferry.engine.table.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Both ends as they are now, and what would have to change. Making one changes nothing.
 *
 * @param targetTable null if it is missing
 */
record Survey(
        Assignment task,
        SourceStore source,
        TargetStore target,
        Table sourceTable,
        @Nullable Table targetTable,
        Layout layout) {

    static Survey of(
            Assignment task,
            IncrementalStrategy strategy,
            SourceStore source,
            TargetStore target,
            @Nullable Table targetTable,
            History history) {
        Table described = strategy.shape(task, source.describe(task.extract()));
        boolean anew = targetTable == null || target.followsSource();
        TableName from = task.extract().table();
        if (from != null
                && targetTable != null
                && isSameName(from, task.targetName(), target)
                && target.isSameDatabase(source)) {
            throw new Failure(
                    Reason.SAME_TABLE,
                    "The source and the target are the same table, " + from
                            + ". Give another target.connection, target.schema or target.table.");
        }
        Layout existing = anew ? null : Layout.of(task, described, targetTable, history);
        Table sourceTable = existing == null || !existing.added().isEmpty()
                ? source.infer(task.extract(), described, anew)
                : described;
        Layout layout = existing != null && sourceTable.equals(described)
                ? existing
                : Layout.of(task, sourceTable, targetTable, history);
        return new Survey(
                task,
                source,
                target,
                sourceTable,
                targetTable,
                anew && targetTable != null ? layout.anew(task, sourceTable) : layout);
    }

    /** This survey, for a run that follows earlier ones. Fails if their rows do not suit the task as it is now. */
    Survey after(History history, Past past, boolean refresh) {
        if (history.comesFromFirstRelease()
                && task.extract().inheritors() == Extract.Inheritors.EXCLUDED
                && task.source().inherited() == null
                && !refresh
                && !target.hasInheritors(task.targetName())
                && !past.isEmpty()) {
            throw task.refuse(
                    Reason.INVALID_SPEC,
                    "earlier runs also copied the rows of the tables that inherit from it, which is no longer the default. Set source.inherited: true to go on so, or false to read only its own rows.");
        }
        return layout.exposed().isEmpty()
                ? this
                : new Survey(task, source, target, sourceTable, targetTable, withoutExposedValues(past, refresh));
    }

    private Layout withoutExposedValues(Past past, boolean refresh) {
        if (past.isEmpty()) {
            return layout.withNothingExposed();
        }
        String because = "the target still holds the old values of " + Names.list(Column.names(layout.exposed()))
                + ", which the task now excludes or hides";
        String keep = "list " + (layout.exposed().size() == 1 ? "it" : "them") + " in target.keepColumns";
        if (Variables.usesTime(task.target().overwriteWhere())) {
            throw task.refuse(
                    Reason.FULL_REFRESH_NEEDED,
                    because
                            + ". A run reaches only its own slot's rows, so clear the old values yourself if they must go, and "
                            + keep + ".");
        }
        boolean overwritten = task.mode() == Target.Mode.OVERWRITE
                && layout.exposedAndUnwritten().isEmpty();
        if (!refresh && !overwritten) {
            throw past.refreshNeeded(because, " to clear them, or " + keep);
        }
        return layout.clearingExposed(task);
    }

    private static boolean isSameName(TableName one, TableName other, TargetStore target) {
        return one.equals(other) || (one.toString().equalsIgnoreCase(other.toString()) && target.ignoresCase());
    }

    Transfer transfer(Table table, int readers) {
        boolean sameFormat =
                source.binaryFormat().isPresent() && source.binaryFormat().equals(target.binaryFormat());
        return Transfer.of(task, sourceTable, layout, table, readers, sameFormat);
    }

    /** The transfer into the table as it will be. A column that is yet to be made is taken to have the source's type. */
    Transfer foresee(int readers) {
        Creation creation = layout.creation();
        Table table = creation != null ? creation.design() : requireNonNull(targetTable);
        List<Column> columns = new ArrayList<>(table.columns());
        columns.addAll(layout.addedColumns(task.readings()));
        return transfer(table.withColumns(columns), readers);
    }

    /** This survey, once a shared table has been created. Another task may have been first, and given it other columns. */
    Survey withCreated(@Nullable Table table, History history) {
        Creation creation = requireNonNull(layout.creation());
        boolean lacksColumns = table != null
                && creation.ddl() == null
                && creation.design().columns().stream()
                        .anyMatch(column -> table.find(column.name()).isEmpty());
        return lacksColumns
                ? new Survey(task, source, target, sourceTable, table, Layout.of(task, sourceTable, table, history))
                : this;
    }

    /** The target's table, if the run leaves its shape as it is. */
    Optional<Table> unchangedTable() {
        return Optional.ofNullable(targetTable)
                .filter(table -> layout.creation() == null
                        && layout.added().isEmpty()
                        && layout.widened().isEmpty());
    }

    /** Whether {@link #foresee} can know the table's columns, which it cannot from a user's statement. */
    boolean foreseeable() {
        return layout.creation() == null || task.ddl() == null;
    }

    /** Fails if the SQL that the task brings is wrong. */
    void checkSql(Transfer foreseen) {
        if (task.extract().where() != null || task.source().splitBy() != null) {
            source.explain(foreseen.read());
        }
        if (task.scope() != null || !task.preSql().isEmpty() || !task.postSql().isEmpty()) {
            target.explain(foreseen.write());
        }
    }
}
