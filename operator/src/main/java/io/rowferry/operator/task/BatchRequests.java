package io.rowferry.operator.task;

import static java.util.Objects.requireNonNull;

import io.rowferry.api.resource.BatchSyncTask;
import io.rowferry.api.resource.SyncTask;
import io.rowferry.api.status.BatchLedger;
import io.rowferry.api.status.BatchStatus;
import io.rowferry.operator.cluster.Conditions;
import io.rowferry.operator.runs.Requests;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Hands a batch's requests to its tasks. An edit takes a while to reach them, so a request waits for it: one that came
 * with the edit or after it would otherwise run the old spec.
 */
public final class BatchRequests {
    private BatchRequests() {}

    static Map<String, String> of(BatchSyncTask batch, SyncTask task) {
        Map<String, String> requests = Requests.in(batch.getMetadata().getAnnotations(), Requests.OF_BATCH);
        // A task that has just got the edit takes the request with it, so that the two mean one run.
        boolean edited =
                task.statusOrNone().observedGeneration() != task.getMetadata().getGeneration();
        if (!edited && !settled(batch)) {
            requests.keySet().removeIf(key -> !Requests.stops(key));
        }
        return requests;
    }

    /** The batch's latest {@code cancel}, with the generation of the spec that it came to. */
    public static BatchLedger.@Nullable Cancel cancel(BatchSyncTask batch) {
        BatchStatus status = batch.statusOrNone();
        BatchLedger.Cancel known =
                status.ledger() == null ? null : status.ledger().cancel();
        String value = Requests.in(batch.getMetadata().getAnnotations(), "").get(Requests.CANCEL);
        boolean fresh = value != null
                && !value.equals(known == null ? status.shownRequests().get(Requests.CANCEL) : known.value());
        return fresh
                ? new BatchLedger.Cancel(
                        requireNonNull(value), batch.getMetadata().getGeneration())
                : known;
    }

    /** Whether the task has just got an edit of the batch that {@code cancel} has overtaken. */
    static boolean editCancelled(BatchSyncTask batch, SyncTask task) {
        BatchLedger.Cancel cancel = cancel(batch);
        return cancel != null
                && cancel.generation() == batch.getMetadata().getGeneration()
                && task.statusOrNone().observedGeneration()
                        != task.getMetadata().getGeneration();
    }

    /** Whether its present spec has reached every task that it will reach without a user's help. */
    static boolean settled(BatchSyncTask batch) {
        BatchStatus status = batch.statusOrNone();
        return status.observedGeneration() == batch.getMetadata().getGeneration()
                && Conditions.holding(status.conditions(), "Reconciling").isEmpty();
    }
}
