package io.rowferry.operator.group;

import io.fabric8.kubernetes.api.model.Quantity;
import io.rowferry.api.resource.ResourceGroupSpec;
import io.rowferry.api.run.PodEnvironment;
import io.rowferry.api.validation.Problem;
import io.rowferry.operator.pods.OperatorMetadata;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Checks what the API server would only refuse in a pod, or not at all. */
public final class GroupValidation {
    private static final Pattern FOLDER = Pattern.compile("(/(?!\\.\\.?(/|$))[^/:]+)+/?");
    private static final Pattern VARIABLE_NAME = Pattern.compile("[-._a-zA-Z][-._a-zA-Z0-9]*");
    private static final List<String> OWN_FOLDERS = List.of("/run/rowferry", "/tmp", "/dev/termination-log");

    private GroupValidation() {}

    public static List<Problem> problems(ResourceGroupSpec spec) {
        List<String> found = new ArrayList<>();
        if (spec.maxConcurrentRuns() != null && spec.maxConcurrentRuns() < 1) {
            found.add("maxConcurrentRuns must be 1 or more. To hold runs back, use rowferry.io/pause-until.");
        }
        Map<String, BigDecimal> requests = amounts("resources.requests", spec.requestsOrDefault(), found);
        Map<String, BigDecimal> limits = amounts("resources.limits", spec.limitsOrDefault(), found);
        requests.forEach((name, request) -> {
            if (request.compareTo(limits.getOrDefault(name, request)) > 0) {
                found.add("resources.requests." + name + " is above its limit. Lower it, or raise the limit.");
            }
        });
        checkScratch(spec, limits, found);
        checkUser(spec, found);
        checkVariables(spec, found);
        Stream.of(spec.jobLabelsOrDefault(), spec.podLabelsOrDefault(), spec.podAnnotationsOrDefault())
                .flatMap(entries -> entries.keySet().stream())
                .filter(key -> key.startsWith("rowferry.io/")
                        || key.startsWith("batch.kubernetes.io/")
                        || key.equals(OperatorMetadata.MANAGED_BY))
                .forEach(key -> found.add("jobLabels, podLabels and podAnnotations may not set '" + key
                        + "', by which pods are found. Choose another key."));
        Set<Path> taken = new HashSet<>();
        for (ResourceGroupSpec.Claim claim : spec.volumesOrDefault()) {
            String folder = claim.mountPath();
            if (!FOLDER.matcher(folder).matches() || folder.contains("\0")) {
                found.add("volumes has the mountPath '" + folder + "'. Give a plain absolute path, such as /data.");
            } else if (!taken.add(Path.of(folder))
                    || OWN_FOLDERS.stream()
                            .map(Path::of)
                            .anyMatch(own ->
                                    own.startsWith(folder) || Path.of(folder).startsWith(own))) {
                found.add(
                        "volumes has the mountPath '" + folder + "', which is in use. Choose another, such as /data.");
            }
        }
        return found.stream().map(Problem::invalid).toList();
    }

    private static void checkScratch(ResourceGroupSpec spec, Map<String, BigDecimal> limits, List<String> found) {
        ResourceGroupSpec.Scratch scratch = spec.scratch();
        if (scratch == null) {
            return;
        }
        BigDecimal size =
                amounts("scratch", Map.of("size", scratch.size()), found).get("size");
        if (size != null && size.compareTo(BigDecimal.valueOf(1 << 20)) < 0) {
            found.add("scratch.size '" + scratch.size() + "' is less than 1Mi. Give it a unit, as in 50Gi.");
        } else if (size != null
                && scratch.storageClassName() == null
                && size.compareTo(limits.getOrDefault("ephemeral-storage", size)) > 0) {
            found.add("scratch.size is above resources.limits.ephemeral-storage. Lower it, or raise the limit.");
        }
        if ("".equals(scratch.storageClassName())) {
            found.add(
                    "scratch.storageClassName is empty. Name a StorageClass, or leave it out to use the node's disk.");
        }
    }

    private static void checkUser(ResourceGroupSpec spec, List<String> found) {
        if (spec.runAsUser() != null && spec.runAsUser() < 1) {
            found.add("runAsUser must be 1 or more, since no pod runs as root.");
        }
        if (spec.supplementalGroupsOrDefault().stream().anyMatch(group -> group < 0)) {
            found.add("supplementalGroups has a negative number. Give the groups' ids.");
        }
    }

    private static void checkVariables(ResourceGroupSpec spec, List<String> found) {
        Set<String> names = new HashSet<>();
        for (ResourceGroupSpec.Variable variable : spec.envOrDefault()) {
            String name = variable.name();
            if (!VARIABLE_NAME.matcher(name).matches()) {
                found.add("env has the name '" + name + "'. Use letters, digits and underscores, and no digit first.");
            } else if (PodEnvironment.RESERVED.contains(name)) {
                found.add("env may not set " + name + ", which the operator or Kubernetes sets. Remove it.");
            } else if (!names.add(name)) {
                found.add("env sets " + name + " twice. Keep one.");
            }
        }
    }

    private static Map<String, BigDecimal> amounts(String field, Map<String, Quantity> quantities, List<String> found) {
        Map<String, BigDecimal> amounts = new TreeMap<>();
        quantities.forEach((name, quantity) -> {
            // The exponent is limited first, because the parser would compute any power, however long that takes.
            if (quantity.toString().matches("(\\d{1,18}(\\.\\d{0,9})?|\\.\\d{1,9})([mkMGT]|[KMGT]i|e\\d\\d?)?")) {
                amounts.put(name, quantity.getNumericalAmount());
            } else {
                found.add(field + "." + name + " '" + quantity + "' is not a quantity. Write it as 500m, 2 or 4Gi.");
            }
        });
        return amounts;
    }
}
