package io.rowferry.jdbc.load;

import static java.util.Objects.requireNonNull;

import io.rowferry.api.spec.TableName;
import io.rowferry.engine.connector.OldRows;
import io.rowferry.engine.connector.SinkTransaction;
import io.rowferry.engine.connector.WritePlan;
import io.rowferry.engine.connector.WritePlan.Option;
import io.rowferry.engine.row.RowRange;
import io.rowferry.engine.table.Column;
import io.rowferry.jdbc.dialect.PublishDialect;
import io.rowferry.jdbc.dialect.Session;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Staging in temporary tables. Only the load's session sees them, and they end with it. They are created when first
 * needed, because most tables of a database get no rows in most runs.
 */
final class TemporaryStaging extends Staging {
    private final Session session;
    private final Statements sql;
    private final WritePlan plan;
    private boolean allowsDirectUpdate;
    private @Nullable TableName rows;
    private @Nullable TableName keys;
    private @Nullable TableName deletable;
    private boolean limitsDeletes;

    TemporaryStaging(Session session, Statements sql, boolean allowsDirectUpdate) {
        this.allowsDirectUpdate = allowsDirectUpdate;
        this.session = session;
        this.sql = sql;
        plan = sql.plan();
    }

    @Override
    void create() {
        if (exists()) {
            return;
        }
        boolean append = plan.mode().appends();
        List<Column> key = append && plan.keyIsConstraint() ? List.of() : plan.key();
        rows = sql.temporaries()
                .blank(
                        "rowferry_staging",
                        session.syntax().list("", plan.columns()),
                        key,
                        append || key.isEmpty()
                                ? PublishDialect.Uniqueness.NONE
                                : plan.has(Option.EXACT_KEY)
                                        ? PublishDialect.Uniqueness.KNOWN
                                        : PublishDialect.Uniqueness.ENFORCED);
        keys = plan.mode().takesKeys() ? sql.temporaries().keyTable("rowferry_keys") : null;
    }

    /** Returns the rows of a table with a key. The publish deletes those that the comparison lists. */
    OldRows oldRows() {
        return new TableRows(session, sql) {
            @Override
            public void expectUnchangedRows() {
                allowsDirectUpdate = false;
            }

            @Override
            public void limitDeletesTo(Iterator<RowRange> unread) {
                deleteOnly(unread);
            }
        };
    }

    /** Leaves the publish nothing to delete. */
    void keepOldRows() {
        limitsDeletes = true;
    }

    private void deleteOnly(Iterator<RowRange> unread) {
        limitsDeletes = true;
        if (unread.hasNext()) {
            deletable = sql.temporaries().keyTable("rowferry_unread", unread);
        }
    }

    /** Whether unchanged rows were left out, so that only the rows in {@link #deletable} may be deleted. */
    boolean limitsDeletes() {
        return limitsDeletes;
    }

    /** Whether the publish may try a {@link DirectUpdate}. */
    boolean allowsDirectUpdate() {
        return allowsDirectUpdate;
    }

    Optional<TableName> deletable() {
        return Optional.ofNullable(deletable);
    }

    @Override
    boolean exists() {
        return rows != null;
    }

    @Override
    boolean hasWork() {
        return exists() || (limitsDeletes ? deletable != null : plan.mode().deletesUnlisted());
    }

    @Override
    TableName rows() {
        return requireNonNull(rows);
    }

    @Override
    TableName keys() {
        return requireNonNull(keys);
    }

    @Override
    List<Column> keyColumns() {
        return sql.renamed(plan.key());
    }

    @Override
    Publisher publisher(SinkTransaction.Written written, Set<TableName> peers) {
        if (!plan.mode().appends() && !session.dialect().publishing().enforcesTemporaryKey(plan.key())) {
            requireUniqueKeys(session, sql);
        }
        return new Publish(session, sql, this, written, peers);
    }
}
