package io.rowferry.jdbc.dialect;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.rowferry.api.failure.Reason;
import io.rowferry.api.spec.TableName;
import io.rowferry.engine.connector.CreateTablePlan;
import io.rowferry.engine.failure.Failure;
import io.rowferry.engine.table.Column;
import io.rowferry.engine.table.Table;
import io.rowferry.engine.table.Trait;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The statements that create tables and add to them. */
public final class TableDdl {
    private TableDdl() {}

    /** CREATE TABLE for the design. Where others may be at it too, it succeeds if they were first. */
    public static String create(Session session, CreateTablePlan creation, boolean withKey) {
        return create(session, creation, withKey, List.of());
    }

    /** The same, with these lines after the key. */
    public static String create(Session session, CreateTablePlan creation, boolean withKey, List<String> constraints) {
        Syntax syntax = session.syntax();
        Table design = creation.design();
        if (!creation.name().schema().isEmpty()) {
            requireValid(session, creation.name().schema(), "target.schema");
        }
        requireValid(session, creation.name().name(), "target.table");
        List<String> types = session.dialect().definitions().declare(session, design.columns(), design.primaryKey());
        session.dialect()
                .definitions()
                .requireRoom(
                        session,
                        IntStream.range(0, types.size())
                                .mapToObj(i -> creation.declaredTypes()
                                        .getOrDefault(design.columns().get(i).name(), types.get(i)))
                                .toList());
        List<String> lines = new ArrayList<>();
        for (int i = 0; i < types.size(); i++) {
            Column column = design.columns().get(i);
            String chosen = creation.declaredTypes().get(column.name());
            if (chosen != null) {
                // Only the check matters: a type must not end the statement or its list.
                var unused = new SqlText(syntax, chosen).enclosed("columns.map's type");
            }
            boolean keyed = design.primaryKey().contains(column.name())
                    && !column.type().has(Trait.DYNAMIC);
            boolean nullable = column.nullable()
                    || (column.type().kind().isText()
                            && session.dialect().definitions().emptyIsNull(session));
            lines.add(definition(session, column, requireNonNullElse(chosen, types.get(i)))
                    + (nullable && !keyed ? "" : " NOT NULL"));
        }
        if (withKey && !design.primaryKey().isEmpty()) {
            lines.add(primaryKey(syntax, design));
        }
        if (design.primaryKey().isEmpty()) {
            lines.addAll(session.dialect().definitions().surrogateKey(session));
        }
        lines.addAll(constraints);
        return "CREATE TABLE " + (creation.shared() && !syntax.has(Syntax.Feature.PORTABLE) ? "IF NOT EXISTS " : "")
                + syntax.name(creation.name()) + " (\n  "
                + String.join(",\n  ", lines) + "\n)"
                + session.dialect()
                        .definitions()
                        .tableOptions(design.primaryKey().stream()
                                .flatMap(name -> design.columns().stream()
                                        .filter(column -> column.name().equals(name)))
                                .toList());
    }

    public static String addKey(Syntax syntax, CreateTablePlan creation) {
        return "ALTER TABLE " + syntax.name(creation.name()) + " ADD " + primaryKey(syntax, creation.design());
    }

    public static String addColumn(Session session, TableName table, Column column) {
        String type = session.dialect()
                .definitions()
                .declare(session, List.of(column), List.of())
                .get(0);
        return "ALTER TABLE " + session.syntax().name(table)
                + (session.syntax().has(Syntax.Feature.PORTABLE) ? " ADD " : " ADD COLUMN ")
                + definition(session, column, type);
    }

    /** Creates the schema if it is missing. Asking first spares logins the privilege to create one. */
    public static void createSchema(Session session, String schema) {
        if (!session.dialect().catalog().hasSchema(session, schema)) {
            requireValid(session, schema, "target.schema");
            String statement = session.dialect()
                    .definitions()
                    .createSchema(schema)
                    .orElseThrow(
                            () -> new Failure(
                                    Reason.INVALID_SPEC,
                                    "There is no schema '" + schema
                                            + "', and a task cannot create one in this kind of database. Correct target.schema, or leave it out."));
            session.script("Creating the schema " + schema, statement);
        }
    }

    private static String definition(Session session, Column column, String type) {

        return (session.syntax().name(column.name()) + " " + type).stripTrailing();
    }

    private static String primaryKey(Syntax syntax, Table design) {
        return design.primaryKey().stream().map(syntax::name).collect(joining(", ", "PRIMARY KEY (", ")"));
    }

    private static void requireValid(Session session, String name, String field) {
        session.dialect().definitions().nameFault(name, false).ifPresent(fault -> {
            throw new Failure(
                    Reason.INVALID_SPEC,
                    "The name '" + name + "' cannot be used, because " + fault + ". Give another one in " + field
                            + ".");
        });
    }
}
