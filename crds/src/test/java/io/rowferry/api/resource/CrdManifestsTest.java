package io.rowferry.api.resource;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CrdManifestsTest {
    static List<Class<? extends HasMetadata>> kinds() {
        return List.of(SyncConnection.class, SyncTask.class, BatchSyncTask.class, SyncResourceGroup.class);
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void theCommittedManifestIsWhatTheTypesGenerate(Class<? extends HasMetadata> kind, @TempDir File scratch)
            throws IOException {
        String manifest = CrdManifests.generate(kind, scratch);
        assertCurrent(file(kind), manifest);
        // The chart has a copy, because Helm warns of every symbolic link.
        assertCurrent(Path.of("../helm/rowferry/files").resolve(file(kind)), manifest);
    }

    @Test
    void theCommittedSchemasAndReferenceAreWhatTheTypesGenerate(@TempDir File scratch) throws IOException {
        List<JsonNode> crds = new ArrayList<>();
        for (Class<? extends HasMetadata> kind : kinds()) {
            JsonNode crd = new YAMLMapper().readTree(CrdManifests.generate(kind, scratch));
            assertCurrent(
                    Path.of("schemas", HasMetadata.getSingular(kind) + "_v1alpha1.json"), JsonSchemas.generate(crd));
            crds.add(crd);
        }
        assertCurrent(Path.of("../docs/reference/api.md"), ApiReference.generate(crds));
    }

    private static void assertCurrent(Path file, String generated) throws IOException {
        if (Boolean.getBoolean("crds.update")) {
            Files.writeString(file, generated);
        }
        assertThat(Files.readString(file).equals(generated))
                .as("%s is current; if not, run ./mvnw -pl crds test -Dcrds.update", file)
                .isTrue();
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void everyFieldIsDescribedAndNoFieldOfASpecHasADefault(Class<? extends HasMetadata> kind, @TempDir File scratch)
            throws IOException {
        JsonNode root = new YAMLMapper()
                .readTree(CrdManifests.generate(kind, scratch))
                .at("/spec/versions/0/schema/openAPIV3Schema");
        assertThat(undescribed("", root))
                .as("but for Kubernetes' own types")
                .allMatch(path -> path.matches("\\.spec\\.(affinity|tolerations|topologySpreadConstraints)\\..*"));
        assertThat(root.at("/properties/spec").findValues("default")).isEmpty();
    }

    private static List<String> undescribed(String path, JsonNode schema) {
        List<String> found = new ArrayList<>();
        for (Map.Entry<String, JsonNode> field : (schema.has("items") ? schema.get("items") : schema)
                .path("properties")
                .properties()) {
            if (!field.getValue().has("description")) {
                found.add(path + "." + field.getKey());
            }
            found.addAll(undescribed(path + "." + field.getKey(), field.getValue()));
        }
        return found;
    }

    private static Path file(Class<? extends HasMetadata> kind) {
        return Path.of(HasMetadata.getPlural(kind) + ".yaml");
    }
}
