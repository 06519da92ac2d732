package io.rowferry.engine.increment;

import static java.util.stream.Collectors.joining;

import io.rowferry.api.run.Json;
import io.rowferry.api.spec.ConnectionType;
import io.rowferry.api.spec.Target;
import io.rowferry.engine.failure.Failure;
import io.rowferry.engine.failure.Reason;
import io.rowferry.engine.plan.Assignment;
import io.rowferry.engine.plan.Transfer;
import io.rowferry.engine.proof.Fingerprint;
import io.rowferry.engine.store.Claim;
import io.rowferry.engine.store.Ledger;
import io.rowferry.engine.store.TargetStore;
import io.rowferry.engine.store.WritePlan;
import io.rowferry.engine.table.Column;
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
public final class Past {
    private static final Logger LOG = LoggerFactory.getLogger(Past.class);
    private static final String GENERATION = "generation";
    private static final String REFILL = "refill";

    private final Assignment task;
    private final TargetStore target;
    private final Ledger ledger;
    private final String pair;
    private final boolean exists;
    private final @Nullable Memo memo;
    private final boolean emptied;
    private long generation;
    private long refills;
    private boolean refillIsDue;
    private @Nullable Boolean empty;

    /** Changes nothing. {@code exists} says whether the target table does. */
    public Past(Assignment task, TargetStore target, Ledger ledger, String pair, boolean exists) {
        this.task = task;
        this.target = target;
        this.ledger = ledger;
        this.pair = pair;
        this.exists = exists;
        Map<String, Ledger.Entry> entries = ledger.read(pair, List.of(Memo.KEY, REFILL));
        refills = entries.containsKey(REFILL) ? entries.get(REFILL).epoch() : 0;
        Ledger.Entry entry = entries.get(Memo.KEY);
        memo = entry == null || entry.value().isEmpty() ? null : parsed(() -> Memo.parse(entry.value()));
        generation = counts() ? readGeneration() : 0;
        emptied = exists && memo != null && memo.filled() && task.mode() == Target.Mode.UPSERT && isEmpty();
    }

    /**
     * Before a missing table is created: tells every task that writes there that its rows are gone. A table that is
     * there again says nothing of that by itself.
     */
    public void announceLoss() {
        boolean shared = task.target().sharedOrDefault();
        // Whoever has created a shared table since has said so, and may have filled it.
        boolean gone = exists
                ? emptied && shared && task.scope() == null
                : !shared || target.describe(task.targetName()).isEmpty();
        if (counts() && gone) {
            // If the claim fails, another task has just said the same.
            ledger.claim(new Claim(table(), GENERATION, generation + 1));
            generation = readGeneration();
        }
    }

    /** Notes the columns that the run will add. One that earlier runs have filled was dropped, and its values must come again. */
    public void expectColumns(List<Column> added) {
        List<String> filled = memo == null ? null : memo.mapping();
        refillIsDue = filled != null && Column.names(added).stream().anyMatch(filled::contains);
        refills += refillIsDue ? 1 : 0;
    }

    /** Before those columns are added: stores that they need a refill, in case this run then fails. */
    public void announceColumns() {
        if (refillIsDue) {
            ledger.claim(new Claim(pair, REFILL, refills));
        }
    }

    /** The position that a strategy stored in the last run; null if that run had none, or another strategy. */
    public <T> @Nullable T position(Memo.Key<T> key) {
        Memo last = memo;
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
        Ledger.Entry entry = ledger.read(table(), List.of(GENERATION)).get(GENERATION);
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
    Memo memo() {
        return memo;
    }

    /** Whether the rows of earlier runs are gone, and may simply be loaded again. */
    boolean lost() {
        return memo != null && (!exists || emptied || (replaced() && (task.mode() == Target.Mode.UPSERT || isEmpty())));
    }

    /** Whether the table has been created anew since the last run. */
    private boolean replaced() {
        return memo != null && memo.generation() != generation;
    }

    Map<String, Ledger.Entry> read(List<String> keys) {
        return ledger.read(pair, keys);
    }

    /** The fingerprint of what decides which rows arrive, and which they replace. */
    String definition(Transfer whole, String way) {
        return Definition.of(task, whole, way);
    }

    /** Whether an Upsert's rows that have arrived may lack values that the task would give them now. */
    boolean remapped(Transfer whole) {
        return memo != null && memo.mapping() != null && !memo.mapping().containsAll(mapping(whole));
    }

    /** A fingerprint of the map, then the columns written. */
    private List<String> mapping(Transfer whole) {
        String map = task.spec().columnsOrDefault().mapOrDefault().stream()
                .map(entry -> Json.write(
                        Arrays.asList(entry.from(), entry.position(), entry.value(), entry.expression(), entry.to())))
                .sorted()
                .collect(joining());
        return Stream.concat(
                        Stream.of(Fingerprint.of(map, Definition.variablesIn(task, map), String.valueOf(refills))),
                        Column.names(whole.write().columns()).stream())
                .toList();
    }

    /** The memo of a run, without the state of its own way. */
    Memo memo(Transfer whole, String definition, boolean carriesOn, long written) {
        // Tasks that found a shared table missing together may each have announced it.
        long now = !exists && task.target().sharedOrDefault() ? readGeneration() : generation;
        return new Memo(
                definition,
                now,
                written > 0 || (carriesOn && memo != null && memo.filled()),
                task.mode() == Target.Mode.UPSERT ? mapping(whole) : null,
                Json.MAPPER.createObjectNode());
    }

    /** The entries that put another memo, or none, in this one's place, and remove the hashes that it has no use for. */
    Stream<Ledger.Entry> replacedBy(@Nullable Memo next, long epoch) {
        if (memo == null && next == null) {
            return Stream.of();
        }
        Set<String> used =
                Set.copyOf(CursorPosition.entryKeys(next == null ? null : next.position(CursorPosition.KEY)));
        Stream<String> spare =
                CursorPosition.entryKeys(position(CursorPosition.KEY)).stream().filter(key -> !used.contains(key));
        return Stream.concat(
                Stream.of(
                        next == null
                                ? Ledger.Entry.removal(Memo.KEY, epoch)
                                : new Ledger.Entry(Memo.KEY, epoch, next.toJson(), null)),
                spare.map(key -> Ledger.Entry.removal(key, epoch)));
    }

    /** Whether a first Append would bring rows that the target may have already. */
    boolean wouldDouble(Transfer whole) {
        return hasOwnRowsToAppendTo() && !whole.write().has(WritePlan.Option.SKIP_CONFLICTS);
    }

    boolean hasOwnRowsToAppendTo() {
        return task.mode() == Target.Mode.APPEND && task.ownsItsRows() && !isEmpty();
    }

    /** Whether the memo, if there is one, still says which rows the target has. */
    boolean holdsFor(String definition) {
        return memo == null || (!replaced() && Definition.matches(memo.definition(), definition));
    }

    /** For a memo that does not hold. {@code edited} words a change of the definition. */
    Failure outdated(String edited, String otherwise) {
        return refreshNeeded(
                replaced() ? "the target was created anew, and may lack this task's rows" : edited, otherwise);
    }

    public Failure refreshNeeded(String because, String otherwise) {
        return new Failure(
                Reason.FULL_REFRESH_NEEDED,
                task.extract() + " into " + task.targetName() + ": " + because
                        + ". Nothing was changed. Ask for a full refresh (the annotation rowferry.io/full-refresh, or --full-refresh)"
                        + otherwise + ".");
    }
}
