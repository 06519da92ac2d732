package io.rowferry.files.format;

import io.rowferry.engine.row.Cell;
import io.rowferry.engine.row.RowSink;
import io.rowferry.engine.table.Column;
import io.rowferry.engine.table.ColumnType;
import io.rowferry.engine.table.Kind;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;

/** Reads any file as rows of one mebibyte each, so that it can be throttled, counted and verified like a table. */
public final class BinaryDecoder implements Decoder {
    /** Tells the files of a run apart, as a partition's column does. */
    public static final String FILE = "file";

    private static final int CHUNK = 1 << 20;

    private final Input input;

    BinaryDecoder(Input input) {
        this.input = input;
    }

    static Encoder encoder(OutputStream out) {
        return new Encoder() {
            @Override
            public void write(Cell[] row) throws IOException {
                out.write(row[1].bytes(), row[1].from(), row[1].length());
            }

            @Override
            public void close() throws IOException {
                out.close();
            }
        };
    }

    @Override
    public List<Column> columns() {
        return List.of(
                Column.of("offset", ColumnType.of(Kind.INTEGER, 64, 0), true),
                Column.of("content", ColumnType.of(Kind.BYTES), true));
    }

    @Override
    public void read(List<Column> columns, RowSink rows) throws IOException {
        Cell[] both = Cell.row(2);
        Cell[] row = columns.stream()
                .map(column -> both[column.name().equals("offset") ? 0 : 1])
                .toArray(Cell[]::new);
        byte[] chunk = new byte[CHUNK];
        try (InputStream in = input.bytes()) {
            long offset = 0;
            for (int length = CHUNK; length == CHUNK; offset += length) {
                length = in.readNBytes(chunk, 0, CHUNK);
                both[0].set(String.valueOf(offset));
                both[1].set(chunk, 0, length);
                rows.accept(row);
            }
        }
    }
}
