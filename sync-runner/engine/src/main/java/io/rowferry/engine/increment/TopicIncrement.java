package io.rowferry.engine.increment;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.rowferry.api.spec.Target;
import io.rowferry.engine.plan.Assignment;
import io.rowferry.engine.plan.Intake;
import io.rowferry.engine.plan.RowConverter;
import io.rowferry.engine.plan.Transfer;
import io.rowferry.engine.proof.RowDigest;
import io.rowferry.engine.row.Cell;
import io.rowferry.engine.store.Extract;
import io.rowferry.engine.store.Ledger;
import io.rowferry.engine.store.Part;
import io.rowferry.engine.store.Part.Records.Start;
import io.rowferry.engine.store.TopicSource;
import io.rowferry.engine.store.TopicSource.Range;
import io.rowferry.engine.table.Column;
import io.rowferry.engine.value.DirtyValue;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the records that {@link Offsets} has settled on. Their ends commit with the rows. */
final class TopicIncrement implements Increment {
    private static final int MOST_OFFSETS_SHOWN = 16;

    private final Assignment task;
    private final TopicSource source;
    private final Transfer whole;
    private final Past past;
    private final Part.Records records;
    private final String definition;
    /** Whether the target loses the rows that are not read. */
    private final boolean replaces;
    /** Whether that is only because tombstones may have been missed. */
    private final boolean compares;

    private final boolean carriesOn;
    private final boolean mirrors;

    TopicIncrement(Assignment task, TopicSource source, Transfer whole, Past past, boolean refresh) {
        this.task = task;
        this.source = source;
        this.whole = whole;
        this.past = past;
        records = Offsets.records(task);
        definition = past.definition(whole, "offsets");
        boolean anew = refresh || task.mode() == Target.Mode.OVERWRITE;
        Memo memo = anew || past.lost() ? null : past.memo();
        carriesOn = memo != null;
        compares = carriesOn && records.start() == Start.BEGINNING;
        replaces = anew || compares;
        if (carriesOn && records.start() != Start.TIME && !past.holdsFor(definition)) {
            throw past.outdated(
                    "the mode, the filter or the key has changed since the earlier records were read",
                    Offsets.OR_A_NEW_START);
        }
        boolean begins = !replaces && records.start() == Start.BEGINNING;
        if (begins && past.wouldDouble(whole)) {
            throw past.refreshNeeded(
                    "the target has rows but no offsets, so an Append could bring them twice", Offsets.OR_A_NEW_START);
        }
        mirrors = task.mode() == Target.Mode.UPSERT
                && Column.names(whole.keySources()).equals(List.of(TopicSource.KEY))
                && (replaces
                        || (begins && past.isEmpty())
                        || (memo != null
                                && records.start() == Start.OFFSETS
                                && requireNonNull(past.position(TopicPosition.KEY))
                                        .mirrors()));
    }

    /** The records that become rows. */
    static Extract rows(Assignment task, Transfer whole) {
        return byKey(task, whole)
                ? task.extract()
                        .only(Offsets.records(task).with(new Part.Latest(whole.keySources(), () -> keys(whole))))
                : task.extract();
    }

    private static boolean byKey(Assignment task, Transfer whole) {
        List<String> key = Column.names(whole.keySources());
        return task.mode() != Target.Mode.APPEND
                && !key.isEmpty()
                && !key.containsAll(List.of(TopicSource.PARTITION, TopicSource.OFFSET));
    }

    /** Keys are compared as the target has them, where 1 and "1" are one number. */
    private static Function<Cell[], Optional<RowDigest.Hash>> keys(Transfer whole) {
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
    public Intake prepare() {
        Extract rows = rows(task, whole);
        if (replaces) {
            return new Intake(rows, Intake.Removal.UNREAD, null, List.of(), compares);
        }
        return byKey(task, whole)
                ? new Intake(rows, Intake.Removal.LISTED, rows, List.of(), false)
                : Intake.of(rows, Intake.Removal.NONE);
    }

    @Override
    public Stream<Ledger.Entry> entries(long epoch, long written) {
        TopicPosition state = new TopicPosition(
                records.extent().id(),
                ends(),
                records.seen().toEpochMilli(),
                task.incremental().initialValue(),
                mirrors,
                source.fields(task.extract()));
        return past.replacedBy(past.memo(whole, definition, carriesOn, written).with(TopicPosition.KEY, state), epoch);
    }

    private List<Long> ends() {
        return records.extent().ranges().stream().map(Range::before).toList();
    }

    @Override
    public String cursor() {
        List<Long> ends = ends();
        return ends.stream()
                .limit(MOST_OFFSETS_SHOWN)
                .map(String::valueOf)
                .collect(joining(",", "", ends.size() > MOST_OFFSETS_SHOWN ? ",..." : ""));
    }

    @Override
    public @Nullable String remark() {
        return compares
                ? "The whole topic was compared, since compaction may have removed tombstones after the last run."
                : null;
    }
}
