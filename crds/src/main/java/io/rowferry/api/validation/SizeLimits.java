package io.rowferry.api.validation;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowferry.api.run.Json;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Refuses a spec that is far larger than any real one, before other checks spend time on it. */
public final class SizeLimits {
    /** Of one task or connection: the characters of all its names and values. */
    public static final int MAX_SIZE = 1 << 20;

    public static final int MAX_ENTRIES = 10_000;
    private static final int MAX_TEXT = 1024;

    /** The fields that hold SQL, keys or free text. They are limited only by the size of the whole spec. */
    private static final Set<String> LONG_TEXTS = Set.of(
            "query",
            "where",
            "overwriteWhere",
            "ddl",
            "preSql",
            "postSql",
            "expression",
            "value",
            "type",
            "variables",
            "description",
            "hostKey",
            "properties",
            "url");

    private SizeLimits() {}

    /** The first limit that a spec passes, if any. */
    public static Optional<Problem> problem(Object spec) {
        JsonNode tree = Json.MAPPER.valueToTree(spec);
        return field(tree, "", false)
                .or(() -> Optional.of(size(tree))
                        .filter(size -> size > MAX_SIZE)
                        .map(size -> tooLarge("The spec", size, "characters", MAX_SIZE)));
    }

    /** The characters of a tree's names and values, and one for each value. */
    public static long size(JsonNode tree) {
        long size = 1L + tree.asText().length();
        for (JsonNode value : tree) {
            size += size(value);
        }
        for (Map.Entry<String, JsonNode> field : tree.properties()) {
            size += field.getKey().length();
        }
        return size;
    }

    private static Optional<Problem> field(JsonNode node, String path, boolean mayBeLong) {
        if (node.size() > MAX_ENTRIES) {
            return Optional.of(tooLarge(path, node.size(), "entries", MAX_ENTRIES));
        }
        if (!mayBeLong && node.asText().length() > MAX_TEXT) {
            return Optional.of(tooLarge(path, node.asText().length(), "characters", MAX_TEXT));
        }
        Optional<Problem> found = Optional.empty();
        for (int i = 0; node.isArray() && i < node.size() && found.isEmpty(); i++) {
            found = field(node.get(i), path + "[" + i + "]", mayBeLong);
        }
        for (Map.Entry<String, JsonNode> field : node.properties()) {
            if (found.isEmpty()) {
                String name = field.getKey();
                found = field(
                        field.getValue(),
                        path.isEmpty() ? name : path + "." + name,
                        mayBeLong || LONG_TEXTS.contains(name));
            }
        }
        return found;
    }

    private static Problem tooLarge(String what, long size, String unit, int limit) {
        return Problem.invalid(what + " has " + size + " " + unit + ", and the limit is " + limit + ". Shorten it.");
    }
}
