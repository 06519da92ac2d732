package io.rowferry.operator.pods;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.api.model.KeyToPathBuilder;
import io.fabric8.kubernetes.api.model.VolumeProjection;
import io.fabric8.kubernetes.api.model.VolumeProjectionBuilder;
import io.rowferry.api.run.NamedConnection;
import io.rowferry.api.spec.ConnectionSpec;
import io.rowferry.api.spec.Credentials;
import io.rowferry.api.spec.MaskKey;
import io.rowferry.api.spec.Tls;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The keys of Secrets and ConfigMaps that a connection names, as files in a folder. No other key reaches a pod. */
final class ConnectionFiles {
    private ConnectionFiles() {}

    static List<VolumeProjection> of(NamedConnection named, String folder) {
        ConnectionSpec connection = named.spec();
        List<VolumeProjection> files = new ArrayList<>();
        Credentials login = connection.credentials();
        if (login != null) {
            files.add(secretKey(login.secretName(), login.usernameKeyOrDefault(), folder + "/username"));
            files.add(secretKey(login.secretName(), login.passwordKeyOrDefault(), folder + "/password"));
        }
        Tls.Ca ca = connection.tls() == null ? null : connection.tls().ca();
        if (ca != null && ca.secretName() != null) {
            files.add(secretKey(ca.secretName(), ca.keyOrDefault(), folder + "/ca.crt"));
        } else if (ca != null) {
            files.add(configMapKey(requireNonNull(ca.configMapName()), ca.keyOrDefault(), folder + "/ca.crt"));
        }
        MaskKey maskKey = connection.maskKey();
        if (maskKey != null) {
            files.add(secretKey(maskKey.secretName(), maskKey.keyOrDefault(), folder + "/mask-key"));
        }
        if (named.storage() != null) {
            files.addAll(of(named.storage(), NamedConnection.storageFolder(folder)));
        }
        return files;
    }

    private static VolumeProjection secretKey(@Nullable String name, String key, String path) {
        return new VolumeProjectionBuilder()
                .withNewSecret()
                .withName(name)
                .withItems(new KeyToPathBuilder().withKey(key).withPath(path).build())
                .endSecret()
                .build();
    }

    static VolumeProjection configMapKey(String name, String key, String path) {
        return new VolumeProjectionBuilder()
                .withNewConfigMap()
                .withName(name)
                .withItems(new KeyToPathBuilder().withKey(key).withPath(path).build())
                .endConfigMap()
                .build();
    }
}
