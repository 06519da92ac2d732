package io.rowferry.lake.catalog;

import static java.util.Objects.requireNonNull;

import io.rowferry.api.run.Json;
import io.rowferry.api.run.NamedConnection;
import io.rowferry.api.spec.Catalog;
import io.rowferry.api.spec.Tls;
import io.rowferry.engine.connector.Endpoint;
import io.rowferry.engine.connector.TlsTrust;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import javax.net.ssl.HostnameVerifier;
import javax.net.ssl.SSLContext;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.rest.RESTClient;
import org.apache.iceberg.rest.RESTSessionCatalog;
import org.apache.iceberg.rest.RESTUtil;
import org.apache.iceberg.rest.auth.TLSConfigurer;
import org.jspecify.annotations.Nullable;

/** A REST catalog's client. Iceberg creates this class by name, to get the TLS trust from it. */
public final class RestServer implements TLSConfigurer {
    private static final String SPEC = "rowferry.spec";
    private static final String CA = "rowferry.ca";

    private @Nullable Endpoint endpoint;

    static RESTCatalog open(Endpoint endpoint, Storage storage) {
        Catalog spec = requireNonNull(endpoint.spec().catalog());
        Map<String, String> properties = new HashMap<>(endpoint.spec().propertiesOrDefault());
        properties.putAll(Map.of(
                CatalogProperties.URI,
                requireNonNull(spec.uri()),
                "rest-metrics-reporting-enabled",
                "false",
                // A long run logs in again, which every token server allows.
                "token-exchange-enabled",
                "false"));
        if (spec.warehouse() != null) {
            properties.put(CatalogProperties.WAREHOUSE_LOCATION, spec.warehouse());
        }
        String username = endpoint.username();
        if (username != null) {
            properties.put(
                    username.isEmpty() ? "token" : "credential",
                    (username.isEmpty() ? "" : username + ":") + endpoint.password());
        }
        RESTCatalog catalog = new RESTCatalog(config -> client(endpoint, config)) {
            @Override
            protected RESTSessionCatalog newSessionCatalog(Function<Map<String, String>, RESTClient> clients) {
                return new RESTSessionCatalog(clients, (session, config) -> storage);
            }
        };
        catalog.initialize(endpoint.name(), properties);
        return catalog;
    }

    /** The server may add to the settings and name another address, but it may not switch TLS off. */
    private static RESTClient client(Endpoint endpoint, Map<String, String> config) {
        String uri = requireNonNull(config.get(CatalogProperties.URI));
        if (!uri.startsWith("https://") && endpoint.spec().tlsModeOrDefault() != Tls.Mode.DISABLE) {
            throw TlsTrust.refused(endpoint, "the catalog names an address without TLS");
        }
        Map<String, String> settings = new HashMap<>(config);
        settings.putAll(Map.of(
                "rest.client.connection-timeout-ms", "10000",
                "rest.client.socket-timeout-ms", "120000",
                "rest.client.max-retries", "2"));
        if (endpoint.spec().tlsModeOrDefault() != Tls.Mode.DISABLE) {
            settings.put("rest.client.tls.configurer-impl", RestServer.class.getName());
            settings.put(SPEC, Json.write(new NamedConnection(endpoint.name(), endpoint.spec())));
            settings.compute(CA, (key, served) -> endpoint.ca());
        }
        return HTTPClient.builder(settings)
                .uri(uri)
                .withHeaders(RESTUtil.configHeaders(config))
                .build();
    }

    @Override
    public void initialize(Map<String, String> settings) {
        NamedConnection connection = Json.read(requireNonNull(settings.get(SPEC)), NamedConnection.class);
        endpoint = new Endpoint(connection.name(), connection.spec(), null, null, settings.get(CA));
    }

    @Override
    public SSLContext sslContext() {
        return TlsTrust.context(requireNonNull(endpoint));
    }

    @Override
    public @Nullable HostnameVerifier hostnameVerifier() {
        return requireNonNull(endpoint).spec().tlsModeOrDefault() == Tls.Mode.VERIFY_FULL
                ? null
                : (host, session) -> true;
    }
}
