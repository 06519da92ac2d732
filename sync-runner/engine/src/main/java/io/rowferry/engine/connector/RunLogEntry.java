package io.rowferry.engine.connector;

import io.rowferry.api.run.RunReport;
import java.time.Instant;

/** A row of the run log. */
public record RunLogEntry(Identity run, Instant slot, Instant started, RunReport report) {
    /** Identifies the run to which a row of the run log or the reject table belongs. */
    public record Identity(String pair, String task, String runId, String source, String target) {}
}
