package io.rowferry.cli.pod;

import io.rowferry.api.run.PlanResult;
import io.rowferry.api.run.PlanSpec;
import io.rowferry.api.run.RunReport;
import io.rowferry.cli.running.InstalledConnectors;
import io.rowferry.cli.running.Reports;
import io.rowferry.engine.failure.Failure;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Plans a batch, into its ConfigMap. */
@Command(hidden = true)
public final class PlanPod implements Callable<Integer> {
    @Mixin
    private final PodFiles files = new PodFiles();

    @Option(names = "--service-account", required = true)
    private Path serviceAccount = Path.of("");

    @Override
    public Integer call() throws IOException {
        String batch = "";
        RunReport report;
        try {
            PlanSpec plan = files.spec(PlanSpec.class, PlanSpec.VERSION);
            batch = plan.batch();
            CaBundle.install();
            report = ProxyWait.around(() -> planOrReport(plan), () -> false);
        } catch (RuntimeException | Error e) {
            report = Reports.failed(batch, e);
        }
        return files.finish(report);
    }

    private RunReport planOrReport(PlanSpec plan) {
        try {
            ApiServer api = new ApiServer(serviceAccount);
            // The pod may only patch the ConfigMap. So it reads it with a patch that changes nothing, whose answer has
            // the content.
            String previous = api.patchConfigMap(plan.namespace(), plan.configMap(), Map.of())
                    .path(PlanResult.KEY)
                    .asText();
            Planner planner = new Planner(
                    plan, new InstalledConnectors(), connection -> files.endpoint(connection.name(), connection));
            api.patchConfigMap(
                    plan.namespace(),
                    plan.configMap(),
                    planner.answer(PlanResult.read(previous).orElse(null)));
            return RunReport.succeeded(plan.batch(), "The plan is in the ConfigMap " + plan.configMap() + ".");
        } catch (Failure failure) {
            return Reports.failed(plan.batch(), failure);
        }
    }
}
