package io.rowferry.engine.plan;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.rowferry.api.spec.Mask;
import io.rowferry.engine.table.ColumnType;
import io.rowferry.engine.table.Kind;
import io.rowferry.engine.table.Trait;
import java.nio.ByteBuffer;
import java.util.UUID;

/**
 * How a hash is written so that it fits a column. All columns that are wide enough get the same length, so that they can
 * still be joined. Users' stored rows depend on these forms staying as they are.
 *
 * @param length the number of characters or bytes that come from the hash; 0 or less if there is no room for any
 */
record HashShape(Form form, int length) {
    /** In characters of text, or in bytes. */
    static final int FULL_LENGTH = 16;

    /** With 55 bits, two among a million keys get one hash in one table out of 70,000. */
    private static final int MIN_BITS_OF_A_KEY = 55;

    /** Base32 in lower case, so that a collation that ignores case keeps all hashes apart. */
    private static final byte[] ALPHABET = "abcdefghijklmnopqrstuvwxyz234567".getBytes(US_ASCII);

    private static final byte[] DOMAIN = "@example.invalid".getBytes(US_ASCII);

    enum Form {
        TEXT,
        EMAIL,
        BYTES,
        UUID
    }

    /** The shape that fits both the source's column and the target's. */
    static HashShape of(Mask rule, ColumnType from, ColumnType to) {
        if (rule.with() == Mask.Method.EMAIL) {
            return new HashShape(Form.EMAIL, room(from, to, FULL_LENGTH + DOMAIN.length) - DOMAIN.length);
        }
        if (from.kind() == Kind.UUID || to.kind() == Kind.UUID) {
            return new HashShape(Form.UUID, FULL_LENGTH);
        }
        if (to.kind() == Kind.BYTES) {
            return new HashShape(Form.BYTES, to.has(Trait.FIXED) ? (int) to.size() : room(from, to, FULL_LENGTH));
        }
        return new HashShape(Form.TEXT, room(from, to, FULL_LENGTH));
    }

    private static int room(ColumnType from, ColumnType to, int wanted) {
        return (int) Math.min(
                from.size() == 0 ? wanted : Math.min(wanted, from.size()), to.size() == 0 ? wanted : to.size());
    }

    /** Whether different values can be relied on to get different results. */
    boolean identifiesRows() {
        return length * (form == Form.TEXT || form == Form.EMAIL ? 5 : 8) >= MIN_BITS_OF_A_KEY;
    }

    /** The type of the values that {@link #write} gives. */
    ColumnType type() {
        return ColumnType.of(
                switch (form) {
                    case TEXT, EMAIL -> Kind.TEXT;
                    case BYTES -> Kind.BYTES;
                    case UUID -> Kind.UUID;
                });
    }

    byte[] write(byte[] hash) {
        return switch (form) {
            case TEXT -> base32(hash, 0);
            case EMAIL -> {
                byte[] address = base32(hash, DOMAIN.length);
                System.arraycopy(DOMAIN, 0, address, length, DOMAIN.length);
                yield address;
            }
            case BYTES -> repeated(hash);
            case UUID -> uuid(ByteBuffer.wrap(hash));
        };
    }

    private byte[] base32(byte[] hash, int spare) {
        byte[] text = new byte[length + spare];
        for (int i = 0; i < length; i++) {
            int bit = 5 * i;
            int pair = (hash[bit / 8] & 0xFF) << 8 | (hash[bit / 8 + 1] & 0xFF);
            text[i] = ALPHABET[(pair >> (11 - bit % 8)) & 31];
        }
        return text;
    }

    private byte[] repeated(byte[] hash) {
        byte[] bytes = new byte[length];
        for (int i = 0; i < length; i++) {
            bytes[i] = hash[i % hash.length];
        }
        return bytes;
    }

    /** It has the version and variant of a random UUID, which is what applications most often check for. */
    private static byte[] uuid(ByteBuffer hash) {
        long high = (hash.getLong() & ~0xF000L) | 0x4000L;
        long low = (hash.getLong() & (-1L >>> 2)) | Long.MIN_VALUE;
        return new UUID(high, low).toString().getBytes(US_ASCII);
    }
}
