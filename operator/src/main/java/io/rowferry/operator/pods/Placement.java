package io.rowferry.operator.pods;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.ResourceRequirementsBuilder;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.JobTemplateSpec;
import io.rowferry.api.resource.ResourceGroupSpec;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Puts a valid resource group's settings on a pod. */
final class Placement {
    private static final String MEMORY = "memory";

    /** An eviction throws a run's work away, so autoscalers are asked to wait for its end. A group may say otherwise. */
    private static final Map<String, String> DO_NOT_EVICT =
            Map.of("karpenter.sh/do-not-disrupt", "true", "cluster-autoscaler.kubernetes.io/safe-to-evict", "false");

    private Placement() {}

    static void apply(ResourceGroupSpec group, JobTemplateSpec job) {
        PodTemplateSpec template = job.getSpec().getTemplate();
        group.jobLabelsOrDefault().forEach(job.getMetadata().getLabels()::putIfAbsent);
        group.podLabelsOrDefault().forEach(template.getMetadata().getLabels()::putIfAbsent);
        group.podAnnotationsOrDefault().forEach(template.getMetadata().getAnnotations()::putIfAbsent);
        // Sorted, because the template's hash must be the same in every process.
        new TreeMap<>(DO_NOT_EVICT).forEach(template.getMetadata().getAnnotations()::putIfAbsent);
        PodSpec pod = template.getSpec();
        pod.setNodeSelector(requireNonNullElse(group.nodeSelector(), Map.of()));
        pod.setAffinity(group.affinity());
        pod.setTolerations(requireNonNullElse(group.tolerations(), List.of()));
        pod.setTopologySpreadConstraints(requireNonNullElse(group.topologySpreadConstraints(), List.of()));
        pod.setPriorityClassName(group.priorityClassName());
        pod.setServiceAccountName(group.serviceAccountName());
        if (group.fsGroup() != null) {
            pod.getSecurityContext().setFsGroup(group.fsGroup().longValue());
            pod.getSecurityContext().setFsGroupChangePolicy("OnRootMismatch");
        }
        if (group.runAsUser() != null) {
            pod.getSecurityContext().setRunAsUser(group.runAsUser().longValue());
        }
        pod.getSecurityContext()
                .setSupplementalGroups(group.supplementalGroupsOrDefault().stream()
                        .map(Integer::longValue)
                        .toList());
        Container container = pod.getContainers().get(0);
        container.setResources(resources(group));
        for (ResourceGroupSpec.Variable variable : group.envOrDefault()) {
            // Kubernetes would expand $(NAME), which could copy a Secret that a webhook has put in another variable.
            container.getEnv().add(new EnvVar(variable.name(), variable.value().replace("$", "$$"), null));
        }
        mountClaims(group, pod, container);
    }

    static boolean isReadOnly(ResourceGroupSpec.Claim claim) {
        return Boolean.TRUE.equals(claim.readOnly());
    }

    private static void mountClaims(ResourceGroupSpec group, PodSpec pod, Container container) {
        // One volume for a claim, however often it is mounted: a pod that lists a claim twice may never start.
        List<String> claims = group.volumesOrDefault().stream()
                .map(ResourceGroupSpec.Claim::claimName)
                .distinct()
                .toList();
        for (String claim : claims) {
            // A read-only mount is not enough: the kubelet applies fsGroup to every volume that is itself writable.
            boolean readOnly = group.volumesOrDefault().stream()
                    .filter(mount -> mount.claimName().equals(claim))
                    .allMatch(Placement::isReadOnly);
            pod.getVolumes()
                    .add(new VolumeBuilder()
                            .withName("claim-" + claims.indexOf(claim))
                            .withNewPersistentVolumeClaim(claim, readOnly ? true : null)
                            .build());
        }
        for (ResourceGroupSpec.Claim claim : group.volumesOrDefault()) {
            container
                    .getVolumeMounts()
                    .add(new VolumeMountBuilder()
                            .withName("claim-" + claims.indexOf(claim.claimName()))
                            .withMountPath(claim.mountPath())
                            .withReadOnly(claim.readOnly())
                            .build());
        }
    }

    /** The image sizes its heap from the memory limit, so there always is one. A limit on CPU would only slow the copy. */
    private static ResourceRequirements resources(ResourceGroupSpec group) {
        Map<String, Quantity> requests = new TreeMap<>(group.requestsOrDefault());
        Map<String, Quantity> limits = new TreeMap<>(group.limitsOrDefault());
        Quantity usualLimit = new Quantity("1Gi");
        limits.putIfAbsent(MEMORY, Collections.max(List.of(usualLimit, requests.getOrDefault(MEMORY, usualLimit))));
        Map.of("cpu", new Quantity("250m"), MEMORY, new Quantity("512Mi"))
                .forEach((name, usual) ->
                        requests.putIfAbsent(name, Collections.min(List.of(usual, limits.getOrDefault(name, usual)))));
        return new ResourceRequirementsBuilder()
                .withRequests(requests)
                .withLimits(limits)
                .build();
    }
}
