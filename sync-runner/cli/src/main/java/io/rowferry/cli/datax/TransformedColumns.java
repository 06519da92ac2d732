package io.rowferry.cli.datax;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A reader's columns after its transformers, as SQL that the source evaluates. */
final class TransformedColumns {
    private static final int MAX_LENGTH = 100_000;

    /** A filter names the rows to drop, and SQL names those to keep. */
    private static final Map<String, String> OPPOSITES =
            Map.of(">", "<=", ">=", "<", "<", ">=", "<=", ">", "=", "<>", "==", "<>", "!=", "=");

    private final JobContext job;
    private final TextFunctions sql;
    private final List<String> columns;
    private final BitSet changed = new BitSet();
    private final List<String> conditions = new ArrayList<>();

    /** Records an obstacle for each transformer that has no translation. */
    TransformedColumns(JobContext job, TextFunctions sql, List<String> columns, List<Transformer> transformers) {
        this.job = job;
        this.sql = sql;
        this.columns = new ArrayList<>(columns);
        for (Transformer transformer : transformers) {
            try {
                apply(transformer);
            } catch (UntranslatableException e) {
                job.obstacle(String.valueOf(e.getMessage()));
            }
        }
    }

    List<String> columns() {
        return columns;
    }

    boolean isChanged(int column) {
        return changed.get(column);
    }

    /** A row is kept if it meets all of these. */
    List<String> conditions() {
        return conditions;
    }

    private void apply(Transformer step) {
        int at = step.column();
        if (at >= columns.size()) {
            throw step.refusal(
                    "has columnIndex " + at + ", and the reader's columns are 0 to " + (columns.size() - 1) + ".");
        }
        String text = changed.get(at) ? columns.get(at) : sql.text(columns.get(at));
        if (text.length() + conditions.stream().mapToInt(String::length).sum() > MAX_LENGTH) {
            throw new UntranslatableException("The transformers would make more than " + MAX_LENGTH
                    + " characters of SQL. Do their work in the reader's SQL, and remove them.");
        }
        if (step.name().equals("dx_filter")) {
            conditions.add(condition(step, text));
            return;
        }
        columns.set(
                at,
                switch (step.name()) {
                    case "dx_substr" -> sql.substring(text, step.number(0), String.valueOf(step.number(1)));
                    case "dx_replace" -> replace(step, text);
                    case "dx_pad" -> pad(step, text);
                    default -> digest(step, text);
                });
        changed.set(at);
    }

    private String replace(Transformer step, String text) {
        int start = step.number(0);
        String replaced = sql.concat(
                sql.substring(text, 0, String.valueOf(start)),
                literal(step, step.arguments().get(2)),
                sql.rest(text, start + step.number(1)));
        // Some databases join NULL with a text as if it were empty.
        return "CASE WHEN " + text + " IS NOT NULL THEN " + replaced + " END";
    }

    /** A longer text is cut at its end, and NULL counts as the empty text. */
    private String pad(Transformer step, String text) {
        int length = step.number(1);
        if (!step.resolved(0).matches("(?i)[lr]") || step.resolved(2).isEmpty()) {
            throw step.refusal("must have l or r, a length and a text to pad with.");
        }
        String padding = literal(step, step.resolved(2).repeat(length));
        String cut = sql.substring("COALESCE(" + text + ", '')", 0, String.valueOf(length));
        return step.resolved(0).equalsIgnoreCase("l")
                ? sql.concat(sql.substring(padding, 0, length + " - COALESCE(" + sql.length(cut) + ", 0)"), cut)
                : sql.substring(sql.concat(cut, padding), 0, String.valueOf(length));
    }

    /** DataX accepts the two words in any case, but takes each other spelling for sha1 and for toLowerCase. */
    private String digest(Transformer step, String text) {
        if (!step.resolved(0).matches("md5|(?i)sha1") || !step.resolved(1).matches("toUpperCase|(?i)toLowerCase")) {
            throw step.refusal("must have md5 or sha1, and toUpperCase or toLowerCase, spelt just so.");
        }
        String digest = sql.digest(step.resolved(0).equals("md5"), "COALESCE(" + text + ", '')")
                .orElseThrow(() -> step.refusal(
                        "has no translation for this database. Remove it, and hide the column with columns.mask."));
        return step.resolved(1).equals("toUpperCase") ? "UPPER(" + digest + ")" : digest;
    }

    private String condition(Transformer step, String text) {
        String operator = step.resolved(0).toLowerCase(Locale.ROOT);
        String value = step.arguments().get(1);
        String column = "(" + columns.get(step.column()) + ")";
        String isNull = column + " IS NULL";
        if (operator.matches("(not )?like")) {
            String matches = matches(step, text);
            return operator.equals("like") ? "(" + isNull + " OR NOT (" + matches + "))" : matches;
        }
        String opposite = OPPOSITES.get(operator);
        if (opposite == null || value.isEmpty()) {
            throw step.refusal("must have one of like, not like, =, !=, <, <=, > and >=, and a value.");
        }
        String literal = literal(step, value);
        String comparison = !changed.get(step.column()) && isNumber(step)
                ? column + " " + opposite + " " + sql.inTypeOf(column, literal)
                : sql.exact(text) + " " + opposite + " " + literal;
        boolean keepsNull = operator.matches("[<>]=?") || operator.equals("!=") == value.equalsIgnoreCase("null");
        return keepsNull ? "(" + isNull + " OR " + comparison + ")" : comparison;
    }

    private boolean isNumber(Transformer step) {
        String value = example(step);
        if (value.matches("\\d{12,13}") && sql != TextFunctions.POSTGRESQL) {
            throw step.refusal(
                    "has a number that may stand for a time, which DataX compares in milliseconds since 1970. Put the condition into the reader's where, and remove it.");
        }
        return value.matches("[-+]?\\d+(\\.\\d+)?");
    }

    /** A filter's value. A parameter that has no value yet is mostly a day or an id, so a digit stands for it. */
    private String example(Transformer step) {
        return job.parameters().withKnownValuesOr("1", step.arguments().get(1));
    }

    /** DataX's like is a regular expression of Java that must match the whole text. */
    private String matches(Transformer step, String text) {
        String pattern = step.arguments().get(1);
        if (example(step).matches("[^\\\\.*+?|^$()\\[\\]{}]+")) {
            return sql.exact(text) + " = " + literal(step, pattern);
        }
        return PortablePattern.of(job.parameters().withKnownValues(pattern))
                .flatMap(portable -> sql.matches(text, "^(" + portable + ")$"))
                .orElseThrow(
                        () -> step.refusal(
                                "has a regular expression that this database may not read as Java does. Put the condition into the reader's where, and remove it."));
    }

    private String literal(Transformer step, String text) {
        if (sql == TextFunctions.MYSQL && text.contains("\\")) {
            throw step.refusal(
                    "has a backslash, whose meaning depends on the server's sql_mode. Do its work in the reader's SQL, and remove it.");
        }
        return sql.literal(job.parameters().constantTemplate(text));
    }
}
