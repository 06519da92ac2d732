package io.rowferry.lake;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Parquet files that were added to a table as they are. */
class ImportedFilesIT extends WithLake {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    int32 v (INTEGER(32,false)) | long | INTEGER(32,false)
    fixed_len_byte_array(2) v (FLOAT16) | fixed[2] | FLOAT16
    binary v (BSON) | binary | BSON
    """)
    void aTypeThatIcebergLacksIsRefusedAtAnyDepthUntilItIsExcluded(String stored, String declared, String named)
            throws IOException {
        MessageType layout = MessageTypeParser.parseMessageType(
                "message row { required int32 id; optional group s { optional " + stored + "; } }");
        Path file = warehouse.resolve(home + ".parquet");
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withConf(new PlainParquetConfiguration())
                .withType(layout)
                .build()) {
            writer.write(new SimpleGroup(layout).append("id", 1));
        }
        NestedField value = NestedField.optional(3, "v", Types.fromPrimitiveString(declared));
        catalog.createTable(
                        name(),
                        new Schema(
                                NestedField.required(1, "id", Types.IntegerType.get()),
                                NestedField.optional(2, "s", Types.StructType.of(value))))
                .newAppend()
                .appendFile(DataFiles.builder(PartitionSpec.unpartitioned())
                        .withPath("file://" + file)
                        .withFileSizeInBytes(Files.size(file))
                        .withRecordCount(1)
                        .build())
                .commit();
        table().updateProperties()
                .set("schema.name-mapping.default", NameMappingParser.toJson(MappingUtil.create(table().schema())))
                .commit();

        read("", "mode: Overwrite").fails("BadFile", "'s.v'", named);
        read("", "mode: Overwrite").with("columns: {exclude: [s]}").succeeds();
        assertThat(sql("SELECT * FROM back")).containsExactly("1");
    }
}
