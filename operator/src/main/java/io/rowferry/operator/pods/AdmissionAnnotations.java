package io.rowferry.operator.pods;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.JobTemplateSpec;
import io.rowferry.api.run.Admission;
import io.rowferry.api.run.Json;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What admission writes on a Job: its permits, and for a run its identity, slot and share. */
public record AdmissionAnnotations(
        Map<String, Integer> permits, @Nullable Admission admission, Instant time) {
    /** A Job from the template that runs at once. */
    public Job newJob(HasMetadata owner, String name, JobTemplateSpec template) {
        return new JobBuilder()
                .withMetadata(OperatorMetadata.childOf(owner, name)
                        // The CronJob controller claims any Job whose controller has its CronJob's name, and then warns
                        // about it.
                        .editFirstOwnerReference()
                        .withController(false)
                        .endOwnerReference()
                        .addToLabels(template.getMetadata().getLabels())
                        .addToAnnotations(template.getMetadata().getAnnotations())
                        .addToAnnotations(onJob())
                        .build())
                .withNewSpecLike(template.getSpec())
                .withSuspend(false)
                .editTemplate()
                .editMetadata()
                .addToAnnotations(onPod())
                .endMetadata()
                .endTemplate()
                .endSpec()
                .build();
    }

    /** The merge patch that lets a waiting Job run. It fails if the Job has changed since it was read. */
    public String patch(Job waiting) {
        return Json.write(Map.of(
                "metadata",
                        Map.of("resourceVersion", waiting.getMetadata().getResourceVersion(), "annotations", onJob()),
                "spec", Map.of("suspend", false, "template", Map.of("metadata", Map.of("annotations", onPod())))));
    }

    /** The permits that are written on a Job or a pod. */
    static Map<String, Integer> permitsOf(HasMetadata object) {
        return OperatorMetadata.jsonAnnotation(object, OperatorMetadata.PERMITS).entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, entry -> entry.getValue().asInt()));
    }

    private Map<String, String> onJob() {
        return Map.of(
                OperatorMetadata.PERMITS,
                Json.write(permits),
                OperatorMetadata.ADMITTED_AT,
                time.truncatedTo(ChronoUnit.SECONDS).toString());
    }

    private Map<String, String> onPod() {
        return admission == null
                ? Map.of(OperatorMetadata.PERMITS, Json.write(permits))
                : Map.of(
                        OperatorMetadata.PERMITS,
                        Json.write(permits),
                        OperatorMetadata.ADMISSION,
                        Json.write(admission));
    }
}
