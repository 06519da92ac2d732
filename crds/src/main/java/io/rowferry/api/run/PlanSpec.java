package io.rowferry.api.run;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.rowferry.api.spec.BatchSpec;
import io.rowferry.api.spec.ConnectionSpec;
import java.util.List;
import java.util.Map;

/**
 * What a planning pod is asked, and the ConfigMap that takes its {@link PlanResult}.
 *
 * @param spec as much of the batch's as the work needs
 * @param connections those that the work may need, by name; each valid one has a folder of that name
 * @param existing {@code Names.mark} of each of the tasks that exist, whose targets are left to their runs
 */
public record PlanSpec(
        int version,
        String batch,
        BatchSpec spec,
        Map<String, ConnectionSpec> connections,
        String namespace,
        String configMap,
        Work work,
        Question question,
        List<String> existing) {
    public static final int VERSION = 1;

    /** What to do for each task, once the tables are listed and the excluded columns are found. */
    public enum Work {
        @JsonProperty("None")
        NONE,
        @JsonProperty("Preview")
        PREVIEW,
        /** Creates the targets that are {@code UpFront}. */
        @JsonProperty("Create")
        CREATE
    }

    /**
     * Identifies the question that a result answers. The first four components are hashes.
     *
     * @param selection a hash of {@code select} and the source that it applies to
     * @param listing a hash of everything that affects the tables and the excluded columns
     * @param detail a hash of the work, and of everything that affects it
     * @param id identifies this particular time of asking
     * @param retry the value of the request {@code retry-failed}
     * @param time an ISO instant, on the operator's clock
     */
    public record Question(String selection, String listing, String detail, String id, String retry, String time) {}
}
