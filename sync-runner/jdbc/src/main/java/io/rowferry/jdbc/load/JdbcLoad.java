package io.rowferry.jdbc.load;

import static java.util.Objects.requireNonNull;

import io.rowferry.api.spec.TableName;
import io.rowferry.engine.connector.OldRows;
import io.rowferry.engine.connector.RowWriter;
import io.rowferry.engine.connector.RunLogEntry;
import io.rowferry.engine.connector.SinkTransaction;
import io.rowferry.engine.connector.TableLoad;
import io.rowferry.engine.connector.WritePlan;
import io.rowferry.engine.connector.WritePlan.Option;
import io.rowferry.engine.failure.Failure;
import io.rowferry.engine.row.DirtyRow;
import io.rowferry.engine.row.RowSink;
import io.rowferry.engine.table.Column;
import io.rowferry.engine.table.Table;
import io.rowferry.jdbc.dialect.Pool;
import io.rowferry.jdbc.dialect.PortableDialect;
import io.rowferry.jdbc.dialect.Session;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One table's part in a {@link JdbcTransaction}. Its rows go straight into the table, or into {@link Staging} first. */
final class JdbcLoad implements TableLoad {
    private static final Logger LOG = LoggerFactory.getLogger(JdbcLoad.class);

    private final JdbcTransaction transaction;
    private final Pool pool;
    private final Session session;
    private final @Nullable PortableDialect portable;
    private final LoadMetadata metadata;
    private final TableName name;
    private final @Nullable NewTable newTable;
    private final TableLinks links;
    private final TableHiding hiding;
    private final int number;
    private final int writers;

    private @Nullable Statements sql;
    private @Nullable Staging staging;

    private TargetTriggers triggers = TargetTriggers.NONE;
    private final DisabledTriggers disabledTriggers;

    /** Whether the task had no rows in the target. */
    private boolean empty;

    /** Whether the rows go straight into the table. */
    private boolean direct;

    /** Whether the engine may leave out the rows that the table has already. */
    private boolean compares;

    private boolean routed;

    /** Null unless the rows of a table without a key are deleted before the publish. */
    private @Nullable KeylessRows keylessRows;

    private long written;

    /** {@code number} tells this load's temporary tables from those of the transaction's other loads. */
    JdbcLoad(
            JdbcTransaction transaction,
            Pool pool,
            LoadMetadata metadata,
            TableName name,
            @Nullable NewTable newTable,
            int number,
            int writers) {
        this.transaction = transaction;
        this.pool = pool;
        this.metadata = metadata;
        this.name = name;
        this.newTable = newTable;
        this.number = number;
        this.writers = writers;
        session = pool.main();
        portable = pool.dialect().writing().portable().orElse(null);
        disabledTriggers = new DisabledTriggers(session);
        links = transaction.links();
        hiding = new TableHiding(transaction, pool, name, metadata.token(), newTable, writers);
    }

    TableName name() {
        return name;
    }

    Optional<NewTable> newTable() {
        return Optional.ofNullable(newTable);
    }

    TableHiding hiding() {
        return hiding;
    }

    LoadMetadata metadata() {
        return metadata;
    }

    boolean hooksMayCommit() {
        return sql == null || hooks().mayCommit();
    }

    boolean changesOnce() {
        return metadata.isStaged();
    }

    /** Whether an update may write any of these columns. */
    boolean mayUpdate(List<String> columns) {
        return !Collections.disjoint(Column.names(sql().updatable()), columns);
    }

    private Statements sql() {
        return requireNonNull(sql);
    }

    WritePlan plan() {
        return sql().plan();
    }

    private Hooks hooks() {
        return new Hooks(session.syntax(), plan());
    }

    @Override
    public Table table() {
        Table table = LoadGuards.existing(session, name);
        return newTable == null ? table : newTable.finished(table);
    }

    @Override
    public Set<TableName> parents() {
        return transaction.parents(name);
    }

    /** Whether the table already has all its new rows, without a publish. */
    boolean isWrittenDirectly() {
        return direct;
    }

    /** Where DDL may commit, the staging tables must exist before the transaction begins. */
    @Override
    public void prepare(WritePlan plan) {
        sql = new Statements(session, plan, number);
        disabledTriggers.find(plan);
        if (portable == null) {
            return;
        }
        boolean staged = chooseRoute().staged();
        PortableStaging tables = new PortableStaging(session, portable, sql, metadata.token());
        staging = tables;
        if (portable.hasWeakTransactions()) {
            new PortableProbe(session, tables).require(plan);
        }
        if (staged) {
            tables.createBeforeTransaction();
        }
        if (LoadRoute.changesOnce(portable, plan)) {
            metadata.stageIn(portable, tables, plan);
        }
    }

    private LoadRoute chooseRoute() {
        // Nobody else can see a table that this transaction has created.
        empty = (newTable != null && newTable.isPlain() && newTable.waitsForCommit()) || !sql().targetHasRows();
        // In a transaction, that query has locked the table's shape.
        if (newTable == null) {
            LoadGuards.requireUnchanged(session, plan());
        } else if (newTable.isPlain() && !empty) {
            throw LoadGuards.createdMeanwhile(name);
        }
        triggers = TargetTriggers.of(session, plan(), newTable != null && newTable.isPlain());
        LoadRoute route = LoadRoute.of(session, plan(), triggers, empty, links.mustWaitForOthers(name, empty), writers);
        direct = !route.staged();
        compares = route.compares() && !links.mayChangeThroughForeignKey(name);
        return route;
    }

    @Override
    public Optional<String> share() {
        begin();
        hiding.hideIfPossible(plan(), direct);
        return hiding.stagingName().map(TableName::name);
    }

    @Override
    public void adopt(List<String> parts) {
        if (!parts.isEmpty()) {
            hiding.noteOtherPods();
        }
    }

    /** The task's own SQL may read the staging table, and so may the check of rows that a foreign key can change. */
    @Override
    public boolean skip() {
        return portable == null
                && !pool.dialect().transactions().locksDatabase()
                && plan().preSql().isEmpty()
                && plan().postSql().isEmpty()
                && !links.mayChangeThroughForeignKey(name);
    }

    @Override
    public RowWriter open() {
        if (!routed) {
            begin();
            if (ParallelWrites.count(plan(), writers) > 1) {
                hiding.hideIfPossible(plan(), direct);
            }
        }
        TableName hidden = hiding.stagingName().orElse(null);
        if (hidden != null) {
            Statements renamed = new Statements(session, plan().renamed(hidden), number);
            return new JdbcRowWriter(pool, session, renamed, null, true, writers, null);
        }
        OldRows old = keylessRows == null && staging instanceof TemporaryStaging temporary
                ? temporary.oldRows()
                : keylessRows;
        return new JdbcRowWriter(
                pool, session, sql(), staged(), empty, portable == null ? 1 : writers, compares ? old : null);
    }

    /** Chooses the route, and gets the tables ready for the first row. */
    private void begin() {
        routed = true;
        WritePlan plan = plan();
        boolean locksDatabase = pool.dialect().transactions().locksDatabase();
        if (!locksDatabase) {
            transaction.beginWriting();
        }
        if (portable == null) {
            chooseRoute();
            // At the commit no row can be set aside. But postSql may be what satisfies a constraint.
            if (plan.has(Option.TOLERANT) && plan.postSql().isEmpty()) {
                pool.dialect().writing().checkAtOnce(session, name);
            }
            if (newTable != null && (!direct || plan.has(Option.TOLERANT))) {
                newTable.addKey();
            }
            staging = direct ? null : new TemporaryStaging(session, sql(), allowsDirectUpdate());
            // Creating the tables reads the target, which in SQLite would lock it for as long as the rows travel.
            if (staging != null && (locksDatabase || hooks().needStaging() || plan.has(Option.CHECKSUM))) {
                staging.create();
            }
        }
        if (locksDatabase) {
            if (plan.has(Option.KEEP_REJECTS)) {
                metadata.holdRejects(sql());
            }
            transaction.beginWriting();
        }
        if ((direct || compares)
                && !empty
                && plan.mode().overwrites()
                && plan.key().isEmpty()) {
            keylessRows = new KeylessRows(session, sql());
            if (!compares) {
                keylessRows.clear();
            } else if (staging instanceof TemporaryStaging temporary) {
                temporary.keepOldRows();
            }
        }
    }

    private long cleared() {
        return keylessRows == null ? 0 : keylessRows.deleted();
    }

    /** Most of the staged rows differ after a comparison, and in an increment. No other table may depend on their order. */
    private boolean allowsDirectUpdate() {
        return (compares || plan().has(Option.INCREMENT)) && triggers.names().isEmpty() && !links.isLinked(name);
    }

    /** Returns the staging tables, or null if the rows go straight into the table. */
    private @Nullable Staging staged() {
        return direct ? null : staging;
    }

    @Override
    public long countOldRows() {
        return empty ? 0 : cleared() + sql().countCurrentRows();
    }

    @Override
    public void keep(RunLogEntry.Identity run, List<DirtyRow> rows) {
        metadata.keep(run, rows);
    }

    @Override
    public void readBack(RowSink rows) {
        TableName from = hiding.stagingName().orElse(stagedRows());
        sql().read(
                        session.syntax().names(plan().columns()),
                        from == null ? sql().table() : session.syntax().name(from),
                        rows);
    }

    private @Nullable TableName stagedRows() {
        return direct || staging == null || !staging.exists() ? null : staging.rows();
    }

    void disableTriggers() {
        disabledTriggers.disable(plan());
    }

    void restoreTriggers() {
        disabledTriggers.restore();
    }

    void runPreSql() {
        if (newTable != null) {
            newTable.addKey();
        }
        hooks().before(session, stagedRows());
    }

    TablePublish publish(SinkTransaction.Written rows) {
        written = rows.rows();
        return new TablePublish(
                session, sql(), links, new TablePublish.Loaded(staged(), triggers, cleared(), changesOnce()), rows);
    }

    /** Runs after the publish. */
    void advanceSequences() {
        if ((written > 0 || compares) && !changesOnce() && !hiding.isRevealedAfterCommit()) {
            pool.dialect().writing().advanceSequences(session, name, plan().columns());
        }
    }

    void runPostSql() {
        hooks().after(session, stagedRows());
    }

    /** In a portable database a DELETE may lock a whole table, so two loads that have added to one would deadlock before their commits. */
    void afterCommit(LoadMetadata.Commit commit) {
        hiding.afterCommit();
        if (portable == null) {
            return;
        }
        if (written > 0) {
            portable.advanceIdentities(session, name, plan().columns());
        }
        try {
            portable.withoutWaiting(session, () -> LoadMetadata.prune(List.of(commit)));
        } catch (Failure failure) {
            LOG.info("Old rows of Rowferry's own tables stay until the next run. {}", failure.getMessage());
        }
    }

    /** Runs after the transaction, whether it has committed or not. */
    void cleanUp(boolean committed) {
        if (staging != null) {
            staging.drop(pool);
        }
        if (committed || hiding.dropHiddenTable()) {
            return;
        }
        // A later attempt may be loading the table that this one created.
        if (newTable != null && !newTable.waitsForCommit() && metadata.holdsFence()) {
            newTable.undo(pool);
        }
    }
}
