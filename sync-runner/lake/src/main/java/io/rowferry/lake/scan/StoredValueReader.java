package io.rowferry.lake.scan;

import io.rowferry.lake.value.StoredValue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetReaders;
import org.apache.iceberg.parquet.ParquetValueReader;
import org.apache.iceberg.parquet.ParquetValueReaders;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/**
 * Reads records in which some fields have a {@link StoredValue}. Iceberg's own reader takes each holder for a constant,
 * and so leaves its column to this one.
 */
final class StoredValueReader extends ParquetValueReaders.StructReader<Record, Object[]> {
    /** What each reader gave last. Iceberg's own reader is the last of them. */
    private final Object[] results;

    private StoredValueReader(List<ParquetValueReader<?>> readers) {
        super(readers);
        results = new Object[readers.size()];
    }

    /** A field of {@code compared} gets an ordinary value if the file lacks it, or stores it in another type. */
    static ParquetValueReader<Record> of(
            Schema wanted, MessageType file, Map<Integer, ?> constants, List<NestedField> compared) {
        Map<Integer, Object> given = new HashMap<>(constants);
        List<ParquetValueReader<?>> readers = new ArrayList<>();
        for (NestedField field : compared) {
            PrimitiveType usual = StoredValue.typeOf(field).orElse(null);
            for (Type column : file.getFields()) {
                if (usual != null && !given.containsKey(field.fieldId()) && isSame(column, usual)) {
                    ColumnReader reader = new ColumnReader(file.getColumnDescription(new String[] {column.getName()}));
                    given.put(field.fieldId(), reader.value);
                    readers.add(reader);
                }
            }
        }
        ParquetValueReader<Record> records = GenericParquetReaders.buildReader(wanted, file, given);
        readers.add(records);
        return readers.size() == 1 ? records : new StoredValueReader(readers);
    }

    private static boolean isSame(Type column, PrimitiveType usual) {
        return usual.getId().equals(column.getId())
                && column instanceof PrimitiveType stored
                && !stored.isRepetition(Type.Repetition.REPEATED)
                && stored.getPrimitiveTypeName() == usual.getPrimitiveTypeName()
                && stored.getTypeLength() == usual.getTypeLength()
                && Objects.equals(stored.getLogicalTypeAnnotation(), usual.getLogicalTypeAnnotation());
    }

    @Override
    protected Object[] newStructData(@Nullable Record reuse) {
        return results;
    }

    @Override
    protected Object getField(Object[] struct, int index) {
        return struct[index];
    }

    @Override
    protected void set(Object[] struct, int index, Object value) {
        struct[index] = value;
    }

    @Override
    protected Record buildStruct(Object[] struct) {
        return (Record) struct[struct.length - 1];
    }

    private static final class ColumnReader extends ParquetValueReaders.PrimitiveReader<StoredValue> {
        final StoredValue value = new StoredValue();
        private final Runnable readValue;
        private final int levelOfValues;

        ColumnReader(ColumnDescriptor descriptor) {
            super(descriptor);
            readValue = switch (descriptor.getPrimitiveType().getPrimitiveTypeName()) {
                case BOOLEAN -> () -> value.addBoolean(column.nextBoolean());
                case INT32 -> () -> value.addInteger(column.nextInteger());
                case INT64 -> () -> value.addInteger(column.nextLong());
                case FLOAT -> () -> value.addFloat(column.nextFloat());
                case DOUBLE -> () -> value.addDouble(column.nextDouble());
                default -> () -> value.cell().set(column.nextBinary().getBytesUnsafe());
            };
            levelOfValues = descriptor.getMaxDefinitionLevel();
        }

        @Override
        public StoredValue read(@Nullable StoredValue reuse) {
            if (column.currentDefinitionLevel() < levelOfValues) {
                column.nextNull();
                value.cell().setNull();
            } else {
                readValue.run();
            }
            return value;
        }
    }
}
