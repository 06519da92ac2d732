package io.rowferry.engine.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowferry.engine.table.Column;
import io.rowferry.engine.table.Kind;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row that cannot arrive unchanged.
 *
 * @param cause why, as a clause that quotes no value
 * @param values the row as a JSON object
 */
public record DirtyRow(@Nullable String column, String cause, String values) {
    /** Keeps a row with a huge value small enough for a log line and for one statement. */
    private static final int LONGEST_VALUE = 16 * 1024;

    public static DirtyRow of(@Nullable String column, String cause, List<Column> columns, Cell[] row) {
        return new DirtyRow(column, cause, json(columns, row).toString());
    }

    /** Formats a row for people to read: text as it is, bytes in hexadecimal, and long values cut short. */
    public static ObjectNode json(List<Column> columns, Cell[] row) {
        ObjectNode json = JsonNodeFactory.instance.objectNode();
        for (int i = 0; i < columns.size(); i++) {
            json.put(columns.get(i).name(), show(columns.get(i), row[i]));
        }
        return json;
    }

    private static @Nullable String show(Column column, Cell cell) {
        if (cell.isNull()) {
            return null;
        }
        int length = Math.min(cell.length(), LONGEST_VALUE);
        boolean bytes = cell.storage() == Cell.Storage.STATIC
                ? column.type().kind() == Kind.BYTES
                : cell.storage() == Cell.Storage.BLOB;
        String shown = bytes
                ? "\\x" + HexFormat.of().formatHex(cell.bytes(), cell.from(), cell.from() + length)
                : new String(cell.bytes(), cell.from(), length, UTF_8);
        return length == cell.length() ? shown : shown + "... (" + cell.length() + " bytes)";
    }
}
