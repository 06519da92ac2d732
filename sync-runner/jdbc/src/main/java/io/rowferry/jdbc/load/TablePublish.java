package io.rowferry.jdbc.load;

import static java.util.Objects.requireNonNull;

import io.rowferry.api.spec.TableName;
import io.rowferry.engine.connector.PublishResult;
import io.rowferry.engine.connector.SinkTransaction;
import io.rowferry.engine.connector.WritePlan;
import io.rowferry.engine.connector.WritePlan.Option;
import io.rowferry.engine.failure.RowsRefused;
import io.rowferry.jdbc.dialect.Session;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Brings one table from the rows that its {@link JdbcLoad} has written to its new state, and checks the result. */
final class TablePublish {
    /**
     * What the load has done.
     *
     * @param staging null if the rows went straight into the table
     * @param cleared how many rows were deleted before that
     * @param changesOnce whether the table may be changed only by one statement, at the commit
     */
    record Loaded(@Nullable Staging staging, TargetTriggers triggers, long cleared, boolean changesOnce) {}

    private final Session session;
    private final Statements sql;
    private final WritePlan plan;
    private final TableLinks links;
    private final Loaded loaded;
    private final SinkTransaction.Written written;
    private @Nullable Publisher publisher;
    private @Nullable ReadBack readBack;

    TablePublish(Session session, Statements sql, TableLinks links, Loaded loaded, SinkTransaction.Written written) {
        this.session = session;
        this.sql = sql;
        this.links = links;
        this.loaded = loaded;
        this.written = written;
        plan = sql.plan();
    }

    TableName name() {
        return plan.name();
    }

    WritePlan plan() {
        return plan;
    }

    SinkTransaction.Written written() {
        return written;
    }

    /** Returns false if the rows went straight into the table, or wait for the commit, or if there is nothing to publish. */
    boolean begin() {
        Staging staging = loaded.staging();
        // A table that gets no rows still takes part if others must know of its dirty rows, or may change its rows.
        if (staging == null
                || !(staging.hasWork() || written.rejected() > 0 || links.mayChangeThroughForeignKey(name()))) {
            return false;
        }
        staging.create();
        publisher = staging.publisher(written, links.tables());
        if (loaded.triggers().checked()
                || (plan.has(Option.CHECKSUM) && !plan.key().isEmpty())) {
            readBackAfterwards();
        }
        return !loaded.changesOnce();
    }

    /** Only after {@link #begin} has returned true. */
    Publisher publisher() {
        return requireNonNull(publisher);
    }

    /** Runs a step, so that a failure is known to be this table's. */
    void run(Consumer<Publisher> step) {
        written.run(() -> {
            try {
                step.accept(publisher());
            } catch (RowsRefused refusal) {
                throw blameTriggers(refusal);
            }
        });
    }

    /** If a trigger writes to another table and is refused there, the server blames the row that fired it. */
    private RowsRefused blameTriggers(RowsRefused refusal) {
        boolean mayBeElsewhere = links.hasSeveralTables()
                && (!refusal.isByForeignKey() || links.namesKeyOfAnotherTable(refusal, name()));
        return mayBeElsewhere ? loaded.triggers().mentionIn(refusal) : refusal;
    }

    /** Has the rows compared with staging after the publish. Call it before the table changes. */
    void readBackAfterwards() {
        if (readBack == null) {
            String staged =
                    session.syntax().name(requireNonNull(loaded.staging()).rows());
            readBack = new ReadBack(session, plan, sql, loaded.triggers(), staged);
        }
    }

    PublishResult finish() {
        if (loaded.changesOnce()) {
            return oneChange().foresee();
        }
        PublishResult published = (publisher == null
                        ? new PublishResult(0, 0, 0, -written.rows(), 0L)
                        : publisher.finish())
                .andDeleted(loaded.cleared());
        sql.ended().ifPresent(ended -> ended.clearWithheld(sql.table(), sql.userScope()));
        if (readBack != null && (publisher().changedTarget() || links.isLinked(name()))) {
            readBack.check(written.rows(), published);
        }
        return published;
    }

    /** Runs in the transaction that commits. */
    void atCommit() {
        if (loaded.changesOnce()) {
            oneChange().changeOnce();
        }
    }

    private PortablePublish oneChange() {
        return (PortablePublish) publisher();
    }
}
