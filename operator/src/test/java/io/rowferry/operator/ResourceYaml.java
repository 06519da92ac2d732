package io.rowferry.operator;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.UncheckedIOException;

/** Values as users write them, so that a new field breaks no test. */
public final class ResourceYaml {
    private static final YAMLMapper MAPPER = new YAMLMapper();

    private ResourceYaml() {}

    /** Reads the inside of a flow mapping. */
    public static <T> T read(String fields, Class<T> type) {
        try {
            return MAPPER.readValue("{" + fields + "}", type);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
