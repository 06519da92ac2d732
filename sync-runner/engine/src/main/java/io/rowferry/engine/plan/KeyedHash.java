package io.rowferry.engine.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowferry.engine.row.Cell;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;

/**
 * HMAC-SHA-256 with one key, for any number of threads. The JDK's {@code Mac} hashes the two padded keys again for every
 * value, which doubles the work for a short one. This class hashes them once and copies the result.
 */
public final class KeyedHash {
    private static final int BLOCK = 64;

    private final MessageDigest inner;
    private final MessageDigest outer;

    KeyedHash(String key) {
        byte[] bytes = key.getBytes(UTF_8);
        byte[] block = Arrays.copyOf(bytes.length > BLOCK ? sha256().digest(bytes) : bytes, BLOCK);
        inner = startedWith(block, 0x36);
        outer = startedWith(block, 0x5c);
    }

    /** The 32 bytes for a value that is not NULL. */
    byte[] of(Cell value) {
        MessageDigest first = copy(inner);
        first.update(value.bytes(), value.from(), value.length());
        return copy(outer).digest(first.digest());
    }

    /** Tells this key from another in stored state, without giving it away. */
    String fingerprint() {
        Cell label = new Cell();
        label.set("\0rowferry mask key");
        return HexFormat.of().formatHex(of(label), 0, 8);
    }

    private static MessageDigest startedWith(byte[] key, int pad) {
        byte[] padded = new byte[BLOCK];
        for (int i = 0; i < BLOCK; i++) {
            padded[i] = (byte) (key[i] ^ pad);
        }
        MessageDigest digest = sha256();
        digest.update(padded);
        return digest;
    }

    private static MessageDigest copy(MessageDigest digest) {
        try {
            return (MessageDigest) digest.clone();
        } catch (CloneNotSupportedException e) {
            throw new IllegalStateException(e);
        }
    }

    private static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
