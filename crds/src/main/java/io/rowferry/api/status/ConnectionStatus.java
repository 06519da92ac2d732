package io.rowferry.api.status;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Whether a connection is valid, whether it works, and who uses it. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record ConnectionStatus(
        @JsonPropertyDescription("The generation of the spec that this status is about.")
        long observedGeneration,

        @JsonPropertyDescription(
                "Ready says that the spec is valid. Connected says how the latest login of a run or a planning pod went, since the operator itself never connects.")
        @Nullable
        List<Condition> conditions,

        @JsonPropertyDescription(
                "The use of maxConnections, sampled every 20 seconds. Use that is over by the next sample is not shown.")
        @Nullable
        Permits permits,

        @JsonPropertyDescription("The value of rowferry.io/pause-until, while it holds runs back.") @Nullable
        String pausedUntil) {

    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Permits(
            @JsonPropertyDescription("The sessions that running pods may have open.")
            int inUse,

            @JsonPropertyDescription("The connection's maxConnections.")
            int limit,

            @JsonPropertyDescription("Who holds them: the 20 largest holders.") @Nullable
            List<Holder> holders) {}

    public record Holder(
            @JsonPropertyDescription("The task or the batch, as SyncTask/NAME or BatchSyncTask/NAME.")
            String owner,

            @JsonPropertyDescription("The Job that holds the permits.")
            String job,

            @JsonPropertyDescription("How many it holds.") int permits) {}
}
