package io.rowferry.jdbc.sqlite;

import static java.util.Objects.requireNonNullElse;

import io.rowferry.engine.table.ColumnType;
import io.rowferry.engine.table.Kind;
import io.rowferry.engine.table.Trait;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** SQLite's declared types, both ways. */
final class SqliteTypes {
    private static final Pattern DECIMAL =
            Pattern.compile("(?:DECIMAL|NUMERIC)(?:_TEXT)? *(?:\\( *(\\d{1,3}) *(?:, *(\\d{1,3}) *)?\\))?");
    private static final Pattern PLAIN = Pattern.compile("[\\w ]*(\\([\\d ,+-]+\\))?");
    /** A double keeps any number of this many digits. */
    private static final int DOUBLE_DIGITS = 15;

    private SqliteTypes() {}

    /** The affinity follows SQLite's rules. The kind is what the name suggests; {@code OTHER} if it suggests none. */
    static ColumnType read(String declared) {
        String name = declared.toUpperCase(Locale.ROOT).strip();
        ColumnType type = kind(name).with(Trait.DYNAMIC).declaredAs(SqliteDialect.ENGINE, declared);
        if (name.contains("INT")) {
            return type.with(Trait.NUMERIC_AFFINITY);
        }
        if (name.matches("(?s).*(CHAR|CLOB|TEXT).*")) {
            return type.with(Trait.TEXT_AFFINITY);
        }
        if (name.isEmpty() || name.contains("BLOB")) {
            return type;
        }
        return type.with(name.matches("(?s).*(REAL|FLOA|DOUB).*") ? Trait.REAL_AFFINITY : Trait.NUMERIC_AFFINITY);
    }

    /** Lengths are dropped, because SQLite does not enforce them. Every integer has 64 bits. */
    private static ColumnType kind(String name) {
        Matcher decimal = DECIMAL.matcher(name);
        if (decimal.matches()) {
            return ColumnType.of(
                    Kind.DECIMAL,
                    Integer.parseInt(requireNonNullElse(decimal.group(1), "0")),
                    Integer.parseInt(requireNonNullElse(decimal.group(2), "0")));
        }
        return switch (name.replaceFirst("(?s) *\\(.*", "")) {
            case "BOOL", "BOOLEAN" -> ColumnType.of(Kind.BOOLEAN);
            case "DATE" -> ColumnType.of(Kind.DATE);
            case "TIME" -> ColumnType.of(Kind.TIME, 0, 6);
            case "DATETIME", "TIMESTAMP" -> ColumnType.of(Kind.TIMESTAMP, 0, 6);
            case "TIMESTAMPTZ", "TIMESTAMP WITH TIME ZONE" -> ColumnType.of(Kind.INSTANT, 0, 6);
            case "UUID" -> ColumnType.of(Kind.UUID);
            default -> {
                if (name.matches("(UNSIGNED BIG |TINY|SMALL|MEDIUM|BIG)?INT(EGER|\\d*)\\b.*")) {
                    yield ColumnType.of(Kind.INTEGER, 64, 0);
                }
                if (name.matches("(?s).*(CHAR|CLOB|TEXT).*")) {
                    yield ColumnType.ANY_TEXT;
                }
                yield ColumnType.of(
                        name.contains("BLOB")
                                ? Kind.BYTES
                                : name.matches("(?s).*(REAL|FLOA|DOUB).*") ? Kind.DOUBLE : Kind.OTHER);
            }
        };
    }

    /** The type of a column that holds values of these storage classes, as {@code typeof} names them. */
    static ColumnType holding(Set<String> classes, ColumnType declared) {
        Kind kind = classes.equals(Set.of("integer"))
                ? Kind.INTEGER
                : classes.equals(Set.of("blob"))
                        ? Kind.BYTES
                        : !classes.isEmpty() && Set.of("integer", "real").containsAll(classes)
                                ? Kind.DOUBLE
                                : Kind.TEXT;
        return new ColumnType(
                kind,
                kind == Kind.INTEGER ? 64 : 0,
                0,
                declared.traits(),
                List.of(),
                declared.engine(),
                declared.declared(),
                null);
    }

    static String declare(ColumnType type) {
        if (type.engine().equals(SqliteDialect.ENGINE)) {
            return PLAIN.matcher(type.declared()).matches() ? type.declared() : "";
        }
        String digits = type.size() == 0 || type.scale() < 0 ? "" : "(" + type.size() + "," + type.scale() + ")";
        return switch (type.kind()) {
            case BOOLEAN -> "BOOLEAN";
            // The word TEXT in a type's name stops SQLite from turning long numbers into doubles.
            case INTEGER -> type.max().bitLength() < 64 ? "INTEGER" : "DECIMAL_TEXT(20,0)";
            case DECIMAL -> (digits.isEmpty() || type.size() > DOUBLE_DIGITS ? "DECIMAL_TEXT" : "DECIMAL") + digits;
            case FLOAT, DOUBLE -> "REAL";
            case BYTES -> "BLOB";
            case DATE -> "DATE";
            case TIME -> "TIME";
            case TIMESTAMP -> "DATETIME";
            case INSTANT -> "TIMESTAMPTZ";
            case UUID -> "UUID";
            case TEXT, ENUM, BITS, INTERVAL, JSON, OTHER -> "TEXT";
        };
    }
}
