package io.rowferry.testkit.contract;

import java.sql.Blob;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads a driver's results in the form of {@link TargetUnderTest#read}. */
public final class Results {
    private Results() {}

    public static List<Map<String, String>> of(Connection connection, String query) {
        // MySQL rounds a float to six digits unless the statement is prepared.
        try (PreparedStatement statement = connection.prepareStatement(query);
                ResultSet result = statement.executeQuery()) {
            List<Map<String, String>> rows = new ArrayList<>();
            while (result.next()) {
                Map<String, String> row = new LinkedHashMap<>();
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    row.put(result.getMetaData().getColumnLabel(i), text(result, i));
                }
                rows.add(row);
            }
            return rows;
        } catch (SQLException e) {
            throw new IllegalStateException(query + ": " + e.getMessage(), e);
        }
    }

    private static String text(ResultSet result, int column) throws SQLException {
        // A driver's own classes for dates lack the days that the change of calendars skipped.
        if (Set.of(Types.DATE, Types.TIMESTAMP).contains(result.getMetaData().getColumnType(column))) {
            return result.getString(column);
        }
        Object value = result.getObject(column);
        if (value instanceof Blob blob) {
            return hex(blob.length() == 0 ? new byte[0] : blob.getBytes(1, (int) blob.length()));
        }
        if (value instanceof byte[] bytes) {
            return hex(bytes);
        }
        // SQLite's own text for a float has only fifteen digits.
        return value instanceof Double || value instanceof Float ? value.toString() : result.getString(column);
    }

    public static String hex(byte[] bytes) {
        return "\\x" + HexFormat.of().formatHex(bytes);
    }
}
