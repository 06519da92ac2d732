package io.rowferry.engine.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.rowferry.api.run.Json;
import io.rowferry.engine.row.Cell;
import io.rowferry.engine.table.ColumnType;
import io.rowferry.engine.table.Kind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Converts PostgreSQL's one-dimensional arrays to JSON arrays and back. Each type here has an {@link
 * ColumnType#element}.
 */
final class ArrayValues {

    private ArrayValues() {}

    static Conversion toJson(ColumnType array) {
        Kind kind = requireNonNull(array.element()).kind();
        return cell -> {
            List<@Nullable String> elements = elements(cell.text());
            if (elements == null) {
                throw new DirtyValue(
                        "the array has several dimensions or does not start at 1, which only text can hold");
            }
            cell.set(elements.stream().map(element -> json(kind, element)).collect(joining(",", "[", "]")));
        };
    }

    private static String json(Kind kind, @Nullable String element) {
        if (element == null) {
            return "null";
        }
        if (kind == Kind.BOOLEAN) {
            return String.valueOf(element.equals("t"));
        }
        // JSON has no number for NaN and the infinities, so they become strings.
        return kind.isNumber() && Character.isDigit(element.charAt(element.length() - 1))
                ? element
                : Json.write(element);
    }

    static Conversion fromJson(ColumnType array) {
        ColumnType type = requireNonNull(array.element());
        boolean text = type.kind() == Kind.TEXT;
        Conversion exact = text
                ? Conversions.between(ColumnType.ANY_TEXT, type, ValueSettings.DEFAULT)
                        .orElseThrow()
                : Conversions.ofJsonScalar(type);
        return cell -> {
            List<@Nullable String> elements = new ArrayList<>();
            try (JsonParser in = Json.MAPPER.createParser(cell.text())) {
                require(in.nextToken() == JsonToken.START_ARRAY, array);
                for (JsonToken token; (token = in.nextToken()) != JsonToken.END_ARRAY; ) {
                    if (token == JsonToken.VALUE_NULL) {
                        elements.add(null);
                        continue;
                    }
                    // A JSON escape can name half of a surrogate pair, which encoding as UTF-8 would turn into a
                    // question mark.
                    require(
                            token != null
                                    && (text ? token == JsonToken.VALUE_STRING : token.isScalarValue())
                                    && UTF_8.newEncoder().canEncode(in.getText()),
                            array);
                    Cell element = new Cell();
                    element.set(in.getText());
                    exact.apply(element);
                    require(!element.isNull(), array);
                    elements.add(element.text());
                }
                require(in.nextToken() == null, array);
            } catch (IOException e) {
                throw new DirtyValue("it is not JSON");
            }
            cell.set(literal(elements));
        };
    }

    private static void require(boolean holds, ColumnType array) throws DirtyValue {
        if (!holds) {
            throw new DirtyValue("it is not a JSON array of what " + array.declared() + " holds");
        }
    }

    static Conversion normalForm(ColumnType array) {
        ColumnType type = requireNonNull(array.element());
        Conversion normal = type.kind() == Kind.BOOLEAN
                ? cell -> cell.set(cell.at(0) == 't' || cell.at(0) == '1' ? "t" : "f")
                : NormalForms.of(type);
        return cell -> {
            List<@Nullable String> elements = elements(cell.text());
            if (elements != null) {
                Cell element = new Cell();
                for (int i = 0; i < elements.size(); i++) {
                    String text = elements.get(i);
                    if (text != null) {
                        element.set(text);
                        normal.apply(element);
                        elements.set(i, element.text());
                    }
                }
                cell.set(literal(elements));
            }
        };
    }

    private static String literal(List<@Nullable String> elements) {
        return elements.stream()
                .map(element -> element == null
                        ? "NULL"
                        : '"' + element.replace("\\", "\\\\").replace("\"", "\\\"") + '"')
                .collect(joining(",", "{", "}"));
    }

    /** Returns the elements, or null if the text is not a flat array in the server's notation. */
    private static @Nullable List<@Nullable String> elements(String text) {
        if (!text.startsWith("{") || !text.endsWith("}") || text.startsWith("{{")) {
            return null;
        }
        List<@Nullable String> elements = new ArrayList<>();
        int end = text.length() - 1;
        for (int at = 1; at < end; at++) {
            StringBuilder element = new StringBuilder();
            boolean quoted = text.charAt(at) == '"';
            for (at += quoted ? 1 : 0; at < end && text.charAt(at) != (quoted ? '"' : ','); at++) {
                element.append(text.charAt(text.charAt(at) == '\\' ? ++at : at));
            }
            at += quoted ? 1 : 0;
            elements.add(!quoted && "NULL".contentEquals(element) ? null : element.toString());
        }
        return elements;
    }
}
