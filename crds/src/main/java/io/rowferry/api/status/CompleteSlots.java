package io.rowferry.api.status;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.time.Instant;
import java.util.List;

/**
 * A span of time in which every slot is delivered. Its shape serves {@code kubectl wait}, whose filters make one strict
 * comparison each and apply only to lists: so both ends lie outside the span, and the second is a list.
 */
public record CompleteSlots(
        @JsonPropertyDescription("The span begins after this time, in UTC.")
        Instant after,

        @JsonPropertyDescription(
                "The first slot beyond the span, in UTC. It is a list of one, so that kubectl can compare it.")
        List<Instant> before) {

    public static CompleteSlots of(SlotRange times) {
        return new CompleteSlots(
                times.from().minusSeconds(1), List.of(times.through().plusSeconds(1)));
    }

    public SlotRange times() {
        return SlotRange.of(after.plusSeconds(1), before.get(0).minusSeconds(1));
    }
}
