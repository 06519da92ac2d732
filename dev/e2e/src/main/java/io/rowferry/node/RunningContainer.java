package io.rowferry.node;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerPort;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStateTerminatedBuilder;
import io.fabric8.kubernetes.api.model.HTTPGetAction;
import io.fabric8.kubernetes.api.model.Probe;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;

/** A container's process, with what a kubelet and the kernel would watch: its probes, its memory and its end. */
final class RunningContainer {
    private static final int MESSAGE_LIMIT = 4096;
    private static final int POD_MESSAGE_LIMIT = 12 * 1024;
    private static final int LOG_TAIL_LIMIT = 2048;

    final Process process;
    final String startedAt = StatusWriter.now();
    private final Container spec;
    private boolean outOfMemory;

    RunningContainer(Process process, Container spec) {
        this.process = process;
        this.spec = spec;
    }

    /** Ready means that every probe passes, so a wrong path or port in any of them shows. */
    boolean passesProbes(String address) {
        return Stream.of(spec.getStartupProbe(), spec.getLivenessProbe(), spec.getReadinessProbe())
                .filter(Objects::nonNull)
                .map(Probe::getHttpGet)
                .allMatch(request -> request != null && answers(address, request));
    }

    void killIfOverMemoryLimit() {
        if (anonymousMemory() > Launch.memoryLimit(spec).orElse(Long.MAX_VALUE)) {
            outOfMemory = true;
            process.destroyForcibly();
        }
    }

    /** A kubelet divides the room for termination messages evenly among a pod's containers. */
    ContainerStateTerminated outcome(Path messageFile, Path log, int containersInPod) throws IOException {
        int exitCode = process.exitValue();
        String message = tail(messageFile, Math.min(MESSAGE_LIMIT, POD_MESSAGE_LIMIT / containersInPod));
        if (message.isEmpty() && exitCode != 0 && "FallbackToLogsOnError".equals(spec.getTerminationMessagePolicy())) {
            message = tail(log, LOG_TAIL_LIMIT);
        }
        String reason = exitCode == 0 ? "Completed" : "Error";
        return new ContainerStateTerminatedBuilder()
                .withExitCode(exitCode)
                .withReason(outOfMemory ? "OOMKilled" : reason)
                .withMessage(message.isEmpty() ? null : message)
                .withStartedAt(startedAt)
                .withFinishedAt(StatusWriter.now())
                .build();
    }

    private boolean answers(String address, HTTPGetAction request) {
        Integer port = spec.getPorts().stream()
                .filter(declared ->
                        Objects.equals(declared.getName(), request.getPort().getValue()))
                .map(ContainerPort::getContainerPort)
                .findFirst()
                .orElse(request.getPort().getIntVal());
        try {
            var connection = (HttpURLConnection) URI.create("http://" + address + ":" + port + request.getPath())
                    .toURL()
                    .openConnection(Proxy.NO_PROXY);
            connection.setConnectTimeout(5_000);
            connection.setReadTimeout(5_000);
            connection.getInputStream().close();
            return true;
        } catch (IOException refusedOrFailing) {
            return false;
        }
    }

    /** The memory that a kernel cannot reclaim, and so holds against a container's limit. */
    private long anonymousMemory() {
        try {
            return Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
                    .filter(line -> line.startsWith("RssAnon:"))
                    .mapToLong(line -> 1024 * Long.parseLong(line.replaceAll("\\D", "")))
                    .sum();
        } catch (IOException alreadyEnded) {
            return 0;
        }
    }

    private static String tail(Path file, int limit) throws IOException {
        byte[] content = Files.readAllBytes(file);
        int length = Math.min(limit, content.length);
        return new String(content, content.length - length, length, StandardCharsets.UTF_8);
    }
}
