package io.rowferry.cli.pod;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.rowferry.api.run.Json;
import io.rowferry.api.run.PlanResult;
import io.rowferry.api.run.PlanSpec;
import io.rowferry.api.validation.Problem;
import io.rowferry.cli.running.Discovered;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A plan as its ConfigMap holds it. The part for the operator comes first, then the text for people. The DDL gets
 * whatever room is left.
 */
final class PlanPages {
    static final String TEXT = "plan.txt";
    static final String DDL = "ddl.sql";

    /** A ConfigMap holds 1 MiB. */
    private static final int ROOM = 1_000_000;

    private static final int MESSAGES = 100;
    private static final int MESSAGE_LENGTH = 1000;

    private final List<String> troubled = new ArrayList<>();
    private final List<String> fine = new ArrayList<>();
    private final List<String> leftOut = new ArrayList<>();
    private final List<String> ddl = new ArrayList<>();
    private final Map<String, PlanResult.Failed> failed = new TreeMap<>();

    /** A problem of the batch as a whole. */
    void problem(Problem problem) {
        troubled.add(line(problem));
    }

    void leftOut(Discovered.LeftOut table) {
        leftOut.add((leftOut.isEmpty() ? "\nLeft out:\n  " : "  ") + table + "\n");
    }

    void task(String name, String result, @Nullable String statements, List<Problem> problems) {
        (problems.isEmpty() ? fine : troubled)
                .add(name + ": " + result + "\n"
                        + problems.stream().map(problem -> "  " + line(problem)).collect(joining()));
        if (statements != null) {
            ddl.add("-- " + name + "\n" + statements.strip().replaceFirst(";$", "") + ";\n\n");
        }
        if (!problems.isEmpty()) {
            String message = problems.get(0)
                    .message()
                    .codePoints()
                    .limit(failed.size() < MESSAGES ? MESSAGE_LENGTH : 0)
                    .mapToObj(Character::toString)
                    .collect(joining());
            failed.put(name, new PlanResult.Failed(problems.get(0).reason(), message));
        }
    }

    private static String line(Problem problem) {
        return problem.reason() + ": " + problem.message() + "\n";
    }

    Map<String, PlanResult.Failed> failed() {
        return failed;
    }

    Map<String, String> keys(PlanSpec plan, PlanResult result) {
        String json = Json.write(result);
        String head = "The batch " + plan.batch() + " at " + plan.question().time() + ". "
                + (plan.work() == PlanSpec.Work.NONE
                        ? "Tables selected: " + result.tables().size() + ". For each task's plan, set creation: Hold.\n"
                        : "Tasks: " + (fine.size() + failed.size()) + ". With problems: " + failed.size() + ".\n\n");
        String text = fit(
                Stream.of(List.of(head), troubled, fine, leftOut)
                        .flatMap(List::stream)
                        .toList(),
                ROOM - bytes(json));
        return Map.of(PlanResult.KEY, json, TEXT, text, DDL, fit(ddl, ROOM - bytes(json) - bytes(text)));
    }

    private static String fit(List<String> entries, int room) {
        StringBuilder page = new StringBuilder();
        int left = room;
        for (int i = 0; i < entries.size(); i++) {
            left -= bytes(entries.get(i));
            if (left < 0) {
                return page + "-- " + (entries.size() - i)
                        + " more do not fit a ConfigMap. `rowferry plan` shows them all.\n";
            }
            page.append(entries.get(i));
        }
        return page.toString();
    }

    private static int bytes(String text) {
        return text.getBytes(UTF_8).length;
    }
}
