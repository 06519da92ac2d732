package io.rowferry.lake.value;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.rowferry.engine.table.Column;
import io.rowferry.engine.table.ColumnType;
import io.rowferry.engine.table.Kind;
import io.rowferry.engine.table.Table;
import io.rowferry.engine.table.Trait;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Iceberg's types as the engine's, and the type in which a column of another store is created. */
public final class LakeTypes {
    private static final String ENGINE = "iceberg";
    private static final int MAX_DIGITS = 38;

    private LakeTypes() {}

    /** Identifier fields are the primary key. Every column has bounds in the manifests, which serve as an index. */
    public static Table table(Schema schema, Table.Form form) {
        List<Column> columns = schema.columns().stream().map(LakeTypes::column).toList();
        List<String> key = schema.columns().stream()
                .filter(field -> schema.identifierFieldIds().contains(field.fieldId()))
                .map(NestedField::name)
                .toList();
        return new Table(
                form,
                columns,
                key.size() == schema.identifierFieldIds().size() ? key : List.of(),
                List.of(),
                Set.of(),
                Set.copyOf(Column.names(columns)));
    }

    public static Column column(NestedField field) {
        return new Column(
                field.name(),
                of(field.type()),
                field.isOptional(),
                field.writeDefault() == null ? Column.Filling.NONE : Column.Filling.DEFAULT,
                null);
    }

    /** The fields of columns that were described from this schema. */
    public static List<NestedField> fields(Schema schema, List<Column> columns) {
        return columns.stream()
                .map(column -> requireNonNull(schema.asStruct().field(column.name())))
                .toList();
    }

    static ColumnType of(Type type) {
        ColumnType plain = switch (type.typeId()) {
            case BOOLEAN -> ColumnType.of(Kind.BOOLEAN);
            case INTEGER -> ColumnType.of(Kind.INTEGER, 32, 0);
            case LONG -> ColumnType.of(Kind.INTEGER, 64, 0);
            case FLOAT -> ColumnType.of(Kind.FLOAT, Trait.UNBOUNDED);
            case DOUBLE -> ColumnType.of(Kind.DOUBLE, Trait.UNBOUNDED);
            case DECIMAL ->
                ColumnType.of(Kind.DECIMAL, ((Types.DecimalType) type).precision(), ((Types.DecimalType) type).scale());
            case DATE -> ColumnType.of(Kind.DATE);
            case TIME -> ColumnType.of(Kind.TIME, 0, 6);
            case TIMESTAMP ->
                ColumnType.of(((Types.TimestampType) type).shouldAdjustToUTC() ? Kind.INSTANT : Kind.TIMESTAMP, 0, 6);
            case TIMESTAMP_NANO ->
                ColumnType.of(
                        ((Types.TimestampNanoType) type).shouldAdjustToUTC() ? Kind.INSTANT : Kind.TIMESTAMP, 0, 9);
            case STRING -> ColumnType.ANY_TEXT;
            case UUID -> ColumnType.of(Kind.UUID);
            case FIXED -> ColumnType.of(Kind.BYTES, ((Types.FixedType) type).length(), 0, Trait.FIXED);
            case BINARY -> ColumnType.of(Kind.BYTES);
            // The label holds the whole nested type, so that another lake can create the same column.
            case STRUCT, LIST, MAP ->
                ColumnType.of(Kind.JSON, Trait.NUL, Trait.PARSED)
                        .withLabels(List.of(SchemaParser.toJson(new Schema(NestedField.optional(0, "type", type)))));
            default -> ColumnType.of(Kind.OTHER);
        };
        return (type.isListType() ? plain.holding(of(type.asListType().elementType())) : plain)
                .declaredAs(ENGINE, declared(type));
    }

    public static String declared(Type type) {
        return switch (type.typeId()) {
            case LIST -> "list<" + declared(type.asListType().elementType()) + ">";
            case MAP ->
                "map<" + declared(type.asMapType().keyType()) + ", "
                        + declared(type.asMapType().valueType()) + ">";
            case STRUCT ->
                type.asStructType().fields().stream()
                        .map(field -> field.name() + ": " + declared(field.type()))
                        .collect(joining(", ", "struct<", ">"));
            default -> type.toString();
        };
    }

    /**
     * Returns the Iceberg type for a column. What Iceberg has no type for, such as a decimal without a precision,
     * becomes text, so that every digit stays.
     */
    public static Type toHold(ColumnType type) {
        return switch (type.kind()) {
            case BOOLEAN -> Types.BooleanType.get();
            case INTEGER ->
                type.max().bitLength() < 32
                        ? Types.IntegerType.get()
                        : type.max().bitLength() < 64
                                ? Types.LongType.get()
                                : decimal(type.max().toString().length(), 0);
            case FLOAT -> Types.FloatType.get();
            case DOUBLE -> Types.DoubleType.get();
            // An inferred decimal has no precision, but the most digits that were seen after the point.
            case DECIMAL ->
                type.size() == 0 && type.scale() > 0
                        ? decimal(MAX_DIGITS, Math.max(9, type.scale()))
                        : decimal(type.size(), type.scale());
            case DATE -> Types.DateType.get();
            case TIME -> Types.TimeType.get();
            case TIMESTAMP -> Types.TimestampType.withoutZone();
            case INSTANT -> Types.TimestampType.withZone();
            case UUID -> Types.UUIDType.get();
            case BYTES -> Types.BinaryType.get();
            case JSON ->
                type.engine().equals(ENGINE) && !type.labels().isEmpty()
                        ? SchemaParser.fromJson(type.labels().get(0))
                                .columns()
                                .get(0)
                                .type()
                        : Types.StringType.get();
            case OTHER -> listOf(type.element());
            default -> Types.StringType.get();
        };
    }

    /** An array of numbers that only text could hold is stored as one string, in the array's own notation. */
    private static Type listOf(@Nullable ColumnType element) {
        Type each = element == null ? null : toHold(element);
        return element == null || each == null || (element.kind().isNumber() && each.typeId() == Type.TypeID.STRING)
                ? Types.StringType.get()
                : Types.ListType.ofOptional(1, each);
    }

    private static Type decimal(long precision, int scale) {
        return precision > 0 && precision <= MAX_DIGITS && scale >= 0 && scale <= precision
                ? Types.DecimalType.of((int) precision, scale)
                : Types.StringType.get();
    }
}
