package io.rowferry.operator.pods;

import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarBuilder;
import io.fabric8.kubernetes.api.model.EphemeralVolumeSourceBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.batch.v1.JobTemplateSpec;
import io.rowferry.api.resource.ResourceGroupSpec;
import io.rowferry.api.run.PodEnvironment;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Sizes a run's {@code /tmp} as its resource group says. A planning pod copies no rows, and keeps the plain folder. */
final class ScratchSpace {
    static final String VOLUME = "rowferry-tmp";

    private static final String NODE_DISK = "ephemeral-storage";
    private static final long IMAGE_GROUP = 65532;

    /** Kubernetes keeps a pod's volume for as long as the pod, so a Job with one cannot be kept for its log. */
    private static final Duration JOB_WITH_VOLUME_RETENTION = Duration.ofMinutes(15);

    private ScratchSpace() {}

    static void size(ResourceGroupSpec group, JobTemplateSpec job) {
        ResourceGroupSpec.Scratch scratch = group.scratch();
        PodSpec pod = job.getSpec().getTemplate().getSpec();
        pod.getContainers().get(0).getEnv().add(limitVariable(scratch));
        if (scratch == null) {
            return;
        }
        Volume volume = pod.getVolumes().stream()
                .filter(each -> each.getName().equals(VOLUME))
                .findFirst()
                .orElseThrow();
        if (scratch.storageClassName() == null) {
            volume.getEmptyDir().setSizeLimit(scratch.size());
            // The request makes the scheduler choose a node that has the room. Without one, a limit serves as the
            // request.
            ResourceRequirements resources = pod.getContainers().get(0).getResources();
            if (!resources.getLimits().containsKey(NODE_DISK)) {
                resources.getRequests().putIfAbsent(NODE_DISK, scratch.size());
            }
            return;
        }
        volume.setEmptyDir(null);
        volume.setEphemeral(new EphemeralVolumeSourceBuilder()
                .withNewVolumeClaimTemplate()
                .withNewSpec()
                .withAccessModes("ReadWriteOnce")
                .withStorageClassName(scratch.storageClassName())
                .withNewResources()
                .addToRequests("storage", scratch.size())
                .endResources()
                .endSpec()
                .endVolumeClaimTemplate()
                .build());
        job.getSpec().setTtlSecondsAfterFinished((int) JOB_WITH_VOLUME_RETENTION.toSeconds());
        // A new volume belongs to root, so the pod needs an fsGroup. But that would also change the files of writable
        // claims, so it is set only if there are none.
        if (group.fsGroup() == null && group.volumesOrDefault().stream().allMatch(Placement::isReadOnly)) {
            pod.getSecurityContext().setFsGroup(IMAGE_GROUP);
        }
    }

    /** Without a size, only the kubelet knows the limit, because a LimitRange may add one to the pod. */
    private static EnvVar limitVariable(ResourceGroupSpec.@Nullable Scratch scratch) {
        EnvVarBuilder variable = new EnvVarBuilder().withName(PodEnvironment.SCRATCH_BYTES);
        return scratch != null
                ? variable.withValue(scratch.size()
                                .getNumericalAmount()
                                .toBigInteger()
                                .toString())
                        .build()
                : variable.withNewValueFrom()
                        .withNewResourceFieldRef()
                        .withResource("limits." + NODE_DISK)
                        .withDivisor(new Quantity("1"))
                        .endResourceFieldRef()
                        .endValueFrom()
                        .build();
    }
}
