package io.rowferry.jdbc.sqlite;

import io.rowferry.api.spec.TableName;
import io.rowferry.engine.table.Column;
import io.rowferry.jdbc.dialect.AlterDialect;
import io.rowferry.jdbc.dialect.DdlDialect;
import io.rowferry.jdbc.dialect.Session;
import io.rowferry.jdbc.dialect.StructureDialect;
import io.rowferry.jdbc.dialect.Syntax;
import io.rowferry.jdbc.dialect.TriggerSwitch;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** SQLite's DDL. */
final class SqliteDdl implements DdlDialect {
    private static final Syntax SYNTAX = SqliteDialect.SYNTAX;

    @Override
    public List<String> declare(Session session, List<Column> columns, List<String> key) {
        return columns.stream()
                .map(column -> SqliteTypes.declare(column.type()))
                .toList();
    }

    @Override
    public Optional<StructureDialect> structures() {
        return Optional.of(new SqliteStructure());
    }

    @Override
    public Optional<TriggerSwitch> triggerSwitch() {
        return Optional.of(new SqliteTriggerSwitch());
    }

    @Override
    public Optional<AlterDialect> alterations() {
        return Optional.of(new SqliteAlterations());
    }

    @Override
    public Optional<String> createSchema(String schema) {
        return Optional.empty();
    }

    /** SQLite cannot change a column's type, and holds no value to a declared length. */
    @Override
    public Optional<String> retype(Session session, TableName table, Column column, Column source) {
        return Optional.empty();
    }

    @Override
    public void dropIfEmpty(Session session, TableName table) {
        session.inTransaction(() -> {
            if (!session.hasRows(SYNTAX.name(table))) {
                session.execute("DROP TABLE " + SYNTAX.name(table));
            }
        });
    }

    @Override
    public Optional<String> nameFault(String name, boolean column) {
        return !column && foldColumnName(name).startsWith("sqlite_")
                ? Optional.of("SQLite reserves the names that start with sqlite_")
                : Optional.empty();
    }

    /** SQLite ignores the case of ASCII letters only. */
    @Override
    public String foldColumnName(String name) {
        return Pattern.compile("[A-Z]")
                .matcher(name)
                .replaceAll(letter -> letter.group().toLowerCase(Locale.ROOT));
    }

    @Override
    public int maxColumns() {
        return 2_000;
    }
}
