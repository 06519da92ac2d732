package io.rowferry.cli.datax;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowferry.api.run.Json;
import io.rowferry.api.spec.TaskSpec;
import io.rowferry.api.validation.Problem;
import io.rowferry.api.validation.TableIdentity;
import io.rowferry.api.validation.TaskValidation;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Keeps the jobs whose tasks are valid, each alone and all together. */
final class Review {
    private Review() {}

    /** Tasks with one target come out {@code shared}. A job that is left out gets its reason in {@code errors}. */
    static List<Draft> valid(List<Draft> all, Map<Path, String> errors) {
        Connections connections = new Connections(all);
        all.forEach(draft -> check(draft, connections, "", errors));
        all.stream()
                .filter(draft -> !errors.containsKey(draft.origin()))
                .collect(groupingBy(draft -> TableIdentity.ofTarget(
                        task(draft), connections.spec(draft.source()), connections.spec(draft.target()))))
                .forEach((table, drafts) -> {
                    if (drafts.size() > 1) {
                        for (Draft draft : drafts) {
                            ObjectNode target =
                                    draft.spec().withObjectProperty("target").put("shared", true);
                            boolean keyless = target.path("mode").asText().equals("Upsert") && !target.has("key");
                            check(
                                    draft,
                                    connections,
                                    " " + drafts.size() + " tasks write to " + table.table() + "."
                                            + (keyless
                                                    ? " Import with --key "
                                                            + target.path("table")
                                                                    .asText() + "=COLUMN."
                                                    : ""),
                                    errors);
                        }
                    }
                });
        all.forEach(Review::removePlaceholders);
        return all.stream().filter(draft -> !errors.containsKey(draft.origin())).toList();
    }

    /** A placeholder lets the rest of a task be checked. Left in, it would run as a value, and select or write wrong rows. */
    private static void removePlaceholders(Draft draft) {
        if (draft.spec().get("variables") instanceof ObjectNode variables) {
            variables.removeIf(value -> value.asText().equals(Parameters.UNSET));
            if (variables.isEmpty()) {
                draft.spec().remove("variables");
            }
        }
    }

    private static void check(Draft draft, Connections connections, String context, Map<Path, String> errors) {
        List<Problem> problems = TaskValidation.problems(
                task(draft), connections.spec(draft.source()), connections.spec(draft.target()));
        if (!problems.isEmpty()) {
            errors.putIfAbsent(
                    draft.origin(),
                    "Its task would be refused: "
                            + problems.stream().map(Problem::message).collect(joining(" ")) + context);
        }
    }

    private static TaskSpec task(Draft draft) {
        return Json.MAPPER.convertValue(draft.spec(), TaskSpec.class);
    }
}
