package io.rowferry.lake.load;

import static java.util.Objects.requireNonNull;

import io.rowferry.api.failure.Reason;
import io.rowferry.api.run.Json;
import io.rowferry.engine.connector.FencingToken;
import io.rowferry.engine.connector.PublishResult;
import io.rowferry.engine.connector.RowWriter;
import io.rowferry.engine.connector.RunLogEntry;
import io.rowferry.engine.connector.SingleTableLoad;
import io.rowferry.engine.connector.SinkTransaction;
import io.rowferry.engine.connector.StateChange;
import io.rowferry.engine.connector.WritePlan;
import io.rowferry.engine.failure.Failure;
import io.rowferry.engine.row.Cell;
import io.rowferry.engine.row.DirtyRow;
import io.rowferry.engine.row.RowRange;
import io.rowferry.engine.row.RowSink;
import io.rowferry.engine.table.Table;
import io.rowferry.lake.catalog.Lake;
import io.rowferry.lake.scan.BoundFilter;
import io.rowferry.lake.scan.Scans;
import io.rowferry.lake.state.LakeMetadataTables;
import io.rowferry.lake.state.LakeStateStore;
import io.rowferry.lake.value.LakeTypes;
import io.rowferry.storage.report.Rejects;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes one attempt's rows to data files, and commits them as one snapshot. Nobody sees the files until then. */
final class LakeLoad implements SingleTableLoad, RowWriter {
    private static final Logger LOG = LoggerFactory.getLogger(LakeLoad.class);

    private final Lake lake;
    private final Destination destination;
    private final boolean upsert;
    private final LakeStateStore stateStore;
    private final FencingToken token;
    private final LakeMetadataTables metadata;
    private final Rejects rejects = new Rejects();
    private final PendingFileLog pendingFiles;
    private final Output output;
    private final List<String> otherFiles = new ArrayList<>();
    private @Nullable PreparedLoad prepared;
    private @Nullable SnapshotChange change;
    private @Nullable Snapshot basis;

    private boolean sent;
    private boolean tidied;

    LakeLoad(Lake lake, Destination destination, boolean upsert, LakeStateStore stateStore, FencingToken token) {
        this.lake = lake;
        this.destination = destination;
        this.upsert = upsert;
        this.stateStore = stateStore;
        this.token = token;
        metadata = new LakeMetadataTables(lake.storage(), destination.name());
        pendingFiles = new PendingFileLog(lake, destination, token);
        output = new Output(pendingFiles);
    }

    @Override
    public Table table() {
        return LakeTypes.table(destination.table().schema(), Table.Form.TABLE);
    }

    @Override
    public RowWriter open() {
        return this;
    }

    @Override
    public Optional<String> share() {
        return Optional.of(LakeSharedTarget.handle(destination.table(), pendingFiles.attempt()));
    }

    @Override
    public void adopt(List<String> parts) {
        for (String text : parts) {
            LakeSharedTarget.Part part = Json.read(text, LakeSharedTarget.Part.class);
            pendingFiles.adopt(part.notes());
            lake.run(() -> prepared().rows().adopt(part.dataFiles(destination.table())));
        }
    }

    @Override
    public void prepare(WritePlan plan) {
        BaseTable table = destination.table();
        if (!table().columns().containsAll(plan.columns())) {
            throw columnsChanged();
        }
        prepared = lake.ask(() -> PreparedLoad.of(
                table,
                plan,
                upsert,
                BoundFilter.of(LakeSink.SCOPE, plan.scope(), table.schema(), lake.readings()),
                output));
    }

    @Override
    public long countOldRows() {
        BaseTable table = destination.table();
        BoundFilter scope = prepared().scope();
        DeletionMarks marks = prepared().marks();
        List<NestedField> fields = Scans.union(scope.fields(), marks == null ? List.of() : List.of(marks.column()));
        long[] count = {0};
        lake.run(() -> Scans.files(table, scope.pushed()).forEach(file -> {
            if (scope.isAlwaysTrue() && marks == null && file.deletes().isEmpty()) {
                count[0] += file.file().recordCount();
            } else {
                Scans.read(table, file, fields, true, (row, position) -> {
                    count[0] += scope.surelyHolds(row) && (marks == null || !marks.isMarked(row)) ? 1 : 0;
                    return true;
                });
            }
        }));
        return count[0];
    }

    private Failure columnsChanged() {
        return Commit.superseded("The columns of " + destination.name() + " changed");
    }

    private PreparedLoad prepared() {
        return requireNonNull(prepared);
    }

    @Override
    public void write(Iterator<RowRange> rows) {
        lake.run(() -> prepared().rows().write(rows));
    }

    @Override
    public void writeKeys(Iterator<RowRange> keys) {
        Cell[] key = Cell.row(prepared().plan().key().size());
        keys.forEachRemaining(slice -> {
            for (int i = slice.from(); i < slice.to(); i++) {
                slice.batch().read(i, key, false);
                prepared().keys().list(key);
            }
        });
    }

    @Override
    public void end() {
        lake.run(() -> prepared().rows().freeMemory());
        prepared().keys().freeMemory();
    }

    @Override
    public void keep(RunLogEntry.Identity identity, List<DirtyRow> rows) {
        rejects.add(identity, rows);
    }

    @Override
    public void readBack(RowSink rows) {
        lake.run(() -> {
            prepared().rows().writeHeld();
            prepared().rows().read(prepared().plan().columns(), (row, position) -> rows.accept(row));
        });
    }

    @Override
    public PublishResult publish(SinkTransaction.Written rows) {
        long written = rows.rows();
        return lake.ask(() -> {
            long stored = prepared().rows().count();
            if (stored != written) {
                throw new Failure(
                        Reason.CHECK_FAILED,
                        destination.name() + " got " + stored + " of " + written + " rows. Nothing was changed.");
            }

            // Other writers may have committed while the rows travelled. If the table has been replaced, the commit
            // reports that.
            return changeFor(lake.find(destination.name())
                            .filter(now ->
                                    now.uuid().equals(destination.table().uuid()) && stateStore.holds(token, now))
                            .orElse(destination.table()))
                    .counts();
        });
    }

    /**
     * Returns the change that was computed last, or computes it again if other writers have touched what it depends on.
     */
    private SnapshotChange changeFor(BaseTable table) {
        Schema begun = destination.table().schema();
        if (!table.schema().columns().containsAll(begun.columns())
                || table.schema().columns().stream()
                        .anyMatch(
                                field -> field.isRequired() && !begun.columns().contains(field))) {
            throw columnsChanged();
        }
        if (change == null || !(Objects.equals(basis, table.currentSnapshot()) || change.holdsIn(table))) {
            try (FileMerge merge = new FileMerge(table, prepared())) {
                change = merge.run(output);
            }
            prepared().keys().endMerge();
        }
        basis = table.currentSnapshot();
        return change;
    }

    private Map<String, String> summary(RunLogEntry record) {
        Map<String, String> summary = new HashMap<>(Map.of(
                "rowferry.task", record.run().task(),
                "rowferry.run-id", record.run().runId(),
                "rowferry.slot", record.slot().toString(),
                "rowferry.source", record.run().source()));
        summary.compute("rowferry.cursor", (key, none) -> record.report().cursor());
        if (!rejects.isEmpty()) {
            String location = metadata.store(rejects, record);
            otherFiles.add(location);
            summary.put(Commit.REJECTS, location);
        }
        return summary;
    }

    @Override
    public void commit(StateChange state) {
        AbandonedFiles abandoned = new AbandonedFiles(lake, destination.name(), token);
        LakeStateStore.Pending pending = stateStore.pending(token, state.entries());
        Commit commit = new Commit(lake, destination, pending, summary(state.run()));
        boolean lastTry;
        try {
            pendingFiles.markAsSent();
            lastTry = commit.run(this::changeFor);
        } finally {
            sent = commit.wasSent();
        }
        try {
            if (state.logged()) {
                metadata.log(state.run());
            }

            if (lastTry) {
                Set<String> used = requireNonNull(change).locations();
                lake.storage()
                        .discard(Stream.of(
                                        output.locations().stream()
                                                .filter(location -> !used.contains(location))
                                                .toList(),
                                        lake.ask(commit::manifestsOfFailedTries),
                                        pending.leftOver())
                                .flatMap(List::stream)
                                .toList());
                tidied = true;
            }
            lake.run(() -> abandoned.removeAllBut(pendingFiles.attempt()));
            if (!requireNonNull(change).isEmpty()) {
                lake.run(new Compaction(lake, destination, token)::run);
            }
            new SnapshotExpiry(lake, destination).run(Instant.now());
        } catch (Failure failure) {
            LOG.warn("The run is committed, but not logged or tidied up after: {}", failure.getMessage());
        }
    }

    /** Once a commit has been sent, the files stay whatever the answer was, because the table may refer to them. A later run removes those that it does not. */
    @Override
    public void close() {
        try (rejects;
                NewRows rows = prepared == null ? null : prepared.rows();
                RunKeys keys = prepared == null ? null : prepared.keys()) {
            output.end();
        } catch (RuntimeException e) {
            LOG.debug("A file that nothing refers to was not completed", e);
        }
        if (!sent) {
            lake.storage()
                    .discard(Stream.of(output.locations(), otherFiles, stateStore.written())
                            .flatMap(List::stream)
                            .toList());
        }
        if (!sent || tidied) {
            pendingFiles.delete();
        }
    }
}
