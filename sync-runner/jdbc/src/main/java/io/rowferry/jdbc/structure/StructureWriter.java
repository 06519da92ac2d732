package io.rowferry.jdbc.structure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.rowferry.api.spec.TableName;
import io.rowferry.engine.connector.CreateTablePlan;
import io.rowferry.engine.connector.StructurePlan;
import io.rowferry.engine.table.Column;
import io.rowferry.engine.table.Kind;
import io.rowferry.engine.table.Structure;
import io.rowferry.engine.table.Table;
import io.rowferry.engine.table.Trait;
import io.rowferry.engine.verify.Fingerprint;
import io.rowferry.jdbc.dialect.Session;
import io.rowferry.jdbc.dialect.StructureDialect;
import io.rowferry.jdbc.dialect.Syntax;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Writes the script that gives one new table the source's structure. This class decides what can be copied, and each
 * dialect's subclass words it. Columns are named as in the source unless a method says otherwise.
 */
public abstract class StructureWriter {
    private static final int LONGEST_NAME = 63;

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

    /** The columns for which the source's rules may not hold. */
    protected final Set<String> altered;

    /** The type of each column, by its name in the target. */
    private final Map<String, String> types;

    private final Map<String, String> attributes = new HashMap<>();
    private final Set<String> usedNames = new HashSet<>();

    protected StructureWriter(Session session, CreateTablePlan creation, String engine) {
        this.session = session;
        this.creation = creation;
        syntax = session.syntax();
        plan = requireNonNull(creation.structure());
        source = plan.source();
        table = syntax.name(creation.name());
        sameEngine = source.engine().equals(engine);
        altered = new HashSet<>(plan.altered());
        types = declare(session, creation.design());
        types.putAll(creation.declaredTypes());
    }

    private static Map<String, String> declare(Session session, Table design) {
        List<String> declared = session.dialect().definitions().declare(session, design.columns(), design.primaryKey());
        Map<String, String> types = new HashMap<>();
        for (int i = 0; i < declared.size(); i++) {
            types.put(design.columns().get(i).name(), declared.get(i));
        }
        return types;
    }

    public final StructureDialect.Script write() {
        List<Structure.Detail> copied = source.columns().stream()
                .filter(column -> plan.names().containsKey(column.name()))
                .toList();
        copied.stream().filter(column -> !altered.contains(column.name())).forEach(this::adjustType);
        source.indexes().stream()
                .filter(index -> !isPrimaryKey(index))
                .forEach(index -> attempt("the index '" + index.name() + "'", () -> copy(index)));
        copied.forEach(this::copy);
        source.checks().forEach(check -> attempt("the check '" + check.name() + "'", () -> copy(check)));
        source.references().forEach(key -> attempt("the foreign key '" + key.name() + "'", () -> copy(key)));
        if (!source.comment().isEmpty()) {
            attempt("the table's comment", () -> addTableComment(source.comment()));
        }
        source.uncopied().forEach(part -> script.leftOut().add(part + ", which is never copied"));
        types.forEach((name, type) -> {
            String definition = (type + attributes.getOrDefault(name, "")).strip();
            if (!definition.isEmpty()) {
                script.columnDefinitions().put(name, definition);
            }
        });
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

    private boolean isPrimaryKey(Structure.Index index) {
        return index.unique()
                && index.where() == null
                && !index.parts().isEmpty()
                && index.columns().equals(plan.sourceTable().primaryKey())
                && index.columns().stream()
                        .map(name -> plan.names().getOrDefault(name, ""))
                        .toList()
                        .equals(creation.design().primaryKey());
    }

    private void copy(Structure.Index index) {
        if (index.unique() && !plan.keepsUnique()) {
            throw new LeftOut("since the target may hold a value more than once");
        }
        boolean onlyFindsRows = !index.unique() && index.peculiarity().isEmpty() && index.where() == null;
        if (onlyFindsRows && index.columns().stream().anyMatch(altered::contains)) {
            addIndex(new Structure.Index(index.name(), false, false, "", index.parts(), null, null));
        } else {
            index.columns().forEach(this::requireUnaltered);
            addIndex(index);
        }
    }

    private void copy(Structure.Detail detail) {
        Column column = column(detail.name());
        String name = "'" + detail.name() + "'";
        Structure.Sequence sequence = detail.sequence();
        Structure.Sql value = detail.defaultValue();
        if (sequence != null) {
            attempt("the numbering of " + name, () -> {
                requireUnaltered(column.name());
                addSequence(column, sequence);
            });
        } else if (value != null) {
            attempt("the default of " + name, () -> {
                requireUnaltered(column.name());
                addAttribute(column, "DEFAULT " + defaultOf(column, value));
            });
        }
        if (detail.stampsUpdates()) {
            attempt("ON UPDATE of " + name, () -> {
                requireUnaltered(column.name());
                addUpdateStamp(column);
            });
        }
        if (!detail.comment().isEmpty()) {
            attempt("the comment on " + name, () -> addComment(column, detail.comment()));
        }
        if (column.filling() == Column.Filling.GENERATED) {
            script.leftOut().add("the expression that computes " + name + ", whose values are copied instead");
        }
        if (!sameEngine && !altered.contains(column.name())) {
            copyTypeAsChecks(column, detail);
        }
    }

    /** Where an enum or a domain cannot be declared, a check admits the same values. */
    private void copyTypeAsChecks(Column column, Structure.Detail detail) {
        if (detail.collation() != null) {
            script.leftOut()
                    .add("the collation of '" + column.name() + "', "
                            + LeftOut.noEquivalent().getMessage());
        }
        if (column.type().kind() == Kind.ENUM && !type(column.name()).matches("(?s)(enum|set)\\(.*")) {
            attempt(
                    "the labels of '" + column.name() + "'",
                    () -> checkLabels(column, column.type().labels()));
        }
        for (Structure.UserType type : detail.userTypes()) {
            attempt("the type " + type.name() + " of '" + column.name() + "'", () -> {
                LeftOut.unless(column.type().kind() != Kind.OTHER);
                if (type.base() == null) {
                    checkLabels(column, type.labels());
                }
                for (Structure.Check check : type.checks()) {
                    String condition = expression(check.condition().text()).tokens.stream()
                            .map(token -> token.is("VALUE")
                                    ? " \"" + column.name().replace("\"", "\"\"") + '"'
                                    : token.text())
                            .collect(joining());
                    copy(new Structure.Check(
                            column.name() + "_" + check.name(), Structure.Sql.of(condition), check.validated()));
                }
            });
        }
    }

    private void checkLabels(Column column, List<String> labels) {
        LeftOut.unless(!labels.isEmpty() && !column.type().has(Trait.MANY));
        addCheck(
                newName(targetName(column.name()) + "_check"),
                quoted(column.name()) + labels.stream().map(syntax::literal).collect(joining(", ", " IN (", ")")),
                true,
                List.of(column));
    }

    private void copy(Structure.Check check) {
        String condition = condition(check.condition());
        addCheck(
                newName(check.name()),
                condition,
                check.validated(),
                expression(check.condition().text()).columns());
    }

    private void copy(Structure.Reference key) {
        key.columns().forEach(this::requireUnaltered);
        LeftOut.unless(!key.onDelete().equals(Structure.Reference.SETS_SOME_COLUMNS));
        StructurePlan.Parent parent = plan.parents().get(key.parent());
        if (parent == null) {
            throw new LeftOut("unless " + key.parent() + " is copied in the same run, by grouping: Together");
        }
        List<Column> parentColumns = key.parentColumns().stream()
                .map(name -> Optional.ofNullable(parent.names().get(name))
                        .flatMap(parent.table()::find)
                        .orElseThrow(() ->
                                new LeftOut("since '" + name + "' of " + key.parent() + " is not copied as it is")))
                .toList();
        if (parent.table().keys().stream().noneMatch(unique -> canReferTo(unique, Column.names(parentColumns)))) {
            throw new LeftOut("since " + parent.name() + " has no unique key for it to refer to");
        }
        Map<String, String> designed = parent.exists() ? Map.of() : declare(session, parent.table());
        for (int i = 0; i < parentColumns.size(); i++) {
            Column to = parentColumns.get(i);
            if (!canLink(
                    type(key.columns().get(i)),
                    designed.getOrDefault(to.name(), to.type().declared()),
                    parent.exists() ? to : null)) {
                throw new LeftOut("since the target cannot link columns of these types");
            }
        }
        addForeignKey(
                key,
                "CONSTRAINT " + newName(key.name()) + " FOREIGN KEY ("
                        + key.columns().stream().map(this::quoted).collect(joining(", ")) + ") REFERENCES "
                        + parentName(parent.name()) + " (" + syntax.list("", parentColumns) + ")");
    }

    protected static String actions(Structure.Reference key) {
        return " ON DELETE " + key.onDelete() + " ON UPDATE " + key.onUpdate();
    }

    // What each dialect words in its own way. A method that cannot add its part throws LeftOut.

    /** Gives an unaltered column the type or the collation that its structure needs. */
    protected abstract void adjustType(Structure.Detail detail);

    protected abstract void addIndex(Structure.Index index);

    protected abstract void addSequence(Column column, Structure.Sequence sequence);

    protected abstract void addCheck(String name, String condition, boolean validated, List<Column> columns);

    /** {@code start} is the constraint up to its options. */
    protected abstract void addForeignKey(Structure.Reference key, String start);

    protected abstract void addComment(Column column, String comment);

    protected abstract void addTableComment(String comment);

    /** Whether an index or a constraint of the target's schema has this name. */
    protected abstract boolean isTaken(String name);

    /** Whether a foreign key may link columns of these types. {@code existing} is the parent's column, if it exists. */
    protected abstract boolean canLink(String childType, String parentType, @Nullable Column existing);

    protected void addUpdateStamp(Column column) {
        throw LeftOut.noEquivalent();
    }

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

    // What the dialects build their parts from.

    protected final String translatedDefault(Column column, Structure.Sql value) {
        return new Translator(this, expression(value.text())).defaultOf(column);
    }

    protected final String condition(Structure.Sql sql) {
        return sameEngine ? renamed(sql) : new Translator(this, checked(sql)).condition();
    }

    /** SQL for a target of the source's kind. */
    protected final String renamed(Structure.Sql sql) {
        Expression expression = checked(sql);
        requireDependencies(sql);
        return expression.renamed(column -> quoted(column.name()), this::typeName);
    }

    /** SQL that names no column, such as a domain's check. */
    protected final String retyped(Structure.Sql sql) {
        requireDependencies(sql);
        return new Expression(source.engine(), List.of(), sql.text()).renamed(Column::name, this::typeName);
    }

    private Expression checked(Structure.Sql sql) {
        Expression expression = expression(sql.text());
        expression.columns().forEach(column -> requireUnaltered(column.name()));
        return expression;
    }

    private Expression expression(String sql) {
        return new Expression(source.engine(), plan.sourceTable().columns(), sql);
    }

    protected final boolean isInCheck(String column) {
        return source.checks().stream()
                .anyMatch(check -> Column.names(
                                expression(check.condition().text()).columns())
                        .contains(column));
    }

    /** The columns and the condition of an ordinary index, as CREATE INDEX takes them. */
    protected final String ordinaryIndex(Structure.Index index) {
        LeftOut.unless(index.peculiarity().isEmpty() && index.parts().stream().allMatch(part -> part.prefix() == 0));
        return index.parts().stream()
                        .map(part -> quoted(part.column()) + (part.descending() ? " DESC" : ""))
                        .collect(joining(", ", "(", ")"))
                + (index.where() == null ? "" : " WHERE " + condition(Structure.Sql.of(index.where())));
    }

    /** A quoted name for an index or a constraint. Some servers want it unique in the schema, and others do not. */
    protected final String newName(String original) {
        String own = creation.name().name();
        boolean keeps = (sameEngine && own.equals(source.table().name())) || original.startsWith(own + "_");
        String wanted = keeps ? original : own + "_" + original;
        String name = wanted;
        for (int tries = 0;
                name.getBytes(UTF_8).length > LONGEST_NAME
                        || !usedNames.add(name.toLowerCase(Locale.ROOT))
                        || isTaken(name);
                tries++) {
            String start = wanted;
            while (start.getBytes(UTF_8).length > LONGEST_NAME - 9) {
                start = start.substring(0, start.offsetByCodePoints(start.length(), -1));
            }
            name = start + "_"
                    + Fingerprint.of(own, wanted, String.valueOf(tries)).substring(0, 8);
        }
        return syntax.name(name);
    }

    private void requireUnaltered(String column) {
        if (altered.contains(column) || !plan.names().containsKey(column)) {
            throw notCopied(column);
        }
    }

    private static LeftOut notCopied(String column) {
        return new LeftOut("since '" + column + "' is not copied as it is");
    }

    protected final String targetName(String column) {
        return Optional.ofNullable(plan.names().get(column)).orElseThrow(() -> notCopied(column));
    }

    protected final String quoted(String column) {
        return syntax.name(targetName(column));
    }

    protected final Column column(String name) {
        return plan.sourceTable().column(name);
    }

    /** The type that the column gets in the target. */
    protected final String type(String column) {
        return requireNonNull(types.get(targetName(column)));
    }

    protected final void setType(String column, String type) {
        types.put(targetName(column), type);
    }

    /** Adds a clause to the column's line in CREATE TABLE. */
    protected final void addAttribute(Column column, String clause) {
        attributes.merge(targetName(column.name()), " " + clause, String::concat);
    }

    protected final boolean comesFromMysql() {
        return source.engine().matches("mysql|mariadb");
    }
}
