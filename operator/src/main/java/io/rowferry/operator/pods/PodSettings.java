package io.rowferry.operator.pods;

import io.rowferry.api.resource.ResourceGroupSpec;
import org.jspecify.annotations.Nullable;

/**
 * What the chart says about every run and planning pod.
 *
 * @param metrics whether Prometheus collects the progress of long runs
 * @param progress whether the operator does, for status
 * @param defaults what holds where a pod's resource group is silent
 */
public record PodSettings(
        RunnerImage image,
        boolean jsonLogs,
        boolean metrics,
        boolean progress,
        @Nullable CaBundle caBundle,
        ResourceGroupSpec defaults) {

    /** A key of a ConfigMap in each pod's own namespace, with authorities that every connection trusts by default. */
    public record CaBundle(String configMap, String key) {}
}
