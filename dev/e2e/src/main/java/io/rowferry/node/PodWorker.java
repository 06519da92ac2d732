package io.rowferry.node;

import io.fabric8.kubernetes.api.model.BindingBuilder;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStateTerminatedBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One pod's life on the node, from binding to removal, on a thread of its own. */
final class PodWorker implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(PodWorker.class);
    private static final Map<String, String> NODE_LABELS =
            Map.of("kubernetes.io/os", "linux", "kubernetes.io/hostname", LocalNode.NAME);

    private final KubernetesClient client;
    private final NodeFolders folders;
    private final List<Image> images;
    private final Pod pod;
    private final String address;
    private final StatusWriter status;
    private final CountDownLatch deleted = new CountDownLatch(1);
    private final Instant startTime = Instant.now();
    private volatile long graceSeconds;
    private volatile Instant activeDeadline = Instant.MAX;
    private volatile @Nullable RunningContainer container;

    PodWorker(KubernetesClient client, NodeFolders folders, List<Image> images, Pod pod, String address) {
        this.client = client;
        this.folders = folders;
        this.images = images;
        this.pod = pod;
        this.address = address;
        this.status = new StatusWriter(client, pod, address);
        this.graceSeconds = pod.getSpec().getTerminationGracePeriodSeconds();
    }

    Pod pod() {
        return pod;
    }

    String namespaceAndName() {
        return pod.getMetadata().getNamespace() + "/" + pod.getMetadata().getName();
    }

    void silence() {
        status.silence();
    }

    boolean isSilent() {
        return status.isSilent();
    }

    void markForEviction() {
        status.markForEviction();
    }

    void setActiveDeadline(@Nullable Long seconds) {
        activeDeadline = seconds == null ? Instant.MAX : startTime.plusSeconds(seconds);
    }

    void delete(long graceSeconds) {
        this.graceSeconds = graceSeconds;
        deleted.countDown();
    }

    Optional<ProcessHandle> process() {
        return Optional.ofNullable(container).map(running -> running.process.toHandle());
    }

    @Override
    public void run() {
        try {
            try {
                live();
            } finally {
                process().ifPresent(ProcessHandle::destroyForcibly);
                NodeFolders.delete(folders.sandbox(pod));
            }
        } catch (InterruptedException nodeIsStopping) {
            Thread.currentThread().interrupt();
        } catch (IOException | RuntimeException e) {
            boolean gone = e instanceof KubernetesClientException refusal
                    && refusal.getCode() == HttpURLConnection.HTTP_NOT_FOUND;
            if (!gone && !Thread.currentThread().isInterrupted()) {
                LOG.error("Gave up on pod {}", pod.getMetadata().getName(), e);
            }
        }
    }

    private void live() throws IOException, InterruptedException {
        if (pod.getSpec().getNodeName() != null) {
            // It was started by an earlier node, and its process ended with that one.
            if (!List.of("Succeeded", "Failed").contains(pod.getStatus().getPhase())) {
                runToEnd(lost());
            }
        } else if (schedule()) {
            runToEnd(runOnce());
        } else {
            return;
        }
        deleted.await();
        if (!isSilent()) {
            client.resource(pod).withGracePeriod(0).delete();
        }
    }

    private void runToEnd(ContainerStateTerminated first) throws IOException, InterruptedException {
        ContainerStateTerminated outcome = first;
        while (restartsAfter(outcome) && !mustStop()) {
            status.restarting(outcome);
            if (!isDeletedWithin(2)) {
                outcome = runOnce();
            }
        }
        if (!Sidecars.of(pod).isEmpty() && !mustStop()) {
            status.onlySidecarsLeft(outcome);
            boolean stopped = false;
            while (!stopped) {
                stopped = isDeletedWithin(1) || isPastDeadline();
            }
        }
        status.ended(outcome, isPastDeadline());
    }

    /** A silent node does not hear of a deletion. */
    private boolean mustStop() throws InterruptedException {
        return !isSilent() && (isDeletedWithin(0) || isPastDeadline());
    }

    private boolean isPastDeadline() {
        return Instant.now().isAfter(activeDeadline);
    }

    private boolean schedule() throws InterruptedException {
        Optional<String> obstacle = obstacle();
        obstacle.ifPresent(status::unschedulable);
        for (; obstacle.isPresent(); obstacle = obstacle()) {
            if (isDeletedWithin(2)) {
                return false;
            }
        }
        client.resource(new BindingBuilder()
                        .withNewMetadata()
                        .withNamespace(pod.getMetadata().getNamespace())
                        .withName(pod.getMetadata().getName())
                        .endMetadata()
                        .withNewTarget()
                        .withKind("Node")
                        .withName(LocalNode.NAME)
                        .endTarget()
                        .build())
                .create();
        return true;
    }

    private Optional<String> obstacle() {
        if (!NODE_LABELS.entrySet().containsAll(pod.getSpec().getNodeSelector().entrySet())) {
            return Optional.of("1 node(s) didn't match Pod's node affinity/selector.");
        }
        var claims =
                client.persistentVolumeClaims().inNamespace(pod.getMetadata().getNamespace());
        for (Volume volume : pod.getSpec().getVolumes()) {
            var claim = volume.getPersistentVolumeClaim();
            if (claim != null && claims.withName(claim.getClaimName()).get() == null) {
                return Optional.of("persistentvolumeclaim \"%s\" not found.".formatted(claim.getClaimName()));
            }
        }
        return Optional.empty();
    }

    private ContainerStateTerminated runOnce() throws IOException, InterruptedException {
        RunningContainer running = start();
        if (running == null) {
            return lost();
        }
        boolean ready = running.passesProbes(address);
        status.running(running.startedAt, ready);
        for (int tick = 1; !running.process.waitFor(200, TimeUnit.MILLISECONDS); tick++) {
            running.killIfOverMemoryLimit();
            if (mustStop()) {
                stop(running.process);
            } else if (tick % 5 == 0 && running.passesProbes(address) != ready) {
                ready = !ready;
                status.running(running.startedAt, ready);
            }
        }
        return running.outcome(
                folders.terminationMessage(pod),
                folders.log(pod),
                pod.getSpec().getContainers().size());
    }

    /** Null if the pod is deleted before it can start. */
    private @Nullable RunningContainer start() throws IOException, InterruptedException {
        var launch = new Launch(client, folders, new PodFields(pod, address));
        String reported = "";
        do {
            try {
                var started = new RunningContainer(launch.prepare(images).start(), Sidecars.mainContainer(pod));
                container = started;
                return started;
            } catch (CannotStart cause) {
                if (!cause.detail.equals(reported)) {
                    status.waiting(cause);
                    reported = cause.detail;
                }
            } catch (KubernetesClientException e) {
                LOG.warn("Cannot start pod {} yet: {}", pod.getMetadata().getName(), e.getMessage());
            }
        } while (!isDeletedWithin(2));
        return null;
    }

    private void stop(Process process) throws InterruptedException {
        process.destroy();
        if (!process.waitFor(graceSeconds, TimeUnit.SECONDS)) {
            process.destroyForcibly().waitFor();
        }
    }

    private boolean restartsAfter(ContainerStateTerminated outcome) {
        String policy = pod.getSpec().getRestartPolicy();
        return policy.equals("Always") || (policy.equals("OnFailure") && outcome.getExitCode() != 0);
    }

    private boolean isDeletedWithin(long seconds) throws InterruptedException {
        return deleted.await(seconds, TimeUnit.SECONDS);
    }

    private static ContainerStateTerminated lost() {
        return new ContainerStateTerminatedBuilder()
                .withExitCode(137)
                .withReason("ContainerStatusUnknown")
                .withMessage("The container could not be located when the pod was terminated")
                .build();
    }
}
