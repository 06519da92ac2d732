package io.rowferry.cli.manifest;

import static java.util.stream.Collectors.joining;

import io.rowferry.api.run.Admission;
import io.rowferry.api.run.RunReport;
import io.rowferry.api.run.RunSpec;
import io.rowferry.api.spec.Databases;
import io.rowferry.api.validation.Problem;
import io.rowferry.engine.connector.Endpoint;
import io.rowferry.engine.failure.Failure;
import io.rowferry.engine.run.RunRequest;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A task of the manifests, or the refusal that takes its place. {@code batch} is empty if it belongs to no batch. */
public sealed interface Task {
    String name();

    String batch();

    /** {@code group} is the same for the tasks that run together, and null for a task that runs alone. */
    record Ready(String name, String batch, @Nullable String group, RunSpec run, Endpoint source, Endpoint target)
            implements Task {
        /**
         * Returns a request with as many readers as the connections' limits allow. Several readers take one extra
         * connection.
         */
        public RunRequest request(String runId, Instant slot, Admission.Action action) {
            int free = source.spec().maxConnectionsOrDefault()
                    - (source.name().equals(target.name()) ? Databases.writers(run.spec(), target.spec()) : 0);
            int readers = Math.max(1, Math.min(run.spec().concurrencyOrDefault(), free - 1));
            return new RunRequest(run, source, target, new Admission(runId, slot.toString(), readers, action));
        }
    }

    /** A task that cannot run, a batch that yields none, or a file that cannot be read. */
    record Refused(String name, String batch, List<Problem> problems) implements Task {
        static Refused by(String name, String batch, Failure failure) {
            return new Refused(name, batch, List.of(failure.log(name).problem()));
        }

        public RunReport report() {
            return RunReport.failed(
                    name,
                    problems.get(0).reason(),
                    problems.stream().map(Problem::message).collect(joining(" ")));
        }
    }
}
