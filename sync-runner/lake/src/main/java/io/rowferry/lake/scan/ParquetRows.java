package io.rowferry.lake.scan;

import io.rowferry.api.failure.Reason;
import io.rowferry.engine.failure.Failure;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.jspecify.annotations.Nullable;

/** Reads a table's Parquet file. It refuses an imported file with a type that Iceberg lacks, because Iceberg would misread its values. */
final class ParquetRows {
    private ParquetRows() {}

    static CloseableIterable<Record> of(
            BaseTable table,
            FileScanTask task,
            Schema wanted,
            List<NestedField> compared,
            Map<Integer, ?> constants,
            Expression filter,
            @Nullable NameMapping mapping) {
        return Parquet.read(table.io().newInputFile(task.file()))
                .project(wanted)
                .split(task.start(), task.length())
                .caseSensitive(true)
                .filter(filter)
                .withNameMapping(mapping)
                .createReaderFunc(stored -> {
                    requireIcebergTypes(table, task, wanted, stored);
                    return StoredValueReader.of(wanted, stored, constants, compared);
                })
                .build();
    }

    private static void requireIcebergTypes(BaseTable table, FileScanTask task, Schema wanted, MessageType stored) {
        for (ColumnDescriptor column : stored.getColumns()) {
            PrimitiveType type = column.getPrimitiveType();
            LogicalTypeAnnotation meaning = type.getLogicalTypeAnnotation();
            String name = type.getId() == null
                    ? null
                    : wanted.findColumnName(type.getId().intValue());
            if (name != null && isForeign(meaning)) {
                throw new Failure(
                        Reason.BAD_FILE,
                        "A file of " + table.name() + " holds '" + name + "' as Parquet's " + meaning
                                + ", which is no type of Iceberg's. Have it written again, or leave the column out with columns.exclude. The log names the file.",
                        task.file().location(),
                        null);
            }
        }
    }

    private static boolean isForeign(@Nullable LogicalTypeAnnotation meaning) {
        return meaning instanceof LogicalTypeAnnotation.Float16LogicalTypeAnnotation
                || meaning instanceof LogicalTypeAnnotation.IntervalLogicalTypeAnnotation
                || meaning instanceof LogicalTypeAnnotation.BsonLogicalTypeAnnotation
                || (meaning instanceof LogicalTypeAnnotation.IntLogicalTypeAnnotation integer
                        && !integer.isSigned()
                        && integer.getBitWidth() >= 32);
    }
}
