package io.rowferry.engine.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** Hashes some texts into 32 hexadecimal digits. The result is part of stored state, so it must never change. */
public final class Fingerprint {
    /** Copying a digest is several times as quick as looking one up. */
    private static final MessageDigest FRESH = lookUp();

    private Fingerprint() {}

    public static String of(String... parts) {
        MessageDigest sha = sha256();
        for (String part : parts) {
            sha.update((part.length() + ":" + part).getBytes(UTF_8));
        }
        return HexFormat.of().formatHex(sha.digest(), 0, 16);
    }

    static MessageDigest sha256() {
        try {
            return (MessageDigest) FRESH.clone();
        } catch (CloneNotSupportedException e) {
            return lookUp();
        }
    }

    private static MessageDigest lookUp() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
