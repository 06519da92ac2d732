package io.rowferry.engine.pump;

import io.rowferry.api.spec.Target;
import io.rowferry.engine.plan.TransferPlan;
import io.rowferry.engine.row.Cell;
import io.rowferry.engine.table.Kind;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the column that {@code target.operation} names, which says whether a row is written or deleted. */
public final class OperationColumn {
    private final int index;
    private final String column;
    private final Set<String> deletes = new HashSet<>();
    private final Set<String> writes = new HashSet<>();

    public OperationColumn(Target.@Nullable Operation spec, TransferPlan transfer) {
        index = transfer.operation();
        column = index < 0 ? "" : transfer.read().columns().get(index).name();
        if (spec != null) {
            deletes.addAll(spec.deleteOrDefault());
            writes.addAll(spec.insertOrDefault());
            writes.addAll(spec.updateOrDefault());
            if (transfer.read().columns().get(index).type().kind() == Kind.BOOLEAN) {
                spellAsDigits(deletes);
                spellAsDigits(writes);
            }
        }
    }

    private static void spellAsDigits(Set<String> values) {
        Map.of("true", "1", "false", "0").forEach((word, digit) -> {
            if (values.contains(word)) {
                values.add(digit);
            }
        });
    }

    public boolean deletes(Cell[] row) {
        return index >= 0 && says(deletes, row[index]);
    }

    boolean writes(Cell[] row) {
        return index < 0 || says(writes, row[index]);
    }

    String column() {
        return column;
    }

    private static boolean says(Set<String> values, Cell cell) {
        return !cell.isNull() && values.contains(cell.text().stripTrailing());
    }
}
