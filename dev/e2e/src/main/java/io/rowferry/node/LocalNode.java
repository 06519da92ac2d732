package io.rowferry.node;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;

/** Runs every pod of a cluster that has no nodes. Closing it kills their processes. */
public final class LocalNode implements AutoCloseable {
    /** New pods of a namespace where this label is {@code enabled} get a container {@code proxy} that never exits. */
    public static final String SIDECAR_LABEL = "local-node-sidecar";

    static final String NAME = "local";

    private final KubernetesClient client;
    private final NodeFolders folders;
    private final List<Image> images = new ArrayList<>();
    private final Map<String, PodWorker> workers = new ConcurrentHashMap<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final SharedIndexInformer<Pod> pods;
    private final NodeServer server;

    public LocalNode(KubernetesClient client, NodeFolders folders, List<Path> imageTars)
            throws IOException, InterruptedException {
        if (client.nodes().list().getItems().stream()
                .anyMatch(node -> !node.getMetadata().getName().equals(NAME))) {
            throw new IllegalStateException("The cluster at " + client.getMasterUrl() + " has nodes of its own.");
        }
        this.client = client;
        this.folders = folders;
        for (Path tar : imageTars) {
            Path folder = folders.image(images.size());
            NodeFolders.delete(folder);
            images.add(Image.unpack(tar, folder));
        }
        try {
            server = new NodeServer(client, folders, new ContainerLogs(folders, workers.values()), threads);
        } catch (GeneralSecurityException e) {
            throw new IOException("Cannot set up TLS for the node's port", e);
        }
        pods = client.pods().inAnyNamespace().inform(new PodEvents());
    }

    /** Arguments: a kubeconfig, a folder to work in, and the images' tar files. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        var node = new LocalNode(
                connect(Path.of(arguments[0])),
                new NodeFolders(Path.of(arguments[1]).toAbsolutePath()),
                Arrays.stream(arguments).skip(2).map(Path::of).toList());
        Runtime.getRuntime().addShutdownHook(new Thread(node::close));
        new CountDownLatch(1).await();
    }

    /** A client for this kubeconfig and no other. */
    public static KubernetesClient connect(Path kubeconfig) {
        File file = kubeconfig.toFile();
        return new KubernetesClientBuilder()
                .withConfig(Config.fromKubeconfig(file))
                .build();
    }

    /** The process that runs or last ran the pod's container. */
    public Optional<ProcessHandle> process(Pod pod) {
        return Optional.ofNullable(workers.get(pod.getMetadata().getUid())).flatMap(PodWorker::process);
    }

    /**
     * Treats the pod as one whose node has lost contact with the cluster: it is marked not ready, and from then on its
     * status stands still and a deletion is never confirmed. Its process goes on; end that with {@link #process} for a
     * node that has died. Other pods are not affected, so tests can share the node.
     */
    public void silence(Pod pod) {
        worker(pod).silence();
    }

    /** What Kubernetes does to a silent node's pod after five minutes. The pod then stays Terminating. */
    public void evictAsUnreachable(Pod pod) {
        worker(pod).markForEviction();
        client.resource(pod).delete();
    }

    private PodWorker worker(Pod pod) {
        return Objects.requireNonNull(workers.get(pod.getMetadata().getUid()), "The node does not know this pod.");
    }

    @Override
    public void close() {
        pods.close();
        server.close();
        threads.shutdownNow();
        workers.values().forEach(worker -> worker.process().ifPresent(ProcessHandle::destroyForcibly));
    }

    /** Every pod has a loopback address of its own, so that two can listen on one port. */
    private static String newAddress() {
        var random = ThreadLocalRandom.current();
        return "127.%d.%d.%d".formatted(random.nextInt(64, 255), random.nextInt(256), random.nextInt(1, 255));
    }

    private final class PodEvents implements ResourceEventHandler<Pod> {
        @Override
        public void onAdd(Pod pod) {
            if (!pod.getSpec().getSchedulingGates().isEmpty()) {
                return;
            }
            PodWorker worker = workers.computeIfAbsent(pod.getMetadata().getUid(), uid -> {
                var added = new PodWorker(client, folders, images, pod, newAddress());
                threads.execute(added);
                return added;
            });
            worker.setActiveDeadline(pod.getSpec().getActiveDeadlineSeconds());
            if (pod.getMetadata().getDeletionTimestamp() != null) {
                worker.delete(pod.getMetadata().getDeletionGracePeriodSeconds());
            }
        }

        @Override
        public void onUpdate(Pod before, Pod pod) {
            onAdd(pod);
        }

        @Override
        public void onDelete(Pod pod, boolean finalStateUnknown) {
            PodWorker worker = workers.remove(pod.getMetadata().getUid());
            if (worker != null) {
                worker.delete(0);
            }
        }
    }
}
