package io.rowferry.lake.load;

import io.rowferry.engine.row.Cell;
import io.rowferry.lake.value.StoredValue;
import io.rowferry.storage.parquet.ParquetRowWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.FieldMetrics;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.FileAppender;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.parquet.ParquetUtil;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** Writes a data file straight from the engine's cells. That is the fast way, for a table that {@link #suits} it. */
final class CellAppender implements FileAppender<Cell[]> {
    private static final Set<String> CODECS = Set.of("zstd", "snappy", "gzip", "uncompressed");

    private final BaseTable table;
    private final ParquetRowWriter writer;
    private final int[] floatColumns;
    private final long[] nans;
    private long rows;

    CellAppender(BaseTable table, OutputFile file) throws IOException {
        this.table = table;
        List<NestedField> columns = table.schema().columns();
        floatColumns = IntStream.range(0, columns.size())
                .filter(i -> Set.of(Type.TypeID.FLOAT, Type.TypeID.DOUBLE)
                        .contains(columns.get(i).type().typeId()))
                .toArray();
        nans = new long[columns.size()];
        writer = new ParquetRowWriter(
                ParquetSchemaUtil.convert(table.schema(), "table"),
                CompressionCodecName.fromConf(codec(table)),
                Map.of("iceberg.schema", SchemaParser.toJson(table.schema())),
                file.create());
    }

    /** Returns true if the table has only flat columns without defaults, and sets nothing for Parquet but a usual codec. */
    static boolean suits(BaseTable table) {
        return table.schema().columns().stream().allMatch(CellAppender::suits)
                && CODECS.contains(codec(table))
                && table.properties().keySet().stream()
                        .noneMatch(key ->
                                key.startsWith("write.parquet.") && !key.equals(TableProperties.PARQUET_COMPRESSION));
    }

    private static boolean suits(NestedField column) {
        return column.writeDefault() == null && StoredValue.typeOf(column).isPresent();
    }

    private static String codec(BaseTable table) {
        return table.properties()
                .getOrDefault(TableProperties.PARQUET_COMPRESSION, TableProperties.PARQUET_COMPRESSION_DEFAULT)
                .toLowerCase(Locale.ROOT);
    }

    /** The row has a cell for each of the table's columns. */
    @Override
    public void add(Cell[] row) {
        for (int column : floatColumns) {
            Cell cell = row[column];
            nans[column] += !cell.isNull() && cell.at(cell.length() - 1) == 'N' ? 1 : 0;
        }
        rows++;
        try {
            writer.write(row);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public Metrics metrics() {
        return ParquetUtil.footerMetrics(
                writer.footer(),
                IntStream.of(floatColumns).mapToObj(this::floatMetrics),
                MetricsConfig.forTable(table));
    }

    /** Parquet does not count NaNs, and its bounds are of no use once there is one. */
    private FieldMetrics<?> floatMetrics(int column) {
        NestedField field = table.schema().columns().get(column);
        Statistics<?> all = Statistics.createStats(
                writer.footer().getFileMetaData().getSchema().getType(column));
        writer.footer()
                .getBlocks()
                .forEach(block ->
                        all.mergeStatistics(block.getColumns().get(column).getStatistics()));
        return nans[column] > 0 || !all.hasNonNullValue()
                ? new FieldMetrics<>(field.fieldId(), rows, all.getNumNulls(), nans[column])
                : new FieldMetrics<Object>(
                        field.fieldId(), rows, all.getNumNulls(), 0, all.genericGetMin(), all.genericGetMax());
    }

    @Override
    public List<Long> splitOffsets() {
        return ParquetUtil.getSplitOffsets(writer.footer());
    }

    @Override
    public long length() {
        try {
            return writer.length();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() throws IOException {
        writer.close();
    }
}
