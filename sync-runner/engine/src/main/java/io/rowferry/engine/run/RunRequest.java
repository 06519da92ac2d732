package io.rowferry.engine.run;

import io.rowferry.api.run.Admission;
import io.rowferry.api.run.RunSpec;
import io.rowferry.engine.connector.Endpoint;
import java.time.format.DateTimeFormatter;

/**
 * The request for one attempt.
 *
 * @param admission the run's identity, its slot, and how many readers it may use
 */
public record RunRequest(RunSpec spec, Endpoint source, Endpoint target, Admission admission) {
    boolean mayWithhold() {
        return spec.spec().columnsOrDefault().mayWithhold();
    }

    boolean refreshes() {
        return admission.action() == Admission.Action.FULL_REFRESH;
    }

    /** The slot as reports show it: in the schedule's zone. */
    String shownSlot() {
        return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
                admission.slotInstant().atZone(spec.spec().timeZoneOrDefault()));
    }
}
