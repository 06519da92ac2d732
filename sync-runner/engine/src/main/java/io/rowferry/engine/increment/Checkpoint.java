package io.rowferry.engine.increment;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowferry.api.run.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where the last run of an incremental task left off. It is stored as the entry {@code increment}, in one JSON object
 * that has these fields and, under the strategy's name, the strategy's position.
 *
 * @param definition see {@link DefinitionFingerprint}
 * @param generation the generation of the table that the rows went into
 * @param filled true if any row has gone into that table
 * @param mapping for an Upsert, what decided the values of its rows
 */
public record Checkpoint(
        String definition,
        long generation,
        boolean filled,
        @Nullable List<String> mapping,
        ObjectNode positions) {
    static final String KEY = "increment";

    /** The name under which a strategy stores its position, and the record that Jackson makes of it. */
    public record Key<T>(String name, Class<T> type) {}

    private record Fields(
            String definition,
            long generation,
            boolean filled,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            List<String> mapping) {}

    private static final List<String> FIELDS = List.of("definition", "generation", "filled", "mapping");

    /** Throws an IllegalArgumentException if the text has another form. */
    static Checkpoint parse(String json) {
        ObjectNode all = Json.read(json, ObjectNode.class);
        Fields fields = Json.MAPPER.convertValue(all.deepCopy().retain(FIELDS), Fields.class);
        ObjectNode positions = all.remove(FIELDS);
        if (positions.valueStream().filter(position -> !position.isNull()).count() > 1) {
            throw new IllegalArgumentException(
                    "A checkpoint has one position, and this has " + positions.size() + " unknown fields.");
        }
        return new Checkpoint(fields.definition(), fields.generation(), fields.filled(), fields.mapping(), positions);
    }

    String toJson() {
        ObjectNode all = Json.MAPPER.valueToTree(new Fields(definition, generation, filled, mapping));
        return Json.write(all.setAll(positions));
    }

    public <T> Checkpoint with(Key<T> key, T position) {
        return new Checkpoint(
                definition,
                generation,
                filled,
                mapping,
                Json.MAPPER.createObjectNode().set(key.name(), Json.MAPPER.valueToTree(position)));
    }

    /** Throws an IllegalArgumentException if the position has another form. */
    <T> @Nullable T position(Key<T> key) {
        return positions.hasNonNull(key.name())
                ? Json.MAPPER.convertValue(positions.get(key.name()), key.type())
                : null;
    }
}
