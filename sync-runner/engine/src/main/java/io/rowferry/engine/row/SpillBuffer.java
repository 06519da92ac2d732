package io.rowferry.engine.row;

import io.rowferry.engine.failure.DiskFull;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;

/** Bytes in a {@link TemporaryFile}, which is made when first used. */
public final class SpillBuffer implements AutoCloseable {
    private @Nullable TemporaryFile file;
    private long size;

    private interface Use<T> {
        T of(FileChannel file) throws IOException;
    }

    public long size() {
        return size;
    }

    /** Appends the bytes, and returns the position at which they start. */
    public long append(ByteBuffer bytes) {
        long at = size;
        write(bytes, at);
        return at;
    }

    public void write(ByteBuffer bytes, long at) {
        resize(Math.max(size, at + bytes.limit()));
        while (bytes.hasRemaining()) {
            use(open -> open.write(bytes, at + bytes.position()));
        }
    }

    private void resize(long newSize) {
        SpareDisk.IN_USE.addAndGet(newSize - size);
        size = newSize;
    }

    public byte[] read(long at, int length) {
        return use(open -> Channels.newInputStream(open.position(at)).readNBytes(length));
    }

    /**
     * Grows the file to this length with zeros, and maps it. The zeros are really written, because a disk that fills up
     * under a mapped file would crash the run.
     */
    public ByteBuffer map(long length) {
        ByteBuffer zeros = ByteBuffer.allocate(1 << 16);
        while (size < length) {
            append(zeros.clear());
        }
        return use(open -> open.map(FileChannel.MapMode.READ_WRITE, 0, length));
    }

    private <T> T use(Use<T> use) {
        try {
            if (file == null) {
                file = new TemporaryFile();
            }
            return use.of(file.channel());
        } catch (IOException e) {
            throw DiskFull.ofTemporaryFile(e);
        }
    }

    @Override
    public void close() {
        resize(0);
        if (file != null) {
            try {
                file.close();
            } catch (IOException e) {
                throw DiskFull.ofTemporaryFile(e);
            }
        }
    }
}
