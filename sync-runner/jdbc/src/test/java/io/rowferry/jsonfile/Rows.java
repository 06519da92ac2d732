package io.rowferry.jsonfile;

import io.rowferry.engine.row.Cell;
import io.rowferry.engine.row.RowRange;
import io.rowferry.engine.table.Column;
import io.rowferry.engine.table.Kind;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** Converts between cells and stored rows. A stored row maps column names to text, omits NULLs, and has bytes in hexadecimal. */
final class Rows {
    private Rows() {}

    /** Copies the rows, because the engine reuses their memory. */
    static void collect(Iterator<RowRange> ranges, List<Column> columns, List<Map<String, String>> into) {
        Cell[] cells = Cell.row(columns.size());
        ranges.forEachRemaining(range -> {
            for (int i = range.from(); i < range.to(); i++) {
                range.batch().read(i, cells, false);
                into.add(fromCells(cells, columns));
            }
        });
    }

    private static Map<String, String> fromCells(Cell[] cells, List<Column> columns) {
        Map<String, String> row = new HashMap<>();
        for (int i = 0; i < cells.length; i++) {
            Column column = columns.get(i);
            if (!cells[i].isNull()) {
                row.put(
                        column.name(),
                        holdsBytes(column) ? HexFormat.of().formatHex(cells[i].copy()) : cells[i].text());
            }
        }
        return row;
    }

    static Cell[] toCells(Map<String, String> row, List<Column> columns) {
        Cell[] cells = Cell.row(columns.size());
        for (int i = 0; i < cells.length; i++) {
            String value = row.get(columns.get(i).name());
            if (value == null) {
                cells[i].setNull();
            } else if (holdsBytes(columns.get(i))) {
                cells[i].set(HexFormat.of().parseHex(value));
            } else {
                cells[i].set(value);
            }
        }
        return cells;
    }

    private static boolean holdsBytes(Column column) {
        return column.type().kind() == Kind.BYTES;
    }
}
