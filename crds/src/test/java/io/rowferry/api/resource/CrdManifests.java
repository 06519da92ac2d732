package io.rowferry.api.resource;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.crdv2.generator.CRDGenerator;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.rowferry.api.expansion.Expansion;
import io.rowferry.api.spec.Schedule;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Generates the CRDs from the resource classes, and adds what cannot stand on the spec types: they are shared with
 * mappings, where nothing is required and CEL costs too much.
 */
final class CrdManifests {
    private static final YAMLMapper YAML = YAMLMapper.builder()
            .enable(YAMLGenerator.Feature.MINIMIZE_QUOTES)
            .enable(YAMLGenerator.Feature.ALWAYS_QUOTE_NUMBERS_AS_STRINGS)
            .disable(YAMLGenerator.Feature.WRITE_DOC_START_MARKER)
            .disable(YAMLGenerator.Feature.SPLIT_LINES)
            .build();

    private CrdManifests() {}

    static String generate(Class<? extends HasMetadata> kind, File scratch) throws IOException {
        new CRDGenerator()
                .customResourceClasses(List.of(kind))
                .inOutputDir(scratch)
                .generate();
        JsonNode crd = YAML.readTree(new File(scratch, HasMetadata.getFullResourceName(kind) + "-v1.yml"));
        ObjectNode version = (ObjectNode) crd.at("/spec/versions/0");
        columnsInDeclaredOrder(version.withArrayProperty("additionalPrinterColumns"), kind);
        ObjectNode root = (ObjectNode) version.at("/schema/openAPIV3Schema");
        root.put("description", kind.getAnnotation(JsonClassDescription.class).value());
        require(root, "spec");
        field(root, "spec").put("description", "What you ask for.");
        // kstatus takes a resource without a status for a healthy one.
        field(root, "status")
                .put("description", "What the operator has seen and done.")
                .putObject("default")
                .put("observedGeneration", -1);
        rules(kind, field(root, "spec"));
        if (kind == BatchSyncTask.class) {
            // Earlier releases stored text where there now is an object, and the API server must still hand that over.
            field(field(root, "status"), "requests")
                    .putObject("additionalProperties")
                    .put("x-kubernetes-preserve-unknown-fields", true);
        }
        boundIntegers(
                ((ParameterizedType) kind.getGenericSuperclass()).getActualTypeArguments()[0], field(root, "spec"));
        return "# Generated from " + kind.getSimpleName() + ".java by: ./mvnw -pl crds test -Dcrds.update\n"
                + YAML.writeValueAsString(crd);
    }

    private static void rules(Class<?> kind, ObjectNode spec) {
        if (kind == SyncConnection.class) {
            require(spec, "type");
            require(field(spec, "credentials"), "secretName");
            exactlyOne(field(field(spec, "tls"), "ca"), "secretName", "configMapName");
            return;
        }
        if (kind == SyncResourceGroup.class) {
            require((ObjectNode) field(spec, "volumes").get("items"), "claimName", "mountPath");
            require((ObjectNode) field(spec, "env").get("items"), "name", "value");
            require(field(spec, "scratch"), "size");
            ObjectNode spread =
                    (ObjectNode) field(spec, "topologySpreadConstraints").get("items");
            require(spread, "maxSkew", "topologyKey", "whenUnsatisfiable");
            boundIntegers(Integer.class, field(spread, "maxSkew"));
            boundIntegers(Integer.class, field(spread, "minDomains"));
            field(spec, "affinity")
                    .findValues("weight")
                    .forEach(weight -> boundIntegers(Integer.class, (ObjectNode) weight));
            return;
        }
        numbersAsText(spec);
        if (kind == SyncTask.class) {
            require(spec, "source", "target");
            require(field(spec, "source"), "connection");
            require(field(spec, "target"), "connection", "mode");
            rule(
                    spec,
                    "has(self.select) || has(self.mappings) || " + count("source.table", "source.query", "source.path")
                            + " == 1",
                    "in source, give exactly one of table, query, path");
        } else {
            rule(spec, "has(self.select) || has(self.mappings)", "give select, mappings or both");
            field(spec, "mappings").put("maxItems", Expansion.MAX_MAPPINGS);
            numbersAsText((ObjectNode) field(spec, "mappings").get("items"));
        }
        field(spec, "after").put("maxItems", 100);
        exactlyOne((ObjectNode) field(spec, "after").get("items"), "task", "batch");
        atMostOne(field(spec, "schedule"), Schedule.KINDS.toArray(String[]::new));
    }

    /** Text that people also write as a bare whole number. */
    private static void numbersAsText(ObjectNode task) {
        for (String path : List.of(
                "incremental/properties/initialValue",
                "columns/properties/map/items/properties/value",
                "columns/properties/mask/items/properties/value",
                "columns/properties/maskIfPresent/items/properties/value",
                "channel/properties/rateLimit/properties/bytesPerSecond",
                "target/properties/operation/properties/insert/items",
                "target/properties/operation/properties/update/items",
                "target/properties/operation/properties/delete/items",
                "variables/additionalProperties")) {
            ObjectNode schema = (ObjectNode) task.at("/properties/" + path);
            schema.remove("type");
            schema.put("x-kubernetes-int-or-string", true);
        }
    }

    /** One stored number that the operator cannot read would end its watch of every namespace. */
    private static void boundIntegers(Type type, ObjectNode schema) {
        if (type.equals(Integer.class)) {
            schema.put("format", "int32").put("minimum", Integer.MIN_VALUE).put("maximum", Integer.MAX_VALUE);
        } else if (type instanceof ParameterizedType list && schema.has("items")) {
            boundIntegers(list.getActualTypeArguments()[0], (ObjectNode) schema.get("items"));
        } else if (type instanceof Class<?> record && record.isRecord()) {
            for (RecordComponent component : record.getRecordComponents()) {
                boundIntegers(component.getGenericType(), field(schema, component.getName()));
            }
        }
    }

    private static void columnsInDeclaredOrder(ArrayNode columns, Class<?> kind) {
        Map<String, JsonNode> byName = new HashMap<>();
        columns.forEach(column -> byName.put(column.get("name").asText(), column));
        columns.removeAll();
        for (AdditionalPrinterColumn column : kind.getAnnotationsByType(AdditionalPrinterColumn.class)) {
            columns.add(byName.get(column.name()));
        }
    }

    private static ObjectNode field(ObjectNode schema, String name) {
        return (ObjectNode) schema.get("properties").get(name);
    }

    private static void require(ObjectNode schema, String... names) {
        Arrays.stream(names).forEach(schema.withArrayProperty("required")::add);
    }

    private static void exactlyOne(ObjectNode schema, String... names) {
        rule(schema, count(names) + " == 1", "give exactly one of " + String.join(", ", names));
    }

    private static void atMostOne(ObjectNode schema, String... names) {
        rule(schema, count(names) + " <= 1", "give only one of " + String.join(", ", names));
    }

    private static String count(String... names) {
        return Arrays.stream(names)
                .map(name -> "(has(self." + name + ") ? 1 : 0)")
                .collect(Collectors.joining(" + "));
    }

    private static void rule(ObjectNode schema, String rule, String message) {
        schema.withArrayProperty("x-kubernetes-validations")
                .addObject()
                .put("rule", rule)
                .put("message", message);
    }
}
