package io.rowferry.operator.batch;

import static java.util.stream.Collectors.groupingBy;

import io.rowferry.api.status.BatchStatus;
import io.rowferry.api.validation.Problem;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Sums up many tasks' problems in a size that does not grow with their number. */
final class FailureSummary {
    private static final int REASONS = 10;
    private static final int EXAMPLES = 3;
    private static final int EXAMPLE_LENGTH = 600;

    private FailureSummary() {}

    static Problem about(String task, Problem problem) {
        return new Problem(problem.reason(), task + ": " + problem.message());
    }

    static List<Problem> first(List<Problem> problems) {
        if (problems.size() < 2) {
            return problems;
        }
        return List.of(new Problem(
                problems.get(0).reason(),
                problems.get(0).message() + " See status.failures for " + (problems.size() - 1) + " more."));
    }

    static List<BatchStatus.Failure> byReason(Stream<Problem> problems) {
        return problems.collect(groupingBy(Problem::reason, TreeMap::new, Collectors.toList())).entrySet().stream()
                .map(group -> new BatchStatus.Failure(
                        group.getKey(),
                        group.getValue().size(),
                        group.getValue().stream()
                                .limit(EXAMPLES)
                                .map(problem -> shorten(problem.message()))
                                .toList()))
                .sorted(Comparator.comparingInt(BatchStatus.Failure::count).reversed())
                .limit(REASONS)
                .toList();
    }

    private static String shorten(String text) {
        return text.codePointCount(0, text.length()) <= EXAMPLE_LENGTH
                ? text
                : text.substring(0, text.offsetByCodePoints(0, EXAMPLE_LENGTH)) + "...";
    }
}
