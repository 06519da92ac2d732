package io.rowferry.operator.group;

import io.rowferry.api.resource.SyncResourceGroup;
import io.rowferry.api.status.Readiness;
import io.rowferry.operator.cluster.CachedReconciler;
import io.rowferry.operator.cluster.ClusterCache;
import io.rowferry.operator.cluster.Conditions;
import java.time.Clock;
import java.time.Instant;
import java.util.Optional;

/** Writes a resource group's status. */
public final class GroupReconciler implements CachedReconciler.Step<SyncResourceGroup> {
    private final ClusterCache cluster;
    private final Clock clock;

    public GroupReconciler(ClusterCache cluster, Clock clock) {
        this.cluster = cluster;
        this.clock = clock;
    }

    @Override
    public Optional<Instant> reconcile(SyncResourceGroup group) {
        Readiness status = Conditions.readiness(group, GroupValidation.problems(group.getSpec()), clock.instant());
        if (!status.equals(group.getStatus())) {
            cluster.writeStatus(cluster.groups, group, status, new SyncResourceGroup());
        }
        return Optional.empty();
    }
}
