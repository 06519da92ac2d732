package io.rowferry.operator.cluster;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.deser.std.StringDeserializer;
import com.fasterxml.jackson.databind.module.SimpleModule;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Builds the operator's API client. */
public final class Clients {
    private Clients() {}

    /** Managed fields would double the caches. An update that leaves them out keeps the stored ones. */
    @JsonIgnoreProperties("managedFields")
    private interface WithoutManagedFields {}

    /** Most of the caches' bytes are strings that every task, Job and pod repeats, such as labels and reasons. */
    private static final class SharedStrings extends StringDeserializer {
        private static final long serialVersionUID = 1;
        private static final int MAX_LENGTH = 256;

        @Override
        public @Nullable String deserialize(JsonParser parser, DeserializationContext context) throws IOException {
            String text = super.deserialize(parser, context);
            return text != null && text.length() <= MAX_LENGTH ? text.intern() : text;
        }
    }

    public static KubernetesClientBuilder builder(Config config) {
        ObjectMapper mapper = new ObjectMapper()
                .registerModule(new SimpleModule("shared-strings").addDeserializer(String.class, new SharedStrings()))
                .addMixIn(ObjectMeta.class, WithoutManagedFields.class)
                // During an upgrade the CRDs may be newer than this process, and one object must not end a watch.
                .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
        config.setUserAgent("rowferry-operator");
        return new KubernetesClientBuilder()
                .withConfig(config)
                .withKubernetesSerialization(new KubernetesSerialization(mapper, true));
    }
}
