package io.rowferry.testkit;

import io.rowferry.engine.connector.Endpoint;
import java.net.URI;
import java.util.Properties;
import org.gaul.s3proxy.BlobStores;
import org.gaul.s3proxy.S3Proxy;
import org.gaul.s3proxy.auth.AuthenticationType;
import org.gaul.s3proxy.blobstore.BlobStore;

/** S3Proxy in the test's own process. It has one empty bucket, {@code bucket}, and takes the secret key {@code right}. */
public final class S3Server {
    public static final String ACCESS_KEY = "id";

    private final S3Proxy proxy;

    public S3Server() throws Exception {
        BlobStore memory = BlobStores.create("transient", new Properties());
        memory.createContainer("bucket");
        proxy = S3Proxy.builder()
                .blobStore(memory)
                .endpoint(URI.create("http://127.0.0.1:0"))
                .awsAuthentication(AuthenticationType.AWS_V4, ACCESS_KEY, "right")
                .ignoreUnknownHeaders(true)
                .build();
        proxy.start();
    }

    public int getPort() {
        return proxy.getPort();
    }

    /** A connection with static credentials. The fields give its type, region and root. */
    public Endpoint endpoint(String fields, String secretKey) {
        return Endpoints.of(
                fields + ", endpoint: 'http://127.0.0.1:" + getPort()
                        + "', pathStyle: true, tls: {mode: Disable}, credentials: {secretName: s}",
                ACCESS_KEY,
                secretKey);
    }

    public void stop() throws Exception {
        proxy.stop();
    }
}
