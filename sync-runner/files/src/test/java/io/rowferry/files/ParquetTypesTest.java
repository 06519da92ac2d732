package io.rowferry.files;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowferry.testkit.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** No logical type of Parquet is passed off as its bytes. */
class ParquetTypesTest extends WithFiles {
    private Path file() throws IOException {
        return Files.createDirectories(folder.resolve("in")).resolve("t.parquet");
    }

    /** Writes one row with an id, a value {@code v} of the type, and a struct {@code s} that holds the same. */
    private void write(Type type, Consumer<Group> value) throws IOException {
        MessageType schema = new MessageType(
                "row",
                Types.required(PrimitiveTypeName.INT32).named("id"),
                type,
                Types.optionalGroup().addField(type).named("s"));
        Group row = new SimpleGroup(schema).append("id", 1);
        value.accept(row);
        value.accept(row.addGroup("s"));
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(new LocalOutputFile(file()))
                .withConf(new PlainParquetConfiguration())
                .withType(schema)
                .build()) {
            writer.write(row);
        }
    }

    private static Binary bytes(String hex) {
        return Binary.fromConstantByteArray(HexFormat.of().parseHex(hex));
    }

    @ParameterizedTest
    @CsvSource({
        "003e,1.5",
        "00c0,-2.0",
        "0080,-0.0",
        "ff7b,65504.0",
        "0100,5.9604645E-8",
        "007c,\"Infinity\"",
        "007e,\"NaN\""
    })
    void aHalfFloatIsItsNumber(String littleEndian, String json) throws IOException {
        write(
                Types.optional(PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY)
                        .length(2)
                        .as(LogicalTypeAnnotation.float16Type())
                        .named("v"),
                group -> group.add("v", bytes(littleEndian)));
        assertThat(rows("path: t.parquet")).isEqualTo("{\"id\":1,\"v\":" + json + ",\"s\":{\"v\":" + json + "}}\n");
    }

    @Test
    void anIntervalIsItsMonthsDaysAndTime() throws IOException {
        Sql.duckDb("COPY (SELECT INTERVAL '14 months 3 days 13:05:06.789' AS v, [INTERVAL '1 day'] AS l) TO '" + file()
                + "'");
        assertThat(rows("path: t.parquet"))
                .isEqualTo("{\"v\":\"14 mons 3 days 13:05:06.789\",\"l\":[\"1 day 00:00:00\"]}\n");
    }

    static Stream<Type> unreadable() {
        return Stream.concat(
                Stream.of(
                                LogicalTypeAnnotation.bsonType(),
                                LogicalTypeAnnotation.geometryType("OGC:CRS84"),
                                LogicalTypeAnnotation.geographyType())
                        .map(meaning -> Types.optional(PrimitiveTypeName.BINARY)
                                .as(meaning)
                                .named("v")),
                Stream.of(Types.optionalGroup()
                        .as(LogicalTypeAnnotation.variantType((byte) 1))
                        .required(PrimitiveTypeName.BINARY)
                        .named("metadata")
                        .required(PrimitiveTypeName.BINARY)
                        .named("value")
                        .named("v")));
    }

    @ParameterizedTest
    @MethodSource("unreadable")
    void aTypeThatCannotBeReadIsRefusedUntilItIsExcluded(Type type) throws IOException {
        write(type, group -> {});
        read("path: t.parquet").fails("ColumnMismatch", "'v'", "columns.exclude");
        read("path: t.parquet").with("columns: {exclude: [v]}").fails("ColumnMismatch", "'s'");
        read("path: t.parquet").with("columns: {exclude: [v, s]}").copies();
        assertThat(folder.resolve("out/t.jsonl")).hasContent("{\"id\":1}");
    }
}
