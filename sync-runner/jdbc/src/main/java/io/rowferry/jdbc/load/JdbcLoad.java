package io.rowferry.jdbc.load;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.rowferry.api.spec.TableName;
import io.rowferry.api.spec.Target;
import io.rowferry.engine.failure.Failure;
import io.rowferry.engine.failure.Reason;
import io.rowferry.engine.row.DirtyRow;
import io.rowferry.engine.row.RowSink;
import io.rowferry.engine.row.Slice;
import io.rowferry.engine.store.Claim;
import io.rowferry.engine.store.Creation;
import io.rowferry.engine.store.Ledger;
import io.rowferry.engine.store.Load;
import io.rowferry.engine.store.RunRecord;
import io.rowferry.engine.store.WritePlan;
import io.rowferry.engine.store.WritePlan.Option;
import io.rowferry.engine.table.Table;
import io.rowferry.jdbc.books.Bookkeeping;
import io.rowferry.jdbc.books.JdbcLedger;
import io.rowferry.jdbc.dialect.Definitions;
import io.rowferry.jdbc.dialect.Pool;
import io.rowferry.jdbc.dialect.Session;
import io.rowferry.jdbc.dialect.Transactions;
import io.rowferry.jdbc.dialect.Writing;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One attempt's transaction, on the target's one connection. */
final class JdbcLoad implements Load {
    private static final Logger LOG = LoggerFactory.getLogger(JdbcLoad.class);

    private final Pool pool;
    private final Session session;
    private final Transactions transactions;
    private final Bookkeeping books;
    private final JdbcLedger ledger;
    private final TableName name;
    private final Claim claim;
    private final @Nullable NewTable newTable;
    private final Instant begun = Instant.now();
    private Transactions.@Nullable Ending ending;
    private @Nullable Open open;
    private boolean finished;

    /**
     * What is known once the plan is.
     *
     * @param into the table that takes the rows: staging, or the target
     * @param empty whether the task had no rows in the target
     * @param cleared how many rows were deleted to make room
     * @param heldRejects where rejects wait while the database may not be locked
     */
    private record Open(
            WritePlan plan,
            Hooks hooks,
            TargetTriggers triggers,
            Statements sql,
            @Nullable Staging staging,
            TableName into,
            Writing.Bulk rows,
            Spelling spelling,
            boolean empty,
            long cleared,
            @Nullable String heldRejects) {}

    private JdbcLoad(Pool pool, Bookkeeping books, TableName name, @Nullable Creation creation, Claim claim) {
        this.pool = pool;
        this.books = books;
        this.name = name;
        this.claim = claim;
        session = pool.main();
        transactions = pool.dialect().transactions();
        ledger = new JdbcLedger(pool, books);
        newTable = creation == null ? null : new NewTable(session, creation);
    }

    static JdbcLoad begin(Pool pool, Bookkeeping books, TableName name, @Nullable Creation creation, Claim claim) {
        JdbcLoad load = new JdbcLoad(pool, books, name, creation, claim);
        try {
            if (load.newTable != null && load.newTable.waitsForCommit()) {
                load.beginOnce(true);
                load.newTable.create();
            } else if (load.newTable != null) {
                load.newTable.createAlone();
            }
            return load;
        } catch (RuntimeException e) {
            load.close();
            throw e;
        }
    }

    private void beginOnce(boolean guarded) {
        if (ending == null) {
            ending = transactions.beginLoad(session, ledger.mark(claim), guarded);
        }
    }

    @Override
    public Table table() {
        Table table = Guards.existing(session, name);
        return newTable == null ? table : newTable.finished(table);
    }

    @Override
    public void open(WritePlan plan) {
        Hooks hooks = new Hooks(session.syntax(), plan);
        Statements sql = new Statements(session, plan);
        if (!transactions.locksDatabase()) {
            beginOnce(hooks.mayCommit());
        }
        boolean empty = !sql.targetHasRows();
        // That query locked the table's shape.
        if (newTable == null) {
            Guards.requireUnchanged(session, plan);
        }
        // At the commit no row can be set aside. But postSql may be what satisfies a constraint.
        if (plan.has(Option.TOLERANT) && plan.postSql().isEmpty()) {
            pool.dialect().writing().checkAtOnce(session, name);
        }
        TargetTriggers triggers = TargetTriggers.of(session, plan, newTable != null && newTable.isPlain());
        Route route = Route.of(session, plan, hooks, triggers, empty);
        if (newTable != null && (route.staged() || plan.has(Option.TOLERANT))) {
            newTable.addKey();
        }
        Staging staging = route.staged() ? new Staging(session, plan, sql) : null;
        String heldRejects = null;
        if (transactions.locksDatabase()) {
            if (plan.has(Option.KEEP_REJECTS)) {
                heldRejects = sql.temporary(
                        "rejects",
                        "SELECT * FROM " + books.rejects().orElseThrow() + " WHERE 1 = 0",
                        List.of(),
                        Definitions.Uniqueness.NONE);
            }
            session.execute("BEGIN");
        }
        boolean clears = staging == null && !empty && plan.mode() == Target.Mode.OVERWRITE;
        TableName into = staging == null ? name : staging.rows();
        open = new Open(
                plan,
                hooks,
                triggers,
                sql,
                staging,
                into,
                pool.dialect().writing().bulk(session, into, plan.columns(), plan.has(Option.BINARY)),
                new Spelling(session, plan, sql),
                empty,
                clears ? session.execute("DELETE FROM " + sql.table()) : 0,
                heldRejects);
    }

    private Open opened() {
        return requireNonNull(open);
    }

    @Override
    public void write(Iterator<Slice> rows) {
        Open open = opened();
        Guards.writeAll(open.plan(), open.staging() != null || open.empty(), rows, open.rows()::write);
    }

    /** Without staging the table was empty, so there is nothing to delete or to spare. */
    @Override
    public void writeKeys(Iterator<Slice> keys) {
        Staging staging = opened().staging();
        if (staging != null) {
            staging.writeKeys(keys);
        }
    }

    @Override
    public void undoable(Runnable write) {
        session.undoable(write);
    }

    @Override
    public List<Long> suspects(Iterator<Slice> rows) {
        return opened().rows().suspects(rows);
    }

    @Override
    public void spell(Slice rows, RowSink text) {
        opened().spelling().spell(rows, text);
    }

    @Override
    public void keepAlive() {
        session.keepAlive();
    }

    @Override
    public void keep(RunRecord.Identity run, List<DirtyRow> rows) {
        String held = opened().heldRejects();
        books.keep(session, held != null ? held : books.rejects().orElseThrow(), run, rows);
    }

    @Override
    public void readBack(RowSink rows) {
        Open open = opened();
        open.sql()
                .read(
                        session.syntax().names(open.plan().columns()),
                        session.syntax().name(open.into()),
                        rows);
    }

    @Override
    public Published publish(long written, Consumer<DirtyRow> dirty) {
        Open open = opened();
        WritePlan plan = open.plan();
        if (transactions.locksDatabase()) {
            session.execute("COMMIT");
            beginOnce(open.hooks().mayCommit());
        }
        Staging staging = open.staging();
        if (!open.empty()) {
            Guards.refuseEmptying(plan, written, staging != null && !staging.hasKeys());
        }
        if (newTable != null) {
            newTable.addKey();
        }
        open.hooks().before(session, staging == null ? null : staging.rows());
        Published published = staging == null
                ? new Published(0, 0, open.cleared(), open.cleared() - written)
                : new Publish(session, plan, open.sql(), staging, open.triggers(), dirty).run(written);
        if (written > 0) {
            pool.dialect().writing().advanceSequences(session, name, plan.columns());
        }
        open.hooks().after(session, staging == null ? null : staging.rows());
        return published;
    }

    @Override
    public void commit(Iterator<Ledger.Entry> entries, @Nullable RunRecord log) {
        Open open = opened();
        ledger.commit(session, claim, entries);
        if (log != null) {
            books.log(session, log);
        }
        if (open.plan().has(Option.KEEP_REJECTS)) {
            books.pruneRejects(session, claim.pair());
        }
        if (open.plan().has(Option.CLEAR_WITHHELD)) {
            books.clearRejects(session, claim.pair(), begun);
        }
        if (open.heldRejects() != null) {
            session.execute("INSERT INTO " + books.rejects().orElseThrow() + " SELECT * FROM " + open.heldRejects());
        }
        try {
            requireNonNull(ending).commit().forEach(session::execute);
            finished = true;
        } catch (Failure failure) {
            // The table may be committed, and must then stay.
            finished = failure.reason() == Reason.CONNECTION_LOST;
            throw failure;
        }
    }

    @Override
    public void close() {
        if (finished) {
            return;
        }
        finished = true;
        if (ending != null || open != null) {
            session.rollBack(
                    requireNonNullElse(ending, Transactions.Ending.PLAIN).rollback());
        }
        pool.resume();
        try {
            // A later attempt may be loading the table that this one created.
            if (newTable != null && !newTable.waitsForCommit() && ledger.holds(claim)) {
                newTable.undo(pool);
            }
        } catch (Failure failure) {
            LOG.warn("{} was created, and stays empty. {}", name, failure.getMessage());
        }
    }
}
