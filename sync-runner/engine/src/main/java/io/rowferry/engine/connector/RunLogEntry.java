package io.rowferry.engine.connector;

import io.rowferry.api.run.RunReport;
import java.time.Instant;

/** A row of the run log. */
public record RunLogEntry(Identity run, Instant slot, Instant started, RunReport report) {
    /** Which run a row of the run log or the reject table belongs to. */
    public record Identity(String pair, String task, String runId, String source, String target) {}
}
