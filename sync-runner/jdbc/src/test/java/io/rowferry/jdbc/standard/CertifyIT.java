package io.rowferry.jdbc.standard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.rowferry.api.run.Json;
import io.rowferry.api.spec.ConnectionSpec;
import io.rowferry.api.spec.Credentials;
import io.rowferry.api.spec.Databases;
import io.rowferry.api.spec.Tls;
import io.rowferry.api.validation.ConnectionValidation;
import io.rowferry.engine.connector.Endpoint;
import java.io.File;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** What dev/certify runs: the suite against the first SyncConnection of a manifest. */
@EnabledIfSystemProperty(named = "certify", matches = ".+")
class CertifyIT extends DialectSuite {
    private List<JsonNode> documents;

    @Override
    Subject open() throws IOException {
        documents = new YAMLMapper()
                .readerFor(JsonNode.class)
                .<JsonNode>readValues(new File(System.getProperty("certify")))
                .readAll();
        JsonNode connection = documents.stream()
                .filter(document -> document.path("kind").asText().equals("SyncConnection"))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("The manifest has no SyncConnection"));
        ConnectionSpec spec = Json.MAPPER.convertValue(connection.path("spec"), ConnectionSpec.class);
        assertThat(ConnectionValidation.problems(spec)).isEmpty();
        assertThat(Databases.isSourceOnly(spec.type()) || spec.accessOrDefault() == ConnectionSpec.Access.READ_WRITE)
                .as("The suite creates tables, so the connection needs access: ReadWrite")
                .isTrue();
        Credentials login = spec.credentials();
        Tls.Ca ca = spec.tls() == null ? null : spec.tls().ca();
        return new Subject(
                new Endpoint(
                        "subject",
                        spec,
                        login == null
                                ? null
                                : Endpoint.typed(value("Secret", login.secretName(), login.usernameKeyOrDefault())),
                        login == null
                                ? null
                                : Endpoint.typed(value("Secret", login.secretName(), login.passwordKeyOrDefault())),
                        ca == null
                                ? null
                                : ca.secretName() == null
                                        ? value("ConfigMap", ca.configMapName(), ca.keyOrDefault())
                                        : value("Secret", ca.secretName(), ca.keyOrDefault())),
                Map.of());
    }

    private String value(String kind, String name, String key) {
        JsonNode holder = documents.stream()
                .filter(document -> document.path("kind").asText().equals(kind)
                        && document.at("/metadata/name").asText().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("The manifest has no " + kind + " " + name));
        String data = holder.path("data").path(key).asText();
        return holder.path("stringData")
                .path(key)
                .asText(
                        kind.equals("Secret")
                                ? new String(Base64.getMimeDecoder().decode(data), UTF_8)
                                : data);
    }
}
