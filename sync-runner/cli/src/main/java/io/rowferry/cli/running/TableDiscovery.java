package io.rowferry.cli.running;

import io.rowferry.api.expansion.Selection;
import io.rowferry.api.spec.BatchSpec;
import io.rowferry.api.spec.ConnectionSpec;
import io.rowferry.api.spec.TableName;
import io.rowferry.api.spec.TaskSpec;
import io.rowferry.api.validation.ConnectionValidation;
import io.rowferry.api.variables.VariableException;
import io.rowferry.engine.connector.FileSource;
import io.rowferry.engine.connector.TableSource;
import io.rowferry.engine.failure.Failure;
import io.rowferry.engine.failure.Reason;
import io.rowferry.engine.plan.ResolvedTask;
import io.rowferry.engine.table.ColumnNames;
import io.rowferry.engine.table.Table;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Asks a batch's source what its manifest cannot say. */
public final class TableDiscovery {
    private TableDiscovery() {}

    /** The tables that {@code select} matches. A view or a single partition must be named. */
    public static List<TableName> tables(BatchSpec batch, TableSource source) {
        if (batch.select() == null) {
            return List.of();
        }
        Selection selection = Selection.of(batch, source.defaultSchema());
        List<TableSource.Listed> all = source instanceof FileSource files
                ? batch.select().includeOrDefault().stream()
                        .flatMap(glob -> files.list(glob).stream())
                        .map(file -> new TableSource.Listed(TableName.ofPath(file.path()), true))
                        .distinct()
                        .toList()
                : source.tables();
        List<TableName> tables = all.stream()
                .filter(table -> table.plain() || selection.namesExactly(table.name()))
                .map(TableSource.Listed::name)
                .toList();
        List<TableName> selected = tables.stream().filter(selection::matches).toList();
        selection
                .slip(all.stream().map(TableSource.Listed::name).toList(), selected)
                .ifPresent(slip -> {
                    throw new Failure(Reason.INVALID_SPEC, slip);
                });
        return selected;
    }

    /**
     * Fails on a column that a batch excludes and none of its tables has. That is a slip, which would copy the column
     * that was meant.
     */
    public static void checkExclusions(
            BatchSpec batch,
            Collection<TaskSpec> tasks,
            Function<String, @Nullable ConnectionSpec> connections,
            Function<String, TableSource> open) {
        List<String> unmatched = new ArrayList<>(
                batch.columns() == null || tasks.isEmpty()
                        ? List.of()
                        : batch.columns().excludeOrDefault());
        for (String name : tasks.stream()
                .map(TaskSpec::sourceConnection)
                .filter(Objects::nonNull)
                .distinct()
                .toList()) {
            ConnectionSpec connection = connections.apply(name);
            if (!unmatched.isEmpty()
                    && connection != null
                    && ConnectionValidation.ofSource(name, connections).isEmpty()) {
                try (TableSource source = open.apply(name)) {
                    strikeMatched(
                            unmatched,
                            tasks.stream()
                                    .filter(task -> name.equals(task.sourceConnection()))
                                    .toList(),
                            connection,
                            source);
                }
            }
        }
        if (!unmatched.isEmpty()) {
            throw new Failure(
                    Reason.COLUMN_MISMATCH,
                    "columns.exclude names " + ColumnNames.list(unmatched)
                            + ", which no table of the batch has. Correct the spelling, or move it to columns.excludeIfPresent.");
        }
    }

    private static void strikeMatched(
            List<String> unmatched, List<TaskSpec> tasks, ConnectionSpec connection, TableSource source) {
        for (TaskSpec task : tasks) {
            if (unmatched.isEmpty()) {
                break;
            }
            try {
                Table table = source.describe(ResolvedTask.scan(task, connection, Instant.now(), source));
                unmatched.removeIf(name -> table.columns().stream()
                        .anyMatch(column -> column.name().strip().equalsIgnoreCase(name.strip())));
            } catch (VariableException e) {
                // A task with a wrong spec will say so itself.
            } catch (Failure failure) {
                if (failure.reason().curable()) {
                    throw failure;
                }
            }
        }
    }
}
