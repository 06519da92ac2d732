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
 * @param structure the source's indexes, constraints and defaults, if the table gets them
 */
public record CreateTablePlan(
        TableName name,
        Table design,
        Map<String, String> declaredTypes,
        @Nullable String ddl,
        boolean keyIsProven,
        boolean shared,
        @Nullable StructurePlan structure) {

    /** A table with only its columns and its primary key. */
    public CreateTablePlan(
            TableName name,
            Table design,
            Map<String, String> declaredTypes,
            @Nullable String ddl,
            boolean keyIsProven,
            boolean shared) {
        this(name, design, declaredTypes, ddl, keyIsProven, shared, null);
    }

    public CreateTablePlan with(StructurePlan full) {
        return new CreateTablePlan(name, design, declaredTypes, ddl, keyIsProven, shared, full);
    }
}
