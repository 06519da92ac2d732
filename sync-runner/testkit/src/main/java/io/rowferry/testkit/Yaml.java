package io.rowferry.testkit;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.rowferry.api.run.Json;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Reads the fields of a manifest as tests write them: as the inside of a YAML flow mapping. */
public final class Yaml {
    private static final YAMLMapper MAPPER = new YAMLMapper();

    private Yaml() {}

    public static <T> T parse(String fields, Class<T> type) {
        return Json.MAPPER.convertValue(tree(fields), type);
    }

    static ObjectNode tree(String fields) {
        try {
            return (ObjectNode) MAPPER.readTree("{" + fields + "}");
        } catch (IOException e) {
            throw new UncheckedIOException(fields, e);
        }
    }

    /** Changes the first object: objects merge field by field, and any other value replaces the old one. */
    static ObjectNode merge(ObjectNode into, ObjectNode over) {
        over.properties()
                .forEach(field -> into.set(
                        field.getKey(),
                        field.getValue() instanceof ObjectNode fields
                                        && into.get(field.getKey()) instanceof ObjectNode old
                                ? merge(old, fields)
                                : field.getValue()));
        return into;
    }
}
