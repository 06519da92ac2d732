package io.rowferry.operator.task;

import static java.util.Objects.requireNonNull;

import io.rowferry.api.expansion.TableGroup;
import io.rowferry.api.expansion.TargetSet;
import io.rowferry.api.resource.ResourceGroupSpec;
import io.rowferry.api.resource.SyncTask;
import io.rowferry.api.run.NamedConnection;
import io.rowferry.api.run.RunSpec;
import io.rowferry.api.spec.ConnectionSpec;
import io.rowferry.api.spec.TaskSpec;
import io.rowferry.api.validation.Problem;
import io.rowferry.operator.admission.Share;
import io.rowferry.operator.cluster.Cluster;
import io.rowferry.operator.group.ResourceGroup;
import io.rowferry.operator.pods.Templates;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A task's spec together with what it refers to: either all that its runs need, or why it cannot run. */
sealed interface Setup {
    record Valid(RunSpec run, Share share, TargetSet targets, ResourceGroupSpec group) implements Setup {}

    record Invalid(List<Problem> problems) implements Setup {}

    static Setup of(SyncTask task, Cluster cluster) {
        TaskSpec spec = task.getSpec();
        // Each is looked up once, so that what was checked is what runs.
        Map<String, ConnectionSpec> seen = new HashMap<>();
        Function<String, @Nullable ConnectionSpec> known =
                name -> seen.computeIfAbsent(name, cluster.connectionsBeside(task));
        List<Problem> problems = TableGroup.problems(spec, known);
        if (!problems.isEmpty()) {
            return new Invalid(problems);
        }
        NamedConnection source = NamedConnection.of(requireNonNull(spec.sourceConnection()), known);
        NamedConnection target = NamedConnection.of(requireNonNull(spec.targetConnection()), known);
        ResourceGroup group = ResourceGroup.of(task, spec.resourceGroup(), cluster);
        problems = group.problems().isEmpty()
                ? Stream.of(source, target)
                        .flatMap(end -> group.unreachable(end).stream())
                        .toList()
                : group.problems();
        if (!problems.isEmpty()) {
            return new Invalid(problems);
        }
        RunSpec run = RunSpec.of(task.getMetadata().getName(), spec, source, target);
        if (!Templates.fits(run)) {
            return new Invalid(List.of(Templates.tooLarge("task", "Move a long query into a view.")));
        }
        return Share.of(spec, source, target)
                .<Setup>map(share -> new Valid(run, share.and(group.needs()), TargetSet.of(run), group.spec()))
                .orElseGet(
                        () -> invalid(
                                "TooFewConnections",
                                "SyncConnection '"
                                        + Share.tightest(source, target).name()
                                        + "' serves both source and target, so a run needs two connections. Raise its maxConnections."));
    }

    static Setup invalid(String reason, String message) {
        return new Invalid(List.of(new Problem(reason, message)));
    }
}
