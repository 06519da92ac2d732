package io.rowferry.engine.increment;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.rowferry.api.spec.Target;
import io.rowferry.engine.connector.RowSubset;
import io.rowferry.engine.connector.RowSubset.Records.Start;
import io.rowferry.engine.connector.Scan;
import io.rowferry.engine.connector.StateStore;
import io.rowferry.engine.connector.TopicSource;
import io.rowferry.engine.connector.TopicSource.Range;
import io.rowferry.engine.plan.ReadScope;
import io.rowferry.engine.plan.ResolvedTask;
import io.rowferry.engine.plan.RowConverter;
import io.rowferry.engine.plan.TransferPlan;
import io.rowferry.engine.row.Cell;
import io.rowferry.engine.table.Column;
import io.rowferry.engine.value.DirtyValue;
import io.rowferry.engine.verify.RowDigest;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the records that {@link TopicOffsets} has chosen. Their end offsets commit with the rows. */
final class TopicIncrement implements Increment {
    private static final int MAX_OFFSETS_SHOWN = 16;

    private final ResolvedTask task;
    private final TopicSource source;
    private final TransferPlan whole;
    private final PreviousRunState previousRun;
    private final RowSubset.Records records;
    private final String definition;
    /** True if the run deletes the target's rows that it does not read. */
    private final boolean replaces;
    /** True if it does so only because tombstones may have been missed. */
    private final boolean compares;

    private final boolean carriesOn;
    private final boolean mirrors;

    TopicIncrement(
            ResolvedTask task, TopicSource source, TransferPlan whole, PreviousRunState previousRun, boolean refresh) {
        this.task = task;
        this.source = source;
        this.whole = whole;
        this.previousRun = previousRun;
        records = TopicOffsets.records(task);
        definition = previousRun.definition(whole, "offsets");
        boolean anew = refresh || task.mode() == Target.Mode.OVERWRITE;
        Checkpoint checkpoint = anew || previousRun.lost() ? null : previousRun.checkpoint();
        carriesOn = checkpoint != null;
        compares = carriesOn && records.start() == Start.BEGINNING;
        replaces = anew || compares;
        if (carriesOn && records.start() != Start.TIME && !previousRun.holdsFor(definition)) {
            throw previousRun.outdated(
                    "the mode, the filter or the key has changed since the earlier records were read",
                    TopicOffsets.OR_A_NEW_START);
        }
        boolean begins = !replaces && records.start() == Start.BEGINNING;
        if (begins && previousRun.mayDuplicateRows(whole)) {
            throw previousRun.refreshNeeded(
                    "the target has rows but no offsets, so an Append could bring them twice",
                    TopicOffsets.OR_A_NEW_START);
        }
        mirrors = task.mode() == Target.Mode.UPSERT
                && Column.names(whole.keySources()).equals(List.of(TopicSource.KEY))
                && (replaces
                        || (begins && previousRun.isEmpty())
                        || (checkpoint != null
                                && records.start() == Start.OFFSETS
                                && requireNonNull(previousRun.position(TopicPosition.KEY))
                                        .mirrors()));
    }

    /** The records that become rows. */
    static Scan rows(ResolvedTask task, TransferPlan whole) {
        return byKey(task, whole)
                ? task.scan()
                        .only(TopicOffsets.records(task)
                                .with(new RowSubset.Latest(whole.keySources(), () -> keys(whole))))
                : task.scan();
    }

    private static boolean byKey(ResolvedTask task, TransferPlan whole) {
        List<String> key = Column.names(whole.keySources());
        return task.mode() != Target.Mode.APPEND
                && !key.isEmpty()
                && !key.containsAll(List.of(TopicSource.PARTITION, TopicSource.OFFSET));
    }

    /** Keys are compared as the target stores them. There, 1 and "1" may be the same number. */
    private static Function<Cell[], Optional<RowDigest.Hash>> keys(TransferPlan whole) {
        RowConverter converter = new RowConverter(whole);
        RowDigest digest = new RowDigest(whole.write().key());
        return cells -> {
            for (Cell cell : cells) {
                if (cell.isNull()) {
                    return Optional.empty();
                }
            }
            try {
                return Optional.of(digest.of(converter.convertKeySources(cells)));
            } catch (DirtyValue e) {
                return Optional.empty();
            }
        };
    }

    @Override
    public Optional<String> explain() {
        return Optional.of((records.start() == Start.OFFSETS
                        ? "Goes on from the stored offsets"
                        : records.start() == Start.TIME
                                ? "Starts at incremental.initialValue"
                                : "Starts at the topic's beginning")
                + (byKey(task, whole) ? ", and takes the last record of each key." : "."));
    }

    @Override
    public ReadScope prepare() {
        Scan rows = rows(task, whole);
        if (replaces) {
            return new ReadScope(rows, ReadScope.Removal.UNREAD, null, List.of(), compares);
        }
        return byKey(task, whole)
                ? new ReadScope(rows, ReadScope.Removal.LISTED, rows, List.of(), false)
                : ReadScope.of(rows, ReadScope.Removal.NONE);
    }

    @Override
    public Stream<StateStore.Entry> entries(long epoch, long written) {
        TopicPosition state = new TopicPosition(
                records.extent().id(),
                ends(),
                records.seen().toEpochMilli(),
                task.incremental().initialValue(),
                mirrors,
                source.fields(task.scan()));
        return previousRun.replacedBy(
                previousRun.checkpoint(whole, definition, carriesOn, written).with(TopicPosition.KEY, state), epoch);
    }

    private List<Long> ends() {
        return records.extent().ranges().stream().map(Range::before).toList();
    }

    @Override
    public String cursor() {
        List<Long> ends = ends();
        return ends.stream()
                .limit(MAX_OFFSETS_SHOWN)
                .map(String::valueOf)
                .collect(joining(",", "", ends.size() > MAX_OFFSETS_SHOWN ? ",..." : ""));
    }

    @Override
    public @Nullable String remark() {
        return compares
                ? "The whole topic was compared, since compaction may have removed tombstones after the last run."
                : null;
    }
}
