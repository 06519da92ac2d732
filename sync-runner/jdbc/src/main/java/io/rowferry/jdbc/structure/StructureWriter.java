package io.rowferry.jdbc.structure;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.rowferry.api.spec.TableName;
import io.rowferry.engine.connector.CreateTablePlan;
import io.rowferry.engine.connector.StructurePlan;
import io.rowferry.engine.table.Column;
import io.rowferry.engine.table.Kind;
import io.rowferry.engine.table.Structure;
import io.rowferry.engine.table.Trait;
import io.rowferry.jdbc.dialect.Session;
import io.rowferry.jdbc.dialect.StructureDialect;
import io.rowferry.jdbc.dialect.Syntax;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes the script that gives one new table the source's structure. {@link StructureCopy} decides what can be copied, and
 * each dialect's subclass of this class writes the SQL. Columns are named as in the source unless a method says otherwise.
 */
public abstract class StructureWriter {
    protected final Session session;
    protected final Syntax syntax;
    protected final CreateTablePlan creation;
    protected final StructurePlan plan;
    protected final Structure source;
    protected final StructureDialect.Script script = StructureDialect.Script.empty();

    /** The target table's name in SQL. */
    protected final String table;

    /** Whether the target understands the source's SQL as it is. */
    protected final boolean sameEngine;

    protected final TargetColumns target;
    final String engine;
    final ObjectNames names;

    protected StructureWriter(Session session, CreateTablePlan creation, String engine) {
        this.session = session;
        this.creation = creation;
        this.engine = engine;
        syntax = session.syntax();
        plan = requireNonNull(creation.structure());
        source = plan.source();
        table = syntax.name(creation.name());
        sameEngine = source.engine().equals(engine);
        target = new TargetColumns(session, creation, plan);
        names = new ObjectNames(
                creation.name().name(),
                sameEngine && creation.name().name().equals(source.table().name()));
    }

    public final StructureDialect.Script write() {
        new StructureCopy(this).addAll();
        target.define(script.columnDefinitions());
        return script;
    }

    /** Runs a step that adds one part, and lists the part if the step leaves it out. */
    protected final void attempt(String part, Runnable step) {
        try {
            step.run();
        } catch (LeftOut reason) {
            script.leftOut().add(part + ", " + reason.getMessage());
        }
    }

    protected static String actions(Structure.Reference key) {
        return " ON DELETE " + key.onDelete() + " ON UPDATE " + key.onUpdate();
    }

    // Each dialect writes the following parts in its own way. A method that cannot add its part throws LeftOut.

    /** Gives an unaltered or hashed column the type or the collation that its structure needs. */
    protected abstract void adjustType(Structure.Detail detail);

    /** Gives the primary key the name that it has in the source, where the server lets it have one. */
    protected void namePrimaryKey(Structure.Index key) {}

    /** Changes a column's type, if the target could otherwise not link it with a parent's column of this type. */
    protected void fitToParent(String column, String parentType) {}

    protected abstract void addIndex(Structure.Index index);

    protected abstract void addSequence(Column column, Structure.Sequence sequence);

    protected void addCheck(String name, String condition, boolean validated, List<Column> columns) {
        LeftOut.unless(validated);
        script.tableConstraints().add("CONSTRAINT " + name + " CHECK (" + condition + ")");
    }

    /** {@code start} is the constraint up to its options. */
    protected abstract void addForeignKey(Structure.Reference key, String start);

    /** Adds a comment on the column, or on the table if that is null. Returns false if the target cannot keep it. */
    protected boolean addComment(@Nullable Column column, String comment) {
        return false;
    }

    /** Whether an index or a constraint of the target's schema has this name. */
    protected abstract boolean isTaken(String name);

    /** The same for the name of a check or a foreign key. */
    protected boolean isTakenForConstraint(String name) {
        return isTaken(name);
    }

    /** Whether a foreign key may link columns of these types. {@code existing} is the parent's column, if it exists. */
    protected abstract boolean canLink(String childType, String parentType, @Nullable Column existing);

    protected boolean canReferTo(List<String> uniqueKey, List<String> columns) {
        return Set.copyOf(uniqueKey).equals(Set.copyOf(columns));
    }

    protected String parentName(TableName parent) {
        return syntax.name(parent);
    }

    protected String now(Column column) {
        return "CURRENT_TIMESTAMP";
    }

    protected String lengthFunction() {
        return "char_length";
    }

    /** A constant, as the default of the column. */
    protected String literal(Column column, String value) {
        return syntax.literal(value);
    }

    /** Constant bytes, as the default of a column. */
    protected String literal(byte[] value) {
        return "(X'" + HexFormat.of().formatHex(value) + "')";
    }

    /** The target's name for a type of the source's. */
    protected String typeName(String type) {
        return type;
    }

    /** Leaves the SQL out if the target lacks an object that it uses. */
    protected void requireDependencies(Structure.Sql sql) {}

    protected String defaultOf(Column column, Structure.Sql value) {
        return sameEngine ? "(" + renamed(value) + ")" : translatedDefault(column, value);
    }

    /** Whether both servers give the same answer when they compare the column's values. */
    protected boolean comparesAlike(Column column) {
        if (!column.type().kind().isText()) {
            return !column.type().declared().toUpperCase(Locale.ROOT).contains("_TEXT");
        }
        return !column.type().has(Trait.FIXED)
                && !column.type().has(Trait.CUSTOM)
                && (column.collation() == null || column.collation().matches("BINARY|.*_bin"))
                && source.columns().stream()
                        .noneMatch(detail -> detail.name().equals(column.name()) && detail.collation() != null);
    }

    // The dialects build their parts with the following methods.

    protected final String translatedDefault(Column column, Structure.Sql value) {
        return column.type().kind() == Kind.BYTES
                ? literal(BinaryDefault.parse(source.engine(), column.type(), value.text()))
                : new Translator(this, expression(value.text())).defaultOf(column);
    }

    protected final String condition(Structure.Sql sql) {
        return sameEngine ? renamed(sql) : new Translator(this, checked(sql)).condition();
    }

    /** SQL for a target of the source's kind. */
    protected final String renamed(Structure.Sql sql) {
        Expression expression = checked(sql);
        requireDependencies(sql);
        return expression.renamed(column -> target.quoted(column.name()), this::typeName);
    }

    /** SQL that names no column, such as a domain's check. */
    protected final String retyped(Structure.Sql sql) {
        requireDependencies(sql);
        return new Expression(source.engine(), List.of(), sql.text()).renamed(Column::name, this::typeName);
    }

    private Expression checked(Structure.Sql sql) {
        Expression expression = expression(sql.text());
        expression.columns().forEach(column -> target.requireUnaltered(column.name()));
        return expression;
    }

    final Expression expression(String sql) {
        return new Expression(source.engine(), plan.sourceTable().columns(), sql);
    }

    protected final boolean isInCheck(String column) {
        return source.checks().stream()
                .anyMatch(check -> Column.names(
                                expression(check.condition().text()).columns())
                        .contains(column));
    }

    /**
     * The columns and the condition of an ordinary index, as CREATE INDEX takes them. Where MySQL indexes only the start
     * of a column, this takes the whole column.
     */
    protected final String ordinaryIndex(Structure.Index index) {
        LeftOut.unless(index.peculiarity().isEmpty());
        return index.parts().stream()
                        .map(part -> target.quoted(part.column()) + (part.descending() ? " DESC" : ""))
                        .collect(joining(", ", "(", ")"))
                + (index.where() == null ? "" : " WHERE " + condition(Structure.Sql.of(index.where())));
    }

    /** Returns the names that the source's indexes and sequences get, unless those are taken. */
    protected final List<String> wantedNames() {
        return Stream.of(
                        source.indexes().stream().map(index -> names.apartFromTables(index.name())),
                        source.columns().stream()
                                .map(Structure.Detail::sequence)
                                .filter(Objects::nonNull)
                                .map(Structure.Sequence::name)
                                .filter(Objects::nonNull)
                                .map(TableName::name))
                .flatMap(originals -> originals.map(names::wanted))
                .toList();
    }

    protected final String newName(String original) {
        return syntax.name(names.next(original, this::isTaken));
    }

    /** For a server in which no index may have the name of a table. */
    protected final String newIndexName(Structure.Index index) {
        return newName(names.apartFromTables(index.name()));
    }

    protected final Column column(String name) {
        return plan.sourceTable().column(name);
    }

    static boolean isMysql(String engine) {
        return engine.matches("mysql|mariadb");
    }
}
