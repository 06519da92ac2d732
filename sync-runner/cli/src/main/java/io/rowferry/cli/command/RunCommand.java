package io.rowferry.cli.command;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowferry.api.run.Admission;
import io.rowferry.api.run.Json;
import io.rowferry.api.run.RunReport;
import io.rowferry.api.spec.After;
import io.rowferry.cli.manifest.RunOrder;
import io.rowferry.cli.manifest.Task;
import io.rowferry.cli.running.InstalledConnectors;
import io.rowferry.cli.running.Reports;
import io.rowferry.cli.running.Shutdown;
import io.rowferry.engine.connector.Connector;
import io.rowferry.engine.failure.Failure;
import io.rowferry.engine.failure.Reason;
import io.rowferry.engine.run.Attempt;
import io.rowferry.engine.run.RunRequest;
import io.rowferry.jdbc.dialect.PoolCache;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code rowferry run}. */
@Command(description = "Runs each task once, now.")
public final class RunCommand implements Callable<Integer> {
    @Mixin
    private final TaskOptions options = new TaskOptions();

    @Option(
            names = "--slot",
            paramLabel = "TIME",
            converter = TypedTime.Converter.class,
            description = "Runs as this slot, which a second call finds done. Otherwise each call is a new run.")
    private @Nullable TypedTime slot;

    @Option(names = "--full-refresh", description = "Reads everything, and replaces the task's rows and its state.")
    private boolean fullRefresh;

    @Option(names = "--log-file", paramLabel = "FILE", description = "Appends each run's report, as a line of JSON.")
    private @Nullable Path logFile;

    private final PrintStream out;
    private final Shutdown shutdown;

    public RunCommand(PrintStream out, Shutdown shutdown) {
        this.out = out;
        this.shutdown = shutdown;
    }

    @Override
    public Integer call() {
        log("");
        List<Task> tasks = options.tasks(new InstalledConnectors());
        try (PoolCache spares = new PoolCache()) {
            return run(tasks, tasks.size() == 1 ? new InstalledConnectors() : new InstalledConnectors(spares));
        }
    }

    private int run(List<Task> tasks, Connector connectors) {
        int status = 0;
        Set<After> failed = new HashSet<>();
        for (Task next : tasks) {
            Task task = RunOrder.unlessHeldBack(next, failed);
            if (shutdown.requested()) {
                return Math.max(status, Reason.TERMINATED.exitStatus());
            }
            RunReport report = task instanceof Task.Ready ready
                    ? shutdown.run(task.name(), new Attempt(connectors, request(ready)))
                    : ((Task.Refused) task).report();
            if (options.json()) {
                out.println(Json.write(report));
            }
            if (report.result() == RunReport.Result.FAILED) {
                failed.addAll(RunOrder.names(task));
                System.err.println(Reports.line(report));
            } else if (!options.json()) {
                out.println(Reports.line(report));
            }
            if (logFile != null) {
                log(Json.write(Json.MAPPER
                                .<ObjectNode>valueToTree(report)
                                .put("finishedAt", Instant.now().toString())) + "\n");
            }
            // The failure that held a task back has set the status already.
            if (!RunOrder.HELD_BACK.equals(report.reason())) {
                status = Math.max(status, Reports.exitStatus(report));
            }
        }
        return status;
    }

    private RunRequest request(Task.Ready task) {
        Instant at = TypedTime.named(task.run().spec(), slot);
        return task.request(
                slot == null || fullRefresh ? "cli:" + UUID.randomUUID() : Admission.slotRunId(at),
                at,
                fullRefresh ? Admission.Action.FULL_REFRESH : Admission.Action.SYNC);
    }

    private void log(String text) {
        try {
            if (logFile != null) {
                Files.writeString(logFile, text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
            }
        } catch (IOException e) {
            throw new Failure(
                    Reason.INVALID_SPEC,
                    "--log-file " + logFile + " cannot be written ("
                            + e.getClass().getSimpleName() + "). Check that its folder exists, and may be written.");
        }
    }
}
