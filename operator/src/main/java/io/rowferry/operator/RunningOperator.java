package io.rowferry.operator;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderCallbacks;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.config.LeaderElectionConfigurationBuilder;
import io.javaoperatorsdk.operator.api.config.ResolvedControllerConfiguration;
import io.javaoperatorsdk.operator.api.config.informer.InformerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Constants;
import io.javaoperatorsdk.operator.monitoring.micrometer.MicrometerMetrics;
import io.javaoperatorsdk.operator.processing.event.rate.LinearRateLimiter;
import io.javaoperatorsdk.operator.processing.retry.GenericRetry;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.rowferry.api.resource.BatchSyncTask;
import io.rowferry.api.resource.SyncConnection;
import io.rowferry.api.resource.SyncResourceGroup;
import io.rowferry.api.resource.SyncTask;
import io.rowferry.operator.batch.BatchReconciler;
import io.rowferry.operator.cluster.ApiErrors;
import io.rowferry.operator.cluster.CachedReconciler;
import io.rowferry.operator.cluster.ClusterCache;
import io.rowferry.operator.cluster.Events;
import io.rowferry.operator.cluster.Jobs;
import io.rowferry.operator.cluster.ObjectKey;
import io.rowferry.operator.cluster.Pods;
import io.rowferry.operator.cluster.ResourceCache;
import io.rowferry.operator.cluster.StrayAnnotations;
import io.rowferry.operator.cluster.Wakeups;
import io.rowferry.operator.cluster.WatchedNamespaces;
import io.rowferry.operator.connection.ConnectionReconciler;
import io.rowferry.operator.group.GroupReconciler;
import io.rowferry.operator.metrics.HealthMetrics;
import io.rowferry.operator.metrics.HttpEndpoints;
import io.rowferry.operator.metrics.StatusMetrics;
import io.rowferry.operator.pods.JobReader;
import io.rowferry.operator.pods.JobTemplates;
import io.rowferry.operator.progress.ProgressTracker;
import io.rowferry.operator.task.TaskReconciler;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Wires the operator's parts together. It stands by until it holds the Lease. */
final class RunningOperator implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RunningOperator.class);
    private static final String LEASE = "rowferry-operator";
    private static final int RECONCILERS = 12;
    private static final int TASK_WRITERS = 6;

    private final OperatorSettings settings;
    private final Clock clock;
    private final ClusterCache cluster;
    private final WatchedNamespaces namespaces;
    private final Wakeups<SyncTask> tasks = new Wakeups<>();
    private final ProgressTracker progress;
    private final Operator operator;
    private final HttpEndpoints endpoints;
    private final ExecutorService writers = Executors.newFixedThreadPool(TASK_WRITERS);
    private final ScheduledExecutorService upkeep = Executors.newSingleThreadScheduledExecutor();
    private volatile boolean started;
    private volatile boolean closing;

    /** {@code onFailure} must end the process, because another operator may be leading by then. */
    RunningOperator(OperatorSettings settings, KubernetesClient client, Clock clock, Runnable onFailure)
            throws IOException {
        this.settings = settings;
        this.clock = clock;
        this.cluster = new ClusterCache(client, settings.watched());
        this.namespaces = new WatchedNamespaces(client, settings.watched());
        this.progress = new ProgressTracker(clock, tasks::wake);
        PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        new JvmMemoryMetrics().bindTo(registry);
        new ProcessorMetrics().bindTo(registry);
        Gauge.builder("rowferry.operator.leading", () -> cluster.full() ? 1 : 0)
                .description("1 in the operator that leads, 0 in a standby.")
                .register(registry);
        registry.getPrometheusRegistry().register(new StatusMetrics(cluster, clock));
        registry.getPrometheusRegistry().register(new HealthMetrics(cluster, namespaces));

        LeaderCallbacks callbacks = new LeaderCallbacks(
                () -> upkeep.execute(() -> lead(onFailure)),
                () -> {
                    if (!closing) {
                        LOG.error("Lost the Lease.");
                        onFailure.run();
                    }
                },
                leader -> {});
        operator = new Operator(options -> options.withKubernetesClient(client)
                .withCloseClientOnStop(false)
                // One missing namespace must not stop or delay the others. The SDK then keeps trying in the background.
                .withStopOnInformerErrorDuringStartup(settings.watched().isEmpty())
                .withCacheSyncTimeout(settings.watched().isEmpty() ? Duration.ofMinutes(2) : Duration.ofSeconds(5))
                .withConcurrentReconciliationThreads(RECONCILERS)
                .withReconciliationTerminationTimeout(Duration.ofSeconds(5))
                .withMetrics(MicrometerMetrics.withoutPerResourceMetrics(registry))
                .withInformerStoppedHandler((informer, error) -> {
                    if (error != null && !closing) {
                        LOG.error("A watch has ended for good.", error);
                        onFailure.run();
                    }
                })
                .withLeaderElectionConfiguration(LeaderElectionConfigurationBuilder.aLeaderElectionConfiguration(LEASE)
                        .withLeaseNamespace(settings.namespace())
                        .withIdentity(settings.identity())
                        .withLeaseDuration(Duration.ofSeconds(30))
                        .withRenewDeadline(Duration.ofSeconds(20))
                        .withRetryPeriod(Duration.ofSeconds(3))
                        .withLeaderCallbacks(callbacks)
                        .withExitOnStopLeading(false)
                        .build()));
        registerReconcilers(client);
        endpoints = new HttpEndpoints(settings.address(), registry, cluster::healthy, () -> started);
    }

    private void registerReconcilers(KubernetesClient client) {
        Wakeups<BatchSyncTask> batches = new Wakeups<>();
        Events events = new Events(client, clock);
        StrayAnnotations.watch(cluster, events);
        JobTemplates templates = new JobTemplates(settings.pods(), settings.startTimeout());
        Jobs jobs = new Jobs(cluster, new JobReader(settings.startTimeout(), events::latestWarning), owner -> {
            ObjectKey key = owner.sibling(owner.name().substring(owner.name().indexOf('/') + 1));
            (owner.name().startsWith("BatchSyncTask/") ? batches : tasks).wake(key);
        });
        Wakeups<SyncConnection> connections = new Wakeups<>();
        register(
                SyncConnection.class,
                cluster.connections,
                connections,
                new ConnectionReconciler(cluster, clock, connections::wake));
        register(SyncResourceGroup.class, cluster.groups, new Wakeups<>(), new GroupReconciler(cluster, clock));
        register(
                SyncTask.class,
                cluster.tasks,
                tasks,
                new TaskReconciler(cluster, jobs, templates, events, progress, clock, tasks::wake));
        register(
                BatchSyncTask.class,
                cluster.batches,
                batches,
                new BatchReconciler(cluster, jobs, templates, events, clock, writers, batches::wake));
    }

    private <T extends HasMetadata> void register(
            Class<T> kind, ResourceCache<T> store, Wakeups<T> wakeups, CachedReconciler.Step<T> step) {
        String name = HasMetadata.getSingular(kind);
        InformerConfiguration<T> informer = InformerConfiguration.builder(kind)
                .withName(name)
                .withInformerListLimit(ClusterCache.PAGE)
                .withNamespaces(settings.watched().isEmpty() ? Constants.DEFAULT_NAMESPACES_SET : settings.watched())
                .buildForController();
        GenericRetry retry = new GenericRetry()
                .setInitialInterval(1000)
                .setMaxInterval(60_000)
                .withoutMaxAttempts();
        operator.register(
                new CachedReconciler<>(cluster, store, wakeups, clock, step),
                new ResolvedControllerConfiguration<>(
                        name,
                        true,
                        CachedReconciler.class.getName(),
                        retry,
                        LinearRateLimiter.deactivatedRateLimiter(),
                        Duration.ofHours(1),
                        null,
                        null,
                        name,
                        operator.getConfigurationService(),
                        informer,
                        // Otherwise the SDK skips an object that has been deleted and only waits for its finalizer.
                        kind == SyncTask.class,
                        null));
    }

    void start() {
        operator.start();
        started = true;
    }

    private void lead(Runnable onFailure) {
        try {
            cluster.fill();
            LOG.info("Leading, with {} tasks.", cluster.tasks.all().size());
            repeat(cluster::confirmWrites, Duration.ofMinutes(1));
            repeat(namespaces::check, Duration.ofSeconds(30));
            if (settings.pods().progress()) {
                repeat(() -> progress.poll(cluster.pods.all()), ProgressTracker.POLL_INTERVAL);
            }
            Pods pods = new Pods(cluster);
            repeat(() -> pods.sweep(clock.instant()), Duration.ofSeconds(10));
        } catch (RuntimeException e) {
            if (!closing) {
                LOG.error("Cannot read the cluster.", e);
                onFailure.run();
            }
        }
    }

    /** Runs the work now, and then again and again. An exception would end the repetition, so each is only logged. */
    private void repeat(Runnable work, Duration interval) {
        Runnable guarded = () -> {
            try {
                work.run();
            } catch (KubernetesClientException e) {
                LOG.warn("Cannot reach the API server: {}", ApiErrors.cause(e));
            } catch (RuntimeException e) {
                LOG.error("Periodic work has failed, and will be tried again.", e);
            }
        };
        var unused = upkeep.scheduleWithFixedDelay(guarded, 0, interval.toSeconds(), TimeUnit.SECONDS);
    }

    /** Releases the Lease directly. The SDK would do that in the background, and the process could end first. */
    private void releaseLease() {
        try {
            Lease lease = cluster.client
                    .leases()
                    .inNamespace(settings.namespace())
                    .withName(LEASE)
                    .get();
            if (lease != null && settings.identity().equals(lease.getSpec().getHolderIdentity())) {
                lease.getSpec().setHolderIdentity("");
                lease.getSpec().setLeaseDurationSeconds(1);
                cluster.client.resource(lease).update();
            }
        } catch (KubernetesClientException e) {
            if (!ApiErrors.outdated(e)) {
                LOG.warn("Cannot release the Lease, so it will expire: {}", ApiErrors.cause(e));
            }
        }
    }

    int port() {
        return endpoints.port();
    }

    /** Lets the reconcilers finish, and then gives up the Lease. */
    @Override
    public void close() {
        closing = true;
        operator.stop();
        writers.shutdownNow();
        releaseLease();
        upkeep.shutdownNow();
        cluster.close();
        endpoints.close();
    }
}
