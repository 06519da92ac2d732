package io.rowferry.lake.scan;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowferry.api.failure.Reason;
import io.rowferry.engine.failure.Failure;
import io.rowferry.lake.value.StoredValue;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.util.Utf8;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.avro.Avro;
import org.apache.iceberg.avro.GenericAvroReader;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.orc.ORC;
import org.apache.iceberg.orc.OrcBatchReader;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.parquet.ParquetAvroValueReaders;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.orc.TypeDescription;
import org.apache.orc.storage.ql.exec.vector.BytesColumnVector;
import org.apache.orc.storage.ql.exec.vector.ColumnVector;
import org.apache.orc.storage.ql.exec.vector.ListColumnVector;
import org.apache.orc.storage.ql.exec.vector.MapColumnVector;
import org.apache.orc.storage.ql.exec.vector.StructColumnVector;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a file with a string that is not UTF-8. Iceberg's readers put U+FFFD in place of such bytes, without a word. A
 * string may also really have that character, so when it first shows in a column, the column's bytes are read again.
 */
final class Utf8Check {
    private final BaseTable table;
    private final FileScanTask task;
    private final List<NestedField> fields;
    private final @Nullable NameMapping mapping;
    private final boolean[] unchecked;

    Utf8Check(BaseTable table, FileScanTask task, List<NestedField> fields, @Nullable NameMapping mapping) {
        this.table = table;
        this.task = task;
        this.fields = fields;
        this.mapping = mapping;
        unchecked = new boolean[fields.size()];
        for (int i = 0; i < unchecked.length; i++) {
            NestedField field = fields.get(i);
            unchecked[i] = TypeUtil.find(field.type(), Types.StringType.get()::equals) != null;
        }
    }

    /** The record must start with the fields. */
    void see(Record row) throws IOException {
        for (int i = 0; i < unchecked.length; i++) {
            // A stored value keeps its bytes, and is only compared.
            unchecked[i] &= !(row.get(i) instanceof StoredValue);
            if (unchecked[i] && anyString(row.get(i), text -> text.toString().indexOf('\uFFFD') >= 0)) {
                unchecked[i] = false;
                if (hasInvalidBytes(new Schema(fields.get(i).asOptional()))) {
                    throw new Failure(
                            Reason.BAD_FILE,
                            "A file of " + table.name() + " has a string in '"
                                    + fields.get(i).name()
                                    + "' that is not UTF-8. Correct it with the engine that wrote it, or leave the column out with columns.exclude. The log names the file.",
                            task.file().location(),
                            null);
                }
            }
        }
    }

    /** Avro's classes keep a string's bytes, and Iceberg can read Parquet into them too. */
    private boolean hasInvalidBytes(Schema column) throws IOException {
        InputFile file = table.io().newInputFile(task.file());
        try (CloseableIterable<Object> values = switch (task.file().format()) {
            case PARQUET ->
                Parquet.read(file)
                        .project(column)
                        .split(task.start(), task.length())
                        .withNameMapping(mapping)
                        .createReaderFunc(stored -> ParquetAvroValueReaders.buildReader(
                                column, ParquetSchemaUtil.pruneColumns(stored, column)))
                        .build();
            case ORC ->
                ORC.read(file)
                        .project(column)
                        .split(task.start(), task.length())
                        .withNameMapping(mapping)
                        .createBatchedReaderFunc(OrcStrings::new)
                        .build();
            default ->
                Avro.read(file)
                        .project(column)
                        .split(task.start(), task.length())
                        .withNameMapping(mapping)
                        .createResolvingReader(GenericAvroReader::create)
                        .build();
        }) {
            for (Object value : values) {
                if (anyString(value, text -> text instanceof Utf8 raw && isInvalid(raw))) {
                    return true;
                }
            }
            return false;
        }
    }

    private static boolean isInvalid(Utf8 text) {
        return UTF_8.newDecoder()
                .decode(
                        ByteBuffer.wrap(text.getBytes(), 0, text.getByteLength()),
                        CharBuffer.allocate(text.getByteLength()),
                        true)
                .isError();
    }

    private static boolean anyString(@Nullable Object value, Predicate<CharSequence> test) {
        if (value instanceof CharSequence text) {
            return test.test(text);
        }
        Stream<?> parts = Stream.empty();
        if (value instanceof Collection<?> list) {
            parts = list.stream();
        } else if (value instanceof Map<?, ?> map) {
            parts = Stream.of(map.keySet(), map.values());
        } else if (value instanceof IndexedRecord struct) {
            parts = struct.getSchema().getFields().stream().map(field -> struct.get(field.pos()));
        } else if (value instanceof Record struct) {
            parts = IntStream.range(0, struct.size()).mapToObj(struct::get);
        }
        return parts.anyMatch(part -> anyString(part, test));
    }

    /** Turns each batch of an ORC file into the list of its strings. */
    private record OrcStrings(TypeDescription row) implements OrcBatchReader<List<Utf8>> {
        @Override
        public List<Utf8> read(VectorizedRowBatch batch) {
            List<Utf8> strings = new ArrayList<>();
            collect(row.getChildren().get(0), batch.cols[0], batch.size, strings);
            return strings;
        }

        private static void collect(TypeDescription type, ColumnVector vector, int count, List<Utf8> strings) {
            if (vector instanceof BytesColumnVector bytes && type.getCategory() != TypeDescription.Category.BINARY) {
                for (int i = 0; i < (vector.isRepeating ? Math.min(1, count) : count); i++) {
                    if (vector.noNulls || !vector.isNull[i]) {
                        strings.add(new Utf8(
                                Arrays.copyOfRange(bytes.vector[i], bytes.start[i], bytes.start[i] + bytes.length[i])));
                    }
                }
            } else if (vector instanceof ListColumnVector list) {
                collect(type.getChildren().get(0), list.child, list.childCount, strings);
            } else if (vector instanceof MapColumnVector map) {
                collect(type.getChildren().get(0), map.keys, map.childCount, strings);
                collect(type.getChildren().get(1), map.values, map.childCount, strings);
            } else if (vector instanceof StructColumnVector struct) {
                for (int i = 0; i < struct.fields.length; i++) {
                    collect(type.getChildren().get(i), struct.fields[i], count, strings);
                }
            }
        }

        @Override
        public void setBatchContext(long firstRow) {}
    }
}
