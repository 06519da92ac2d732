package io.rowferry.files.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** Bytes in UTF-8 that grow at their end, and are used again. */
final class LineBuffer {
    private byte[] bytes = new byte[1024];
    private int size;

    byte[] bytes() {
        return bytes;
    }

    int size() {
        return size;
    }

    void clear() {
        size = 0;
    }

    private void reserve(long more) {
        if (size + more > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.toIntExact(size + Math.max(more, size / 2)));
        }
    }

    void add(int one) {
        reserve(1);
        bytes[size++] = (byte) one;
    }

    void add(byte[] more) {
        if (more.length == 1) {
            add(more[0]);
        } else {
            add(more, 0, more.length);
        }
    }

    void add(byte[] more, int from, int to) {
        reserve(to - from);
        System.arraycopy(more, from, bytes, size, to - from);
        size += to - from;
    }

    void add(char[] chars, int from, int length) {
        reserve(length);
        byte[] out = bytes;
        int seen = 0;
        for (int i = 0; i < length; i++) {
            seen |= chars[from + i];
            out[size + i] = (byte) chars[from + i];
        }
        if (seen < 0x80) {
            size += length;
        } else {
            add(new String(chars, from, length).getBytes(UTF_8));
        }
    }
}
