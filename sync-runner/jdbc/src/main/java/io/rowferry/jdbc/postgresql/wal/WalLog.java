package io.rowferry.jdbc.postgresql.wal;

import io.rowferry.api.failure.Reason;
import io.rowferry.api.run.LogFootprint;
import io.rowferry.api.run.LogReport;
import io.rowferry.api.spec.TableName;
import io.rowferry.api.validation.Problem;
import io.rowferry.engine.changelog.FollowedTable;
import io.rowferry.engine.changelog.LogPosition;
import io.rowferry.engine.changelog.SourceLog;
import io.rowferry.engine.failure.Failure;
import io.rowferry.engine.failure.RowsRefused;
import io.rowferry.jdbc.dialect.Pool;
import io.rowferry.jdbc.dialect.Session;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One attempt's use of a task's slot and publication. The positions in the target rule: the slot only keeps the log
 * that they still need, and a table whose position the slot cannot serve is compared in full.
 */
final class WalLog implements SourceLog {
    private static final Logger LOG = LoggerFactory.getLogger(WalLog.class);

    private static final long MEBIBYTE = 1 << 20;

    // The parts of a stored position.
    private static final String LSN = "lsn";
    private static final String SERVER_START = "serverStart";
    private static final String MEMBERSHIP = "membership";

    /** The errors of a log that will never decode, such as a missing publication, segment or slot, or a huge row. */
    private static final String LASTING_STATES = "42704|55000|58P01|53400|XX00.";

    /**
     * The source at the moment of the run's snapshot.
     *
     * @param server the system identifier and the timeline, which a failover or a restore changes
     * @param head the end of the log, which lies past every commit that the snapshot sees
     */
    private record Moment(TransactionSnapshot snapshot, String server, String serverStart, long head, Duration skew) {}

    private final Pool pool;
    private final String name;
    private final long maxRetained;
    private final ReplicationSlot slot;
    private final Publication publication;
    private boolean slotIsNew;
    private boolean slotIsBroken;
    private long reached;

    WalLog(Pool pool, LogFootprint footprint, long maxRetained) {
        this.pool = pool;
        this.maxRetained = maxRetained;
        name = footprint.name();
        slot = new ReplicationSlot(pool, name);
        publication = new Publication(pool, name);
    }

    private static List<TableName> names(List<FollowedTable> tables) {
        return tables.stream().map(FollowedTable::name).toList();
    }

    private static WalTable find(Map<TableName, WalTable> described, FollowedTable table) {
        WalTable found = described.get(table.name());
        if (found == null) {
            throw new Failure(Reason.SOURCE_CHANGED, table.name() + " was dropped just now. A retry will see that.");
        }
        return found;
    }

    @Override
    public List<Problem> problems(List<FollowedTable> tables) {
        WalChecklist checklist = new WalChecklist(pool.main(), name);
        if (checklist.isTooOld()) {
            return checklist.ofServer(new Publication.State(true, true, true));
        }
        Publication.State state = publication.state();
        List<Problem> problems = new ArrayList<>(checklist.ofServer(state));
        Map<TableName, WalTable> described = WalTable.describeAlone(pool.main(), name, names(tables));
        tables.forEach(table -> problems.addAll(checklist.ofTable(table, find(described, table), state)));
        return problems;
    }

    @Override
    public String explain() {
        boolean unlimited = pool.main()
                .texts("SELECT current_setting('max_slot_wal_keep_size', true)")
                .equals(List.of("-1"));
        return "the write-ahead log, through the replication slot and the publication " + name + "."
                + (unlimited
                        ? " Warning: the server has no max_slot_wal_keep_size. If Rowferry stops running altogether, the slot fills the disk."
                                + " Run ALTER SYSTEM SET max_slot_wal_keep_size = '"
                                + Math.max(1, 2 * maxRetained / MEBIBYTE)
                                + "MB'; SELECT pg_reload_conf();"
                        : "");
    }

    /** A slot cannot decode the log from before its publication, so the publication is made first. */
    @Override
    public void setUp(List<FollowedTable> tables) {
        Session session = pool.main();
        Publication.State state = publication.state();
        Optional<ReplicationSlot.State> existing = slot.takeOver();
        if (existing.isPresent() && !(existing.get().usable() && state.exists())) {
            slot.drop();
            existing = Optional.empty();
        }
        slotIsNew = existing.isEmpty();
        long confirmed = existing.map(ReplicationSlot.State::confirmed).orElse(Long.MAX_VALUE);
        Map<TableName, WalTable> described = WalTable.describeAlone(session, name, names(tables));
        List<FollowedTable> followable = new ArrayList<>();
        for (FollowedTable table : tables) {
            if (WalChecklist.obstacle(session, table, find(described, table)).isPresent()) {
                table.compareInFull("the log cannot follow it");
            } else {
                followable.add(table);
            }
        }
        publication.publishOnly(
                state,
                followable.stream()
                        .map(table -> find(described, table))
                        .distinct()
                        .toList());
        if (slotIsNew) {
            LOG.info("Creating the replication slot {}, which waits for the source's open transactions", name);
            slot.create();
        }
        if (!followable.stream().allMatch(table -> hasBeenFollowed(table, find(described, table), confirmed))) {
            WalWaits.forOlderTransactions(session);
        }
    }

    /** Returns true if a committed run has used this very slot and this entry of the publication. */
    private boolean hasBeenFollowed(FollowedTable table, WalTable now, long confirmed) {
        LogPosition stored = table.lastCommitted();
        return stored != null
                && name.equals(stored.slot())
                && lsn(stored) >= confirmed
                && now.isPublished()
                && now.membership().equals(stored.at().get(MEMBERSHIP));
    }

    private static long lsn(LogPosition position) {
        return ReplicationSlot.position(position.at().getOrDefault(LSN, "0/0"));
    }

    @Override
    public Optional<Instant> read(List<FollowedTable> tables) {
        Moment moment = moment();
        // Each page of keys is a short query, which is not worth compiling or sharing among workers.
        pool.main().execute("SET LOCAL jit = off; SET LOCAL max_parallel_workers_per_gather = 0");
        Map<TableName, WalTable> described = WalTable.describe(pool.main(), name, names(tables));
        long confirmed = confirmed();
        Map<Integer, List<FollowedTable>> byRelation = new HashMap<>();
        for (FollowedTable table : tables) {
            WalTable now = find(described, table);
            whyPositionIsLost(table, moment, confirmed).ifPresent(table::compareInFull);
            if (!now.isPublished()) {
                table.compareInFull("it is not in the publication " + name);
            }
            table.estimateRows(now.estimatedRows());
            now.leaves()
                    .forEach(leaf -> byRelation
                            .computeIfAbsent(leaf.oid(), oid -> new ArrayList<>())
                            .add(table));
        }
        PgOutputDecoder decoder = new PgOutputDecoder(byRelation, moment.snapshot());
        WalWaits.forFlush(pool, moment.head());
        try {
            slot.read(confirmed, moment.head(), decoder::accept);
        } catch (Failure failure) {
            throw explainFailedRead(failure);
        }
        if (confirmed() != confirmed) {
            throw slotMoved();
        }
        reached = Math.min(moment.head(), decoder.firstUnseenCommit());
        for (FollowedTable table : tables) {
            WalTable now = find(described, table);
            Map<String, String> at = Map.of(
                    LSN,
                    ReplicationSlot.text(reached),
                    SERVER_START,
                    moment.serverStart(),
                    MEMBERSHIP,
                    now.membership());
            table.reach(new LogPosition(moment.server(), at, now.signature(), name));
        }
        return decoder.oldestChange().map(time -> time.plus(moment.skew()));
    }

    private Moment moment() {
        return pool.main()
                .query(
                        """
    SELECT txid_current_snapshot()::text,
      (SELECT system_identifier FROM pg_control_system()) || '/' || left(pg_walfile_name(pg_current_wal_lsn()), 8),
      (extract(epoch FROM pg_postmaster_start_time()) * 1000)::int8, pg_current_wal_insert_lsn() - '0/0',
      (extract(epoch FROM clock_timestamp()) * 1000)::int8""",
                        row -> new Moment(
                                TransactionSnapshot.parse(row.getString(1)),
                                row.getString(2),
                                row.getString(3),
                                row.getLong(4),
                                Duration.ofMillis(System.currentTimeMillis() - row.getLong(5))))
                .get(0);
    }

    private long confirmed() {
        return slot.state().orElseThrow(this::slotMoved).confirmed();
    }

    private Failure slotMoved() {
        return new Failure(
                Reason.SOURCE_CHANGED,
                "The replication slot " + name + " was moved or dropped during the run. A retry will see that.");
    }

    /**
     * A slot that is behind the target has merely missed a confirmation, and the changes in between are applied again.
     * After a restart, though, it may also come from a backup that lacks changes which the target has.
     */
    private Optional<String> whyPositionIsLost(FollowedTable table, Moment moment, long confirmed) {
        LogPosition stored = table.stored();
        if (stored == null) {
            return Optional.empty();
        }
        if (slotIsNew || !name.equals(stored.slot())) {
            return Optional.of("its replication slot was lost, dropped or renamed");
        }
        if (lsn(stored) < confirmed) {
            return Optional.of(
                    "the replication slot is ahead of the target. The target was restored, or another task reads "
                            + name + " too");
        }
        if (lsn(stored) > confirmed && !moment.serverStart().equals(stored.at().get(SERVER_START))) {
            return Optional.of("the source has crashed or was restored, and its replication slot has gone back");
        }
        return Optional.empty();
    }

    private Failure explainFailedRead(Failure failure) {
        slotIsBroken = failure instanceof RowsRefused
                || (failure.getCause() instanceof SQLException error
                        && String.valueOf(error.getSQLState()).matches(LASTING_STATES));
        return slotIsBroken
                ? new Failure(
                        Reason.SOURCE_CHANGED,
                        "The server cannot decode the log of the replication slot " + name
                                + ". Nothing was changed. A retry makes a new slot, and compares all rows.",
                        failure.getMessage() + " " + failure.detail(),
                        failure)
                : failure.during("Reading the replication slot " + name);
    }

    @Override
    public void confirm() {
        slotIsNew = false;
        slot.advance(reached);
    }

    @Override
    public LogReport measure() {
        return slot.state()
                .map(state -> new LogReport(null, name, state.retainedBytes(), false))
                .orElse(new LogReport(null, null, 0L, false));
    }

    /** No target needs the slot of a first run that has failed, and no later run may come to move it. */
    @Override
    public LogReport protectSource() {
        Optional<ReplicationSlot.State> state = slot.state();
        if (state.filter(ReplicationSlot.State::active).isPresent()) {
            // A later attempt is at work, and will move the slot or drop it.
            return measure();
        }
        if (slotIsNew || slotIsBroken) {
            remove();
            return measure();
        }
        if (state.isPresent() && state.get().retainedBytes() > maxRetained) {
            remove();
            LOG.warn(
                    "The replication slot {} held {} bytes of log, more than incremental.log.maxRetained, and was dropped. The next run compares all rows.",
                    name,
                    state.get().retainedBytes());
            return new LogReport(null, null, 0L, true);
        }
        publication.removeTablesWithoutIdentity();
        return measure();
    }

    @Override
    public void remove() {
        if (slot.takeOver().isPresent()) {
            slot.drop();
        }
        publication.drop();
    }
}
