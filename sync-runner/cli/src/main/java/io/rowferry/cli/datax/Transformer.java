package io.rowferry.cli.datax;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * One entry of a job's {@code transformer}.
 *
 * @param column the position among the reader's columns, from 0
 * @param arguments the entry's {@code paras} as they are written
 */
record Transformer(JobSection section, String name, int column, List<String> arguments) {
    /** The transformers that have a translation, each with its number of arguments. */
    private static final Map<String, Integer> KNOWN =
            Map.of("dx_substr", 2, "dx_replace", 3, "dx_pad", 3, "dx_filter", 2, "dx_digest", 2);

    /** Empty after an obstacle. */
    static Optional<Transformer> read(JobSection section) {
        Optional<String> name = section.require("name").resolved("name");
        JobSection parameter = section.section("parameter");
        section.finish(Set.of());
        Integer count = KNOWN.get(name.orElse(""));
        if (count == null) {
            name.ifPresent(text -> section.refuse(
                    "name",
                    "is " + text + ", whose code a task cannot run. Do its work in the reader's SQL, and remove it."));
            return Optional.empty();
        }
        Optional<String> column = parameter.require("columnIndex").resolved("columnIndex");
        List<String> arguments =
                parameter.items("paras").stream().map(JsonNode::asText).toList();
        parameter.finish(Set.of());
        if (arguments.size() != count) {
            parameter.refuse("paras", "must have " + count + " entries for " + name.orElseThrow() + ".");
            return Optional.empty();
        }
        if (!column.orElse("0").matches("\\d{1,5}")) {
            parameter.refuse("columnIndex", "must be a column's position, counted from 0.");
            return Optional.empty();
        }
        return column.map(index -> new Transformer(section, name.orElseThrow(), Integer.parseInt(index), arguments));
    }

    /** An argument with the values of its parameters, for a place that takes no variable. */
    String resolved(int index) {
        return section.job()
                .parameters()
                .resolve(section.path("parameter.paras"), arguments.get(index))
                .orElseThrow(() -> refusal("needs the values of its parameters."));
    }

    /** An argument that is a position or a length. */
    int number(int index) {
        if (!resolved(index).matches("\\d{1,4}")) {
            throw refusal("must have a number from 0 to 9999 as entry " + (index + 1) + " of paras.");
        }
        return Integer.parseInt(resolved(index));
    }

    /** The text completes a sentence that starts with this transformer. */
    UntranslatableException refusal(String text) {
        return new UntranslatableException(section.path("name") + " " + name + " " + text);
    }
}
