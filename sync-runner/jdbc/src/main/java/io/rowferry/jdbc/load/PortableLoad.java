package io.rowferry.jdbc.load;

import static java.util.Objects.requireNonNull;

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
import io.rowferry.jdbc.books.StagedBooks;
import io.rowferry.jdbc.dialect.Pool;
import io.rowferry.jdbc.dialect.Portable;
import io.rowferry.jdbc.dialect.Session;
import java.time.Duration;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One attempt's transaction in a {@link Portable} database. Every table that it needs is created before it begins. */
final class PortableLoad implements Load {
    private static final Logger LOG = LoggerFactory.getLogger(PortableLoad.class);
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Pool pool;
    private final Session session;
    private final Portable portable;
    private final Bookkeeping books;
    private final TableName name;
    private final Claim claim;
    private final PortableStaging staging;
    private final int writers;

    private final Instant begun = Instant.now();
    private TargetTriggers triggers = new TargetTriggers(List.of(), false);
    private @Nullable WritePlan plan;
    /** Present where each table is changed only once. The transaction then lies wholly within {@link #commit}. */
    private @Nullable StagedBooks stagedBooks;

    private boolean staged;
    private boolean empty;
    private long written;
    private long cleared;
    private long keyCount;
    private boolean inTransaction;

    private PortableLoad(Pool pool, Portable portable, Bookkeeping books, TableName name, Claim claim, int writers) {
        this.writers = writers;
        this.pool = pool;
        this.portable = portable;
        this.books = books;
        this.name = name;
        this.claim = claim;
        session = pool.main();
        staging = new PortableStaging(name.schema(), claim);
    }

    static Load begin(
            Pool pool,
            Portable portable,
            Bookkeeping books,
            TableName name,
            @Nullable Creation creation,
            Claim claim,
            int writers) {
        if (creation != null) {
            new NewTable(pool.main(), creation).createAlone();
        }
        return new PortableLoad(pool, portable, books, name, claim, writers);
    }

    private static boolean changesOnce(Portable portable, WritePlan plan) {
        return portable.isWary() && PortableProbe.severalChanges(plan).isEmpty();
    }

    /** Fails if the write could not be all or nothing. */
    static Route route(
            Session session, Portable portable, WritePlan plan, TargetTriggers triggers, boolean empty, int writers) {
        Hooks hooks = new Hooks(session.syntax(), plan);
        if (hooks.mayCommit()) {
            throw new Failure(
                    Reason.TARGET_UNSAFE,
                    "In this database, target.preSql and postSql may only insert, update, delete, merge and select: another statement could commit half a run. Remove it.");
        }
        Route route = Streams.route(Route.of(session, plan, hooks, triggers, empty), plan, writers);
        if (portable.isWary()) {
            return new Route(
                    true,
                    changesOnce(portable, plan)
                            ? "into staging, from where one statement publishes them"
                            : "into staging, if the run finds that the server allows a transaction several changes of a table");
        }
        return route;
    }

    @Override
    public Table table() {
        return Guards.existing(session, name);
    }

    @Override
    public void open(WritePlan plan) {
        Statements sql = new Statements(session, plan);
        this.plan = plan;
        empty = !sql.targetHasRows();
        Guards.requireUnchanged(session, plan);
        triggers = TargetTriggers.of(session, plan, false);
        staged = route(session, portable, plan, triggers, empty, writers).staged();
        if (portable.isWary()) {
            new PortableProbe(session, staging).require(plan);
        }
        if (staged) {
            staging.create(session, portable, plan);
        }
        if (changesOnce(portable, plan)) {
            stagedBooks = new StagedBooks(
                    session,
                    portable,
                    books,
                    claim,
                    staging.other('e'),
                    plan.has(Option.KEEP_REJECTS) ? staging.other('r') : null);
            return;
        }
        beginTransaction();
        if (!staged && !empty && plan.mode() == Target.Mode.OVERWRITE) {
            cleared = session.execute("DELETE FROM " + sql.target() + " WHERE " + Rows.ALL);
        }
    }

    private void beginTransaction() {
        inTransaction = true;
        pool.dialect().transactions().beginLoad(session, 0, false);
    }

    private WritePlan plan() {
        return requireNonNull(plan);
    }

    private TableName into() {
        return staged ? staging.rows() : name;
    }

    @Override
    public void write(Iterator<Slice> rows) {
        WritePlan plan = plan();
        Guards.writeAll(plan, staged || empty, rows, counted -> {
            if (Streams.count(plan, writers) > 1) {
                return new Streams(pool, session, writers, this::bulk).write(counted);
            }
            return staged
                    ? bulk(session, counted)
                    : portable.withIdentity(session, name, plan.columns(), () -> bulk(session, counted));
        });
    }

    private long bulk(Session on, Iterator<Slice> rows) {
        return pool.dialect()
                .writing()
                .bulk(on, into(), plan().columns(), false)
                .write(rows);
    }

    @Override
    public void writeKeys(Iterator<Slice> keys) {
        if (staged) {
            keyCount += pool.dialect()
                    .writing()
                    .bulk(session, staging.keys(), plan().key(), false)
                    .write(keys);
        }
    }

    @Override
    public void undoable(Runnable write) {
        portable.undoable(session, write);
    }

    @Override
    public void keepAlive() {
        session.call(connection -> connection.isValid(60));
    }

    @Override
    public void keep(RunRecord.Identity run, List<DirtyRow> rows) {
        if (stagedBooks == null) {
            books.keep(session, books.rejects().orElseThrow(), run, rows);
        } else {
            stagedBooks.keep(run, rows);
        }
    }

    @Override
    public void readBack(RowSink rows) {
        new Statements(session, plan())
                .read(session.syntax().names(plan().columns()), session.syntax().name(into()), rows);
    }

    @Override
    public Published publish(long written, Consumer<DirtyRow> dirty) {
        WritePlan plan = plan();
        if (!empty) {
            Guards.refuseEmptying(plan, written, staged && keyCount == 0);
        }
        this.written = written;
        if (stagedBooks != null) {
            return new PortablePublish(session, portable, plan, staging).foresee(written);
        }
        Hooks hooks = new Hooks(session.syntax(), plan);
        hooks.before(session, staged ? staging.rows() : null);
        Optional<ReadBack> readBack = staged
                ? ReadBack.prepare(session, plan, new Statements(session, plan), triggers, staging.rows())
                : Optional.empty();
        Published published = staged
                ? new PortablePublish(session, portable, plan, staging).run(written)
                : new Published(0, 0, cleared, cleared - written);
        readBack.ifPresent(rows -> rows.check(written, published));
        hooks.after(session, staged ? staging.rows() : null);
        return published;
    }

    @Override
    public void commit(Iterator<Ledger.Entry> entries, @Nullable RunRecord log) {
        if (stagedBooks == null) {
            new JdbcLedger(pool, books).commit(session, claim, entries);
            logAndCommit(log);
        } else {
            stagedBooks.stage(entries);
            commitInTurn(stagedBooks, log);
        }
        if (written > 0) {
            portable.advanceIdentities(session, name, plan().columns());
        }
        prune(log != null);
    }

    /** Such a server fails a transaction that meets another writer, and all the tasks of a schema share the books. */
    private void commitInTurn(StagedBooks staged, @Nullable RunRecord log) {
        Instant deadline = Instant.now().plus(PATIENCE);
        for (int tries = 1; ; tries++) {
            try {
                beginTransaction();
                new PortablePublish(session, portable, plan(), staging).changeOnce(written);
                staged.commit();
                logAndCommit(log);
                return;
            } catch (Failure failure) {
                if (failure.reason() != Reason.LOCKED || Instant.now().isAfter(deadline)) {
                    throw failure;
                }
                rollBack();
                LockSupport.parkNanos(
                        Duration.ofMillis(ThreadLocalRandom.current().nextLong(500L * tries))
                                .toNanos());
            }
        }
    }

    private void logAndCommit(@Nullable RunRecord log) {
        if (log != null) {
            books.addRun(session, log);
        }
        pool.dialect().transactions().send(session, "COMMIT");
        inTransaction = false;
    }

    /** After the commit, since two loads that have added to a book would deadlock where a DELETE locks all of it. */
    private void prune(boolean logged) {
        try {
            portable.withoutWaiting(session, () -> {
                if (stagedBooks != null) {
                    stagedBooks.prune();
                }
                if (plan().has(Option.CLEAR_WITHHELD)) {
                    books.clearRejects(session, claim.pair(), begun);
                }
                if (logged) {
                    books.pruneRuns(session, claim.pair());
                }
                if (plan().has(Option.KEEP_REJECTS)) {
                    books.pruneRejects(session, claim.pair());
                }
            });
        } catch (Failure failure) {
            LOG.info("Old rows of Rowferry's own tables stay until the next run. {}", failure.getMessage());
        }
    }

    private void rollBack() {
        if (inTransaction) {
            inTransaction = false;
            session.rollBack();
        }
    }

    @Override
    public void close() {
        rollBack();
        pool.resume();
        staging.sweep(pool, portable);
    }
}
