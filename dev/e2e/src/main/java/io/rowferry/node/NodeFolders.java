package io.rowferry.node;

import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** Where the node keeps things. Logs outlast their pods, so that a failed test can be looked into. */
public record NodeFolders(Path home) {

    public Path log(Pod pod) {
        return home.resolve("logs")
                .resolve(pod.getMetadata().getNamespace())
                .resolve(pod.getMetadata().getName() + ".log");
    }

    public Path claim(String namespace, String name) {
        return home.resolve("claims").resolve(namespace).resolve(name);
    }

    Path image(int index) {
        return home.resolve("images").resolve(Integer.toString(index));
    }

    Path sandbox(Pod pod) {
        return home.resolve("pods").resolve(pod.getMetadata().getUid());
    }

    Path volumes(Pod pod) {
        return sandbox(pod).resolve("volumes");
    }

    Path terminationMessage(Pod pod) {
        return sandbox(pod).resolve("termination-message");
    }

    static void delete(Path folder) throws IOException {
        if (Files.exists(folder)) {
            try (Stream<Path> tree = Files.walk(folder)) {
                for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(path);
                }
            }
        }
    }
}
