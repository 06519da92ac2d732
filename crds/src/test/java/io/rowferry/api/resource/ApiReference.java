package io.rowferry.api.resource;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowferry.api.run.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Writes docs/reference/api.md from the CRDs. */
final class ApiReference {
    private static final String HEAD = """
            # API reference

            The group and version are `rowferry.io/v1alpha1`. Every kind is namespaced, and `kubectl get rowferry` lists them all.
            Durations read `90s`, `5m`, `1h30m` or `7d`. `kubectl explain` shows the same text as this page, which
            `./mvnw -pl crds test -Dcrds.update` generates from the CRDs.
            """;
    private static final Set<String> KUBERNETES_TYPES =
            Set.of("affinity", "tolerations", "topologySpreadConstraints", "conditions");

    private ApiReference() {}

    static String generate(List<JsonNode> crds) {
        StringBuilder page = new StringBuilder(HEAD);
        JsonNode task = Json.MAPPER.createObjectNode();
        for (JsonNode crd : crds) {
            String kind = crd.at("/spec/names/kind").asText();
            JsonNode root = crd.at("/spec/versions/0/schema/openAPIV3Schema");
            page.append(
                    "\n## %s\n\n%s\n".formatted(kind, root.path("description").asText()));
            JsonNode spec = root.at("/properties/spec").deepCopy();
            if (kind.equals("SyncTask")) {
                page.append(
                        "\nThe task of a batch with `grouping: Together` also has that [batch's](#batchsynctask) `select` and `mappings`.\n");
                ((ObjectNode) spec.path("properties")).remove(List.of("select", "mappings"));
                task = spec;
            } else if (kind.equals("BatchSyncTask")) {
                page.append(
                        "\nIts spec and each of its mappings also take every field of a [SyncTask](#synctask)'s spec.\n");
                List<String> inherited = task.path("properties")
                        .propertyStream()
                        .map(Map.Entry::getKey)
                        .toList();
                ((ObjectNode) spec.at("/properties/mappings/items/properties")).remove(inherited);
                ((ObjectNode) spec.path("properties")).remove(inherited);
            }
            table(page, "spec", spec);
            table(page, "status", root.at("/properties/status"));
        }
        return page.toString();
    }

    private static void table(StringBuilder page, String title, JsonNode schema) {
        page.append("\n| `%s` | type | |\n|---|---|---|\n".formatted(title));
        rows(page, "", schema, new HashMap<>());
    }

    /** Fields that came before under another name are not listed again. */
    private static void rows(StringBuilder page, String prefix, JsonNode schema, Map<JsonNode, String> listed) {
        for (Map.Entry<String, JsonNode> field : schema.path("properties").properties()) {
            String path = prefix + field.getKey();
            JsonNode value = field.getValue();
            JsonNode inner = value.has("items") ? value.get("items") : value;
            String earlier = inner.has("properties") ? listed.putIfAbsent(inner.get("properties"), path) : null;
            String text = value.path("description")
                    .asText()
                    .replace("|", "\\|")
                    .replaceAll("[<*$]", "\\\\$0")
                    .replace('\n', ' ');
            page.append("| `%s` | %s | %s%s |\n"
                    .formatted(
                            path,
                            type(value),
                            text,
                            earlier == null ? "" : " Its fields are those of `" + earlier + "`."));
            if (earlier == null && !KUBERNETES_TYPES.contains(field.getKey())) {
                rows(page, path + (value.has("items") ? "[]." : "."), inner, listed);
            }
        }
    }

    private static String type(JsonNode schema) {
        if (schema.has("enum")) {
            return schema.get("enum")
                    .valueStream()
                    .map(word -> "`" + word.asText() + "`")
                    .collect(joining(", "));
        }
        if (schema.has("items")) {
            return "list of " + type(schema.get("items"));
        }
        if (schema.has("additionalProperties")) {
            return "map of " + type(schema.get("additionalProperties"));
        }
        return schema.path("format").asText().equals("date-time")
                ? "time"
                : schema.path("type").asText("integer or string");
    }
}
