package io.rowferry.files.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowferry.api.spec.Format;
import io.rowferry.engine.row.Cell;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The fast path for CSV in UTF-8. Cells point into the file's own bytes, which are never decoded. It handles only rows
 * that are clearly well-formed. At the first other row it hands the rest of the file to the library, so it never has to
 * reject anything itself.
 */
final class CsvFastPath implements TabularText.Rows {
    /** Reads what is left of a file, whose earlier lines are counted. */
    @FunctionalInterface
    interface Rest {
        TabularText.Rows of(InputStream bytes, long lines) throws IOException;
    }

    private static final byte[] MARK = "\uFEFF".getBytes(UTF_8);
    private static final int DOUBT = -1;
    /** The line feed that ends every scan, and room to look ahead of it. */
    private static final int SPARE = 4;

    private final InputStream in;
    private final Rest rest;
    private final byte[] buffer;
    private final byte[] nothing;
    private final byte delimiter;
    private final byte quote;
    private final boolean[] stops = new boolean[256];
    private final List<Cell> cells = new ArrayList<>();
    private final List<Cell> doubled = new ArrayList<>();
    private TabularText.@Nullable Rows library;
    private int start;
    private int limit;
    private int count;
    private int breaks;
    private long line;
    private long lines;

    static boolean suits(Format format) {
        return format.encodingOrDefault().equals(UTF_8)
                && format.delimiterOrDefault().getBytes(UTF_8).length == 1
                && format.skipLinesOrDefault() == 0;
    }

    /** {@code size} is that of the longest row that it takes. */
    CsvFastPath(InputStream in, Format format, int size, Rest rest) {
        this.in = in;
        this.rest = rest;
        buffer = new byte[size + SPARE];
        buffer[0] = '\n';
        nothing = format.nullValueOrDefault().getBytes(UTF_8);
        delimiter = (byte) format.delimiterOrDefault().charAt(0);
        // Without quotes, 0xFF stands in for the quote, because no well-formed row has that byte.
        quote = (byte) (format.hasQuotes() ? format.quoteOrDefault() : 0xFF);
        Arrays.fill(stops, 0x80, 0x100, true);
        for (int stop : new int[] {delimiter, quote & 0xFF, '\r', '\n'}) {
            stops[stop] = true;
        }
    }

    @Override
    public @Nullable List<Cell> next() throws IOException {
        if (library != null) {
            return library.next();
        }
        int end = row();
        if (end == DOUBT) {
            refill();
            if (limit == 0) {
                return null;
            }
            end = row();
        }
        if (end == DOUBT) {
            library = rest.of(new SequenceInputStream(new ByteArrayInputStream(buffer, 0, limit), in), lines);
            return library.next();
        }
        start = end;
        line = lines + 1;
        lines = line + breaks;
        for (int i = 0; i < doubled.size(); i++) {
            undouble(doubled.get(i));
        }
        return cells.size() == count ? cells : cells.subList(0, count);
    }

    private void refill() throws IOException {
        limit -= start;
        System.arraycopy(buffer, start, buffer, 0, limit);
        start = 0;
        limit += in.readNBytes(buffer, limit, buffer.length - SPARE - limit);
        buffer[limit] = '\n';
    }

    /** Points the cells at the next row, and returns where the one after it starts. It changes no byte. */
    private int row() {
        byte[] bytes = buffer;
        int at = start;
        count = 0;
        breaks = 0;
        doubled.clear();
        while (count < Input.MAX_COLUMNS) {
            if (count == cells.size()) {
                cells.add(new Cell());
            }
            Cell cell = cells.get(count++);
            at = bytes[at] == quote && quote > 0 ? quoted(cell, at + 1) : bare(cell, at);
            if (at == DOUBT) {
                return DOUBT;
            }
            if (bytes[at] != delimiter) {
                at += bytes[at] == '\r' ? 1 : 0;
                return bytes[at] == '\n' && at < limit ? at + 1 : DOUBT;
            }
            at++;
        }
        return DOUBT;
    }

    private int bare(Cell cell, int from) {
        int to = stop(from);
        if (to - from == nothing.length && Arrays.equals(buffer, from, to, nothing, 0, nothing.length)) {
            cell.setNull();
        } else {
            cell.set(buffer, from, to);
        }
        return to;
    }

    private int quoted(Cell cell, int from) {
        boolean twice = false;
        for (int at = stop(from); at < limit && buffer[at] >= 0; at = stop(at + 1)) {
            if (buffer[at] == '\n') {
                breaks++;
            } else if (buffer[at] == '\r' && buffer[at + 1] != '\n') {
                return DOUBT;
            } else if (buffer[at] == quote && buffer[at + 1] == quote) {
                twice = true;
                at++;
            } else if (buffer[at] == quote) {
                cell.set(buffer, from, at);
                if (twice) {
                    doubled.add(cell);
                }
                return at + 1;
            }
        }
        return DOUBT;
    }

    /** The first delimiter, quote, line break or byte that starts no character. */
    private int stop(int from) {
        byte[] bytes = buffer;
        boolean[] stop = stops;
        for (int at = from, size; ; at += size) {
            while (!stop[bytes[at] & 0xFF]) {
                at++;
            }
            size = bytes[at] < 0 ? character(bytes, at) : 0;
            if (size == 0) {
                return at;
            }
        }
    }

    /** The length of the well-formed character of several bytes that starts here, or 0. */
    private static int character(byte[] bytes, int at) {
        int first = bytes[at] & 0xFF;
        int second = bytes[at + 1] & 0xFF;
        if (first < 0xC2
                || first > 0xF4
                || second < (first == 0xE0 ? 0xA0 : first == 0xF0 ? 0x90 : 0x80)
                || second > (first == 0xED ? 0x9F : first == 0xF4 ? 0x8F : 0xBF)) {
            return 0;
        }
        int size = first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4;
        return (size > 2 && (bytes[at + 2] & 0xC0) != 0x80) || (size > 3 && (bytes[at + 3] & 0xC0) != 0x80) ? 0 : size;
    }

    private void undouble(Cell cell) {
        int out = cell.from();
        for (int at = out; at < cell.to(); at += buffer[out - 1] == quote ? 2 : 1) {
            buffer[out++] = buffer[at];
        }
        cell.set(buffer, cell.from(), out);
    }

    /** Passes over a byte-order mark. False for a file that starts with a NUL, which may be in another encoding. */
    boolean begin() throws IOException {
        refill();
        start = Arrays.equals(buffer, 0, MARK.length, MARK, 0, MARK.length) ? MARK.length : 0;
        return IntStream.range(0, Math.min(limit, 8)).noneMatch(at -> buffer[at] == 0);
    }

    @Override
    public long line() {
        return library == null ? line : library.line();
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
