package io.rowferry.operator.cluster;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.batch.v1.CronJob;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.rowferry.api.resource.BatchSyncTask;
import io.rowferry.api.resource.SyncConnection;
import io.rowferry.api.resource.SyncResourceGroup;
import io.rowferry.api.resource.SyncTask;
import io.rowferry.api.run.PlanResult;
import io.rowferry.api.spec.ConnectionSpec;
import io.rowferry.api.spec.TaskSpec;
import io.rowferry.operator.pods.JobWithPods;
import io.rowferry.operator.pods.OperatorMetadata;
import io.rowferry.operator.pods.PodStates;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The caches of the cluster's objects. They are filled when this process becomes the leader, so that it misses no write
 * of the previous leader.
 */
public final class ClusterCache implements AutoCloseable {
    /** A paged list is read from etcd's present state, never from an API server's cache that may lag. */
    public static final long PAGE = 500;

    private static final Logger LOG = LoggerFactory.getLogger(ClusterCache.class);
    private static final String ALL_NAMESPACES = "";
    private static final Set<String> JOB_OWNERS = Set.of("CronJob", "SyncTask", "BatchSyncTask");

    public final KubernetesClient client;
    public final ResourceCache<SyncConnection> connections = whole();
    public final ResourceCache<SyncResourceGroup> groups = whole();
    public final ResourceCache<BatchSyncTask> batches = whole();
    public final ResourceCache<SyncTask> tasks = new ResourceCache<>(OperatorMetadata::batchOf, task -> {});
    public final ResourceCache<ConfigMap> plans = new ResourceCache<>(
            plan -> Optional.empty(), plan -> plan.getData().keySet().retainAll(Set.of(PlanResult.KEY)));
    public final ResourceCache<CronJob> cronJobs = new ResourceCache<>(cronJob -> Optional.empty(), cronJob -> {
        cronJob.setSpec(null);
        cronJob.setStatus(null);
    });
    public final ResourceCache<Job> jobs =
            new ResourceCache<>(ClusterCache::ownerOfJob, job -> job.getSpec().setTemplate(null));
    public final ResourceCache<Pod> pods = new ResourceCache<>(ClusterCache::markedOwner, PodStates::slim);

    private final Set<String> namespaces;
    private final Set<String> filledNamespaces = ConcurrentHashMap.newKeySet();
    private final List<SharedIndexInformer<?>> informers = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Boolean> filled = new CompletableFuture<>();

    /** An empty set of namespaces means all of them. */
    public ClusterCache(KubernetesClient client, Set<String> namespaces) {
        this.client = client;
        this.namespaces = namespaces;
    }

    private static <T extends HasMetadata> ResourceCache<T> whole() {
        return new ResourceCache<>(object -> Optional.empty(), object -> {});
    }

    static Optional<String> markedOwner(HasMetadata object) {
        return Optional.ofNullable(OperatorMetadata.annotation(object, OperatorMetadata.OWNER));
    }

    /** A Job that something else owns is left alone. One with no owner is from a backup, and its task deletes it. */
    private static Optional<String> ownerOfJob(Job job) {
        List<OwnerReference> owners = job.getMetadata().getOwnerReferences();
        return owners.isEmpty() || owners.stream().anyMatch(owner -> JOB_OWNERS.contains(owner.getKind()))
                ? markedOwner(job)
                : Optional.empty();
    }

    /**
     * Returns once every cache is full and every listener has been told. It does not wait for a watched namespace that
     * the operator may not read, as when it has been deleted. That one is filled whenever it can be read again.
     */
    public void fill() {
        for (String namespace : namespaces.isEmpty() ? Set.of(ALL_NAMESPACES) : namespaces) {
            CompletableFuture<Boolean> forbidden = new CompletableFuture<>();
            CompletableFuture.anyOf(fill(namespace, forbidden), forbidden).join();
        }
        filled.complete(true);
    }

    private CompletableFuture<Boolean> fill(String namespace, CompletableFuture<Boolean> forbidden) {
        Map<String, String> ours = Map.of(OperatorMetadata.MANAGED_BY, OperatorMetadata.ROWFERRY);
        // The next watch must not start on the thread that delivers the events of the last one.
        return watch(namespace, SyncConnection.class, connections, Map.of(), forbidden)
                .thenComposeAsync(done -> watch(namespace, SyncResourceGroup.class, groups, Map.of(), forbidden))
                .thenComposeAsync(done -> watch(namespace, BatchSyncTask.class, batches, Map.of(), forbidden))
                .thenComposeAsync(done -> watch(namespace, SyncTask.class, tasks, Map.of(), forbidden))
                .thenComposeAsync(done -> watch(namespace, ConfigMap.class, plans, ours, forbidden))
                .thenComposeAsync(done -> watch(namespace, CronJob.class, cronJobs, ours, forbidden))
                .thenComposeAsync(done -> watch(namespace, Job.class, jobs, ours, forbidden))
                .thenComposeAsync(done -> watch(namespace, Pod.class, pods, ours, forbidden))
                .thenApply(done -> filledNamespaces.add(namespace));
    }

    /** Starts an informer, which tries until it has listed the objects. The result completes when it has. */
    private <T extends HasMetadata> CompletableFuture<Boolean> watch(
            String namespace,
            Class<T> kind,
            ResourceCache<T> store,
            Map<String, String> labels,
            CompletableFuture<Boolean> forbidden) {
        boolean everywhere = namespace.equals(ALL_NAMESPACES);
        SharedIndexInformer<T> informer = (everywhere
                        ? client.resources(kind).inAnyNamespace()
                        : client.resources(kind).inNamespace(namespace))
                .withLabels(labels)
                .withLimit(PAGE)
                .runnableInformer(0);
        informers.add(informer);
        informer.exceptionHandler((started, error) -> {
            if (!everywhere && WatchedNamespaces.isForbidden(error)) {
                forbidden.complete(true);
            } else {
                LOG.warn("Cannot watch {}: {}", kind.getSimpleName(), error.toString());
            }
            return true;
        });
        CompletableFuture<Boolean> listed = new CompletableFuture<>();
        // Handlers are called in order on another thread. This one comes second, and the end of the list comes last.
        var unused = informer.addEventHandler(store)
                .addEventHandler(new ResourceEventHandler<T>() {
                    @Override
                    public void onList(String version, boolean empty) {
                        listed.complete(true);
                    }

                    @Override
                    public void onAdd(T object) {}

                    @Override
                    public void onUpdate(T old, T object) {}

                    @Override
                    public void onDelete(T object, boolean finalStateUnknown) {}
                })
                .start();
        return listed;
    }

    /** The specs of the connections in an object's namespace, by name. */
    public Function<String, @Nullable ConnectionSpec> connectionsBeside(HasMetadata object) {
        return name -> connections
                .get(ObjectKey.of(object).sibling(name))
                .map(SyncConnection::getSpec)
                .orElse(null);
    }

    /** The names of the connections that a task in this object's namespace uses, their storage included. */
    public Stream<String> connectionsOf(TaskSpec task, HasMetadata beside) {
        return Stream.of(task.sourceConnection(), task.targetConnection())
                .filter(Objects::nonNull)
                .flatMap(name -> Stream.concat(
                        Stream.of(name),
                        Optional.ofNullable(connectionsBeside(beside).apply(name))
                                .map(ConnectionSpec::storage)
                                .stream()));
    }

    public boolean full() {
        return filled.isDone();
    }

    /** Whether the caches hold all of this namespace, so that decisions about it are safe. */
    boolean isFilled(String namespace) {
        return filledNamespaces.contains(ALL_NAMESPACES) || filledNamespaces.contains(namespace);
    }

    void awaitFull() {
        filled.join();
    }

    /** False once a watch has ended for good. */
    public boolean healthy() {
        return informers.stream()
                .noneMatch(informer -> informer.stopped().toCompletableFuture().isDone());
    }

    /** The attempts of a task, or the planning attempts of a batch. */
    public List<JobWithPods> attempts(ObjectKey owner) {
        return JobWithPods.of(jobs.ownedBy(owner), pods.ownedBy(owner));
    }

    /** Asks the API server about the objects that only the operator's own writes have shown. */
    public void confirmWrites() {
        confirm(tasks);
        confirm(plans);
        confirm(cronJobs);
        confirm(jobs);
    }

    private <T extends HasMetadata> void confirm(ResourceCache<T> store) {
        for (T object : store.unconfirmed()) {
            if (client.resource(object).get() == null) {
                store.sawGone(object);
            }
        }
    }

    /** Fails with a conflict if the object has changed since it was read, so no status is built on an old one. */
    public <P, S, T extends CustomResource<P, S>> void writeStatus(
            ResourceCache<T> store, T object, S status, T blank) {
        blank.setMetadata(object.getMetadata());
        blank.setSpec(object.getSpec());
        blank.setStatus(status);
        store.saw(client.resource(blank)
                .lockResourceVersion(object.getMetadata().getResourceVersion())
                .updateStatus());
    }

    @Override
    public void close() {
        informers.forEach(SharedIndexInformer::close);
    }
}
