package io.rowferry.jdbc.standard;

import static io.rowferry.jdbc.standard.Metadata.field;
import static io.rowferry.jdbc.standard.Metadata.pattern;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import io.rowferry.api.failure.Reason;
import io.rowferry.api.spec.TableName;
import io.rowferry.engine.connector.Endpoint;
import io.rowferry.engine.connector.TableSource;
import io.rowferry.engine.failure.Failure;
import io.rowferry.engine.table.Column;
import io.rowferry.engine.table.ColumnType;
import io.rowferry.jdbc.dialect.DatabaseCatalog;
import io.rowferry.jdbc.dialect.ForeignKey;
import io.rowferry.jdbc.dialect.Session;
import io.rowferry.jdbc.dialect.TableBuilder;
import java.sql.ResultSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Schemas, tables and columns, as JDBC's metadata and the profile tell them. */
final class StandardCatalog implements DatabaseCatalog {
    private static final Pattern PLAIN = Pattern.compile("(?i)(BASE |PARTITIONED |MANAGED_|EXTERNAL_)?TABLE");
    private static final Pattern HIDDEN =
            Pattern.compile("(?i).*(SYSTEM|INDEX|SEQUENCE|TYPE|TEMPORARY|SYNONYM|ALIAS).*");

    private final DialectProfile profile;
    private final Endpoint endpoint;
    private final Metadata jdbc;
    private final StandardKeys keys;

    StandardCatalog(DialectProfile profile, Endpoint endpoint) {
        this.profile = profile;
        this.endpoint = endpoint;
        jdbc = new Metadata(profile);
        keys = new StandardKeys(profile);
    }

    private List<Map<String, String>> listed(Session session, @Nullable String schema, String pattern) {
        return jdbc
                .ask(
                        session,
                        schema,
                        "TABLE",
                        (metadata, catalog, in) -> metadata.getTables(catalog, in, pattern, null))
                .stream()
                .filter(row -> !HIDDEN.matcher(field(row, "TABLE_TYPE")).matches())
                .toList();
    }

    private Optional<Map<String, String>> listing(Session session, TableName table) {
        if (jdbc.hasNoSchemas() && !profile.schema().text().equals(table.schema())) {
            throw new Failure(
                    Reason.INVALID_SPEC,
                    profile.name() + " has no schema '" + table.schema()
                            + "'. Leave the schema out, or put it in the table's name.");
        }
        return listed(session, table.schema(), pattern(table.name())).stream()
                .filter(row -> field(row, "TABLE_NAME").equals(table.name()))
                .findFirst();
    }

    @Override
    public String defaultSchema(Session session) {
        if (profile.schema().isPresent()
                && !endpoint.spec().propertiesOrDefault().containsKey("schema")) {
            return profile.schema()
                    .fill(Map.of("database", requireNonNullElse(endpoint.spec().database(), "")));
        }
        return session.call(connection -> requireNonNullElse(
                        jdbc.inCatalogs(connection) ? connection.getCatalog() : connection.getSchema(), "")
                .stripTrailing());
    }

    @Override
    public List<TableSource.Listed> tables(Session session) {
        return listed(session, null, "%").stream()
                .filter(row ->
                        !profile.schemasHidden().matcher(field(row, "SCHEMA")).matches())
                .map(row -> new TableSource.Listed(
                        new TableName(field(row, "SCHEMA"), field(row, "TABLE_NAME")),
                        PLAIN.matcher(field(row, "TABLE_TYPE")).matches()
                                ? null
                                : "of the type " + field(row, "TABLE_TYPE")))
                .toList();
    }

    @Override
    public boolean hasSchema(Session session, String schema) {
        return schema.equals(defaultSchema(session))
                || (!jdbc.hasNoSchemas()
                        && session.call(connection -> {
                            try (ResultSet names = jdbc.inCatalogs(connection)
                                    ? connection.getMetaData().getCatalogs()
                                    : connection.getMetaData().getSchemas()) {
                                while (names.next()) {
                                    if (schema.equals(names.getString(1))) {
                                        return true;
                                    }
                                }
                                return false;
                            }
                        }));
    }

    @Override
    public Set<String> existing(Session session, String schema, List<String> tables) {
        return tables.stream()
                .filter(table -> listing(session, new TableName(schema, table)).isPresent())
                .collect(toSet());
    }

    List<String> startingWith(Session session, String schema, String prefix) {
        return listed(session, schema, pattern(prefix) + "%").stream()
                .map(row -> field(row, "TABLE_NAME"))
                .filter(name -> name.startsWith(prefix))
                .toList();
    }

    /**
     * Types are read from a query's result, so that tables and queries are treated alike, and hidden columns stay out.
     */
    @Override
    public List<Column> columns(Session session, TableName table) {
        if (listing(session, table).isEmpty()) {
            return List.of();
        }
        Map<String, Map<String, String>> facts = new HashMap<>();
        jdbc.about(
                        session,
                        table,
                        "TABLE",
                        (metadata, catalog, schema) -> metadata.getColumns(catalog, schema, pattern(table.name()), "%"))
                .forEach(row -> facts.put(field(row, "COLUMN_NAME"), row));
        Map<String, String> hidden = new HashMap<>();
        if (profile.typesHidden().isPresent()) {
            session.query(
                            profile.typesHidden().about(session.syntax(), table, "", Map.of()),
                            row -> Map.entry(row.getString(1), row.getString(2)))
                    .forEach(type -> hidden.put(type.getKey(), type.getValue()));
        }
        List<String> generated = profile.generated().ask(session, table);
        String items = profile.columns().isPresent()
                ? profile.columns().ask(session, table).stream()
                        .map(session.syntax()::name)
                        .collect(Collectors.joining(", "))
                : "*";
        return StandardTypes.of(profile, session, items, session.syntax().name(table)).stream()
                .map(column -> {
                    Map<String, String> row = facts.getOrDefault(column.name(), Map.of());
                    Column.Filling filling = field(row, "IS_AUTOINCREMENT").equals("YES")
                                    || field(row, "COLUMN_DEF").startsWith("nextval(")
                            ? Column.Filling.SEQUENCE
                            : field(row, "IS_GENERATEDCOLUMN").equals("YES") || generated.contains(column.name())
                                    ? Column.Filling.GENERATED
                                    : field(row, "COLUMN_DEF").isEmpty() ? Column.Filling.NONE : Column.Filling.DEFAULT;
                    String named = hidden.get(column.name());
                    ColumnType type =
                            named == null ? column.type() : StandardTypes.renamed(profile, column.type(), named);
                    return new Column(
                            column.name(), type, !field(row, "IS_NULLABLE").equals("NO"), filling, null);
                })
                .toList();
    }

    @Override
    public List<TableBuilder.Fact> facts(Session session, TableName table) {
        boolean plain = listing(session, table)
                .filter(row -> PLAIN.matcher(field(row, "TABLE_TYPE")).matches())
                .isPresent();
        return plain ? keys.facts(session, table) : List.of(new TableBuilder.Fact(TableBuilder.Sort.DERIVED, "", ""));
    }

    @Override
    public List<Column> describeQuery(Session session, String query) {
        return StandardTypes.of(profile, session, "*", "(" + query + ") rowferry_shape");
    }

    /** JDBC has no size that is cheap everywhere, so a table is split only by {@code source.splitBy}. */
    @Override
    public Size size(Session session, TableName table) {
        return new Size(0, 0);
    }

    @Override
    public List<ForeignKey> foreignKeys(Session session, TableName table, ForeignKey.Side side) {
        return keys.foreignKeys(session, table, side);
    }

    @Override
    public List<String> triggers(Session session, TableName table) {
        return profile.triggers().ask(session, table).stream()
                .map(String::strip)
                .distinct()
                .sorted()
                .toList();
    }

    @Override
    public boolean ignoresCase(Session session) {
        return !session.call(connection -> connection.getMetaData().supportsMixedCaseQuotedIdentifiers());
    }

    @Override
    public boolean isSameDatabase(Session one, Session other) {
        Session.Call<String> place = connection -> connection.getMetaData().getURL() + " " + connection.getCatalog();
        return one.call(place).equals(other.call(place));
    }
}
