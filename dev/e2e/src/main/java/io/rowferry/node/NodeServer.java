package io.rowferry.node;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.Executor;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManagerFactory;

/** The node's HTTPS port on loopback, which the API server calls for logs and for the sidecar webhook. */
final class NodeServer implements AutoCloseable {
    private static final String ALIAS = "node";

    /** The format demands a password. The file is deleted as soon as it has been read. */
    private static final String STORE_PASSWORD = "local-node";

    private final HttpsServer server;

    /** Starts to serve, and tells the API server where. */
    NodeServer(KubernetesClient client, NodeFolders folders, HttpHandler logs, Executor threads)
            throws IOException, InterruptedException, GeneralSecurityException {
        KeyStore keys = newKeyPair(folders.home());
        InetAddress loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
        server = HttpsServer.create(new InetSocketAddress(loopback, 0), 0);
        server.setHttpsConfigurator(
                new HttpsConfigurator(context(keys, client.getConfiguration().getCaCertData())) {
                    @Override
                    public void configure(HttpsParameters connection) {
                        // The API server shows its certificate when it asks for logs, and none when it calls a webhook.
                        SSLParameters parameters = getSSLContext().getDefaultSSLParameters();
                        parameters.setWantClientAuth(true);
                        connection.setSSLParameters(parameters);
                    }
                });
        server.createContext(ContainerLogs.PATH, logs);
        server.createContext(Sidecars.WEBHOOK_PATH, Sidecars::inject);
        server.setExecutor(threads);
        server.start();

        int port = server.getAddress().getPort();
        client.nodes().withName(LocalNode.NAME).delete();
        client.resource(nodeManifest(port)).create();
        String certificate = "-----BEGIN CERTIFICATE-----\n%s\n-----END CERTIFICATE-----\n"
                .formatted(Base64.getMimeEncoder()
                        .encodeToString(keys.getCertificate(ALIAS).getEncoded()));
        client.resource(Sidecars.webhookConfiguration(port, certificate.getBytes(StandardCharsets.US_ASCII)))
                .serverSideApply();
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private static String nodeManifest(int port) {
        return """
                apiVersion: v1
                kind: Node
                metadata: {name: %s}
                status:
                  addresses: [{type: InternalIP, address: 127.0.0.1}]
                  daemonEndpoints: {kubeletEndpoint: {Port: %d}}
                  conditions: [{type: Ready, status: "True"}]
                """.formatted(LocalNode.NAME, port);
    }

    private static KeyStore newKeyPair(Path home) throws IOException, InterruptedException, GeneralSecurityException {
        Path folder = Files.createTempDirectory(Files.createDirectories(home), "keys");
        Path file = folder.resolve("node.p12");
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
        command.addAll(List.of("-genkeypair", "-alias", ALIAS, "-keyalg", "EC", "-validity", "365"));
        command.addAll(List.of("-dname", "CN=local-node", "-ext", "san=ip:127.0.0.1"));
        command.addAll(List.of("-keystore", file.toString(), "-storepass", STORE_PASSWORD));
        try {
            Process keytool =
                    new ProcessBuilder(command).redirectErrorStream(true).start();
            String output = new String(keytool.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            if (keytool.waitFor() != 0) {
                throw new IOException("keytool could not make the node's key: " + output);
            }
            return KeyStore.getInstance(file.toFile(), STORE_PASSWORD.toCharArray());
        } finally {
            NodeFolders.delete(folder);
        }
    }

    private static SSLContext context(KeyStore keys, String clusterAuthority)
            throws IOException, GeneralSecurityException {
        var keyManagers = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keyManagers.init(keys, STORE_PASSWORD.toCharArray());
        KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
        trusted.load(null, null);
        trusted.setCertificateEntry(
                "cluster",
                CertificateFactory.getInstance("X.509")
                        .generateCertificate(
                                new ByteArrayInputStream(Base64.getDecoder().decode(clusterAuthority))));
        var trustManagers = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trustManagers.init(trusted);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keyManagers.getKeyManagers(), trustManagers.getTrustManagers(), null);
        return context;
    }
}
