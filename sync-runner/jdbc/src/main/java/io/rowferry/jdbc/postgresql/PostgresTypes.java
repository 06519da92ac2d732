package io.rowferry.jdbc.postgresql;

import io.rowferry.engine.table.ColumnType;
import io.rowferry.engine.table.Kind;
import io.rowferry.engine.table.Trait;
import java.util.UUID;

/** PostgreSQL's types, both ways. */
final class PostgresTypes {
    /** A type modifier counts the length word of the value. */
    private static final int HEADER = 4;

    private PostgresTypes() {}

    /**
     * A type from the catalog.
     *
     * @param name {@code typname}, or for a type of the database's own "enum", "citext" or ""
     * @param modifier for money, its fractional digits
     */
    static ColumnType read(String name, int modifier, String declared, boolean custom) {
        int length = Math.max(0, modifier - HEADER);
        int digits = modifier < 0 ? 6 : modifier;
        ColumnType type = switch (name) {
            case "bool" -> ColumnType.of(Kind.BOOLEAN);
            case "int2" -> ColumnType.of(Kind.INTEGER, 16, 0);
            case "int4" -> ColumnType.of(Kind.INTEGER, 32, 0);
            case "int8" -> ColumnType.of(Kind.INTEGER, 64, 0);
            case "oid" -> ColumnType.of(Kind.INTEGER, 32, 0, Trait.UNSIGNED);
            // The scale is an eleven-bit signed number.
            case "numeric" -> ColumnType.of(Kind.DECIMAL, length >> 16, (length << 21) >> 21, Trait.UNBOUNDED);
            case "money" -> ColumnType.of(Kind.DECIMAL, 19, modifier);
            case "float4" -> ColumnType.of(Kind.FLOAT, Trait.UNBOUNDED);
            case "float8" -> ColumnType.of(Kind.DOUBLE, Trait.UNBOUNDED);
            case "text", "citext" -> ColumnType.of(Kind.TEXT);
            case "enum" -> ColumnType.of(Kind.TEXT, 63, 0);
            case "varchar" -> ColumnType.of(Kind.TEXT, length, 0);
            case "bpchar" -> length == 0 ? ColumnType.of(Kind.TEXT) : ColumnType.of(Kind.TEXT, length, 0, Trait.FIXED);
            case "name" -> ColumnType.of(Kind.OTHER, 63, 0);
            case "char" -> ColumnType.of(Kind.OTHER, 1, 0);
            case "bytea" -> ColumnType.of(Kind.BYTES);
            case "bit" -> ColumnType.of(Kind.BITS, Math.max(0, modifier), 0, Trait.FIXED);
            case "varbit" -> ColumnType.of(Kind.BITS, Math.max(0, modifier), 0);
            case "date" -> ColumnType.of(Kind.DATE, Trait.UNBOUNDED);
            case "time" -> ColumnType.of(Kind.TIME, 0, digits);
            case "timestamp" -> ColumnType.of(Kind.TIMESTAMP, 0, digits, Trait.UNBOUNDED);
            case "timestamptz" -> ColumnType.of(Kind.INSTANT, 0, digits, Trait.UNBOUNDED);
            // An interval with fields, such as "interval day", silently drops the other fields.
            case "interval" ->
                declared.contains(" ")
                        ? ColumnType.of(Kind.OTHER)
                        : ColumnType.of(Kind.INTERVAL, 0, Math.min(6, modifier & 0xFFFF));
            case "uuid" -> ColumnType.of(Kind.UUID);
            case "json" -> ColumnType.of(Kind.JSON);
            case "jsonb" -> ColumnType.of(Kind.JSON, Trait.PARSED);
            case "_bool", "_int2", "_int4", "_int8", "_numeric", "_float4", "_float8", "_text", "_varchar", "_uuid" ->
                ColumnType.of(Kind.OTHER).holding(read(name.substring(1), modifier, declared.replace("[]", ""), false));
            default -> ColumnType.of(Kind.OTHER);
        };
        return (custom ? type.with(Trait.CUSTOM) : type).declaredAs(PostgresDialect.ENGINE, declared);
    }

    /** Returns the PostgreSQL type for a type of another database. */
    static String declare(ColumnType type) {
        long size = type.size();
        return switch (type.kind()) {
            case BOOLEAN -> "boolean";
            case INTEGER -> {
                int bits = type.max().bitLength();
                yield bits < 16 ? "smallint" : bits < 32 ? "integer" : bits < 64 ? "bigint" : "numeric(20)";
            }
            case DECIMAL -> size == 0 ? "numeric" : "numeric(" + size + "," + type.scale() + ")";
            case FLOAT -> "real";
            case DOUBLE -> "double precision";
            case TEXT ->
                size == 0 || type.has(Trait.LARGE)
                        ? "text"
                        : (type.has(Trait.FIXED) ? "char(" : "varchar(") + size + ")";
            case ENUM, OTHER -> "text";
            case BYTES -> "bytea";
            case BITS -> size == 0 ? "varbit" : "bit(" + size + ")";
            case DATE -> "date";
            case TIME -> "time(" + Math.min(6, type.scale()) + ")";
            case TIMESTAMP -> "timestamp(" + Math.min(6, type.scale()) + ")";
            case INSTANT -> "timestamptz(" + Math.min(6, type.scale()) + ")";
            case INTERVAL -> "interval";
            case UUID -> "uuid";
            // jsonb would reorder keys, and drop a repeated one.
            case JSON -> type.element() == null ? "json" : declare(type.element()) + "[]";
        };
    }
}
