package io.rowferry.engine.value;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.rowferry.engine.row.Cell;
import io.rowferry.engine.table.ColumnType;
import io.rowferry.engine.table.Trait;
import java.io.IOException;
import java.util.Map;

/** Conversions into JSON. A column that stores the text changes nothing, but one that stores it parsed may. */
final class JsonValues {
    private static final JsonMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                    .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                    .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxStringLength(Integer.MAX_VALUE)
                            .build())
                    .build())
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .build();

    private JsonValues() {}

    static Conversion to(ColumnType from, ColumnType to) {
        Conversion text = TextConversions.fit(from, to);
        return to.has(Trait.PARSED) ? text.then(cell -> check(cell, to.has(Trait.BINARY_NUMBERS))) : text;
    }

    private static void check(Cell cell, boolean binaryNumbers) throws DirtyValue {
        try (JsonParser parser = MAPPER.createParser(cell.text())) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                boolean small = token == JsonToken.VALUE_NUMBER_INT
                        && parser.getNumberType() != JsonParser.NumberType.BIG_INTEGER;
                if (binaryNumbers && token.isNumeric() && !small) {
                    NumberConversions.floating(parser.getDecimalValue(), false);
                }
            }
        } catch (IOException e) {
            throw new DirtyValue("it is not JSON, or it repeats a key, of which the column would keep one");
        }
    }

    /** Rewrites a document so that documents with the same meaning have the same text. */
    static void normalize(Cell cell) throws DirtyValue {
        try {
            cell.set(write(MAPPER.readTree(cell.text()), new StringBuilder()).toString());
        } catch (IOException e) {
            throw new DirtyValue("it is not JSON");
        }
    }

    private static StringBuilder write(JsonNode node, StringBuilder out) {
        if (node.isObject()) {
            out.append('{');
            node.propertyStream()
                    .sorted(Map.Entry.comparingByKey())
                    .forEach(field -> write(field.getValue(), text(field.getKey(), out)));
            return out.append('}');
        }
        if (node.isArray()) {
            out.append('[');
            node.forEach(element -> write(element, out));
            return out.append(']');
        }
        if (node.isTextual()) {
            return text(node.textValue(), out);
        }
        return out.append(
                        node.isNumber()
                                ? node.decimalValue().stripTrailingZeros().toString()
                                : node.asText())
                .append(',');
    }

    private static StringBuilder text(String text, StringBuilder out) {
        return out.append('"').append(text.length()).append(':').append(text);
    }
}
