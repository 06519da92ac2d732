package io.rowferry.operator.batch;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.rowferry.api.resource.BatchSyncTask;
import io.rowferry.api.resource.SyncTask;
import io.rowferry.api.run.Json;
import io.rowferry.api.spec.TaskSpec;
import io.rowferry.api.validation.Problem;
import io.rowferry.operator.cluster.Cluster;
import io.rowferry.operator.cluster.Key;
import io.rowferry.operator.cluster.Refusal;
import io.rowferry.operator.pods.Marks;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.stream.Stream;

/** Creates, changes and deletes one batch's tasks. One that fails holds up no other. */
final class Children {
    /** The writes of one pass. Between passes the status shows progress, and an edit takes effect. */
    private static final int WRITES_PER_PASS = 200;

    private static final Duration RETRY = Duration.ofSeconds(30);

    private record Setback(Problem problem, Instant retryAt) {}

    /** {@code pending} counts the writes that are left, without those that have {@code failed}, and the tasks that are {@code held} back. */
    record Progress(int pending, int held, Map<String, Problem> failed, Optional<Instant> retryAt) {}

    private final Cluster cluster;
    private final ExecutorService writers;
    private final Map<String, Setback> setbacks = new ConcurrentHashMap<>();

    Children(Cluster cluster, ExecutorService writers) {
        this.cluster = cluster;
        this.writers = writers;
    }

    static List<SyncTask> of(BatchSyncTask batch, Cluster cluster) {
        return cluster.tasks.ownedBy(Key.of(batch)).stream()
                .filter(task -> Marks.ownedBy(task, batch))
                .toList();
    }

    Progress apply(BatchSyncTask batch, Wanted wanted, Clearance clearance, Instant now) {
        Map<String, Runnable> writes = new LinkedHashMap<>();
        for (SyncTask child : of(batch, cluster)) {
            if (wanted.complete()
                    && !clearance.frozen()
                    && !wanted.tasks().containsKey(child.getMetadata().getName())
                    && !child.isMarkedForDeletion()) {
                writes.put(child.getMetadata().getName(), () -> delete(child));
            }
        }
        Map<String, Problem> failed = new TreeMap<>(wanted.refused());
        String label = Marks.labelValue(batch.getMetadata().getName());
        Set<String> held = new HashSet<>();
        wanted.tasks().forEach((name, spec) -> {
            SyncTask stored = cluster.tasks.get(Key.of(batch).sibling(name)).orElse(null);
            boolean discovered = wanted.discovered().contains(name);
            if (failed.containsKey(name)) {
                return;
            }
            if (stored == null) {
                Optional<Problem> refusal = clearance.refusal(name, spec);
                if (refusal.isPresent()) {
                    failed.put(name, refusal.get());
                } else if (clearance.mayCreate(spec)) {
                    writes.put(name, () -> create(batch, name, spec, discovered));
                } else {
                    held.add(name);
                }
            } else if (!Marks.ownedBy(stored, batch) && !Marks.orphanOf(stored, batch, Marks.BATCH)) {
                failed.put(name, Refusal.nameTaken("SyncTask", name));
            } else if (!Marks.ownedBy(stored, batch)
                    || !stored.getSpec().equals(clearance.edited(stored.getSpec(), spec))
                    || !label.equals(stored.getMetadata().getLabels().get(Marks.BATCH))
                    || discovered != Wanted.discovered(stored)) {
                writes.put(name, () -> update(batch, stored, clearance.edited(stored.getSpec(), spec), discovered));
            }
        });
        // Whatever is wrong with the batch, or with what it wants of a task, suspend must stop that task.
        for (SyncTask child : of(batch, cluster)) {
            String name = child.getMetadata().getName();
            TaskSpec spec = wanted.tasks().get(name);
            boolean suspend = spec == null ? Boolean.TRUE.equals(batch.getSpec().suspend()) : spec.suspendOrDefault();
            if (suspend && !child.getSpec().suspendOrDefault() && !child.isMarkedForDeletion()) {
                writes.putIfAbsent(
                        name,
                        () -> update(
                                batch, child, Clearance.suspended(child.getSpec(), true), Wanted.discovered(child)));
            }
        }
        setbacks.keySet().retainAll(writes.keySet());
        // What has not been tried goes before what is tried again.
        List<String> due = Stream.concat(
                        writes.keySet().stream().filter(name -> !setbacks.containsKey(name)),
                        setbacks.entrySet().stream()
                                .filter(entry -> !now.isBefore(entry.getValue().retryAt()))
                                .map(Map.Entry::getKey))
                .limit(WRITES_PER_PASS)
                .toList();
        List<CompletableFuture<Boolean>> results = due.stream()
                .map(name -> CompletableFuture.supplyAsync(
                        () -> write(name, requireNonNull(writes.get(name)), now), writers))
                .toList();
        long done = results.stream().filter(CompletableFuture::join).count();
        setbacks.forEach((name, setback) -> failed.put(name, setback.problem()));
        return new Progress(
                (int) (writes.size() - done - setbacks.size()),
                held.size(),
                failed,
                Stream.concat(
                                setbacks.values().stream().map(Setback::retryAt),
                                failed.isEmpty() ? Stream.empty() : Stream.of(now.plus(RETRY)))
                        .min(Comparator.naturalOrder()));
    }

    private boolean write(String name, Runnable write, Instant now) {
        setbacks.remove(name);
        try {
            write.run();
            return true;
        } catch (KubernetesClientException e) {
            if (!Refusal.outdated(e)) {
                setbacks.put(name, new Setback(Refusal.problem("the task", e), now.plus(RETRY)));
            }
            return false;
        }
    }

    private void create(BatchSyncTask batch, String name, TaskSpec spec, boolean discovered) {
        ObjectMetaBuilder meta = Marks.childOf(batch, name);
        Map<String, String> past = batch.statusOrNone().shownRequests();
        if (!past.isEmpty()) {
            meta.addToAnnotations(Marks.PAST_REQUESTS, Json.write(past));
        }
        cluster.tasks.saw(
                cluster.client.resource(task(batch, meta, spec, discovered)).create());
    }

    /** Also adopts a task that has lost its owner. */
    private void update(BatchSyncTask batch, SyncTask stored, TaskSpec spec, boolean discovered) {
        cluster.tasks.saw(cluster.client
                .resource(task(
                        batch,
                        new ObjectMetaBuilder(stored.getMetadata()).withOwnerReferences(Marks.adoptedBy(stored, batch)),
                        spec,
                        discovered))
                .update());
    }

    private static SyncTask task(BatchSyncTask batch, ObjectMetaBuilder meta, TaskSpec spec, boolean discovered) {
        meta.addToLabels(Marks.BATCH, Marks.labelValue(batch.getMetadata().getName()))
                .removeFromAnnotations(Marks.DISCOVERED);
        if (discovered) {
            meta.addToAnnotations(Marks.DISCOVERED, "true");
        }
        SyncTask task = new SyncTask();
        task.setMetadata(meta.build());
        task.setSpec(spec);
        return task;
    }

    private void delete(SyncTask child) {
        cluster.client.resource(child).delete();
        // One with a finalizer stays for a while, and its reconciler must go on seeing it.
        SyncTask left = cluster.client.resource(child).get();
        if (left == null) {
            cluster.tasks.sawGone(child);
        } else {
            cluster.tasks.saw(left);
        }
    }
}
