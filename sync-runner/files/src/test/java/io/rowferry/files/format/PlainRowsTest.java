package io.rowferry.files.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowferry.api.run.Json;
import io.rowferry.api.spec.Format;
import io.rowferry.engine.connector.StoredFile;
import io.rowferry.engine.failure.Failure;
import io.rowferry.engine.row.Cell;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the fast path to the library's rows, lines and refusals. */
class PlainRowsTest {
    private static final List<Format> FORMATS = Stream.of(
                    "{}",
                    "{'delimiter': ';', 'nullValue': 'N'}",
                    "{'delimiter': '\\t', 'quote': '~', 'nullValue': '\u00e9'}",
                    "{'quote': 'None'}")
            .map(json -> Json.read(json.replace('\'', '"'), Format.class))
            .toList();
    private static final String[] PLAIN = {"a", "bcd", " ", "N", "\u00e9", "\u8ba2", "\uD800\uDC00", "\uFEFF", "\0", "#"
    };
    private static final String[] MARKS = {"\"", "\"\"", "~", ",", ";", "\t", "\n", "\r\n", "\r"};
    /** Both sides of each border within UTF-8. */
    private static final byte[] BORDERS = HexFormat.of().parseHex("7f808f909fa0bfc0c1c2dfe0e1ecedeeeff0f1f3f4f5ff");

    private final Random random = new Random(Long.getLong("seed", 11));
    private final AtomicInteger handedOver = new AtomicInteger();

    @Test
    void readsAnyBytesAsTheLibraryDoes() throws IOException {
        int rounds = Integer.getInteger("rounds", 20_000);
        for (int round = 0; round < rounds; round++) {
            Format format = FORMATS.get(round % FORMATS.size());
            compare(file(format), format, 1 + random.nextInt(200));
        }
        assertThat(handedOver).hasValueBetween(rounds / 5, rounds * 4 / 5);
    }

    @Test
    void takesNoBytesThatAreNotUtf8() throws IOException {
        for (byte first : BORDERS) {
            for (byte second : BORDERS) {
                for (String tail : List.of("", "80", "bfbf", "c080", "80c0")) {
                    compare(HexFormat.of().parseHex("%02x%02x%s0a".formatted(first, second, tail)), Format.DEFAULT, 16);
                }
            }
        }
    }

    private byte[] file(Format format) throws IOException {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        String quote = String.valueOf(format.quoteOrDefault());
        for (int field = random.nextInt(12); field > 0; field--) {
            boolean quoted = format.hasQuotes() && random.nextInt(3) == 0;
            StringBuilder value = new StringBuilder();
            for (int i = random.nextInt(4); i > 0; i--) {
                String[] pieces = random.nextInt(quoted ? 2 : 25) == 0 ? MARKS : PLAIN;
                value.append(pieces[random.nextInt(pieces.length)]);
            }
            boolean honest = random.nextInt(20) > 0;
            file.write((quoted
                            ? quote + value.toString().replace(quote, honest ? quote + quote : quote) + quote
                            : value.toString())
                    .getBytes(UTF_8));
            if (random.nextInt(100) == 0) {
                file.write(BORDERS[random.nextInt(BORDERS.length)]);
            }
            file.write(List.of("\n", "\r\n", "\n", format.delimiterOrDefault(), "")
                    .get(
                            field == 1 && honest
                                    ? random.nextInt(2)
                                    : random.nextInt(10) > 0 ? 2 + random.nextInt(2) : random.nextInt(5))
                    .getBytes(UTF_8));
        }
        return file.toByteArray();
    }

    private void compare(byte[] file, Format format, int size) throws IOException {
        CsvDecoder decoder =
                new CsvDecoder(new Input(null, new StoredFile("t", 0, Instant.EPOCH), format, null, crc32c -> {}));
        InputStream in = new ByteArrayInputStream(file);
        List<String> fast = all(new CsvFastPath(in, format, size, (rest, lines) -> {
            handedOver.incrementAndGet();
            return decoder.rest(rest, lines);
        }));
        List<String> plain = all(decoder.rest(new ByteArrayInputStream(file), 0));
        String hex = HexFormat.of().formatHex(file);
        if (plain.contains("undecodable")) {
            // The library decodes ahead of its rows, so a fault in the quotes may be met first.
            assertThat(fast.get(fast.size() - 1)).as(hex).matches("undecodable|'t' has a quote.*");
        } else {
            assertThat(fast).as(hex).isEqualTo(plain);
        }
    }

    private static List<String> all(TabularText.Rows rows) throws IOException {
        List<String> found = new ArrayList<>();
        try {
            for (List<Cell> row = rows.next(); row != null; row = rows.next()) {
                found.add(rows.line() + " "
                        + row.stream()
                                .map(cell -> cell.isNull()
                                        ? "NULL"
                                        : "x" + HexFormat.of().formatHex(cell.copy()))
                                .toList());
            }
        } catch (Failure e) {
            found.add(e.getMessage());
        } catch (UncheckedIOException e) {
            assertThat(e).hasCauseInstanceOf(CharacterCodingException.class);
            found.add("undecodable");
        }
        return found;
    }
}
