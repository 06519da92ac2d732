package io.rowferry.cli.datax;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Puts a job's transformers into the SQL of its reader. */
final class ReaderTransformers {
    private final JobContext job;
    private final List<Transformer> transformers;

    ReaderTransformers(JobSection content) {
        job = content.job();
        transformers = content.sections("transformer").stream()
                .flatMap(section -> Transformer.read(section).stream())
                .toList();
    }

    boolean isEmpty() {
        return transformers.isEmpty();
    }

    /** For a table whose columns each have an entry in the side. {@code columns} is their SQL. */
    TaskSide inTable(TaskSide side, List<String> columns) {
        return functions(side)
                .map(sql -> {
                    TransformedColumns result = new TransformedColumns(job, sql, columns, transformers);
                    ObjectNode source = side.fields().withObjectProperty("source");
                    if (!result.conditions().isEmpty()) {
                        Stream<String> own =
                                source.optional("where").map(where -> "(" + where.asText() + "\n)").stream();
                        source.put(
                                "where",
                                Stream.concat(own, result.conditions().stream()).collect(joining(" AND ")));
                    }
                    List<ObjectNode> entries = new ArrayList<>(side.columns());
                    IntStream.range(0, entries.size())
                            .filter(result::isChanged)
                            .forEach(i -> entries.set(
                                    i,
                                    TaskSide.entry(
                                            "expression", result.columns().get(i))));
                    return new TaskSide(side.connection(), side.fields(), entries);
                })
                .orElse(side);
    }

    /** For a query that returns this many columns, or 0 if the job does not say how many. */
    TaskSide aroundQuery(TaskSide side, int count) {
        if (!isEmpty() && count == 0) {
            job.obstacle(
                    "A transformer finds its column by position, and the job lists no columns. List the reader's or the writer's.");
            return side;
        }
        functions(side).ifPresent(sql -> {
            List<String> names =
                    IntStream.rangeClosed(1, count).mapToObj(i -> "column" + i).toList();
            TransformedColumns result = new TransformedColumns(job, sql, names, transformers);
            String items = IntStream.range(0, count)
                    .mapToObj(i -> (result.isChanged(i) ? result.columns().get(i) + " AS " : "") + names.get(i))
                    .collect(joining(", "));
            ObjectNode source = side.fields().withObjectProperty("source");
            source.put(
                    "query",
                    sql.select(items, source.path("query").asText(), names)
                            + (result.conditions().isEmpty()
                                    ? ""
                                    : " WHERE " + String.join(" AND ", result.conditions())));
        });
        return side;
    }

    void refuseForFiles() {
        if (!isEmpty()) {
            job.obstacle(
                    "A transformer becomes SQL that the source evaluates, and files have none. Remove it, and use columns.mask or the writer's postSql.");
        }
    }

    /** Empty if there is nothing to translate, or after an obstacle. */
    private Optional<TextFunctions> functions(TaskSide side) {
        if (isEmpty() || side.connection().equals(ImportedConnection.UNKNOWN)) {
            return Optional.empty();
        }
        Optional<TextFunctions> sql = TextFunctions.of(side.connection().type());
        if (sql.isEmpty()) {
            job.obstacle("A transformer has no translation into the SQL of "
                    + side.connection().type() + ". Do its work in the reader's SQL, and remove it.");
        }
        job.note(
                "The transformers became SQL. The database turns times and numbers into text in its own way, and a start past a text's end no longer makes its row dirty.");
        return sql;
    }
}
