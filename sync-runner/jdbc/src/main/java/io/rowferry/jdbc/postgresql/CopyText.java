package io.rowferry.jdbc.postgresql;

import io.rowferry.engine.row.Cell;
import io.rowferry.engine.table.Column;
import io.rowferry.engine.table.Kind;
import java.util.HexFormat;
import java.util.List;

/** Parses the lines of a text COPY in place, which works because decoding never makes a value longer. */
final class CopyText {
    private static final byte[] DIGITS = {'0', '1'};

    private final Kind[] kinds;
    private final Cell[] cells;

    CopyText(List<Column> columns) {
        kinds = columns.stream().map(column -> column.type().kind()).toArray(Kind[]::new);
        cells = Cell.row(kinds.length);
    }

    /** The line ends with its newline. The cells point into it. */
    Cell[] parse(byte[] line) {
        int last = line.length - 1;
        int at = 0;
        for (int i = 0; i < cells.length; i++) {
            int start = at;
            boolean escaped = false;
            for (byte b; at < last && (b = line[at]) != '\t'; at++) {
                escaped |= b == '\\';
            }
            int end = at++;
            if (escaped && end - start == 2 && line[start + 1] == 'N') {
                cells[i].setNull();
            } else if (kinds[i] == Kind.BOOLEAN) {
                int digit = line[start] == 't' ? 1 : 0;
                cells[i].set(DIGITS, digit, digit + 1);
            } else if (kinds[i] == Kind.BYTES) {
                cells[i].set(line, start, unhex(line, start, end));
            } else if (kinds[i] == Kind.INSTANT) {
                cells[i].set(line, start, dropOffset(line, end));
            } else {
                cells[i].set(line, start, escaped ? unescape(line, start, end) : end);
            }
        }
        return cells;
    }

    private static int unescape(byte[] line, int start, int end) {
        int out = start;
        for (int at = start; at < end; at++) {
            byte b = line[at];
            if (b == '\\') {
                b = switch (line[++at]) {
                    case 'b' -> '\b';
                    case 'f' -> '\f';
                    case 'n' -> '\n';
                    case 'r' -> '\r';
                    case 't' -> '\t';
                    case 'v' -> 11;
                    default -> line[at];
                };
            }
            line[out++] = b;
        }
        return out;
    }

    /** The digits follow two backslashes and an x. */
    private static int unhex(byte[] line, int start, int end) {
        int out = start;
        for (int at = start + 3; at < end; at += 2) {
            line[out++] = (byte) (HexFormat.fromHexDigit(line[at]) << 4 | HexFormat.fromHexDigit(line[at + 1]));
        }
        return out;
    }

    /** The session is in UTC, so an instant ends in "+00" or "+00 BC", unless it is infinity. */
    private static int dropOffset(byte[] line, int end) {
        if (line[end - 1] == 'C') {
            System.arraycopy(line, end - 3, line, end - 6, 3);
        }
        return line[end - 1] == 'y' ? end : end - 3;
    }
}
