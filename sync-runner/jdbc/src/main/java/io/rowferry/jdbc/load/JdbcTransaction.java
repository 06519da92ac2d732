package io.rowferry.jdbc.load;

import static java.util.Objects.requireNonNull;

import io.rowferry.api.failure.Reason;
import io.rowferry.api.spec.TableName;
import io.rowferry.engine.connector.CreateTablePlan;
import io.rowferry.engine.connector.FencingToken;
import io.rowferry.engine.connector.PublishResult;
import io.rowferry.engine.connector.SinkTransaction;
import io.rowferry.engine.connector.StateChange;
import io.rowferry.engine.connector.TableLoad;
import io.rowferry.engine.failure.Failure;
import io.rowferry.engine.failure.Retries;
import io.rowferry.jdbc.dialect.Pool;
import io.rowferry.jdbc.dialect.Session;
import io.rowferry.jdbc.dialect.TransactionDialect;
import io.rowferry.jdbc.metadata.MetadataTables;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One attempt's transaction, on the target's one connection. The life cycle is the same in every database. What differs
 * is how early the server's transaction can begin, which {@link #beginWriting} and {@link #beginPublishing} decide.
 */
final class JdbcTransaction implements SinkTransaction {
    private static final Logger LOG = LoggerFactory.getLogger(JdbcTransaction.class);
    private static final Duration WRITER_CONFLICT_TIMEOUT = Duration.ofMinutes(2);

    private final Pool pool;
    private final Session session;
    private final TransactionDialect transactions;
    private final Function<String, MetadataTables> metadata;
    private final int writers;
    private final List<JdbcLoad> loads = new ArrayList<>();
    private final TableLinks links;
    private List<TablePublish> publishes = List.of();

    /** The statements that end the server's transaction; null while none is open. */
    private TransactionDialect.@Nullable Ending ending;

    private boolean writing;
    private boolean committed;

    JdbcTransaction(Pool pool, Function<String, MetadataTables> metadata, int writers) {
        this.pool = pool;
        this.metadata = metadata;
        this.writers = writers;
        session = pool.main();
        transactions = pool.dialect().transactions();
        links = new TableLinks(session);
    }

    @Override
    public TableLoad load(TableName table, @Nullable CreateTablePlan creation, FencingToken token) {
        NewTable newTable = creation == null ? null : new NewTable(session, creation);
        JdbcLoad load = new JdbcLoad(
                this,
                pool,
                new LoadMetadata(pool, metadata.apply(table.schema()), token),
                table,
                newTable,
                loads.size(),
                writers);
        loads.add(load);
        links.add(load);
        if (loads.size() == 1) {
            load.hiding().sweepEarlierAttempts();
        }
        if (newTable != null && newTable.waitsForCommit()) {
            begin();
            newTable.create();
        } else if (newTable != null) {
            newTable.createAlone();
        }
        return load;
    }

    private void begin() {
        if (ending == null) {
            ending = transactions.beginLoad(
                    session, loads.get(0).metadata().mark(), loads.stream().anyMatch(JdbcLoad::hooksMayCommit));
        }
    }

    /**
     * Hides a new table, and lets other connections see it so. The transaction has written nothing but that table yet, and
     * begins again afterwards.
     */
    boolean hide(HiddenTable table) {
        if (!transactions.createsInTransaction()) {
            rollBack();
        }
        boolean hidden = table.hide();
        session.execute("COMMIT");
        ending = null;
        begin();
        return hidden;
    }

    TableLinks links() {
        return links;
    }

    Set<TableName> parents(TableName table) {
        if (links.hasSeveralTables() && !transactions.locksDatabase()) {
            // New tables may get their foreign keys only now.
            beginWriting();
        }
        return links.parents(table);
    }

    private boolean changesEachTableOnce() {
        return loads.stream().allMatch(JdbcLoad::changesOnce);
    }

    private void requireOneProtocol() {
        if (!changesEachTableOnce() && loads.stream().anyMatch(JdbcLoad::changesOnce)) {
            throw new Failure(
                    Reason.TARGET_UNSAFE,
                    "This server commits an Append or a plain Upsert in another way than other modes, so they cannot share a transaction. Give all the tables one mode, or use grouping: PerTable.");
        }
    }

    /** Where a writer locks the whole database, the rows travel in a transaction that touches only temporary tables. */
    void beginWriting() {
        if (transactions.locksDatabase()) {
            if (ending == null) {
                session.execute("BEGIN");
                ending = TransactionDialect.Ending.PLAIN;
            }
        } else if (ending == null && !changesEachTableOnce()) {
            requireOneProtocol();
            begin();
        }
        if (!writing && !transactions.locksDatabase()) {
            writing = true;
            loads.forEach(JdbcLoad::disableTriggers);
            buildStructures(true);
        }
    }

    private void beginPublishing() {
        if (transactions.locksDatabase()) {
            session.execute("COMMIT");
            ending = null;
            begin();
            loads.forEach(JdbcLoad::disableTriggers);
        }
    }

    /** Builds the structures that are due before the rows, or after them. A foreign key needs its parent's indexes. */
    private void buildStructures(boolean beforeRows) {
        List<NewStructure> due = new ArrayList<>();
        for (JdbcLoad load : loads) {
            load.newTable()
                    .ifPresent(table -> table.pendingStructure().ifPresent(structure -> {
                        if (structure.precedesRows() == beforeRows) {
                            due.add(structure);
                            table.addKey();
                            structure.build();
                        }
                    }));
        }
        if (!due.isEmpty()) {
            loads.forEach(load -> load.newTable().ifPresent(NewTable::addKey));
            due.forEach(NewStructure::link);
        }
    }

    private void advanceNewSequences() {
        session.catalogCache()
                .about(
                        links.tables(),
                        () -> loads.forEach(load -> load.newTable()
                                .flatMap(NewTable::pendingStructure)
                                .ifPresent(NewStructure::advanceSequences)));
    }

    @Override
    public void keepAlive() {
        session.keepAlive();
    }

    @Override
    public List<PublishResult> publish(List<Written> written) {
        beginPublishing();
        loads.get(0).hiding().publish(loads.get(0).plan(), written.get(0).rows());
        each(written, JdbcLoad::runPreSql);
        publishes = IntStream.range(0, loads.size())
                .mapToObj(i -> loads.get(i).publish(written.get(i)))
                .toList();
        List<TablePublish> members = publishes.stream()
                .filter(table -> table.written().during(table::begin))
                .toList();
        members.stream()
                .filter(member -> !links.isLinked(member.name()))
                .forEach(member -> member.run(Publisher::publishAlone));
        new LinkedPublish(
                        session,
                        members.stream()
                                .filter(member -> links.isLinked(member.name()))
                                .toList(),
                        links.keys())
                .run();
        List<PublishResult> published = publishes.stream()
                .map(table -> table.written().during(table::finish))
                .toList();
        each(written, JdbcLoad::advanceSequences);
        buildStructures(false);
        advanceNewSequences();
        each(written, JdbcLoad::runPostSql);
        return published;
    }

    private void each(List<Written> written, Consumer<JdbcLoad> step) {
        for (int i = 0; i < loads.size(); i++) {
            JdbcLoad load = loads.get(i);
            written.get(i).run(() -> step.accept(load));
        }
    }

    @Override
    public void commit(List<StateChange> changes) {
        IntStream.range(0, loads.size()).forEach(i -> loads.get(i).metadata().stage(changes.get(i)));
        List<LoadMetadata.Commit> commits = IntStream.range(0, loads.size())
                .mapToObj(i -> new LoadMetadata.Commit(
                        loads.get(i).metadata(), loads.get(i).plan(), changes.get(i)))
                .toList();
        // Such a server fails a transaction that meets another writer. Only staged rows have been written so far.
        Retries.within(WRITER_CONFLICT_TIMEOUT, failure -> changesEachTableOnce() && failure.reason() == Reason.LOCKED)
                .run(() -> commitOnce(commits));
        IntStream.range(0, loads.size()).forEach(i -> loads.get(i).afterCommit(commits.get(i)));
    }

    private void commitOnce(List<LoadMetadata.Commit> commits) {
        if (changesEachTableOnce()) {
            // This ends the transaction of a try that has failed.
            rollBack();
        }
        begin();
        loads.forEach(JdbcLoad::restoreTriggers);
        publishes.forEach(TablePublish::atCommit);
        LoadMetadata.write(commits);
        if (pool.dialect().writing().portable().isEmpty()) {
            LoadMetadata.prune(commits);
        }
        try {
            requireNonNull(ending).commit().forEach(statement -> transactions.send(session, statement));
            committed = true;
        } catch (Failure failure) {
            // A new table may have been committed, and must then stay.
            committed = failure.reason() == Reason.CONNECTION_LOST;
            throw committed ? loads.get(0).hiding().explainLostCommit(failure) : failure;
        }
    }

    private void rollBack() {
        if (ending != null && !committed) {
            session.rollBack(ending.rollback());
        }
        ending = null;
    }

    @Override
    public void close() {
        rollBack();
        pool.resume();
        for (JdbcLoad load : loads) {
            try {
                load.cleanUp(committed);
            } catch (Failure failure) {
                LOG.warn("A table that the run created for {} stays for now. {}", load.name(), failure.getMessage());
            }
        }
    }
}
