package io.rowferry.streams.index;

import static io.rowferry.engine.table.ColumnType.ANY_TEXT;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowferry.engine.row.Cell;
import io.rowferry.engine.table.ColumnType;
import io.rowferry.engine.table.Kind;
import io.rowferry.engine.table.Trait;
import io.rowferry.engine.value.Conversion;
import io.rowferry.engine.value.Conversions;
import io.rowferry.engine.value.DirtyValue;
import io.rowferry.engine.value.ValueSettings;
import io.rowferry.streams.document.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A top-level field of a mapping. The server stores a document as it came, so a value need not have its field's type.
 * An integer field may hold 1.5, and any field may hold an array.
 *
 * @param definition the part of the mapping that decides how values are read
 * @param types the mapping's own type, followed by wider ones. The last can hold any single value.
 */
record MappedField(
        String definition, List<ColumnType> types, @Nullable DateFormats dates) {
    private static final ColumnType DECIMAL = ColumnType.of(Kind.DECIMAL, 0, 1);

    static MappedField of(JsonNode field) {
        String type = field.path("type").asText("object");
        String format = field.path("format").textValue();
        DateFormats dates = type.equals("date") || type.equals("date_nanos")
                ? DateFormats.of(format).orElse(null)
                : null;
        return new MappedField(type + " " + format, types(type, dates), dates);
    }

    private static List<ColumnType> types(String type, @Nullable DateFormats dates) {
        return switch (type) {
            case "boolean" -> List.of(ColumnType.of(Kind.BOOLEAN), ANY_TEXT);
            case "byte", "short" -> number(ColumnType.of(Kind.INTEGER, 16, 0));
            case "integer" -> number(ColumnType.of(Kind.INTEGER, 32, 0));
            case "long" -> number(ColumnType.of(Kind.INTEGER, 64, 0));
            case "unsigned_long" -> number(ColumnType.of(Kind.INTEGER, 64, 0, Trait.UNSIGNED));
            case "half_float", "float", "double" -> number(ColumnType.of(Kind.DOUBLE));
            case "scaled_float" -> List.of(DECIMAL, ANY_TEXT);
            case "date", "date_nanos" ->
                dates == null
                        ? List.of(ANY_TEXT)
                        : List.of(
                                dates.daysOnly() ? ColumnType.of(Kind.DATE) : ColumnType.of(Kind.INSTANT, 0, 6),
                                ANY_TEXT);
            case "keyword",
                    "constant_keyword",
                    "wildcard",
                    "text",
                    "match_only_text",
                    "search_as_you_type",
                    "token_count",
                    "ip",
                    "version",
                    "binary" -> List.of(ANY_TEXT);
            default -> List.of(ColumnType.of(Kind.JSON));
        };
    }

    private static List<ColumnType> number(ColumnType own) {
        return List.of(own, DECIMAL, ANY_TEXT);
    }

    boolean isJson() {
        return types.get(0).kind() == Kind.JSON;
    }

    /** For a field that two indices behind one alias both have. */
    MappedField and(MappedField other) {
        if (definition.equals(other.definition) || isJson()) {
            return this;
        }
        if (other.isJson()) {
            return other;
        }
        boolean numbers =
                types.get(0).kind().isNumber() && other.types.get(0).kind().isNumber();
        return new MappedField("", numbers ? List.of(DECIMAL, ANY_TEXT) : List.of(ANY_TEXT), null);
    }

    /** Spells the value as its column's type is read. */
    Value normal(Value value) {
        String text = value.text();
        if (text == null || value.isNested()) {
            return value;
        }
        if (dates != null) {
            return new Value(value.name(), dates.normal(text), true);
        }
        // The server reads the empty string as false in a boolean field, and as NULL in a numeric one.
        Kind kind = types.get(0).kind();
        return !text.isEmpty()
                ? value
                : kind == Kind.BOOLEAN
                        ? new Value(value.name(), "false", false)
                        : kind.isNumber() ? new Value(value.name(), null, false) : value;
    }

    /** Finds the first of the types that holds every value that it is shown. */
    final class Fit {
        private final List<Conversion> conversions = types.stream()
                .map(type -> Conversions.between(
                                ANY_TEXT.with(Trait.WRITTEN, Trait.DOCUMENT), type, ValueSettings.DEFAULT)
                        .orElseThrow())
                .toList();
        private final Cell cell = new Cell();
        private int chosen;
        private boolean nested;

        void see(Value value) {
            nested |= value.isNested();
            String text = value.text();
            for (; text != null && !nested && chosen < types.size() - 1; chosen++) {
                try {
                    cell.set(text);
                    conversions.get(chosen).apply(cell);
                    return;
                } catch (DirtyValue e) {
                    // The next type may hold it.
                }
            }
        }

        ColumnType type() {
            return nested ? ColumnType.of(Kind.JSON) : types.get(chosen);
        }
    }
}
