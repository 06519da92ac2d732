package io.rowferry.api.status;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;

/** A request that was acted on, and the work that it still waits for. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record OpenRequest(
        @JsonPropertyDescription("The kind of request, after batch/ if it came from the batch.")
        String key,

        @JsonPropertyDescription("The annotation's value.") String value,

        @JsonPropertyDescription("The identities of its runs that have not succeeded.")
        List<String> runs,

        @JsonPropertyDescription("The slots that it asked for.")
        List<SlotRange> slots,

        @JsonPropertyDescription("Whether one of its runs has failed for good.")
        boolean failed) {}
