package io.rowferry.streams.kafka;

import io.rowferry.engine.row.Cell;
import io.rowferry.engine.row.RowSink;
import io.rowferry.engine.row.SpillBuffer;
import java.nio.ByteBuffer;

/** The keys that end in a tombstone. They wait in a temporary file until the rows are written. */
final class Tombstones implements AutoCloseable {
    private static final int HEAD = 5;

    private final SpillBuffer file = new SpillBuffer();

    /** Takes a key in which nothing is NULL. */
    synchronized void add(Cell[] key) {
        for (Cell cell : key) {
            ByteBuffer bytes = ByteBuffer.allocate(HEAD + cell.length())
                    .put((byte) (cell.storage() == Cell.Storage.TEXT ? 1 : 0))
                    .putInt(cell.length())
                    .put(cell.bytes(), cell.from(), cell.length());
            file.append(bytes.flip());
        }
    }

    synchronized void passTo(int width, RowSink keys) {
        Cell[] key = Cell.row(width);
        for (long at = 0; at < file.size(); keys.accept(key)) {
            for (Cell cell : key) {
                ByteBuffer head = ByteBuffer.wrap(file.read(at, HEAD));
                cell.set(file.read(at + HEAD, head.getInt(1)));
                cell.storeAs(head.get(0) == 1 ? Cell.Storage.TEXT : Cell.Storage.STATIC);
                at += HEAD + cell.length();
            }
        }
    }

    @Override
    public synchronized void close() {
        file.close();
    }
}
