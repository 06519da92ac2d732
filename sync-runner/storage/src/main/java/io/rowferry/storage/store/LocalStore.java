package io.rowferry.storage.store;

import static java.util.Objects.requireNonNull;

import io.rowferry.engine.connector.Endpoint;
import io.rowferry.engine.failure.DiskFull;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A folder of the runner's own file system. Links are followed as long as they stay below the root. */
final class LocalStore implements FileStore {
    private final Path root;

    LocalStore(Endpoint endpoint) {
        root = Path.of(requireNonNull(endpoint.spec().root())).toAbsolutePath();
    }

    private Path resolve(String path) throws IOException {
        Path file = root.resolve(path);
        if (Files.exists(root) && !existingPart(file).toRealPath().startsWith(root.toRealPath())) {
            throw new AccessDeniedException(path, null, "a link leads out of the root");
        }
        return file;
    }

    private static Path existingPart(Path file) {
        return Files.exists(file) ? file : existingPart(requireNonNull(file.getParent()));
    }

    private Path place(String path) throws IOException {
        Path file = resolve(path);
        if (!Files.isDirectory(requireNonNull(file.getParent()))) {
            Files.createDirectories(file.getParent());
        }
        return file;
    }

    @Override
    public boolean hasRoot() {
        return Files.exists(root);
    }

    @Override
    public List<Entry> list(String folder) throws IOException {
        List<Entry> entries = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(resolve(folder))) {
            for (Path file : files) {
                // Links to folders are skipped, because a wildcard could follow them in circles.
                entry(file)
                        .filter(entry -> !entry.folder() || !Files.isSymbolicLink(file))
                        .ifPresent(entries::add);
            }
        } catch (NoSuchFileException | NotDirectoryException e) {
            return List.of();
        }
        return entries;
    }

    private static Optional<Entry> entry(Path file) throws IOException {
        try {
            var is = Files.readAttributes(file, BasicFileAttributes.class);
            return is.isOther()
                    ? Optional.empty()
                    : Optional.of(new Entry(
                            String.valueOf(file.getFileName()),
                            is.isDirectory(),
                            is.size(),
                            is.lastModifiedTime().toInstant()));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    @Override
    public Optional<Entry> stat(String path) throws IOException {
        Path file = resolve(path);
        // Only some versions of Java fail by themselves here. Others report the file as missing.
        if (!Files.isDirectory(existingPart(requireNonNull(file.getParent())))) {
            throw new FileSystemException(path, null, "a file is in the place of one of its folders");
        }
        return entry(file).filter(entry -> !entry.folder());
    }

    @Override
    public InputStream read(String path, long offset) throws IOException {
        return Channels.newInputStream(FileChannel.open(resolve(path)).position(offset));
    }

    @Override
    public OutputStream write(String path) throws IOException {
        return new BufferedOutputStream(new SyncedFileOutput(FileChannel.open(
                place(path),
                StandardOpenOption.CREATE,
                StandardOpenOption.WRITE,
                StandardOpenOption.TRUNCATE_EXISTING,
                LinkOption.NOFOLLOW_LINKS)));
    }

    @Override
    public void move(String from, String to) throws IOException {
        Files.move(resolve(from), place(to), StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public boolean create(String path, byte[] content) throws IOException {
        Path draft = resolve(draft(path, content));
        try {
            try {
                Files.createLink(resolve(path), draft);
            } catch (FileSystemException | UnsupportedOperationException e) {
                // Some volumes do not support hard links. A plain move also refuses a name that is taken, though not
                // atomically.
                Files.move(draft, resolve(path));
            }
            return true;
        } catch (FileAlreadyExistsException e) {
            return false;
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    @Override
    public void delete(String path) throws IOException {
        Files.deleteIfExists(resolve(path));
    }

    @Override
    public void deleteFolder(String folder) throws IOException {
        try {
            delete(folder);
        } catch (DirectoryNotEmptyException e) {
            // The folder is not empty, so it stays.
        }
    }

    @Override
    public boolean isFull() {
        return Files.isWritable(root) && root.toFile().getUsableSpace() < DiskFull.MIN_FREE_BYTES;
    }

    @Override
    public void close() {}
}
