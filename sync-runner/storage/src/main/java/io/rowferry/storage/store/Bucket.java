package io.rowferry.storage.store;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.rowferry.api.failure.Reason;
import io.rowferry.api.spec.ConnectionSpec;
import io.rowferry.api.spec.ConnectionType;
import io.rowferry.api.spec.FilePaths;
import io.rowferry.engine.connector.Endpoint;
import io.rowferry.engine.connector.TlsTrust;
import io.rowferry.engine.failure.Failure;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.TrustManager;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.utils.Md5Utils;

/** The client of one bucket, and what its errors mean. */
final class Bucket {
    private final Endpoint endpoint;
    final S3Client s3;
    final String name;
    final String prefix;

    Bucket(Endpoint endpoint) {
        this.endpoint = endpoint;
        ConnectionSpec spec = endpoint.spec();
        String[] root = FilePaths.clean(requireNonNull(spec.root())).split("/", 2);
        name = root[0];
        prefix = root.length == 1 ? "" : root[1] + "/";
        TrustManager[] trust = TlsTrust.managers(endpoint);
        S3ClientBuilder builder = S3Client.builder()
                .httpClientBuilder(UrlConnectionHttpClient.builder()
                        .tlsTrustManagersProvider(() -> trust)
                        .connectionTimeout(Duration.ofSeconds(10))
                        .socketTimeout(Duration.ofMinutes(2)))
                .defaultsMode(DefaultsMode.STANDARD)
                .region(Region.of(requireNonNullElse(spec.region(), "us-east-1")))
                .forcePathStyle(Boolean.TRUE.equals(spec.pathStyle()))
                .serviceConfiguration(settings -> settings.chunkedEncodingEnabled(false))
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED);
        if (spec.endpoint() != null || spec.type() == ConnectionType.COS) {
            builder.endpointOverride(
                    URI.create(requireNonNullElse(spec.endpoint(), "https://cos." + spec.region() + ".myqcloud.com")));
        }
        if (spec.credentials() != null) {
            if (requireNonNull(endpoint.username()).isBlank()
                    || requireNonNull(endpoint.password()).isBlank()) {
                throw Root.refusedLogin(endpoint);
            }
            builder.credentialsProvider(StaticCredentialsProvider.create(
                    AwsBasicCredentials.create(endpoint.username(), endpoint.password())));
        }
        s3 = builder.build();
    }

    /** The header that keeps a request from replacing an object. Tencent's COS and Alibaba's OSS each have their own. */
    static Map.Entry<String, String> noOverwrite(ConnectionSpec spec) {
        if (spec.type() == ConnectionType.COS) {
            return Map.entry("x-cos-forbid-overwrite", "true");
        }
        return requireNonNullElse(spec.endpoint(), "").matches("(?i)https?://[^/]+\\.aliyuncs\\.com(:\\d+)?/?")
                ? Map.entry("x-oss-forbid-overwrite", "true")
                : Map.entry("If-None-Match", "*");
    }

    <T> T call(String path, Supplier<T> request) throws IOException {
        try {
            return request.get();
        } catch (S3Exception e) {
            String code = e.awsErrorDetails() == null
                    ? ""
                    : requireNonNullElse(e.awsErrorDetails().errorCode(), "");
            if (Set.of("InvalidAccessKeyId", "SignatureDoesNotMatch", "ExpiredToken")
                    .contains(code)) {
                throw Root.refusedLogin(endpoint);
            }
            if (code.equals("NoSuchBucket") || e.statusCode() == 301) {
                throw new Failure(
                        Reason.DATABASE_MISSING,
                        endpoint + " has no bucket '" + name + "'. Create it, or check root and region.");
            }
            throw switch (e.statusCode()) {
                case 403 ->
                    new AccessDeniedException(path, null, "the server refuses these credentials that (HTTP 403)");
                case 404 -> new NoSuchFileException(path);
                case 409, 412 -> new FileAlreadyExistsException(path);
                default -> new FileSystemException(null, null, "HTTP " + e.statusCode() + " " + code);
            };
        } catch (SdkException | UncheckedIOException e) {
            for (Throwable cause = e; cause != null; cause = cause.getCause()) {
                if (cause instanceof SSLHandshakeException) {
                    throw TlsTrust.refused(endpoint, cause.getMessage());
                }
            }
            throw new IOException(e.getMessage(), e);
        }
    }

    static RequestBody body(byte[] bytes, int length) {
        return RequestBody.fromContentProvider(
                () -> new ByteArrayInputStream(bytes, 0, length), length, "application/octet-stream");
    }

    /** A bucket with Object Lock takes no object or part without a checksum. MD5 is the one that every server knows. */
    static String md5(byte[] bytes, int length) {
        try {
            return Md5Utils.md5AsBase64(new ByteArrayInputStream(bytes, 0, length));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void put(String path, byte[] bytes, int length) throws IOException {
        call(
                path,
                () -> s3.putObject(
                        put -> put.bucket(name).key(prefix + path).contentMD5(md5(bytes, length)),
                        body(bytes, length)));
    }

    String begin(String path) throws IOException {
        return call(
                        path,
                        () -> s3.createMultipartUpload(
                                upload -> upload.bucket(name).key(prefix + path)))
                .uploadId();
    }

    void complete(String path, String id, List<String> tags) throws IOException {
        List<CompletedPart> parts = IntStream.range(0, tags.size())
                .mapToObj(i -> CompletedPart.builder()
                        .partNumber(i + 1)
                        .eTag(tags.get(i))
                        .build())
                .toList();
        call(
                path,
                () -> s3.completeMultipartUpload(upload ->
                        upload.bucket(name).key(prefix + path).uploadId(id).multipartUpload(all -> all.parts(parts))));
    }
}
