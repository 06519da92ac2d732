package io.rowferry.cli.datax;

import static java.util.Objects.requireNonNullElse;

import io.rowferry.api.spec.Source;
import io.rowferry.api.variables.Variables;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One job's {@code $name} and {@code ${name}}, which DataX replaces in the job's text before it parses it. */
final class JobParameters {
    static final String UNSET = "TO_BE_SET";

    private static final Pattern USE = Pattern.compile("\\$\\{(\\w[\\w.]*)}|\\$([A-Za-z_]\\w*)|\\$\\{");
    private static final Set<String> BOUNDS = Set.of(Source.LAST_TIME, Source.CURRENT_TIME);

    private final Map<String, String> given;
    private final Map<String, String> variables = new TreeMap<>();

    private final Set<String> reported = new HashSet<>();
    private final JobFindings findings;

    JobParameters(Map<String, String> given, JobFindings findings) {
        this.given = given;
        this.findings = findings;
    }

    Optional<String> given(String name) {
        return Optional.ofNullable(given.get(name));
    }

    /** The variables that {@link #template} has put into texts so far, with their values. */
    Map<String, String> variables() {
        return variables;
    }

    /**
     * Replaces each parameter with its value, for a place where a manifest takes no variable. If one has no value, that is
     * an obstacle, and the result is empty.
     */
    Optional<String> resolve(String place, String text) {
        List<String> missing = new ArrayList<>();
        String resolved = replace(text, (name, use) -> {
            if (name != null && !given.containsKey(name)) {
                missing.add(name);
            }
            return name == null ? use.group() : given(name).orElse("");
        });
        for (String name : missing) {
            if (reported.add(name)) {
                findings.obstacle(place + " has the parameter " + name
                        + ", where a manifest takes no variable. Give its value with -D" + name + "=VALUE.");
            }
        }
        return missing.isEmpty() ? Optional.of(resolved) : Optional.empty();
    }

    /** Replaces the parameters that have a value, and leaves the others as they are written. */
    String withKnownValues(String text) {
        return replace(
                text, (name, use) -> name == null ? use.group() : given(name).orElse(use.group()));
    }

    /** The same, but the others get this value. */
    String withKnownValuesOr(String other, String text) {
        return replace(
                text, (name, use) -> name == null ? use.group() : given(name).orElse(other));
    }

    /**
     * SQL with variables in place of its parameters. A variable always stands for one value. So a parameter that is a piece
     * of SQL, or that brings its own quotes, is written directly into the text.
     */
    String template(String sql) {
        BitSet inQuotes = inQuotes(sql);
        return template(
                sql, (value, at) -> value.contains("'") || (!inQuotes.get(at) && !value.matches("[\\p{L}\\d_]+")));
    }

    /** A path with variables in place of its parameters. One that is more than a part of a name is written directly into it. */
    String pathTemplate(String path) {
        return template(path, (value, at) -> value.matches("(?s).*[/\\\\*?].*|\\.\\.?"));
    }

    /** A column's constant with variables in place of its parameters. */
    String constantTemplate(String constant) {
        return template(constant, (value, at) -> false);
    }

    /** {@code inlined} is given a parameter's value and its position, and says whether the value cannot be a variable there. */
    private String template(String text, BiPredicate<String, Integer> inlined) {
        return replace(text, (name, use) -> {
            if (name == null) {
                return "$${";
            }
            if (BOUNDS.contains(name) || name.equals("bizdate")) {
                return "${" + name + "}";
            }
            String value = given.get(name);
            if (value != null && (value.isEmpty() || inlined.test(value, use.start()))) {
                return value.replace("${", "$${");
            }
            String variable = Variables.RESERVED.contains(name) || !name.matches("(?!slot)[A-Za-z_]\\w*")
                    ? "datax_" + name.replace('.', '_')
                    : name;
            variables.put(variable, requireNonNullElse(value, UNSET));
            return "${" + variable + "}";
        });
    }

    /** The positions that are inside a string of SQL. */
    private static BitSet inQuotes(String text) {
        BitSet inside = new BitSet();
        boolean open = false;
        for (int i = 0; i < text.length(); i++) {
            open ^= text.charAt(i) == '\'';
            inside.set(i, open);
        }
        return inside;
    }

    /** DataX leaves a parameter with no value as it is, which is how names such as {@code v$session} survive. */
    private String replace(String text, BiFunction<@Nullable String, MatchResult, String> replacement) {
        return USE.matcher(text).replaceAll(use -> {
            String bare = use.group(2);
            boolean literal = bare != null
                    && !given.containsKey(bare)
                    && !BOUNDS.contains(bare)
                    && !bare.equals("bizdate")
                    && ((use.start() > 0 && Character.isLetterOrDigit(text.charAt(use.start() - 1)))
                            || text.startsWith("$", use.end()));
            return Matcher.quoteReplacement(
                    literal ? use.group() : replacement.apply(bare == null ? use.group(1) : bare, use));
        });
    }
}
