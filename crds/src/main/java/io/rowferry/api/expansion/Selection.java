package io.rowferry.api.expansion;

import static java.util.stream.Collectors.toSet;

import io.rowferry.api.spec.BatchSpec;
import io.rowferry.api.spec.FilePaths;
import io.rowferry.api.spec.Glob;
import io.rowferry.api.spec.Select;
import io.rowferry.api.spec.Source;
import io.rowferry.api.spec.TableName;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A batch's {@code select}, ready to match tables. Case counts, and only {@code *} and {@code ?} are special. */
public final class Selection {
    private final Globs include;
    private final Globs exclude;
    /** The entries that must match a table. */
    private final List<String> required;

    private final String homeSchema;

    /** A list may name thousands of tables, so names are looked up, and only the patterns are tried one by one. */
    private record Globs(List<String> all, Set<String> names, List<String> patterns) {
        static Globs of(List<String> all) {
            return new Globs(
                    all,
                    all.stream().filter(Selection::literal).collect(toSet()),
                    all.stream().filter(glob -> !literal(glob)).toList());
        }

        /**
         * Returns the entries that may match the table. A path can be spelt in several ways, so for a file that is all
         * of them.
         */
        Stream<String> candidates(TableName table) {
            return table.schema().equals(TableName.FILES)
                    ? all.stream()
                    : Stream.concat(
                            Stream.of(table.name(), table.schema() + "." + table.name())
                                    .filter(names::contains),
                            patterns.stream());
        }
    }

    private Selection(@Nullable Select select, String homeSchema) {
        include = Globs.of(select == null ? List.of() : select.includeOrDefault());
        exclude = Globs.of(select == null ? List.of() : select.allExclusions());
        required = select == null
                ? List.of()
                : select.excludeOrDefault().stream().filter(Selection::literal).toList();
        this.homeSchema = homeSchema;
    }

    /** A batch without {@code select} matches nothing. {@code defaultSchema} is the source connection's own. */
    public static Selection of(BatchSpec batch, String defaultSchema) {
        Source source = batch.source();
        return new Selection(
                batch.select(), source == null || source.schema() == null ? defaultSchema : source.schema());
    }

    /** The schema of a glob or a mapping that names none. */
    public String homeSchema() {
        return homeSchema;
    }

    public boolean matches(TableName table) {
        return reaches(table) && exclusion(table).isEmpty();
    }

    /** Returns true if {@code include} matches the table, whether or not it is excluded. */
    public boolean reaches(TableName table) {
        return inclusions(table).findAny().isPresent();
    }

    /**
     * Returns true if the table is selected by name, without a wildcard. That is the only way to select a view or a
     * single partition.
     */
    public boolean namesExactly(TableName table) {
        return inclusions(table).anyMatch(Selection::literal)
                && exclusion(table).isEmpty();
    }

    /** An entry that excludes the table, if there is one. */
    public Optional<String> exclusion(TableName table) {
        return exclusions(table).findFirst();
    }

    /** Whether a wildcard of {@code include} can match tables of this schema. */
    public boolean searches(String schema) {
        return include.patterns().stream()
                .anyMatch(glob -> glob.contains(".")
                        ? Glob.matches(glob.substring(0, glob.indexOf('.')), schema)
                        : schema.equals(homeSchema));
    }

    /** Whether {@code exclude} has an entry that must match a table. */
    public boolean needsChecking() {
        return !required.isEmpty();
    }

    /** The names in {@code include} that have no wildcard and are none of these tables. */
    List<String> namedButAbsent(List<TableName> tables) {
        Set<String> matched = tables.stream().flatMap(this::inclusions).collect(toSet());
        return include.all().stream()
                .filter(glob -> literal(glob) && !exclude.names().contains(glob) && !matched.contains(glob))
                .toList();
    }

    static boolean literal(String glob) {
        return !glob.contains("*") && !glob.contains("?");
    }

    private Stream<String> inclusions(TableName table) {
        return include.candidates(table).filter(glob -> includes(glob, table));
    }

    private Stream<String> exclusions(TableName table) {
        return exclude.candidates(table).filter(glob -> excludes(glob, table));
    }

    private boolean includes(String glob, TableName table) {
        if (homeSchema.equals(TableName.FILES)) {
            return FilePaths.matches(glob, table.name());
        }
        return (table.schema().equals(homeSchema) && Glob.matches(glob, table.name())) || qualified(glob, table);
    }

    /**
     * Describes an exclusion that is probably misspelt, and so would let a table be copied: a name in {@code exclude}
     * that matches no table, or any entry that misses a selected table only by its case or by spaces around it.
     *
     * @param all everything that the source lists
     * @param selected those of them that would get a task
     */
    public Optional<String> slip(List<TableName> all, List<TableName> selected) {
        // A table of that name in a schema which the batch never searches is not the one that was meant.
        Set<String> schemas =
                all.stream().filter(this::reaches).map(TableName::schema).collect(toSet());
        Set<String> matched = all.stream()
                .flatMap(table -> exclusions(table)
                        .filter(glob -> schemas.contains(table.schema())
                                || table.schema().equals(homeSchema)
                                || qualified(glob, table)))
                .collect(toSet());
        Map<String, String> unmatched = new LinkedHashMap<>();
        exclude.all().stream()
                .filter(glob -> !matched.contains(glob))
                .forEach(glob -> unmatched.putIfAbsent(lower(glob.strip()), glob));
        Globs loose = Globs.of(List.copyOf(unmatched.keySet()));
        for (TableName table : selected) {
            TableName lower = new TableName(lower(table.schema()), lower(table.name()));
            Optional<String> missed = loose.candidates(lower)
                    .filter(glob -> excludes(glob, lower))
                    .findFirst();
            if (missed.isPresent() && !namesExactly(table)) {
                return Optional.of("select excludes '" + unmatched.get(missed.get())
                        + "', which matches nothing and would let " + table
                        + " be copied. Spell it as the source does, or name that table in select.include.");
            }
        }
        return required.stream()
                .filter(name -> !matched.contains(name))
                .findFirst()
                .map(
                        name -> "select.exclude has '" + name
                                + "', which matches no table that the login can see. Correct the spelling, or move it to select.excludeIfPresent.");
    }

    private static String lower(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    private boolean excludes(String glob, TableName table) {
        if (homeSchema.equals(TableName.FILES)) {
            return FilePaths.matches(glob, table.name()) || FilePaths.matches(glob, FilePaths.name(table.name()));
        }
        return Glob.matches(glob, table.name()) || qualified(glob, table);
    }

    private static boolean qualified(String glob, TableName table) {
        for (int dot = glob.indexOf('.'); dot >= 0; dot = glob.indexOf('.', dot + 1)) {
            if (Glob.matches(glob.substring(0, dot), table.schema())
                    && Glob.matches(glob.substring(dot + 1), table.name())) {
                return true;
            }
        }
        return false;
    }
}
