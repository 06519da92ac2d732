package io.rowferry.jdbc.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.rowferry.api.spec.TableName;
import io.rowferry.engine.connector.SourceActivity;
import io.rowferry.engine.row.Cell;
import io.rowferry.engine.row.RowSink;
import io.rowferry.engine.table.Column;
import io.rowferry.engine.table.ColumnType;
import io.rowferry.jdbc.dialect.ReadDialect;
import io.rowferry.jdbc.dialect.Session;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads each value as the storage class that it has. */
final class SqliteReadDialect implements ReadDialect {

    @Override
    public String protocol() {
        return "SELECT";
    }

    /** The snapshot starts with the first read. Users' SQL stands inside a SELECT, where SQLite lets nothing write. */
    @Override
    public void begin(Session session, List<TableName> tables) {
        session.execute("BEGIN");
    }

    @Override
    public void read(Session session, String query, List<Column> columns, boolean binary, RowSink rows) {
        Cell[] cells = Cell.row(columns.size());
        session.call(connection -> {
            try (Statement statement = connection.unwrap(Connection.class).createStatement();
                    ResultSet result = statement.executeQuery(query)) {
                while (result.next()) {
                    for (int i = 0; i < cells.length; i++) {
                        read(result, i + 1, cells[i]);
                    }
                    rows.accept(cells);
                }
                return true;
            }
        });
    }

    private static void read(ResultSet result, int column, Cell cell) throws SQLException {
        Object value = result.getObject(column);
        if (value == null) {
            cell.setNull();
        } else if (value instanceof String text) {
            // SQLite stores bytes that are not UTF-8 as they came, but the driver would replace them.
            cell.set(text.indexOf('\uFFFD') < 0 ? text.getBytes(UTF_8) : result.getBytes(column));
            cell.storeAs(Cell.Storage.TEXT);
        } else if (value instanceof byte[] bytes) {
            cell.set(bytes);
            cell.storeAs(Cell.Storage.BLOB);
        } else if (value instanceof Double number) {
            cell.set(NumberOutput.toString(number, true));
            cell.storeAs(Cell.Storage.REAL);
        } else {
            cell.set(value.toString());
            cell.storeAs(Cell.Storage.INTEGER);
        }
    }

    /** A file has one writer at a time, so no commit overtakes another. */
    @Override
    public SourceActivity activity(Session session, @Nullable TableName table) {
        return new SourceActivity(
                Instant.ofEpochMilli(session.number("SELECT unixepoch('subsec') * 1000")), Set.of(), false, true);
    }

    /** Without AUTOINCREMENT, SQLite gives out the ids of deleted last rows again. */
    @Override
    public OptionalLong nextId(Session session, TableName table, Column column) {
        long used = session.hasRows("sqlite_schema WHERE name = 'sqlite_sequence'")
                ? session.number("SELECT seq FROM sqlite_sequence WHERE name = ? COLLATE NOCASE", table.name())
                : 0;
        return OptionalLong.of(1
                + Math.max(
                        used,
                        session.number("SELECT max(" + session.syntax().name(column.name()) + ") FROM "
                                + session.syntax().name(table))));
    }

    /** Times are stored in several notations. A value in none of them becomes NULL, so that every run reads it. */
    @Override
    public String asTime(String value, ColumnType type) {
        return "strftime('%Y-%m-%d %H:%M:%f', " + value + ", 'auto')";
    }
}
