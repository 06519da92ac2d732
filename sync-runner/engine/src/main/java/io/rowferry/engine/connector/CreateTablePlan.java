package io.rowferry.engine.connector;

import io.rowferry.api.spec.TableName;
import io.rowferry.engine.table.Table;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A table to create.
 *
 * @param design its columns, with the source's types, and its primary key
 * @param declaredTypes the types that the user chose, by column
 * @param ddl the user's statement, which replaces all of that
 * @param keyIsProven whether the rows are known to satisfy the key, so that it may be built after them
 * @param shared whether other tasks may be creating it too
 */
public record CreateTablePlan(
        TableName name,
        Table design,
        Map<String, String> declaredTypes,
        @Nullable String ddl,
        boolean keyIsProven,
        boolean shared) {}
