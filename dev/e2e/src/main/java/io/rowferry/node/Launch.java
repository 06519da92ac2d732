package io.rowferry.node;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceFieldSelector;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns a pod's spec and its image into the process that stands in for its container. */
final class Launch {
    private static final String SERVICE_ACCOUNT = "/var/run/secrets/kubernetes.io/serviceaccount";
    private static final Pattern REFERENCE = Pattern.compile("\\$\\$|\\$\\(([^)]*)\\)");

    private final KubernetesClient client;
    private final NodeFolders folders;
    private final PodFields fields;
    private final Pod pod;
    private final Container container;

    Launch(KubernetesClient client, NodeFolders folders, PodFields fields) {
        this.client = client;
        this.folders = folders;
        this.fields = fields;
        this.pod = fields.pod();
        this.container = Sidecars.mainContainer(pod);
    }

    ProcessBuilder prepare(List<Image> images) throws IOException, CannotStart {
        if (pod.getSpec().getContainers().size() > 1 + Sidecars.of(pod).size()
                || !pod.getSpec().getInitContainers().isEmpty()
                || !container.getEnvFrom().isEmpty()) {
            throw CannotStart.config(
                    "the local node runs one container a pod besides its own sidecar, without envFrom");
        }
        Mounts mounts = mount();
        Image image = images.stream()
                .filter(candidate -> candidate.names().contains(container.getImage()))
                .findFirst()
                .orElseThrow(() -> CannotStart.image(container.getImage()));
        requireNonRoot(image);
        Map<String, String> environment = environment(image, mounts);

        List<String> command = new ArrayList<>(
                image.locate(container.getCommand().isEmpty() ? image.entrypoint() : container.getCommand()));
        if (command.get(0).equals("java")) {
            command.set(
                    0, Path.of(System.getProperty("java.home"), "bin", "java").toString());
            command.addAll(1, containerView(mounts));
        } else if (command.get(0).equals("sh") && command.get(1).endsWith("/app/start")) {
            // The runner's script passes its arguments on to the image's own JVM.
            command.addAll(2, containerView(mounts));
        }
        container.getArgs().forEach(argument -> command.add(mounts.rewrite(expand(argument, environment))));

        Path log = folders.log(pod);
        Files.createDirectories(log.getParent());
        var process = new ProcessBuilder(command)
                .directory(folders.sandbox(pod).toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
        process.environment().clear();
        // This path is the node's own, and must not be rewritten even if it lies under /tmp.
        process.environment().put("HOME", folders.sandbox(pod).toString());
        environment.forEach((name, value) -> process.environment().put(name, mounts.rewrite(value)));
        return process;
    }

    static OptionalLong memoryLimit(Container container) {
        return limit(container, "memory");
    }

    private static OptionalLong limit(Container container, String resource) {
        Quantity limit = container.getResources().getLimits().get(resource);
        return limit == null
                ? OptionalLong.empty()
                : OptionalLong.of(limit.getNumericalAmount().longValue());
    }

    /** As Kubernetes does it: {@code $(NAME)} becomes a variable's value, and {@code $$} one dollar sign. */
    static String expand(String text, Map<String, String> environment) {
        return REFERENCE
                .matcher(text)
                .replaceAll(match -> Matcher.quoteReplacement(
                        match.group(1) == null ? "$" : environment.getOrDefault(match.group(1), match.group())));
    }

    private Mounts mount() throws IOException, CannotStart {
        var volumes = new Volumes(client, fields, folders);
        Map<String, Path> mounted = new HashMap<>();
        for (Volume volume : pod.getSpec().getVolumes()) {
            Path folder = volumes.prepare(volume);
            for (VolumeMount mount : container.getVolumeMounts()) {
                if (mount.getName().equals(volume.getName())) {
                    mounted.put(
                            mount.getMountPath(),
                            mount.getSubPath() == null ? folder : folder.resolve(mount.getSubPath()));
                }
            }
        }
        Files.createDirectories(folders.sandbox(pod));
        mounted.put(container.getTerminationMessagePath(), Files.writeString(folders.terminationMessage(pod), ""));
        return new Mounts(mounted);
    }

    private void requireNonRoot(Image image) throws CannotStart {
        var context = pod.getSpec().getSecurityContext();
        boolean userComesFromImage = context.getRunAsUser() == null
                && (container.getSecurityContext() == null
                        || container.getSecurityContext().getRunAsUser() == null);
        if (userComesFromImage && !image.user().matches("[1-9][0-9]*(:.*)?")) {
            throw CannotStart.config("the image has no numeric user other than root");
        }
    }

    private Map<String, String> environment(Image image, Mounts mounts) throws CannotStart {
        Map<String, String> environment = new LinkedHashMap<>();
        environment.put("LANG", "C.UTF-8");
        environment.put("TZ", "UTC");
        environment.put("HOSTNAME", pod.getMetadata().getName());
        environment.put("KUBERNETES_SERVICE_HOST", client.getMasterUrl().getHost());
        environment.put(
                "KUBERNETES_SERVICE_PORT",
                Integer.toString(client.getMasterUrl().getPort()));
        if (mounts.find(SERVICE_ACCOUNT).isPresent()) {
            // fabric8 has this path built in, and these variables to move it.
            environment.put("KUBERNETES_AUTH_SERVICEACCOUNT_TOKEN", SERVICE_ACCOUNT + "/token");
            environment.put("KUBERNETES_CERTS_CA_FILE", SERVICE_ACCOUNT + "/ca.crt");
            environment.put("KUBENAMESPACE", SERVICE_ACCOUNT + "/namespace");
        }
        for (String entry : image.environment()) {
            int equals = entry.indexOf('=');
            environment.put(entry.substring(0, equals), entry.substring(equals + 1));
        }
        for (EnvVar variable : container.getEnv()) {
            environment.put(variable.getName(), value(variable, environment));
        }
        return environment;
    }

    private String value(EnvVar variable, Map<String, String> earlier) throws CannotStart {
        if (variable.getValueFrom() == null) {
            return variable.getValue() == null ? "" : expand(variable.getValue(), earlier);
        }
        ResourceFieldSelector resource = variable.getValueFrom().getResourceFieldRef();
        if (resource != null && resource.getResource().equals("limits.ephemeral-storage")) {
            // As a kubelet does, it gives the node's own room to a container without a limit.
            return String.valueOf(limit(pod.getSpec().getContainers().get(0), "ephemeral-storage")
                    .orElseGet(new File("/")::getTotalSpace));
        }
        if (variable.getValueFrom().getFieldRef() == null) {
            throw CannotStart.config("the local node does not know the source of the variable " + variable.getName());
        }
        return fields.read(variable.getValueFrom().getFieldRef().getFieldPath());
    }

    /** What a JVM in a container would find out by itself. Without a volume at /tmp, it has nowhere to write. */
    private List<String> containerView(Mounts mounts) {
        List<String> flags = new ArrayList<>();
        flags.add("-Djava.io.tmpdir="
                + mounts.find("/tmp")
                        .orElse(folders.sandbox(pod).resolve("no-tmp").toString()));
        flags.add("-Duser.home=" + folders.sandbox(pod));
        memoryLimit(container).ifPresent(bytes -> flags.add("-XX:MaxRAM=" + bytes));
        boolean isJob = pod.getSpec().getRestartPolicy().equals("Never");
        if (!Boolean.getBoolean(isJob ? "node.measuresJobs" : "node.measuresOperator")) {
            // The tests' pods do little, and the optimising compiler would take two fifths of their CPU time.
            flags.add("-XX:TieredStopAtLevel=1");
        }
        return flags;
    }
}
