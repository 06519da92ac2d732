package io.rowferry.jdbc.metadata;

import io.rowferry.engine.table.Column;
import io.rowferry.engine.table.ColumnType;
import io.rowferry.engine.table.Kind;
import io.rowferry.engine.table.Table;
import java.util.ArrayList;
import java.util.List;

/** One of Rowferry's own tables. */
enum MetadataTable {
    STATE(
            "rowferry_state",
            List.of("pair_id", "entry"),
            text("entry", 200, false),
            number("epoch"),
            text("content", 0, false),
            instant("updated_at", false),
            instant("expires_at", true)),
    RUNS(
            "rowferry_runs",
            List.of("pair_id", "started_at", "id"),
            instant("started_at", false),
            text("id", 36, false),
            text("task", 0, false),
            text("run_id", 0, false),
            text("source_name", 0, false),
            text("target_name", 0, false),
            instant("slot", false),
            instant("finished_at", false),
            text("result", 20, false),
            text("reason", 100, true),
            text("message", 0, true),
            number("rows_read"),
            number("rows_written"),
            number("rows_deleted"),
            number("rows_rejected"),
            number("rows_skipped"),
            number("bytes_read")),
    REJECTS(
            "rowferry_rejects",
            List.of("pair_id", "rejected_at", "id"),
            instant("rejected_at", false),
            text("id", 36, false),
            text("task", 0, false),
            text("run_id", 0, false),
            text("target_name", 0, false),
            text("column_name", 0, true),
            text("reason", 0, false),
            text("row_data", 0, false));

    static final int FORMAT_VERSION = 1;

    private final String table;

    @SuppressWarnings("ImmutableEnumChecker") // its lists are unmodifiable
    private final Table design;

    MetadataTable(String table, List<String> key, Column... columns) {
        this.table = table;
        List<Column> all = new ArrayList<>();
        all.add(Column.of("format_version", ColumnType.of(Kind.INTEGER, 32, 0), false));
        all.add(text("pair_id", 32, false));
        all.addAll(List.of(columns));
        design = Table.keyed(Table.Form.TABLE, List.copyOf(all), key);
    }

    String table() {
        return table;
    }

    /**
     * Returns the privileges that a task's login needs on the table. It adds rejects and prunes them, but need not read
     * those of other tasks.
     */
    String writersPrivileges() {
        return switch (this) {
            case STATE -> "SELECT, INSERT, UPDATE, DELETE";
            case RUNS -> "SELECT, INSERT, DELETE";
            case REJECTS -> "SELECT (pair_id, rejected_at), INSERT, DELETE";
        };
    }

    Table design() {
        return design;
    }

    private static Column text(String name, int size, boolean nullable) {
        return Column.of(name, ColumnType.of(Kind.TEXT, size, 0), nullable);
    }

    private static Column number(String name) {
        return Column.of(name, ColumnType.of(Kind.INTEGER, 64, 0), false);
    }

    private static Column instant(String name, boolean nullable) {
        return Column.of(name, ColumnType.of(Kind.INSTANT, 0, 6), nullable);
    }
}
