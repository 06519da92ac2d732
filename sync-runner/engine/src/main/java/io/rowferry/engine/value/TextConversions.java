package io.rowferry.engine.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.rowferry.engine.row.Cell;
import io.rowferry.engine.table.ColumnType;
import io.rowferry.engine.table.Kind;
import io.rowferry.engine.table.Trait;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.CharacterCodingException;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;

/** Conversions into text, enums, bytes and UUIDs. */
final class TextConversions {
    private static final Pattern UUID_FORM = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());
    private static final long EVERY_BYTE = 0x0101010101010101L;

    private TextConversions() {}

    /** Writes a value of any kind as text, without losing any of it. */
    static Conversion render(ColumnType from, ColumnType to) {
        return switch (from.kind()) {
            case BOOLEAN -> cell -> cell.set(cell.at(0) == '1' ? "true" : "false");
            case FLOAT -> cell -> cell.set(NumberConversions.shortest(Float.parseFloat(cell.text())));
            case INSTANT -> cell -> cell.set(cell.text().replaceFirst("(\\d)( BC)?$", "$1+00:00$2"));
            case BYTES -> TextConversions::requireUtf8;
            case TEXT -> from.has(Trait.FIXED) && to.has(Trait.FIXED) ? TextConversions::dropPadding : Conversion.NONE;
            default -> Conversion.NONE;
        };
    }

    static void dropPadding(Cell cell) {
        int length = cell.length();
        while (length > 0 && cell.at(length - 1) == ' ') {
            length--;
        }
        cell.set(cell.bytes(), cell.from(), cell.from() + length);
    }

    static void requireUtf8(Cell cell) throws DirtyValue {
        try {
            UTF_8.newDecoder().decode(ByteBuffer.wrap(cell.bytes(), cell.from(), cell.length()));
        } catch (CharacterCodingException e) {
            throw new DirtyValue("its bytes are not text in UTF-8");
        }
    }

    /** Encoded like a character in UTF-8, a surrogate is the byte ED followed by a byte of A0 or more. */
    static void requireNoSurrogates(Cell cell) throws DirtyValue {
        if (holds(cell, 0xED)) {
            requireUtf8(cell);
        }
    }

    static void requireMapped(Cell cell) throws DirtyValue {
        if (cell.length() > 0 && cell.at(0) == 0 && cell.text().startsWith(Trait.UNMAPPED_MARK)) {
            throw new DirtyValue(
                    "its character set has no Unicode for one of its characters; an expression can give its bytes");
        }
    }

    static Conversion fit(ColumnType from, ColumnType to) {
        boolean nul = !to.has(Trait.NUL) && (from.has(Trait.NUL) || from.kind() == Kind.BYTES);
        boolean padded = to.has(Trait.FIXED) && !(from.kind() == Kind.TEXT && from.has(Trait.FIXED));
        long size = to.covers(from) ? 0 : to.size();
        // The standard's character(n) gives its values back padded, so it keeps a text that fills it. MySQL's char(n)
        // does not.
        boolean keepsPadding = to.declared().startsWith("character(");
        if (!nul && !padded && size == 0) {
            return Conversion.NONE;
        }
        return cell -> {
            if (nul && holds(cell, 0)) {
                throw new DirtyValue("the text holds a NUL character, which the target cannot store");
            }
            if (size > 0 && cell.length() > size && characters(cell) > size) {
                throw new DirtyValue("the text is longer than " + to.declared() + " allows");
            }
            if (padded
                    && cell.length() > 0
                    && cell.at(cell.length() - 1) == ' '
                    && !(keepsPadding && characters(cell) == to.size())) {
                throw new DirtyValue("the text ends in a space, which " + to.declared() + " takes for padding");
            }
        };
    }

    /** Returns true if the value contains this byte. It runs for most text, so it tests eight bytes at a time. */
    private static boolean holds(Cell cell, int wanted) {
        byte[] bytes = cell.bytes();
        int i = cell.from();
        for (; i + Long.BYTES <= cell.to(); i += Long.BYTES) {
            long word = (long) WORD.get(bytes, i) ^ (wanted * EVERY_BYTE);
            if (((word - EVERY_BYTE) & ~word & (EVERY_BYTE << 7)) != 0) {
                return true;
            }
        }
        for (; i < cell.to(); i++) {
            if (bytes[i] == (byte) wanted) {
                return true;
            }
        }
        return false;
    }

    private static int characters(Cell cell) {
        int count = 0;
        for (int i = 0; i < cell.length(); i++) {
            count += (cell.at(i) & 0xC0) == 0x80 ? 0 : 1;
        }
        return count;
    }

    /** Accepts only an exact label. MySQL would take '2' for the second label, and 'RED' for 'red'. */
    static Conversion label(ColumnType to) {
        Set<String> labels = Set.copyOf(to.labels());
        return cell -> {
            String text = cell.text();
            boolean known = to.has(Trait.MANY)
                    ? text.equals(to.labels().stream()
                            .filter(List.of(text.split(",", -1))::contains)
                            .collect(joining(",")))
                    : labels.contains(text);
            if (!known) {
                throw new DirtyValue("it is not one of the column's labels, as the column spells and orders them");
            }
        };
    }

    static Conversion fitBytes(ColumnType to) {
        return to.size() == 0
                ? Conversion.NONE
                : cell -> {
                    if (cell.length() > to.size() || (to.has(Trait.FIXED) && cell.length() < to.size())) {
                        throw new DirtyValue("the number of bytes does not suit " + to.declared());
                    }
                };
    }

    static void uuid(Cell cell) throws DirtyValue {
        if (!UUID_FORM.matcher(cell.text()).matches()) {
            throw new DirtyValue("the text is not a UUID");
        }
    }

    /** Turns a UUID into its 16 bytes, in the order in which they are written. Any other text stays as it is. */
    static void uuidAsBytes(Cell cell) {
        if (cell.length() == 36 && UUID_FORM.matcher(cell.text()).matches()) {
            cell.set(HexFormat.of().parseHex(cell.text().replace("-", "")));
        }
    }

    static void bytesAsUuid(Cell cell) throws DirtyValue {
        if (cell.length() == 16) {
            ByteBuffer bytes = ByteBuffer.wrap(cell.bytes(), cell.from(), 16);
            cell.set(new UUID(bytes.getLong(), bytes.getLong()).toString());
        } else if (!UUID_FORM.matcher(cell.text()).matches()) {
            throw new DirtyValue("a UUID has 16 bytes, and this value has another number");
        }
    }
}
