package io.rowferry.operator.cluster;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Connects one kind's logic to the SDK, which queues, retries and times the calls. The object is taken from the shared
 * store, because the SDK's own copy may lack the status that was just written.
 */
public final class CachedReconciler<T extends HasMetadata> implements Reconciler<T> {
    /** Brings one object in line, and says when to look at it again if nothing else happens. */
    @FunctionalInterface
    public interface Step<T> {
        Optional<Instant> reconcile(T object);

        /** Whether there is still work to do for the object, once it is deleted. */
        default boolean outlivesDeletion(T object) {
            return false;
        }
    }

    private final ClusterCache cluster;
    private final ResourceCache<T> store;
    private final Wakeups<T> wakeups;
    private final Clock clock;
    private final Step<T> step;

    public CachedReconciler(
            ClusterCache cluster, ResourceCache<T> store, Wakeups<T> wakeups, Clock clock, Step<T> step) {
        this.cluster = cluster;
        this.store = store;
        this.wakeups = wakeups;
        this.clock = clock;
        this.step = step;
        store.listen((before, after, gone) -> wakeups.wake(ObjectKey.of(after)));
    }

    @Override
    public List<EventSource<?, T>> prepareEventSources(EventSourceContext<T> context) {
        return List.of(wakeups);
    }

    @Override
    public UpdateControl<T> reconcile(T primary, Context<T> context) {
        cluster.awaitFull();
        UpdateControl<T> control = UpdateControl.noUpdate();
        if (context.isPrimaryResourceDeleted()) {
            // The SDK drops the timers and events that arrive during this call, even those of a new object with the
            // same name.
            ObjectKey key = ObjectKey.of(primary);
            CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS, Runnable::run)
                    .execute(() -> store.get(key).ifPresent(again -> wakeups.wake(key)));
            return control;
        }
        if (!cluster.isFilled(primary.getMetadata().getNamespace())) {
            // The namespace was missing when this operator began to lead, and its caches are still catching up.
            return control.rescheduleAfter(Duration.ofSeconds(2));
        }
        try {
            return store.get(ObjectKey.of(primary))
                    .filter(object -> !object.isMarkedForDeletion() || step.outlivesDeletion(object))
                    .flatMap(step::reconcile)
                    .map(time -> control.rescheduleAfter(
                            Math.max(1, Duration.between(clock.instant(), time).toMillis() + 1)))
                    .orElse(control);
        } catch (KubernetesClientException e) {
            if (!ApiErrors.outdated(e)) {
                throw e;
            }
            return control.rescheduleAfter(Duration.ofSeconds(1));
        }
    }
}
