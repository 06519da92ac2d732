package io.rowferry.streams.index;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowferry.api.run.Json;
import io.rowferry.streams.document.Value;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One answer to a search. It stays as bytes, and is parsed as its documents are taken. */
final class SearchPage {
    /** A document. Its fields are null if the index has not kept them. */
    record Hit(String id, @Nullable List<Value> fields) {}

    /**
     * What an answer says besides its documents.
     *
     * @param whole whether every shard took part to its end
     * @param total of the search, in all its pages
     */
    record Summary(@Nullable String scroll, boolean whole, int shards, long total, int hits) {}

    private SearchPage() {}

    static Summary read(byte[] body, Consumer<Hit> hits) throws IOException {
        ObjectNode rest = Json.MAPPER.createObjectNode();
        int count = 0;
        try (JsonParser parser = Value.JSON.factory().createParser(body)) {
            // The server takes comments in a document, and gives it back as it came.
            parser.enable(JsonParser.Feature.ALLOW_COMMENTS);
            parser.nextToken();
            for (String name; (name = parser.nextFieldName()) != null; ) {
                parser.nextToken();
                if (!name.equals("hits")) {
                    rest.set(name, tree(parser));
                    continue;
                }
                for (String inner; (inner = parser.nextFieldName()) != null; ) {
                    parser.nextToken();
                    if (!inner.equals("hits")) {
                        rest.set(inner, tree(parser));
                        continue;
                    }
                    for (; parser.nextToken() == JsonToken.START_OBJECT; count++) {
                        hits.accept(hit(parser));
                    }
                }
            }
        }
        JsonNode shards = rest.path("_shards");
        if (!shards.has("total") || !rest.path("total").has("value")) {
            throw new IOException("It counts no shards or no hits");
        }
        boolean whole = !rest.path("timed_out").asBoolean()
                && shards.path("failed").asInt() == 0
                && shards.path("successful").asInt() == shards.path("total").asInt();
        return new Summary(
                rest.path("_scroll_id").textValue(),
                whole,
                shards.path("total").asInt(),
                rest.path("total").path("value").asLong(),
                count);
    }

    private static JsonNode tree(JsonParser parser) throws IOException {
        return Json.MAPPER.readTree(Value.JSON.copy(parser));
    }

    private static Hit hit(JsonParser parser) throws IOException {
        String id = null;
        List<Value> fields = null;
        for (String name; (name = parser.nextFieldName()) != null; parser.skipChildren()) {
            parser.nextToken();
            if (name.equals("_id")) {
                id = parser.getText();
            } else if (name.equals("_source")) {
                fields = Value.fields(parser);
            }
        }
        if (id == null) {
            throw new IOException("A hit has no _id");
        }
        return new Hit(id, fields);
    }
}
