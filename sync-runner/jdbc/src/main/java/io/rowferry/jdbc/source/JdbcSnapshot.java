package io.rowferry.jdbc.source;

import static java.util.Objects.requireNonNull;

import io.rowferry.api.spec.Source;
import io.rowferry.api.spec.TableName;
import io.rowferry.engine.failure.Failure;
import io.rowferry.engine.failure.Reason;
import io.rowferry.engine.failure.RowsRefused;
import io.rowferry.engine.row.RowSink;
import io.rowferry.engine.store.Extract;
import io.rowferry.engine.store.Part;
import io.rowferry.engine.store.ReadPlan;
import io.rowferry.engine.store.Snapshot;
import io.rowferry.engine.store.Split;
import io.rowferry.engine.table.Column;
import io.rowferry.jdbc.dialect.Errors;
import io.rowferry.jdbc.dialect.Pool;
import io.rowferry.jdbc.dialect.Reading;
import io.rowferry.jdbc.dialect.Session;
import io.rowferry.jdbc.dialect.Syntax;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A source's read-only transactions: the store's own, and one for each further reader. */
final class JdbcSnapshot implements Snapshot {
    private static final Logger LOG = LoggerFactory.getLogger(JdbcSnapshot.class);

    private final Pool pool;
    private final Reading reading;
    private final ReadPlan plan;
    private final Selects selects;
    private final Session main;
    private final Splitting splitting;
    /** Sessions in a transaction, and whether each is reading now. Guarded by this. */
    private final Map<Session, Boolean> sessions = new HashMap<>();

    private final List<Session> openedUnderLock = new ArrayList<>();
    private List<Split> splits = List.of();
    private int readers;
    private @Nullable String exported;
    private boolean closed;

    private JdbcSnapshot(Pool pool, ReadPlan plan) {
        this.pool = pool;
        this.plan = plan;
        reading = pool.dialect().reading();
        selects = new Selects(pool.dialect(), plan.extract());
        main = pool.main();
        splitting = Splitting.choose(main, plan);
        readers = splitting.readers();
        sessions.put(main, false);
    }

    static Snapshot open(Pool pool, ReadPlan plan) {
        JdbcSnapshot snapshot = new JdbcSnapshot(pool, plan);
        try {
            snapshot.begin();
            return snapshot;
        } catch (Failure failure) {
            snapshot.close();
            throw snapshot.explained(failure);
        }
    }

    private void begin() {
        TableName table = plan.extract().table();
        boolean shared = readers > 1 && plan.consistency() != Source.Snapshot.PER_SPLIT;
        if (shared && reading.sharing() == Reading.Sharing.LOCK) {
            beginUnderLock(requireNonNull(table));
        } else {
            reading.begin(main, table);
            exported = shared ? reading.export(main) : null;
        }
        if (table != null) {
            requireUnchanged(table);
        }
        splits = splitting.cut(main, plan.extract(), readers);
        readers = Math.min(readers, splits.size());
    }

    /** Everyone connects first, so that the lock is held for no more than a statement each. */
    private void beginUnderLock(TableName table) {
        boolean held = false;
        try (Session locker = pool.borrow()) {
            while (openedUnderLock.size() < readers - 1) {
                Session session = pool.borrow();
                openedUnderLock.add(session);
                sessions.put(session, false);
            }
            held = reading.whileLocked(
                    locker, table, () -> sessions.keySet().forEach(session -> reading.begin(session, table)));
        } catch (Failure failure) {
            LOG.debug("No lock", failure);
        }
        if (!held) {
            LOG.warn("{} could not be locked at once, so one reader reads it. BriefLock needs LOCK TABLES.", table);
            List.copyOf(openedUnderLock).forEach(this::end);
            openedUnderLock.clear();
            readers = 1;
            reading.begin(main, table);
        }
    }

    /** The conversions, and binary rows above all, are right only for the types that were planned. */
    private void requireUnchanged(TableName table) {
        Map<String, String> now = new HashMap<>();
        pool.dialect()
                .catalog()
                .columns(main, table)
                .forEach(column -> now.put(column.name(), column.type().declared()));
        for (Column column : plan.columns()) {
            if (!plan.extract().expressions().containsKey(column.name())
                    && !column.type().declared().equals(now.get(column.name()))) {
                throw new Failure(
                        Reason.SOURCE_CHANGED,
                        "the column '" + column.name() + "' changed just now. A retry will see it.");
            }
        }
    }

    @Override
    public List<Split> splits() {
        return splits;
    }

    @Override
    public int readers() {
        return readers;
    }

    @Override
    public long estimatedRows() {
        return splitting.estimatedRows();
    }

    @Override
    public long countRows() {
        try {
            return main.number(selects.select("count(*)"));
        } catch (Failure failure) {
            throw explained(failure);
        }
    }

    @Override
    public void read(ReadPlan other, RowSink rows) {
        new SplitReader(main)
                .read(
                        new Selects(pool.dialect(), other.extract()).rows(other, Split.ALL),
                        other.columns(),
                        false,
                        rows);
    }

    @Override
    public void positions(Extract extract, boolean descending, long skip, long limit, Consumer<String> positions) {
        Selects others = new Selects(pool.dialect(), extract);
        Part.Window window = (Part.Window) requireNonNull(extract.part());
        String position = others.position(window);
        String item = main.syntax().has(Syntax.Feature.PORTABLE) ? others.item(window.cursor(), false) : position;
        String query = others.select(item) + " ORDER BY " + position + (descending ? " DESC" : "");
        reading.requireSnapshot(main);
        new SplitReader(main)
                .guarded(() -> reading.readSome(
                        main, query, List.of(window.cursor()), skip, limit, row -> positions.accept(row[0].text())));
    }

    @Override
    public Optional<Reader> reader(int index) {
        if (index == 0 || !openedUnderLock.isEmpty()) {
            return Optional.of(new SplitReader(index == 0 ? main : openedUnderLock.get(index - 1)));
        }
        Session session = null;
        try {
            session = pool.borrow();
            if (exported == null) {
                reading.begin(session, plan.extract().table());
            } else {
                reading.join(session, exported, selects.select("1") + " LIMIT 0");
            }
            mark(session, false);
            return Optional.of(new SplitReader(session));
        } catch (Failure failure) {
            if (session != null) {
                session.abort();
            }
            if (!isClosed() && !Thread.currentThread().isInterrupted()) {
                LOG.warn("{} goes on with one reader fewer. {}", plan.extract(), failure.getMessage());
            }
            return Optional.empty();
        }
    }

    private final class SplitReader implements Reader {
        private final Session session;

        SplitReader(Session session) {
            this.session = session;
        }

        @Override
        public void read(Split split, RowSink rows) {
            String query = selects.rows(plan, split);
            if (plan.limit() > 0) {
                guarded(() -> reading.readSome(session, query, plan.columns(), 0, plan.limit(), rows));
            } else {
                read(query, plan.columns(), plan.binary(), rows);
            }
        }

        void read(String query, List<Column> columns, boolean binary, RowSink rows) {
            guarded(() -> {
                reading.read(session, query, columns, binary, session.watched(rows));
                reading.requireNoRewrite(session);
            });
        }

        void guarded(Runnable read) {
            mark(session, true);
            boolean whole = false;
            try {
                read.run();
                whole = true;
            } catch (Failure failure) {
                throw failure.getCause() instanceof SQLException || failure instanceof RowsRefused
                        ? explained(failure)
                        : failure;
            } finally {
                if (!whole) {
                    session.abort();
                }
            }
            mark(session, false);
        }

        /** The store's own transaction stays, since it holds the snapshot and the table's lock for the others. */
        @Override
        public void close() {
            if (!session.equals(main)) {
                end(session);
            }
        }
    }

    private Failure explained(Failure failure) {
        return Errors.blameSql(failure).during("Reading " + plan.extract());
    }

    private synchronized boolean isClosed() {
        return closed;
    }

    private synchronized void mark(Session session, boolean busy) {
        if (closed) {
            throw new Failure(Reason.TERMINATED, "The snapshot is closed.");
        }
        sessions.put(session, busy);
    }

    private synchronized void end(Session session) {
        Boolean busy = sessions.remove(session);
        if (Boolean.TRUE.equals(busy)) {
            session.abort();
        } else if (busy != null) {
            session.rollBack();
            if (!session.equals(main)) {
                session.close();
            }
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        List.copyOf(sessions.keySet()).forEach(this::end);
    }
}
