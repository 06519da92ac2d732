package io.rowferry.engine.table;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The shape of a table, a view or a query's result.
 *
 * @param primaryKey empty if there is none
 * @param uniqueKeys the other unique constraints, without partial ones and those on expressions
 * @param links the columns by which rows refer to other rows of this table
 * @param indexed the columns that are the first of some index
 */
public record Table(
        Form form,
        List<Column> columns,
        List<String> primaryKey,
        List<List<String>> uniqueKeys,
        Set<String> links,
        Set<String> indexed) {

    public enum Form {
        TABLE,
        /** A table whose engine ignores a rollback. */
        TABLE_WITHOUT_TRANSACTIONS,
        /** Rows with a primary key that nothing keeps unique. */
        UNENFORCED,
        /** A view or a query. */
        DERIVED
    }

    public static Table derived(List<Column> columns) {
        return keyed(Form.DERIVED, columns, List.of());
    }

    /** Returns a table that has no constraint or index apart from that key. */
    public static Table keyed(Form form, List<Column> columns, List<String> primaryKey) {
        return new Table(form, columns, primaryKey, List.of(), Set.of(), Set.of());
    }

    public Table withColumns(List<Column> others) {
        return new Table(form, others, primaryKey, uniqueKeys, links, indexed);
    }

    /** The primary key, then the other unique keys. */
    public List<List<String>> keys() {
        return Stream.concat(Stream.of(primaryKey), uniqueKeys.stream())
                .filter(key -> !key.isEmpty())
                .toList();
    }

    /**
     * Finds the column with exactly this name. Failing that, it finds the only one whose name differs just in case,
     * spaces, hyphens and underscores.
     */
    public Optional<Column> find(String name) {
        return ColumnNames.find(name, columns, Column::name);
    }

    /** Returns true if a constraint on this column alone keeps its values unique. */
    public boolean keepsUnique(Column column) {
        return form != Form.UNENFORCED && keys().contains(List.of(column.name()));
    }

    public Column column(String name) {
        return find(name).orElseThrow();
    }
}
