package io.rowferry.lake.scan;

import static java.util.Objects.requireNonNull;

import io.rowferry.api.failure.Reason;
import io.rowferry.engine.failure.Failure;
import io.rowferry.engine.row.Cell;
import io.rowferry.lake.value.IcebergValues;
import io.rowferry.lake.value.StoredValue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.BaseFileScanTask;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.GenericDeleteFilter;
import org.apache.iceberg.data.IdentityPartitionConverters;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.ResidualEvaluator;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.formats.ReadBuilder;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.PartitionUtil;
import org.jspecify.annotations.Nullable;

/** Finds and reads the files of a table's current snapshot. */
public final class Scans {
    private Scans() {}

    /** Takes a live row, with its position in its file. It returns false to end the reading. */
    @FunctionalInterface
    public interface Visitor {
        boolean visit(Record row, int position);
    }

    /** The data files that may have a row which meets the filter, each with its delete files. */
    public static List<FileScanTask> files(BaseTable table, Expression filter) {
        if (table.currentSnapshot() == null || filter.op() == Expression.Operation.FALSE) {
            return List.of();
        }
        List<FileScanTask> files = new ArrayList<>();
        try (CloseableIterable<FileScanTask> found =
                table.newScan().filter(filter).planFiles()) {
            found.forEach(files::add);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        files.sort(Comparator.comparing(file -> file.file().location()));
        return files;
    }

    /** Whether all those files pass a test. It stops at the first that does not, however many the table has. */
    public static boolean allFiles(BaseTable table, Expression filter, Predicate<FileScanTask> test) {
        try (CloseableIterable<FileScanTask> found =
                table.newScan().filter(filter).planFiles()) {
            for (FileScanTask file : found) {
                if (!test.test(file)) {
                    return false;
                }
            }
            return true;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns tasks that read files which have been written for the table, but not yet committed. */
    public static List<FileScanTask> uncommitted(BaseTable table, List<DataFile> files) {
        String schema = SchemaParser.toJson(table.schema());
        return files.stream()
                .<FileScanTask>map(file -> new BaseFileScanTask(
                        file,
                        new DeleteFile[0],
                        schema,
                        PartitionSpecParser.toJson(requireNonNull(table.specs().get(file.specId()))),
                        ResidualEvaluator.unpartitioned(Expressions.alwaysTrue())))
                .toList();
    }

    /**
     * Reads the rows of a file, or of a part of one, that no delete file names. A record starts with the fields.
     *
     * @param filtered true to skip the row groups that the task's own filter rules out
     * @return false if the visitor ended it
     */
    public static boolean read(
            BaseTable table, FileScanTask task, List<NestedField> fields, boolean filtered, Visitor visitor) {
        // The residual leaves out what the partition settles: an imported file may lack that column.
        return read(table, task, fields, List.of(), filtered ? task.residual() : Expressions.alwaysTrue(), visitor);
    }

    /**
     * Reads records that start with the {@link #union} of both lists. It is quicker than {@link #read}, because a field
     * that is only compared may come as a {@link StoredValue}.
     */
    public static boolean readToCompare(
            BaseTable table, FileScanTask task, List<NestedField> compared, List<NestedField> others, Visitor visitor) {
        List<NestedField> asStored = new ArrayList<>(compared);
        asStored.removeAll(others);
        if (task.deletes().stream().anyMatch(deletes -> deletes.content() == FileContent.EQUALITY_DELETES)) {
            asStored.clear();
        }
        return read(table, task, union(compared, others), asStored, Expressions.alwaysTrue(), visitor);
    }

    private static boolean read(
            BaseTable table,
            FileScanTask task,
            List<NestedField> fields,
            List<NestedField> asStored,
            Expression filter,
            Visitor visitor) {
        Schema wanted = new Schema(Stream.concat(fields.stream(), Stream.of(MetadataColumns.ROW_POSITION))
                .toList());
        boolean visiting = false;
        try {
            GenericDeleteFilter deletes = new GenericDeleteFilter(table.io(), task, table.schema(), wanted);
            Utf8Check strings = new Utf8Check(table, task, fields, nameMapping(table));
            try (CloseableIterable<Record> rows =
                    deletes.filter(rows(table, task, deletes.requiredSchema(), asStored, filter))) {
                for (Record row : rows) {
                    strings.see(row);
                    visiting = true;
                    if (!visitor.visit(row, Math.toIntExact((Long) row.get(fields.size())))) {
                        return false;
                    }
                    visiting = false;
                }
            }
            return true;
        } catch (IOException | RuntimeException e) {
            if (visiting && e instanceof RuntimeException own) {
                throw own;
            }
            throw unreadable(table, task, e);
        }
    }

    private static CloseableIterable<Record> rows(
            BaseTable table, FileScanTask task, Schema wanted, List<NestedField> asStored, Expression filter) {
        Map<Integer, ?> constants = PartitionUtil.constantsMap(task, IdentityPartitionConverters::convertConstant);
        NameMapping mapping = nameMapping(table);
        if (task.file().format() == FileFormat.PARQUET) {
            return ParquetRows.of(table, task, wanted, asStored, constants, filter, mapping);
        }
        ReadBuilder<Record, Object> reader = FormatModelRegistry.readBuilder(
                task.file().format(), Record.class, table.io().newInputFile(task.file()));
        reader.project(wanted)
                .idToConstant(constants)
                .split(task.start(), task.length())
                .caseSensitive(true)
                .filter(filter);
        if (mapping != null) {
            reader.withNameMapping(mapping);
        }
        return reader.build();
    }

    private static @Nullable NameMapping nameMapping(BaseTable table) {
        String json = table.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
        return json == null ? null : NameMappingParser.fromJson(json);
    }

    private static Failure unreadable(BaseTable table, FileScanTask task, Exception e) {
        for (Throwable cause = e; cause != null; cause = cause.getCause()) {
            if (cause instanceof Failure failure) {
                return failure;
            }
            if (cause instanceof ClassNotFoundException
                    && String.valueOf(cause.getMessage()).contains("Codec")) {
                return new Failure(
                        Reason.BAD_FILE,
                        "A file of " + table.name()
                                + " is compressed with Brotli or LZO, which Iceberg's library cannot read. Have it written again with zstd, Snappy, gzip or LZ4. The log names it.",
                        task.file().location() + ": " + cause,
                        e);
            }
        }
        return new Failure(
                Reason.BAD_FILE,
                "A file of " + table.name() + " cannot be read as "
                        + task.file().format() + ". The log names it.",
                task.file().location() + ": " + e,
                e);
    }

    /** Returns some of a record's values as the engine's cells. */
    public static Cell[] cells(List<NestedField> fields, Record record) {
        Cell[] cells = Cell.row(fields.size());
        for (int i = 0; i < cells.length; i++) {
            IcebergValues.show(
                    fields.get(i).type(), record.getField(fields.get(i).name()), cells[i]);
        }
        return cells;
    }

    /** Returns the fields of all the lists in order, each only once. */
    @SafeVarargs
    public static List<NestedField> union(List<NestedField>... lists) {
        Set<NestedField> all = new LinkedHashSet<>();
        for (List<NestedField> list : lists) {
            all.addAll(list);
        }
        return List.copyOf(all);
    }
}
