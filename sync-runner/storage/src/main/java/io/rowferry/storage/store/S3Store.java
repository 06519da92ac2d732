package io.rowferry.storage.store;

import static java.util.Objects.requireNonNullElse;

import io.rowferry.api.spec.FilePaths;
import io.rowferry.engine.connector.Endpoint;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;

/** A bucket of S3, of COS, or of another server with their interface. It uses only the calls that all of them have. */
final class S3Store implements FileStore {
    private static final long COPIED_PART = 256L << 20;

    /** The metadata by which {@link #create} knows its own object. Two attempts may write the same bytes. */
    private static final String WRITER = "rowferry-writer";

    private final Bucket bucket;
    private final Map.Entry<String, String> noOverwrite;
    private int writers = 1;

    private S3Store(Endpoint endpoint) {
        bucket = new Bucket(endpoint);
        noOverwrite = Bucket.noOverwrite(endpoint.spec());
    }

    static FileStore open(Endpoint endpoint) {
        return new S3Store(endpoint);
    }

    /** A prefix always exists. A missing bucket fails here, which it would not in a request for one file. */
    @Override
    public boolean hasRoot() throws IOException {
        try {
            bucket.call(
                    "",
                    () -> bucket.s3.listObjectsV2(list ->
                            list.bucket(bucket.name).prefix(bucket.prefix).maxKeys(1)));
        } catch (AccessDeniedException e) {
            // Only a bucket that exists can deny the request.
        }
        return true;
    }

    @Override
    public List<Entry> list(String folder) throws IOException {
        String start = bucket.prefix + (folder.isEmpty() ? "" : folder + "/");
        return bucket.call(folder, () -> {
            List<Entry> entries = new ArrayList<>();
            for (var page : bucket.s3.listObjectsV2Paginator(
                    list -> list.bucket(bucket.name).prefix(start).delimiter("/"))) {
                page.commonPrefixes()
                        .forEach(below -> entries.add(new Entry(
                                below.prefix().substring(start.length()).replace("/", ""), true, 0, Instant.EPOCH)));
                page.contents()
                        .forEach(file -> entries.add(new Entry(
                                file.key().substring(start.length()),
                                false,
                                file.size(),
                                file.lastModified().truncatedTo(ChronoUnit.SECONDS))));
            }
            entries.removeIf(entry ->
                    (entry.name().isEmpty() && !entry.folder()) || entry.name().contains("/"));
            return entries;
        });
    }

    @Override
    public Optional<Entry> stat(String path) throws IOException {
        return head(path)
                .map(head -> new Entry(FilePaths.name(path), false, head.contentLength(), head.lastModified()));
    }

    private Optional<HeadObjectResponse> head(String path) throws IOException {
        try {
            return Optional.of(bucket.call(
                    path,
                    () -> bucket.s3.headObject(get -> get.bucket(bucket.name).key(bucket.prefix + path))));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    @Override
    public InputStream read(String path, long offset) throws IOException {
        var body = bucket.call(
                path,
                () -> bucket.s3.getObject(get -> get.bucket(bucket.name)
                        .key(bucket.prefix + path)
                        .range(offset == 0 ? null : "bytes=" + offset + "-")));
        return new FilterInputStream(body) {
            private long left = requireNonNullElse(body.response().contentLength(), 0L);

            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
            }

            /** Checks the length, because Java's HTTP client ends a body that breaks off as if it were complete. */
            @Override
            public int read(byte[] bytes, int from, int length) throws IOException {
                int count = in.read(bytes, from, length);
                if (count < 0 && left > 0) {
                    throw new IOException("the download broke off");
                }
                left -= Math.max(0, count);
                return count;
            }

            @Override
            public void close() throws IOException {
                if (left > 0) {
                    body.abort();
                }
                in.close();
            }
        };
    }

    @Override
    public OutputStream write(String path) {
        return new S3Upload(bucket, path, writers);
    }

    @Override
    public void useWriters(int count) {
        writers = count;
    }

    /** The server copies, and the new object appears whole. */
    @Override
    public void move(String from, String to) throws IOException {
        long size = stat(from).orElseThrow(() -> new NoSuchFileException(from)).size();
        if (size <= COPIED_PART) {
            bucket.call(
                    to,
                    () -> bucket.s3.copyObject(copy -> copy.sourceBucket(bucket.name)
                            .sourceKey(bucket.prefix + from)
                            .destinationBucket(bucket.name)
                            .destinationKey(bucket.prefix + to)));
        } else {
            String id = bucket.begin(to);
            List<String> tags = new ArrayList<>();
            for (long at = 0; at < size; at += COPIED_PART) {
                String range = "bytes=" + at + "-" + (Math.min(size, at + COPIED_PART) - 1);
                tags.add(bucket.call(
                                to,
                                () -> bucket.s3.uploadPartCopy(copy -> copy.sourceBucket(bucket.name)
                                        .sourceKey(bucket.prefix + from)
                                        .copySourceRange(range)
                                        .destinationBucket(bucket.name)
                                        .destinationKey(bucket.prefix + to)
                                        .uploadId(id)
                                        .partNumber(tags.size() + 1)))
                        .copyPartResult()
                        .eTag());
            }
            bucket.complete(to, id, tags);
        }
        delete(from);
    }

    @Override
    public boolean create(String path, byte[] content) throws IOException {
        // Some servers ignore the condition.
        if (stat(path).isPresent()) {
            return false;
        }
        String writer = UUID.randomUUID().toString();
        try {
            bucket.call(
                    path,
                    () -> bucket.s3.putObject(
                            put -> put.bucket(bucket.name)
                                    .key(bucket.prefix + path)
                                    .contentMD5(Bucket.md5(content, content.length))
                                    .metadata(Map.of(WRITER, writer))
                                    .overrideConfiguration(
                                            request -> request.putHeader(noOverwrite.getKey(), noOverwrite.getValue())),
                            Bucket.body(content, content.length)));
            return true;
        } catch (FileAlreadyExistsException e) {
            // The client repeats a request whose answer was lost, and the server then refuses it because of the first.
            return head(path)
                    .filter(head -> writer.equals(head.metadata().get(WRITER)))
                    .isPresent();
        }
    }

    @Override
    public void delete(String path) throws IOException {
        bucket.call(
                path,
                () -> bucket.s3.deleteObject(
                        delete -> delete.bucket(bucket.name).key(bucket.prefix + path)));
    }

    @Override
    public void deleteFolder(String folder) throws IOException {
        // Uploads outside Rowferry's own folders may belong to somebody else.
        if (!("/" + folder).contains("/" + FilePaths.OWN_FOLDER + "/")) {
            return;
        }
        try {
            for (var upload : bucket.call(
                            folder,
                            () -> bucket.s3.listMultipartUploads(
                                    list -> list.bucket(bucket.name).prefix(bucket.prefix + folder + "/")))
                    .uploads()) {
                if (upload.key().startsWith(bucket.prefix + folder + "/")) {
                    bucket.call(
                            folder,
                            () -> bucket.s3.abortMultipartUpload(abort ->
                                    abort.bucket(bucket.name).key(upload.key()).uploadId(upload.uploadId())));
                }
            }
        } catch (FileSystemException e) {
            // Without the right to list uploads, they are left to the bucket's life-cycle rules.
        }
    }

    @Override
    public void close() {
        bucket.s3.close();
    }
}
