package io.rowferry.jdbc.load;

import static java.util.Objects.requireNonNull;

import io.rowferry.api.spec.TableName;
import io.rowferry.api.spec.Target;
import io.rowferry.engine.failure.Reason;
import io.rowferry.engine.failure.RowsRefused;
import io.rowferry.engine.row.Slice;
import io.rowferry.engine.store.WritePlan;
import io.rowferry.engine.store.WritePlan.Option;
import io.rowferry.engine.table.Column;
import io.rowferry.jdbc.dialect.Definitions;
import io.rowferry.jdbc.dialect.Session;
import io.rowferry.jdbc.dialect.Writing;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The temporary tables that take an attempt's rows and keys. Only its session sees them, and they end with it. */
final class Staging {
    private final Session session;
    private final WritePlan plan;
    private final Statements sql;
    private final TableName rows;
    private final @Nullable TableName keys;
    private final Writing.@Nullable Bulk keyWriter;
    private long keyCount;

    Staging(Session session, WritePlan plan, Statements sql) {

        this.session = session;
        this.plan = plan;
        this.sql = sql;
        boolean append = plan.mode() == Target.Mode.APPEND;
        List<Column> key = append && plan.keyIsConstraint() ? List.of() : plan.key();
        rows = sql.blank(
                "rowferry_staging",
                session.syntax().list("", plan.columns()),
                key,
                append || key.isEmpty()
                        ? Definitions.Uniqueness.NONE
                        : plan.has(Option.EXACT_KEY) ? Definitions.Uniqueness.KNOWN : Definitions.Uniqueness.ENFORCED);
        List<Column> renamed = sql.renamed(plan.key());
        keys = plan.takesKeys()
                ? sql.blank("rowferry_keys", sql.renaming("", plan.key()), renamed, Definitions.Uniqueness.NONE)
                : null;
        keyWriter = keys == null ? null : session.dialect().writing().bulk(session, keys, renamed, false);
    }

    /** Fails if two rows have one key, where the database could not refuse the second as it came. */
    void requireUniqueKeys() {
        if (plan.mode() == Target.Mode.APPEND || session.dialect().definitions().enforcesTemporaryKey(plan.key())) {
            return;
        }
        List<String> key = sql.values("", plan.key());
        if (session.hasRows(session.syntax().name(rows) + " WHERE " + String.join(" IS NOT NULL AND ", key)
                + " IS NOT NULL GROUP BY " + sql.grouping(key) + " HAVING count(*) > 1")) {
            String cause = "two rows have one key, as the target compares keys";
            throw new RowsRefused(Reason.DUPLICATE_KEY, cause, null, -1, cause);
        }
    }

    TableName rows() {
        return rows;
    }

    /** Its columns are the key's, {@link Statements#renamed}. */
    TableName keys() {
        return requireNonNull(keys);
    }

    void writeKeys(Iterator<Slice> slices) {
        keyCount += requireNonNull(keyWriter).write(slices);
    }

    boolean hasKeys() {
        return keyCount > 0;
    }
}
