package io.rowferry.api.status;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The slots from one time through another. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record SlotRange(
        @JsonPropertyDescription("The first slot.") Instant from,
        @JsonPropertyDescription("The last slot.") Instant through,

        @JsonPropertyDescription("The backfill that asked for them, if one did.") @Nullable
        String backfill) {

    public static SlotRange of(Instant from, Instant through) {
        return new SlotRange(from, through, null);
    }

    public boolean contains(Instant slot) {
        return !slot.isBefore(from) && !slot.isAfter(through);
    }

    public boolean overlaps(SlotRange other) {
        return !through.isBefore(other.from) && !from.isAfter(other.through);
    }
}
