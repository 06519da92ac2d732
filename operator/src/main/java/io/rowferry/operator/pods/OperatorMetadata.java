package io.rowferry.operator.pods;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.rowferry.api.expansion.Names;
import io.rowferry.api.resource.BatchSyncTask;
import io.rowferry.api.resource.SyncTask;
import io.rowferry.api.run.Json;
import io.rowferry.operator.runs.Pause;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The labels, annotations and owner references that the operator sets. A parent's own labels are never copied. */
public final class OperatorMetadata {
    public static final String MANAGED_BY = "app.kubernetes.io/managed-by";
    public static final String ROWFERRY = "rowferry";
    public static final String BATCH = "rowferry.io/batch";
    public static final String TASK = "rowferry.io/task";

    /** On a Job and its pod: {@code SyncTask/NAME} or {@code BatchSyncTask/NAME}. A label could not hold every name. */
    public static final String OWNER = "rowferry.io/owner";

    /** On a Job: a hash of the specs that it was made from. */
    public static final String TEMPLATE = "rowferry.io/template";

    /** On an admitted Job and its pod: what it holds, as JSON. */
    public static final String PERMITS = "rowferry.io/permits";

    public static final String ADMITTED_AT = "rowferry.io/admitted-at";
    public static final String SPEC = "rowferry.io/spec";
    public static final String ADMISSION = "rowferry.io/admission";

    /**
     * On a pod: the UID of the one pod that may work. A backup cannot restore a UID, so a restored pod can tell that it
     * is a copy.
     */
    public static final String RELEASED = "rowferry.io/released";

    /** The scheduling gate that keeps a pod off every node until the operator releases it. */
    public static final String GATE = "rowferry.io/admission";

    /** On a batch's task: the batch's requests from before the task existed, as JSON. */
    public static final String PAST_REQUESTS = "rowferry.io/past-requests";

    /** On a batch's task whose table was discovered. Such a task stays when its table disappears. */
    public static final String DISCOVERED = "rowferry.io/discovered";

    /** On a batch, from its user. */
    public static final String CREATED_BY = "rowferry.io/created-by";

    private static final int MAX_LABEL = 63;

    private OperatorMetadata() {}

    public static String labelValue(String name) {
        return name.length() <= MAX_LABEL ? name : Names.fit(name, MAX_LABEL);
    }

    public static String owner(HasMetadata owner) {
        return owner.getKind() + "/" + owner.getMetadata().getName();
    }

    public static @Nullable String annotation(HasMetadata object, String key) {
        return object.getMetadata().getAnnotations().get(key);
    }

    /** The values of {@code pause-until}, by the object that has one. */
    public static Map<String, String> pauses(List<? extends HasMetadata> objects) {
        Map<String, String> pauses = new TreeMap<>();
        objects.forEach(object -> Optional.ofNullable(annotation(object, Pause.ANNOTATION))
                .ifPresent(value -> pauses.put(owner(object), value)));
        return pauses;
    }

    /** Metadata for an object that goes when its owner goes. */
    public static ObjectMetaBuilder childOf(HasMetadata owner, String name) {
        return new ObjectMetaBuilder()
                .withNamespace(owner.getMetadata().getNamespace())
                .withName(name)
                .addToLabels(MANAGED_BY, ROWFERRY)
                .withOwnerReferences(reference(owner));
    }

    private static OwnerReference reference(HasMetadata owner) {
        return new OwnerReferenceBuilder()
                .withApiVersion(owner.getApiVersion())
                .withKind(owner.getKind())
                .withName(owner.getMetadata().getName())
                .withUid(owner.getMetadata().getUid())
                .withController(true)
                .build();
    }

    /**
     * Whether the operator made the object, and it has lost its owner since: it was restored from a backup, or its owner
     * was deleted with {@code --cascade=orphan}. {@code label} is the label that names the owner.
     */
    public static boolean orphanOf(HasMetadata object, HasMetadata owner, String label) {
        Map<String, String> labels = object.getMetadata().getLabels();
        return controller(object).isEmpty()
                && ROWFERRY.equals(labels.get(MANAGED_BY))
                && labelValue(owner.getMetadata().getName()).equals(labels.get(label));
    }

    /** The object's owner references, with the owner as its controller if it has none. */
    public static List<OwnerReference> adoptedBy(HasMetadata object, HasMetadata owner) {
        List<OwnerReference> owners = new ArrayList<>(object.getMetadata().getOwnerReferences());
        if (controller(object).isEmpty()) {
            owners.add(reference(owner));
        }
        return owners;
    }

    public static Optional<OwnerReference> controller(HasMetadata object) {
        return object.getMetadata().getOwnerReferences().stream()
                .filter(owner -> Boolean.TRUE.equals(owner.getController()))
                .findFirst();
    }

    public static boolean ownedBy(HasMetadata object, HasMetadata owner) {
        return controller(object)
                .filter(reference ->
                        reference.getUid().equals(owner.getMetadata().getUid()))
                .isPresent();
    }

    /** The name of the batch that owns a task. */
    public static Optional<String> batchOf(SyncTask task) {
        return controller(task)
                .filter(owner -> owner.getKind().equals(HasMetadata.getKind(BatchSyncTask.class)))
                .map(OwnerReference::getName);
    }

    /** An annotation that holds a JSON object. One that is absent, or that an edit has broken, holds nothing. */
    public static Map<String, JsonNode> jsonAnnotation(HasMetadata object, String key) {
        Map<String, JsonNode> entries = new TreeMap<>();
        try {
            Json.read(requireNonNullElse(annotation(object, key), "{}"), JsonNode.class)
                    .properties()
                    .forEach(entry -> entries.put(entry.getKey(), entry.getValue()));
        } catch (IllegalArgumentException e) {
            return Map.of();
        }
        return entries;
    }
}
