package io.rowferry.cli.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/**
 * One object of a manifest.
 *
 * @param node the same as {@code json}, with its place in the file
 */
record Document(String file, Node node, JsonNode json) {
    String kind() {
        return json.path("kind").asText();
    }

    String name() {
        return json.at("/metadata/name").asText();
    }

    /** Empty if the manifest leaves it to kubectl. */
    String namespace() {
        return json.path("metadata").path("namespace").asText();
    }

    String place() {
        return place(List.of());
    }

    /** The file, and the line of a field or of the nearest one above it. */
    String place(List<Object> path) {
        Node at = node;
        int line = node.getStartMark().getLine();
        for (Object step : path) {
            if (at instanceof MappingNode mapping) {
                for (NodeTuple field : mapping.getValue()) {
                    if (field.getKeyNode() instanceof ScalarNode key
                            && key.getValue().equals(step)) {
                        line = key.getStartMark().getLine();
                        at = field.getValueNode();
                    }
                }
            } else if (at instanceof SequenceNode list
                    && step instanceof Integer index
                    && index < list.getValue().size()) {
                at = list.getValue().get(index);
                line = at.getStartMark().getLine();
            }
        }
        return file + ":" + (line + 1);
    }
}
