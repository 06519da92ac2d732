package io.rowferry.jdbc.standard;

import io.rowferry.api.spec.TableName;
import io.rowferry.engine.failure.Failure;
import io.rowferry.engine.failure.Reason;
import io.rowferry.engine.row.Cell;
import io.rowferry.engine.row.RowSink;
import io.rowferry.engine.store.Activity;
import io.rowferry.engine.table.Column;
import io.rowferry.engine.table.ColumnType;
import io.rowferry.engine.table.Kind;
import io.rowferry.jdbc.dialect.Reading;
import io.rowferry.jdbc.dialect.Session;
import io.rowferry.jdbc.dialect.Syntax;
import java.sql.ResultSet;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads result sets, in the best snapshot that the database has. */
final class StandardReading implements Reading {
    private static final List<Column> CLOCK = List.of(Column.of("now", ColumnType.of(Kind.TEXT), false));

    private final Sheet sheet;

    StandardReading(Sheet sheet) {
        this.sheet = sheet;
    }

    @Override
    public String protocol() {
        return "SELECT";
    }

    private boolean hasSnapshot(Session session) {
        return !sheet.is("snapshot", "none")
                && (!sheet.has("snapshot.check") || session.number(sheet.get("snapshot.check")) == 1);
    }

    @Override
    public void begin(Session session, List<TableName> tables) {
        StandardTransactions.begin(
                session, sheet, hasSnapshot(session) ? sheet.get("snapshot") : sheet.get("isolation"));
        sheet.list("snapshot.begin").forEach(session::execute);
    }

    /** A cursor's values and its rows are read one after the other, and a row that came between would be lost. */
    @Override
    public void requireSnapshot(Session session) {
        if (!hasSnapshot(session)) {
            throw new Failure(
                    Reason.INVALID_SPEC,
                    "incremental.cursor needs a snapshot that lasts several statements, which this database does not give. "
                            + sheet.get("snapshot.remedy"));
        }
    }

    @Override
    public void requireNoRewrite(Session session) {
        if (sheet.has("snapshot.rewritten")) {
            for (String table : session.texts(sheet.get("snapshot.rewritten"))) {
                throw Reading.rewritten(table);
            }
        }
    }

    @Override
    public void checkCursor(Session session, TableName table, Column column) {
        requireSnapshot(session);
        if (column.filling() == Column.Filling.SEQUENCE
                && sheet.has("ids.ordered")
                && session.number(sheet.sql("ids.ordered", session.syntax(), table, column.name())) != 1) {
            throw new Failure(
                    Reason.INVALID_SPEC,
                    "incremental.cursor '" + column.name()
                            + "' gets its ids from caches, and so out of order: a later row could be missed. Use a timestamp.");
        }
    }

    @Override
    public String asTime(String value, ColumnType type) {
        String template = sheet.forType("cursor", type.declared());
        return template.isEmpty() ? value : Sheet.fill(template, Map.of("value", value));
    }

    @Override
    public String select(String expression, ColumnType type, boolean binary) {
        String template = sheet.forType("select", type.declared());
        if (template.isEmpty() && type.kind() == Kind.OTHER && !sheet.has("select.other")) {
            throw new Failure(
                    Reason.COLUMN_MISMATCH,
                    expression + " is of the type " + type.declared()
                            + ", which has no sure form outside its database. Cast it to text with an expression in columns.map, or exclude it.");
        }
        template = template.isEmpty() ? sheet.get("select." + type.kind().name().toLowerCase(Locale.ROOT)) : template;
        return template.isEmpty() ? expression : Sheet.fill(template, Map.of("value", expression));
    }

    /** Text has none: a server may read a literal in another encoding or collation than its column's. */
    @Override
    public Optional<String> literal(Syntax syntax, Kind kind, String value) {
        if (!kind.hasDate() || !value.matches("\\d{4}-\\d\\d-\\d\\d( [\\d:.]+)?")) {
            return Optional.empty();
        }
        String whole = kind == Kind.DATE
                ? value.substring(0, 10)
                : value.length() == 10 ? value + " 00:00:00" : Values.roundedUp(value, sheet.number("literal.digits"));
        return Optional.of(
                Sheet.fill(sheet.get("literal." + kind.name().toLowerCase(Locale.ROOT)), Map.of("value", whole)));
    }

    @Override
    public void read(Session session, String query, List<Column> columns, boolean binary, RowSink rows) {
        readSome(session, query, columns, 0, Long.MAX_VALUE, rows);
    }

    @Override
    public void readSome(Session session, String query, List<Column> columns, long skip, long limit, RowSink rows) {
        Cell[] cells = Cell.row(columns.size());
        Values values = new Values(sheet);
        boolean limited = limit < Integer.MAX_VALUE - skip;
        session.call(connection -> {
            try (Statement statement = connection.createStatement()) {
                boolean large = columns.stream()
                        .map(Column::type)
                        .anyMatch(type -> type.size() == 0 && (type.kind() == Kind.TEXT || type.kind() == Kind.BYTES));
                if (limited && !sheet.is("limit", "true")) {
                    statement.setMaxRows((int) Math.max(1, skip + limit));
                }
                statement.setFetchSize(
                        sheet.has("fetch")
                                ? sheet.number("fetch")
                                : (int) Math.max(1, Math.min(rows.fetchSize().orElse(large ? 200 : 2000), limit)));
                try (ResultSet result = statement.executeQuery(
                        limited && sheet.is("limit", "true") ? query + " LIMIT " + (skip + limit) : query)) {
                    for (long row = -skip; row < limit && result.next(); row++) {
                        if (row >= 0) {
                            for (int i = 0; i < cells.length; i++) {
                                values.read(result, i + 1, columns.get(i).type(), cells[i]);
                            }
                            rows.accept(cells);
                        }
                    }
                }
                return true;
            }
        });
    }

    @Override
    public void probe(Session session, String query) {
        readSome(session, query, List.of(), 0, 0, row -> {});
    }

    /** No open transaction can be seen, so late rows are found by the daily second look. */
    @Override
    public Activity activity(Session session, @Nullable TableName table) {
        Instant[] clock = {Instant.now()};
        if (sheet.has("clock")) {
            read(
                    session,
                    sheet.get("clock"),
                    CLOCK,
                    false,
                    row -> clock[0] = LocalDateTime.parse(
                                    row[0].text().substring(0, 19).replace(' ', 'T'))
                            .plusSeconds(1)
                            .toInstant(ZoneOffset.UTC));
        }
        return new Activity(clock[0], Set.of(), false, false);
    }
}
