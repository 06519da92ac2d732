package io.rowferry.operator.batch;

import static java.util.Objects.requireNonNullElse;

import io.rowferry.api.resource.BatchSyncTask;
import io.rowferry.api.resource.SyncTask;
import io.rowferry.api.status.FinishedRequest;
import io.rowferry.api.status.Ledger;
import io.rowferry.operator.runs.Requests;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Finds the requests of a batch that all its tasks have finished. Pure. */
final class FinishedRequests {
    private FinishedRequests() {}

    /**
     * The value of {@code status.requests}.
     *
     * @param settled whether the batch's spec has reached its tasks
     * @param whole whether every task that the spec calls for exists
     */
    static Map<String, FinishedRequest> of(BatchSyncTask batch, List<SyncTask> tasks, boolean settled, boolean whole) {
        Map<String, FinishedRequest> finished =
                new TreeMap<>(requireNonNullElse(batch.statusOrNone().requests(), Map.of()));
        finished.values().removeIf(request -> request.result() == null);
        Requests.in(batch.getMetadata().getAnnotations(), Requests.OF_BATCH).forEach((key, value) -> {
            String field = Requests.field(key);
            FinishedRequest known = finished.get(field);
            List<Ledger> ledgers = tasks.stream()
                    .map(task -> task.statusOrNone().ledgerOrEmpty())
                    .toList();
            if ((known != null && known.value().equals(value))
                    || !(settled || Requests.stops(key))
                    || !ledgers.stream().allMatch(ledger -> done(ledger, key, value))) {
                return;
            }
            // A task that was created after the request has no result for it.
            ledgers.stream()
                    .flatMap(ledger ->
                            Stream.ofNullable(ledger.batchRequestsOrEmpty().get(field)))
                    .filter(request -> request.value().equals(value))
                    .flatMap(request -> Stream.ofNullable(request.result()))
                    .min(Comparator.naturalOrder())
                    .map(worst -> whole || Requests.stops(key) ? worst : FinishedRequest.Result.FAILED)
                    .ifPresent(result -> finished.put(field, new FinishedRequest(value, result)));
        });
        return finished;
    }

    private static boolean done(Ledger ledger, String key, String value) {
        return value.equals(ledger.requests().get(key))
                && ledger.openRequestsOrEmpty().stream()
                        .noneMatch(request ->
                                request.key().equals(key) && request.value().equals(value));
    }
}
