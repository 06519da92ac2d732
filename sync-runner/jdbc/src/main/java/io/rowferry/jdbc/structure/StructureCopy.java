package io.rowferry.jdbc.structure;

import static java.util.stream.Collectors.joining;

import io.rowferry.engine.connector.StructurePlan;
import io.rowferry.engine.table.Column;
import io.rowferry.engine.table.Kind;
import io.rowferry.engine.table.Structure;
import io.rowferry.engine.table.Trait;
import io.rowferry.jdbc.dialect.Syntax;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Goes through a table's structure, and has a {@link StructureWriter} add each part that the new table can have. */
final class StructureCopy {
    private final StructureWriter writer;
    private final Syntax syntax;
    private final StructurePlan plan;
    private final Structure source;
    private final TargetColumns target;

    StructureCopy(StructureWriter writer) {
        this.writer = writer;
        syntax = writer.syntax;
        plan = writer.plan;
        source = writer.source;
        target = writer.target;
    }

    void addAll() {
        List<Structure.Detail> copied = source.columns().stream()
                .filter(column -> plan.names().containsKey(column.name()))
                .toList();
        copied.stream()
                .filter(column -> !target.altered().contains(column.name())
                        || plan.hashed().containsKey(column.name()))
                .forEach(writer::adjustType);
        // A foreign key may change its columns' types, on which the other parts depend.
        Map<Structure.Reference, String> links = new LinkedHashMap<>();
        source.references().forEach(key -> writer.attempt(describe(key), () -> links.put(key, link(key))));
        copyIndexes();
        copied.forEach(this::copy);
        source.checks().forEach(check -> writer.attempt("the check '" + check.name() + "'", () -> copy(check)));
        links.forEach((key, link) -> writer.attempt(describe(key), () -> copy(key, link)));
        if (!source.comment().isEmpty()) {
            writer.attempt("the table's comment", () -> LeftOut.unless(writer.addComment(null, source.comment())));
        }
        source.uncopied().forEach(part -> writer.script.leftOut().add(part + ", which is never copied"));
    }

    private static String describe(Structure.Reference key) {
        return "the foreign key '" + key.name() + "'";
    }

    /** The table has its primary key already. A source may have further indexes just like it, which follow it in the list. */
    private void copyIndexes() {
        Optional<Structure.Index> primary =
                source.indexes().stream().filter(this::matchesPrimaryKey).findFirst();
        primary.filter(index -> writer.names.keepsNames()).ifPresent(writer::namePrimaryKey);
        source.indexes().stream()
                .filter(index -> !primary.equals(Optional.of(index)))
                .forEach(index -> writer.attempt("the index '" + index.name() + "'", () -> copy(index)));
    }

    private boolean matchesPrimaryKey(Structure.Index index) {
        return index.unique()
                && index.where() == null
                && !index.parts().isEmpty()
                && index.columns().equals(plan.sourceTable().primaryKey())
                && index.columns().stream()
                        .map(name -> plan.names().getOrDefault(name, ""))
                        .toList()
                        .equals(writer.creation.design().primaryKey());
    }

    private void copy(Structure.Index index) {
        if (index.unique() && !plan.keepsUnique()) {
            throw new LeftOut("since the target may hold a value more than once");
        }
        boolean onlyFindsRows = !index.unique() && index.peculiarity().isEmpty() && index.where() == null;
        if (onlyFindsRows && index.columns().stream().anyMatch(target.altered()::contains)) {
            writer.addIndex(new Structure.Index(index.name(), false, false, "", index.parts(), null, null));
        } else if (isOnHashes(index)) {
            writer.addIndex(new Structure.Index(
                    index.name(), index.unique(), index.constraint(), "", index.parts(), index.where(), null));
        } else {
            index.columns().forEach(target::requireUnaltered);
            writer.addIndex(index);
        }
    }

    /** Whether it is an index on whole columns, some of which get hashes that keep different values apart. */
    private boolean isOnHashes(Structure.Index index) {
        List<Structure.Part> altered = index.parts().stream()
                .filter(part -> target.altered().contains(part.column()))
                .toList();
        return index.peculiarity().isEmpty()
                && !altered.isEmpty()
                && altered.stream().allMatch(part -> {
                    StructurePlan.Hashing hashing = plan.hashed().get(part.column());
                    return hashing != null && hashing.keepsDistinct() && part.prefix() == 0;
                });
    }

    private void copy(Structure.Detail detail) {
        Column column = writer.column(detail.name());
        String name = "'" + detail.name() + "'";
        Structure.Sequence sequence = detail.sequence();
        Structure.Sql value = detail.defaultValue();
        if (sequence != null) {
            writer.attempt("the numbering of " + name, () -> {
                target.requireUnaltered(column.name());
                writer.addSequence(column, sequence);
            });
        } else if (value != null && (writer.sameEngine || !value.text().matches("(?i)NULL(::[\\w (),]+)?"))) {
            writer.attempt("the default of " + name, () -> {
                target.requireUnaltered(column.name());
                target.addAttribute(column, "DEFAULT " + writer.defaultOf(column, value));
            });
        }
        if (detail.stampsUpdates()) {
            writer.attempt("ON UPDATE of " + name, () -> {
                target.requireUnaltered(column.name());
                LeftOut.unless(StructureWriter.isMysql(writer.engine));
                target.addAttribute(column, "ON UPDATE " + writer.now(column));
            });
        }
        if (!detail.comment().isEmpty()) {
            writer.attempt("the comment on " + name, () -> LeftOut.unless(writer.addComment(column, detail.comment())));
        }
        if (column.filling() == Column.Filling.GENERATED) {
            writer.script.leftOut().add("the expression that computes " + name + ", whose values are copied instead");
        }
        if (!writer.sameEngine && !target.altered().contains(column.name())) {
            copyTypeAsChecks(column, detail);
        }
    }

    /** Where an enum or a domain cannot be declared, a check admits the same values. */
    private void copyTypeAsChecks(Column column, Structure.Detail detail) {
        if (detail.collation() != null) {
            writer.script
                    .leftOut()
                    .add("the collation of '" + column.name() + "', "
                            + LeftOut.noEquivalent().getMessage());
        }
        if (column.type().kind() == Kind.ENUM && !target.type(column.name()).matches("(?s)(enum|set)\\(.*")) {
            writer.attempt(
                    "the labels of '" + column.name() + "'",
                    () -> checkLabels(column, column.type().labels()));
        }
        for (Structure.UserType type : detail.userTypes()) {
            writer.attempt("the type " + type.name() + " of '" + column.name() + "'", () -> {
                LeftOut.unless(column.type().kind() != Kind.OTHER);
                if (type.base() == null) {
                    checkLabels(column, type.labels());
                }
                for (Structure.Check check : type.checks()) {
                    String condition = writer.expression(check.condition().text()).tokens.stream()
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
        writer.addCheck(
                newCheckName(target.name(column.name()) + "_check"),
                target.quoted(column.name())
                        + labels.stream().map(syntax::literal).collect(joining(", ", " IN (", ")")),
                true,
                List.of(column));
    }

    private void copy(Structure.Check check) {
        String condition = writer.condition(check.condition());
        writer.addCheck(
                newCheckName(check.name()),
                condition,
                check.validated(),
                writer.expression(check.condition().text()).columns());
    }

    /** Fits the key's columns to the parent's, and returns the key's SQL from FOREIGN KEY up to its options. */
    private String link(Structure.Reference key) {
        ParentKey parent = ParentKey.of(writer.session, plan, target, key, writer::canReferTo);
        for (int i = 0; i < parent.columns().size(); i++) {
            String column = key.columns().get(i);
            String parentType = parent.types().get(i);
            if (key.validated()) {
                writer.fitToParent(column, parentType);
            }
            if (!writer.canLink(
                    target.type(column),
                    parentType,
                    parent.table().exists() ? parent.columns().get(i) : null)) {
                throw new LeftOut("since the target cannot link columns of these types");
            }
        }
        return "FOREIGN KEY (" + key.columns().stream().map(target::quoted).collect(joining(", ")) + ") REFERENCES "
                + writer.parentName(parent.table().name()) + " (" + syntax.list("", parent.columns()) + ")";
    }

    private void copy(Structure.Reference key, String link) {
        writer.addForeignKey(
                key,
                "CONSTRAINT " + syntax.name(writer.names.nextForeignKey(key.name(), writer::isTakenForConstraint)) + " "
                        + link);
    }

    private String newCheckName(String original) {
        return syntax.name(writer.names.next(original, writer::isTakenForConstraint));
    }
}
