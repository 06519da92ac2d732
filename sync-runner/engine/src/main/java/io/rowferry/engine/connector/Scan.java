package io.rowferry.engine.connector;

import io.rowferry.api.spec.TableName;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a task reads, with its variables resolved. It has either a table or a query.
 *
 * @param expressions SQL that the source evaluates, by the name of the column that it produces
 * @param part the rows that an incremental run takes, or null for all
 * @param files the files to read, if the source holds files
 * @param inheritors whether the rows of tables that inherit from this one are read too
 */
public record Scan(
        @Nullable TableName table,
        @Nullable String query,
        @Nullable String where,
        Map<String, String> expressions,
        @Nullable RowSubset part,
        @Nullable FileSet files,
        Inheritors inheritors) {

    public enum Inheritors {
        /** No table inherits from this one. */
        NONE,
        INCLUDED,
        EXCLUDED
    }

    public Scan(
            @Nullable TableName table,
            @Nullable String query,
            @Nullable String where,
            Map<String, String> expressions,
            @Nullable RowSubset part) {
        this(table, query, where, expressions, part, null, Inheritors.NONE);
    }

    public Scan withFiles(FileSet other) {
        return new Scan(table, query, where, expressions, part, other, inheritors);
    }

    public static Scan of(TableName table, @Nullable String where) {
        return new Scan(table, null, where, Map.of(), null);
    }

    public Scan only(@Nullable RowSubset other) {
        return new Scan(table, query, where, expressions, other, files, inheritors);
    }

    public Scan unfiltered() {
        return new Scan(table, query, null, expressions, part, files, inheritors);
    }

    public Scan withQuery(String other) {
        return new Scan(table, other, where, expressions, part, files, inheritors);
    }

    @Override
    public String toString() {
        return table == null ? "source.query" : table.toString();
    }
}
