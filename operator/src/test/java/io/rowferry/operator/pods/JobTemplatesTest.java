package io.rowferry.operator.pods;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.batch.v1.JobTemplateSpec;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.rowferry.api.resource.ResourceGroupSpec;
import io.rowferry.api.resource.SyncTask;
import io.rowferry.api.run.Json;
import io.rowferry.api.run.NamedConnection;
import io.rowferry.api.run.PodEnvironment;
import io.rowferry.api.run.RunSpec;
import io.rowferry.api.spec.ConnectionSpec;
import io.rowferry.api.spec.TaskSpec;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class JobTemplatesTest {
    private static final KubernetesSerialization YAML = new KubernetesSerialization();

    @Test
    void autoscalersAreAskedToWaitUnlessTheGroupSaysOtherwise() {
        assertThat(job("{}", "podAnnotations: {karpenter.sh/do-not-disrupt: 'false'}")
                        .getSpec()
                        .getTemplate()
                        .getMetadata()
                        .getAnnotations())
                .containsEntry("karpenter.sh/do-not-disrupt", "false")
                .containsEntry("cluster-autoscaler.kubernetes.io/safe-to-evict", "false");
        assertThat(job("{}", "{}").getSpec().getTemplate().getMetadata().getAnnotations())
                .containsEntry("karpenter.sh/do-not-disrupt", "true");
    }

    @Test
    void aClaimIsAttachedReadOnlyIfEveryMountOfItIs() {
        PodSpec pod = pod(job("{}", """
                fsGroup: 7
                volumes:
                  - {claimName: inbox, mountPath: /in, readOnly: true}
                  - {claimName: both, mountPath: /a, readOnly: true}
                  - {claimName: both, mountPath: /b}
                """));

        assertThat(volume(pod, "claim-0").getPersistentVolumeClaim().getReadOnly())
                .isTrue();
        assertThat(volume(pod, "claim-1").getPersistentVolumeClaim().getReadOnly())
                .isNull();
    }

    @Test
    void scratchOnTheNodeIsLimitedAndRequested() {
        JobTemplateSpec job = job("scratch: {size: 20Gi}", "{}");

        assertThat(volume(pod(job), ScratchSpace.VOLUME).getEmptyDir().getSizeLimit())
                .isEqualTo(new Quantity("20Gi"));
        assertThat(pod(job).getContainers().get(0).getResources().getRequests())
                .containsEntry("ephemeral-storage", new Quantity("20Gi"));
        assertThat(job.getSpec().getTtlSecondsAfterFinished()).isNull();
        assertThat(pod(job).getContainers().get(0).getEnv())
                .contains(
                        new EnvVar(PodEnvironment.VISIBLE_TEMPORARY_FILES, "true", null),
                        new EnvVar(PodEnvironment.SCRATCH_BYTES, "21474836480", null));
    }

    @Test
    void withoutAScratchSizeTheRunnerLearnsItsLimitFromTheKubelet() {
        assertThat(pod(job("{}", "{}")).getContainers().get(0).getEnv())
                .filteredOn(variable -> variable.getName().equals(PodEnvironment.SCRATCH_BYTES))
                .extracting(variable ->
                        variable.getValueFrom().getResourceFieldRef().getResource())
                .containsExactly("limits.ephemeral-storage");
    }

    @Test
    void scratchOnAVolumeIsWritableAndGoesSoonAfterTheRun() {
        JobTemplateSpec job = job("scratch: {size: 1Gi}", "scratch: {size: 500Gi, storageClassName: fast}");

        var claim = volume(pod(job), ScratchSpace.VOLUME)
                .getEphemeral()
                .getVolumeClaimTemplate()
                .getSpec();
        assertThat(claim.getStorageClassName()).isEqualTo("fast");
        assertThat(claim.getResources().getRequests()).containsEntry("storage", new Quantity("500Gi"));
        assertThat(pod(job).getContainers().get(0).getResources().getRequests()).doesNotContainKey("ephemeral-storage");
        assertThat(pod(job).getSecurityContext().getFsGroup()).isEqualTo(65532);
        assertThat(job.getSpec().getTtlSecondsAfterFinished()).isEqualTo(900);
    }

    @Test
    void scratchNeverChangesTheGroupOfAUsersFiles() {
        JobTemplateSpec job =
                job("scratch: {size: 1Gi, storageClassName: fast}", "volumes: [{claimName: out, mountPath: /out}]");

        assertThat(pod(job).getSecurityContext().getFsGroup()).isNull();
    }

    @Test
    void aGroupWinsOverTheDefaultsVariableByVariableAndNoValueIsExpanded() {
        PodSpec pod = pod(job(
                "{env: [{name: A, value: chart}, {name: B, value: chart}], runAsUser: 5, supplementalGroups: [1]}",
                "{env: [{name: B, value: '$(SECRET)'}], supplementalGroups: []}"));

        assertThat(pod.getContainers().get(0).getEnv())
                .contains(new EnvVar("A", "chart", null), new EnvVar("B", "$$(SECRET)", null))
                .extracting(EnvVar::getName)
                .doesNotHaveDuplicates();
        assertThat(pod.getSecurityContext().getRunAsUser()).isEqualTo(5);
        assertThat(pod.getSecurityContext().getSupplementalGroups()).isEmpty();
    }

    private static JobTemplateSpec job(String defaults, String group) {
        SyncTask task = new SyncTask();
        task.setMetadata(new ObjectMetaBuilder().withName("orders").build());
        var connection = new NamedConnection("shop", Json.read("{}", ConnectionSpec.class));
        var settings =
                new PodSettings(new RunnerImage("runner", null, List.of()), false, false, true, null, group(defaults));
        return new JobTemplates(settings, Duration.ofMinutes(10))
                .run(task, RunSpec.of("orders", Json.read("{}", TaskSpec.class), connection, connection), group(group));
    }

    private static ResourceGroupSpec group(String yaml) {
        return YAML.unmarshal("---\n" + yaml, ResourceGroupSpec.class);
    }

    private static PodSpec pod(JobTemplateSpec job) {
        return job.getSpec().getTemplate().getSpec();
    }

    private static Volume volume(PodSpec pod, String name) {
        return pod.getVolumes().stream()
                .filter(volume -> volume.getName().equals(name))
                .findFirst()
                .orElseThrow();
    }
}
