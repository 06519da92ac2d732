package io.rowferry.node;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.DownwardAPIVolumeFile;
import io.fabric8.kubernetes.api.model.KeyToPath;
import io.fabric8.kubernetes.api.model.KeyToPathBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.ServiceAccountTokenProjection;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeProjection;
import io.fabric8.kubernetes.api.model.authentication.TokenRequestBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes a folder for each volume of a pod. The files are written once, when the container starts. */
final class Volumes {
    private final KubernetesClient client;
    private final PodFields fields;
    private final NodeFolders folders;
    private final String namespace;

    Volumes(KubernetesClient client, PodFields fields, NodeFolders folders) {
        this.client = client;
        this.fields = fields;
        this.folders = folders;
        this.namespace = fields.pod().getMetadata().getNamespace();
    }

    Path prepare(Volume volume) throws IOException, CannotStart {
        if (volume.getPersistentVolumeClaim() != null) {
            return Files.createDirectories(
                    folders.claim(namespace, volume.getPersistentVolumeClaim().getClaimName()));
        }
        Path folder = Files.createDirectories(folders.volumes(fields.pod()).resolve(volume.getName()));
        if (volume.getSecret() != null) {
            var source = volume.getSecret();
            writeSecret(folder, source.getSecretName(), source.getItems(), source.getOptional());
        } else if (volume.getConfigMap() != null) {
            var source = volume.getConfigMap();
            writeConfigMap(folder, source.getName(), source.getItems(), source.getOptional());
        } else if (volume.getDownwardAPI() != null) {
            writeFields(folder, volume.getDownwardAPI().getItems());
        } else if (volume.getProjected() != null) {
            for (VolumeProjection projection :
                    requireNonNullElse(volume.getProjected().getSources(), List.<VolumeProjection>of())) {
                project(folder, projection);
            }
        } else if (volume.getEmptyDir() == null && volume.getEphemeral() == null) {
            throw CannotStart.mount(volume.getName(), "the local node does not know this kind of volume");
        }
        return folder;
    }

    private void project(Path folder, VolumeProjection projection) throws IOException, CannotStart {
        if (projection.getSecret() != null) {
            var source = projection.getSecret();
            writeSecret(folder, source.getName(), source.getItems(), source.getOptional());
        } else if (projection.getConfigMap() != null) {
            var source = projection.getConfigMap();
            writeConfigMap(folder, source.getName(), source.getItems(), source.getOptional());
        } else if (projection.getDownwardAPI() != null) {
            writeFields(folder, projection.getDownwardAPI().getItems());
        } else if (projection.getServiceAccountToken() != null) {
            writeToken(folder, projection.getServiceAccountToken());
        } else {
            throw cannotMount(folder, "the local node does not know this kind of projection");
        }
    }

    private void writeSecret(Path folder, String name, List<KeyToPath> items, @Nullable Boolean optional)
            throws IOException, CannotStart {
        Secret secret = client.secrets().inNamespace(namespace).withName(name).get();
        boolean required = !Boolean.TRUE.equals(optional);
        if (secret != null) {
            writeKeys(folder, decode(secret.getData()), items, required, "secret");
        } else if (required) {
            throw cannotMount(folder, "secret \"%s\" not found".formatted(name));
        }
    }

    private void writeConfigMap(Path folder, String name, List<KeyToPath> items, @Nullable Boolean optional)
            throws IOException, CannotStart {
        ConfigMap map =
                client.configMaps().inNamespace(namespace).withName(name).get();
        boolean required = !Boolean.TRUE.equals(optional);
        if (map != null) {
            Map<String, byte[]> data = decode(map.getBinaryData());
            map.getData().forEach((key, text) -> data.put(key, text.getBytes(StandardCharsets.UTF_8)));
            writeKeys(folder, data, items, required, "config");
        } else if (required) {
            throw cannotMount(folder, "configmap \"%s\" not found".formatted(name));
        }
    }

    private static void writeKeys(
            Path folder, Map<String, byte[]> data, List<KeyToPath> items, boolean required, String kind)
            throws IOException, CannotStart {
        List<KeyToPath> wanted = items.isEmpty()
                ? data.keySet().stream()
                        .map(key -> new KeyToPathBuilder()
                                .withKey(key)
                                .withPath(key)
                                .build())
                        .toList()
                : items;
        for (KeyToPath item : wanted) {
            byte[] value = data.get(item.getKey());
            if (value != null) {
                write(folder.resolve(item.getPath()), value);
            } else if (required) {
                throw cannotMount(folder, "references non-existent %s key: %s".formatted(kind, item.getKey()));
            }
        }
    }

    private void writeFields(Path folder, List<DownwardAPIVolumeFile> items) throws IOException, CannotStart {
        for (DownwardAPIVolumeFile item : items) {
            if (item.getFieldRef() == null) {
                throw cannotMount(folder, "the local node does not know resourceFieldRef");
            }
            String value = fields.read(item.getFieldRef().getFieldPath());
            write(folder.resolve(item.getPath()), value.getBytes(StandardCharsets.UTF_8));
        }
    }

    private void writeToken(Path folder, ServiceAccountTokenProjection projection) throws IOException {
        var pod = fields.pod();
        var request = new TokenRequestBuilder()
                .withNewSpec()
                .withAudiences(projection.getAudience() == null ? List.of() : List.of(projection.getAudience()))
                .withExpirationSeconds(projection.getExpirationSeconds())
                .withNewBoundObjectRef(
                        "v1",
                        "Pod",
                        pod.getMetadata().getName(),
                        pod.getMetadata().getUid())
                .endSpec()
                .build();
        String token = client.serviceAccounts()
                .inNamespace(namespace)
                .withName(pod.getSpec().getServiceAccountName())
                .tokenRequest(request)
                .getStatus()
                .getToken();
        write(folder.resolve(projection.getPath()), token.getBytes(StandardCharsets.UTF_8));
    }

    private static Map<String, byte[]> decode(Map<String, String> encoded) {
        Map<String, byte[]> data = new HashMap<>();
        encoded.forEach((key, value) -> data.put(key, Base64.getDecoder().decode(value)));
        return data;
    }

    private static void write(Path file, byte[] content) throws IOException {
        Files.createDirectories(file.getParent());
        Files.write(file, content);
    }

    private static CannotStart cannotMount(Path folder, String cause) {
        return CannotStart.mount(folder.getFileName().toString(), cause);
    }
}
