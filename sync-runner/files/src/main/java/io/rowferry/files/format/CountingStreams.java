package io.rowferry.files.format;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.CRC32C;

/** Counts the bytes that pass, and takes their checksum. */
public final class CountingStreams extends FilterOutputStream {
    private final CRC32C checksum = new CRC32C();
    private long count;

    public CountingStreams(OutputStream out) {
        super(out);
    }

    public long crc32c() {
        return checksum.getValue();
    }

    public long count() {
        return count;
    }

    @Override
    public void write(int one) throws IOException {
        out.write(one);
        checksum.update(one);
        count++;
    }

    @Override
    public void write(byte[] bytes, int from, int length) throws IOException {
        out.write(bytes, from, length);
        checksum.update(bytes, from, length);
        count += length;
    }
}
