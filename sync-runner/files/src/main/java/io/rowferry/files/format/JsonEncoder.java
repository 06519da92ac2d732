package io.rowferry.files.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowferry.api.run.Json;
import io.rowferry.api.spec.Format;
import io.rowferry.engine.row.Cell;
import io.rowferry.engine.table.Column;
import io.rowferry.engine.table.Kind;
import io.rowferry.engine.value.Notation;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HexFormat;
import java.util.List;

/** Writes an object for each row. Numbers keep every digit. */
final class JsonEncoder extends TextEncoder {
    private static final byte[] NULL = "null".getBytes(UTF_8);

    private final byte[][] keys;

    JsonEncoder(Format format, List<Column> columns, OutputStream out) throws IOException {
        super(format, columns, out);
        keys = columns.stream()
                .map(column -> (Json.write(column.name()) + ":").getBytes(UTF_8))
                .toArray(byte[][]::new);
    }

    @Override
    public void write(Cell[] row) throws IOException {
        line.add('{');
        int start = line.size();
        for (int i = 0; i < kinds.length; i++) {
            // In a JSON column, null is a value. So SQL's NULL is written by leaving the key out.
            if (row[i].isNull() && kinds[i] == Kind.JSON) {
                continue;
            }
            if (line.size() > start) {
                line.add(',');
            }
            line.add(keys[i]);
            if (row[i].isNull()) {
                line.add(NULL);
            } else {
                value(kinds[i], spell(kinds[i], row[i]));
            }
        }
        line.add('}');
        endLine();
    }

    private void value(Kind kind, Cell value) {
        if (kind == Kind.JSON) {
            line.add(value.text().replace('\n', ' ').replace('\r', ' ').getBytes(UTF_8));
        } else if (kind == Kind.BOOLEAN
                || (kind.isNumber()
                        && (Notation.isPlainNumber(value, true) || Notation.PLAIN.number(value.text()) != null))) {
            line.add(value.bytes(), value.from(), value.to());
        } else {
            line.add('"');
            for (int i = 0; i < value.length(); i++) {
                byte b = value.at(i);
                if (b == '"' || b == '\\' || b == '\n') {
                    line.add('\\');
                    line.add(b == '\n' ? 'n' : b);
                } else if (b >= 0 && b < ' ') {
                    line.add(("\\u00" + HexFormat.of().toHexDigits(b)).getBytes(UTF_8));
                } else {
                    line.add(b);
                }
            }
            line.add('"');
        }
    }
}
