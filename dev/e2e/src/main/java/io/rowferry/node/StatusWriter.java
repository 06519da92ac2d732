package io.rowferry.node;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateBuilder;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.ContainerStatusBuilder;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.PodConditionBuilder;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.api.model.PodStatusBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;

/** Writes a pod's status as the scheduler and a kubelet would. Conditions that others set stay. */
final class StatusWriter {
    private final KubernetesClient client;
    private final Pod pod;
    private final String address;
    private final String startTime = now();
    private int restarts;
    private boolean silent;

    StatusWriter(KubernetesClient client, Pod pod, String address) {
        this.client = client;
        this.pod = pod;
        this.address = address;
    }

    static String now() {
        return Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    }

    void unschedulable(String cause) {
        patch(new PodStatusBuilder()
                .withConditions(condition("PodScheduled", false)
                        .edit()
                        .withReason("Unschedulable")
                        .withMessage("0/1 nodes are available: " + cause)
                        .build())
                .build());
    }

    void waiting(CannotStart cause) {
        var state = new ContainerStateBuilder()
                .withNewWaiting(cause.eventReason == null ? cause.detail : null, cause.reason);
        write("Pending", state.build(), false);
        if (cause.eventReason != null) {
            warn(cause.eventReason, cause.detail);
        }
    }

    void running(String since, boolean ready) {
        write("Running", new ContainerStateBuilder().withNewRunning(since).build(), ready);
    }

    void restarting(ContainerStateTerminated outcome) {
        write("Running", new ContainerState(null, outcome, null), false);
        restarts++;
    }

    /** The main container has ended, but the pod is running as long as a sidecar is. */
    void onlySidecarsLeft(ContainerStateTerminated outcome) {
        write("Running", new ContainerState(null, outcome, null), false);
    }

    /** Sidecars end only by SIGTERM, so a pod that has one never succeeds. */
    void ended(ContainerStateTerminated outcome, boolean pastDeadline) {
        boolean succeeded = outcome.getExitCode() == 0 && Sidecars.of(pod).isEmpty() && !pastDeadline;
        ContainerState sidecars = new ContainerStateBuilder()
                .withNewTerminated()
                .withExitCode(143)
                .withReason("Error")
                .withStartedAt(startTime)
                .withFinishedAt(now())
                .endTerminated()
                .build();
        PodStatus status =
                status(succeeded ? "Succeeded" : "Failed", new ContainerState(null, outcome, null), sidecars, false);
        if (pastDeadline) {
            status.setReason("DeadlineExceeded");
            status.setMessage("Pod was active on the node longer than the specified deadline");
        }
        report(status);
    }

    /** Marks the pod not ready, as the node controller would, and drops every later report of the node. */
    synchronized void silence() {
        silent = true;
        patch(new PodStatusBuilder().withConditions(condition("Ready", false)).build());
    }

    synchronized boolean isSilent() {
        return silent;
    }

    /** The condition that the taint manager sets before it deletes a pod. */
    void markForEviction() {
        patch(new PodStatusBuilder()
                .withConditions(condition("DisruptionTarget", true)
                        .edit()
                        .withReason("DeletionByTaintManager")
                        .withMessage("Taint manager: deleting due to NoExecute taint")
                        .build())
                .build());
    }

    private void write(String phase, ContainerState state, boolean ready) {
        ContainerState sidecars = state.getWaiting() != null
                ? new ContainerStateBuilder()
                        .withNewWaiting(null, "ContainerCreating")
                        .build()
                : new ContainerStateBuilder().withNewRunning(startTime).build();
        report(status(phase, state, sidecars, ready));
    }

    private PodStatus status(String phase, ContainerState main, ContainerState sidecars, boolean ready) {
        return new PodStatusBuilder()
                .withPhase(phase)
                .withStartTime(startTime)
                .withPodIP(address)
                .withConditions(List.of(
                        condition("Initialized", true), condition("ContainersReady", ready), condition("Ready", ready)))
                .withContainerStatuses(pod.getSpec().getContainers().stream()
                        .map(container -> Sidecars.isSidecar(container)
                                ? containerStatus(container, sidecars, sidecars.getRunning() != null, 0)
                                : containerStatus(container, main, ready, restarts))
                        .toList())
                .build();
    }

    private static ContainerStatus containerStatus(
            Container container, ContainerState state, boolean ready, int restarts) {
        return new ContainerStatusBuilder()
                .withName(container.getName())
                .withImage(container.getImage())
                .withImageID("")
                .withState(state)
                .withStarted(state.getRunning() != null)
                .withReady(ready)
                .withRestartCount(restarts)
                .build();
    }

    private synchronized void report(PodStatus status) {
        if (!silent) {
            patch(status);
        }
    }

    private void patch(PodStatus status) {
        Map<String, Object> patch =
                Map.of("metadata", Map.of("uid", pod.getMetadata().getUid()), "status", status);
        // Without a resource version, which would make the patch conditional.
        Pod named = new PodBuilder(pod)
                .editMetadata()
                .withResourceVersion(null)
                .endMetadata()
                .build();
        client.resource(named)
                .subresource("status")
                .patch(
                        PatchContext.of(PatchType.STRATEGIC_MERGE),
                        client.getKubernetesSerialization().asJson(patch));
    }

    private void warn(String reason, String message) {
        var metadata = pod.getMetadata();
        client.resource(new EventBuilder()
                        .withNewMetadata()
                        .withGenerateName(metadata.getName() + ".")
                        .withNamespace(metadata.getNamespace())
                        .endMetadata()
                        .withNewInvolvedObject()
                        .withApiVersion("v1")
                        .withKind("Pod")
                        .withNamespace(metadata.getNamespace())
                        .withName(metadata.getName())
                        .withUid(metadata.getUid())
                        .endInvolvedObject()
                        .withNewSource("kubelet", LocalNode.NAME)
                        .withType("Warning")
                        .withReason(reason)
                        .withMessage(message)
                        .withCount(1)
                        .withFirstTimestamp(now())
                        .withLastTimestamp(now())
                        .build())
                .create();
    }

    private static PodCondition condition(String type, boolean holds) {
        return new PodConditionBuilder()
                .withType(type)
                .withStatus(holds ? "True" : "False")
                .withLastTransitionTime(now())
                .build();
    }
}
