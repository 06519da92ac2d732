package io.rowferry.engine.row;

import io.rowferry.api.run.PodEnvironment;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/**
 * A file in the temporary folder, which is deleted when it is closed. Every large temporary file of a run uses this
 * class.
 *
 * <p>On the command line, the file is unlinked as soon as it is open, so that not even a kill leaves it behind. In a
 * pod it keeps its name, because the kubelet counts only files that it can list, and Kubernetes removes the folder
 * anyway.
 */
public final class TemporaryFile implements Closeable {
    private static final boolean KEEP_NAMES = "true".equals(System.getenv(PodEnvironment.VISIBLE_TEMPORARY_FILES));

    private final Path path;
    private @Nullable FileChannel channel;

    public TemporaryFile() throws IOException {
        path = Files.createTempFile("rowferry-", ".tmp");
    }

    /** Opens the file at the first call, for reading and writing. */
    public FileChannel channel() throws IOException {
        if (channel == null) {
            channel = FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE);
            releaseName();
        }
        return channel;
    }

    /** Returns the path, for a library that opens the file by itself. Call {@link #releaseName} once it has. */
    public Path path() {
        return path;
    }

    /** Says that nobody will open the file by its name again. */
    public void releaseName() throws IOException {
        if (!KEEP_NAMES) {
            Files.deleteIfExists(path);
        }
    }

    @Override
    public void close() throws IOException {
        try {
            if (channel != null) {
                channel.close();
            }
        } finally {
            Files.deleteIfExists(path);
        }
    }
}
