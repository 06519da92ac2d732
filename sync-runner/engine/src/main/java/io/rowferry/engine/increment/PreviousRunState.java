package io.rowferry.engine.increment;

import static java.util.stream.Collectors.joining;

import io.rowferry.api.run.Json;
import io.rowferry.api.spec.ConnectionType;
import io.rowferry.api.spec.Target;
import io.rowferry.engine.connector.FencingToken;
import io.rowferry.engine.connector.StateStore;
import io.rowferry.engine.connector.TableSink;
import io.rowferry.engine.connector.WritePlan;
import io.rowferry.engine.failure.Failure;
import io.rowferry.engine.failure.Reason;
import io.rowferry.engine.plan.ResolvedTask;
import io.rowferry.engine.plan.TransferPlan;
import io.rowferry.engine.table.Column;
import io.rowferry.engine.verify.Fingerprint;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What earlier runs left in the target, and whether its table still has their rows. */
public final class PreviousRunState {
    private static final Logger LOG = LoggerFactory.getLogger(PreviousRunState.class);
    private static final String GENERATION = "generation";
    private static final String REFILL = "refill";

    private final ResolvedTask task;
    private final TableSink target;
    private final StateStore ledger;
    private final String pair;
    private final boolean exists;
    private final @Nullable Checkpoint checkpoint;
    private final boolean emptied;
    private long generation;
    private long refills;
    private boolean refillIsDue;
    private @Nullable Boolean empty;

    /** Changes nothing. {@code exists} says whether the target table does. */
    public PreviousRunState(ResolvedTask task, TableSink target, StateStore ledger, String pair, boolean exists) {
        this.task = task;
        this.target = target;
        this.ledger = ledger;
        this.pair = pair;
        this.exists = exists;
        Map<String, StateStore.Entry> entries = ledger.read(pair, List.of(Checkpoint.KEY, REFILL));
        refills = entries.containsKey(REFILL) ? entries.get(REFILL).epoch() : 0;
        StateStore.Entry entry = entries.get(Checkpoint.KEY);
        checkpoint = entry == null || entry.value().isEmpty() ? null : parsed(() -> Checkpoint.parse(entry.value()));
        generation = counts() ? readGeneration() : 0;
        emptied = exists && checkpoint != null && checkpoint.filled() && task.mode() == Target.Mode.UPSERT && isEmpty();
    }

    /**
     * Before a missing table is created: tells every task that writes there that its rows are gone. A table that is
     * there again says nothing of that by itself.
     */
    public void raiseGenerationIfTableIsMissing() {
        boolean shared = task.target().sharedOrDefault();
        // Whoever has created a shared table since has said so, and may have filled it.
        boolean gone = exists
                ? emptied && shared && task.scope() == null
                : !shared || target.describe(task.targetName()).isEmpty();
        if (counts() && gone) {
            // If the claim fails, another task has just said the same.
            ledger.claim(new FencingToken(table(), GENERATION, generation + 1));
            generation = readGeneration();
        }
    }

    /** Notes the columns that the run will add. One that earlier runs have filled was dropped, and its values must come again. */
    public void expectColumns(List<Column> added) {
        List<String> filled = checkpoint == null ? null : checkpoint.mapping();
        refillIsDue = filled != null && Column.names(added).stream().anyMatch(filled::contains);
        refills += refillIsDue ? 1 : 0;
    }

    /** Before those columns are added: stores that they need a refill, in case this run then fails. */
    public void announceColumns() {
        if (refillIsDue) {
            ledger.claim(new FencingToken(pair, REFILL, refills));
        }
    }

    /** The position that a strategy stored in the last run; null if that run had none, or another strategy. */
    public <T> @Nullable T position(Checkpoint.Key<T> key) {
        Checkpoint last = checkpoint;
        return last == null
                ? null
                : parsed(() -> Optional.ofNullable(last.position(key))).orElse(null);
    }

    private <T> T parsed(Supplier<T> parser) {
        try {
            return parser.get();
        } catch (IllegalArgumentException e) {
            throw new Failure(
                    Reason.NEWER_STATE,
                    "The state of " + task.targetName()
                            + " has a form that this Rowferry does not know. Use the version that wrote it.",
                    e.getMessage(),
                    null);
        }
    }

    private boolean counts() {
        return task.spec().readsIncrements()
                || task.run().source().spec().type() == ConnectionType.KAFKA
                || task.target().sharedOrDefault();
    }

    private String table() {
        return Fingerprint.of(task.targetName().name());
    }

    private long readGeneration() {
        StateStore.Entry entry = ledger.read(table(), List.of(GENERATION)).get(GENERATION);
        return entry == null ? 0 : entry.epoch();
    }

    /** As the table was when first asked, which is before the load begins. */
    public boolean isEmpty() {
        if (empty == null) {
            empty = !exists || target.isEmpty(task.targetName(), task.scope());
        }
        return empty;
    }

    boolean exists() {
        return exists;
    }

    @Nullable
    Checkpoint checkpoint() {
        return checkpoint;
    }

    /** Whether the rows of earlier runs are gone, and may simply be loaded again. */
    boolean lost() {
        return checkpoint != null
                && (!exists || emptied || (replaced() && (task.mode() == Target.Mode.UPSERT || isEmpty())));
    }

    /** Whether the table has been created anew since the last run. */
    private boolean replaced() {
        return checkpoint != null && checkpoint.generation() != generation;
    }

    Map<String, StateStore.Entry> read(List<String> keys) {
        return ledger.read(pair, keys);
    }

    /** The fingerprint of what decides which rows arrive, and which they replace. */
    String definition(TransferPlan whole, String way) {
        return DefinitionFingerprint.of(task, whole, way);
    }

    /** Whether an Upsert's rows that have arrived may lack values that the task would give them now. */
    boolean remapped(TransferPlan whole) {
        return checkpoint != null
                && checkpoint.mapping() != null
                && !checkpoint.mapping().containsAll(mapping(whole));
    }

    /** A fingerprint of the map, then the columns written. */
    private List<String> mapping(TransferPlan whole) {
        String map = task.spec().columnsOrDefault().mapOrDefault().stream()
                .map(entry -> Json.write(
                        Arrays.asList(entry.from(), entry.position(), entry.value(), entry.expression(), entry.to())))
                .sorted()
                .collect(joining());
        return Stream.concat(
                        Stream.of(Fingerprint.of(
                                map, DefinitionFingerprint.variablesIn(task, map), String.valueOf(refills))),
                        Column.names(whole.write().columns()).stream())
                .toList();
    }

    /** The checkpoint of a run, without the state of its own way. */
    Checkpoint checkpoint(TransferPlan whole, String definition, boolean carriesOn, long written) {
        // Tasks that found a shared table missing together may each have announced it.
        long now = !exists && task.target().sharedOrDefault() ? readGeneration() : generation;
        return new Checkpoint(
                definition,
                now,
                written > 0 || (carriesOn && checkpoint != null && checkpoint.filled()),
                task.mode() == Target.Mode.UPSERT ? mapping(whole) : null,
                Json.MAPPER.createObjectNode());
    }

    /** The entries that put another checkpoint, or none, in this one's place, and remove the hashes that it has no use for. */
    Stream<StateStore.Entry> replacedBy(@Nullable Checkpoint next, long epoch) {
        if (checkpoint == null && next == null) {
            return Stream.of();
        }
        Set<String> used =
                Set.copyOf(CursorPosition.entryKeys(next == null ? null : next.position(CursorPosition.KEY)));
        Stream<String> spare =
                CursorPosition.entryKeys(position(CursorPosition.KEY)).stream().filter(key -> !used.contains(key));
        return Stream.concat(
                Stream.of(
                        next == null
                                ? StateStore.Entry.removal(Checkpoint.KEY, epoch)
                                : new StateStore.Entry(Checkpoint.KEY, epoch, next.toJson(), null)),
                spare.map(key -> StateStore.Entry.removal(key, epoch)));
    }

    /** Whether a first Append would bring rows that the target may have already. */
    boolean mayDuplicateRows(TransferPlan whole) {
        return hasOwnRowsToAppendTo() && !whole.write().has(WritePlan.Option.SKIP_CONFLICTS);
    }

    boolean hasOwnRowsToAppendTo() {
        return task.mode() == Target.Mode.APPEND && task.ownsItsRows() && !isEmpty();
    }

    /** Whether the checkpoint, if there is one, still says which rows the target has. */
    boolean holdsFor(String definition) {
        return checkpoint == null
                || (!replaced() && DefinitionFingerprint.matches(checkpoint.definition(), definition));
    }

    /** For a checkpoint that does not hold. {@code edited} words a change of the definition. */
    Failure outdated(String edited, String otherwise) {
        return refreshNeeded(
                replaced() ? "the target was created anew, and may lack this task's rows" : edited, otherwise);
    }

    public Failure refreshNeeded(String because, String otherwise) {
        return new Failure(
                Reason.FULL_REFRESH_NEEDED,
                task.scan() + " into " + task.targetName() + ": " + because
                        + ". Nothing was changed. Ask for a full refresh (the annotation rowferry.io/full-refresh, or --full-refresh)"
                        + otherwise + ".");
    }
}
