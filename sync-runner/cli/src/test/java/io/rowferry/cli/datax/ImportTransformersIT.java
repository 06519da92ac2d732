package io.rowferry.cli.datax;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowferry.api.run.Json;
import io.rowferry.testkit.Database;
import io.rowferry.testkit.Engine;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Random chains of transformers give in each database's SQL what their definitions give in Java. */
class ImportTransformersIT {
    private static final String[] TEXTS = {
        null, "", "ab", "AB", "ab ", " ab", "it's", "null", "10", "9", "13812345678", "a.c", "abc\nd", "äß中文字", "Zoo"
    };
    private static final String[] NUMBERS = {null, "-3", "0", "9", "10", "100", "12345678"};
    private static final String[] PATTERNS = {".*b.*", "1\\d{10}", "^[a-z]+$", "a\\.c|Z.+", "\\w{2,3}", "(ab)? ?"};

    private record Step(String name, int column, List<String> arguments) {
        Step(String name, int column, String... arguments) {
            this(name, column, List.of(arguments));
        }
    }

    private final Random random = new Random(Long.getLong("seed", 20));

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "SQLITE"})
    void theDatabaseGivesWhatTheTransformersDefine(Engine engine) throws Exception {
        try (Database source = Database.create(engine, folder);
                Database target = Database.create(Engine.POSTGRESQL, folder)) {
            source.run("CREATE TABLE s (id int PRIMARY KEY, word varchar(20), amount int)");
            List<String[]> rows = new ArrayList<>();
            for (String text : TEXTS) {
                for (String number : NUMBERS) {
                    source.insert("s", rows.size(), text, number == null ? null : Integer.valueOf(number));
                    rows.add(new String[] {String.valueOf(rows.size()), text, number});
                }
            }
            DataxJobs jobs = new DataxJobs(folder.resolve("jobs"));
            List<List<Step>> chains =
                    Stream.generate(() -> chain(engine)).limit(40).toList();
            for (int i = 0; i < chains.size(); i++) {
                target.run("CREATE TABLE t" + i + " (id int, word text, amount text)");
                jobs.add("t" + i, reader(source, i) + ", transformer: " + json(chains.get(i)), writer(target, i), "");
            }
            jobs.planAndRun();
            for (int i = 0; i < chains.size(); i++) {
                List<String> expected = new ArrayList<>();
                for (String[] original : rows) {
                    String[] row = original.clone();
                    if (isKept(chains.get(i), row) && !row[0].equals("20")) {
                        expected.add(Arrays.toString(row));
                    }
                }
                assertThat(target.rows(
                                "SELECT '[' || id || ', ' || coalesce(word, 'null') || ', ' || coalesce(amount, 'null') || ']' FROM t"
                                        + i + " ORDER BY id"))
                        .as(json(chains.get(i)))
                        .isEqualTo(expected);
            }
        }
    }

    /** The jobs take turns among the ways to list columns. Each leaves out the row 20. */
    private static String reader(Database source, int job) {
        String table = source.engine == Engine.POSTGRESQL ? source.schema + ".s" : "s";
        String where = ", where: 'id < 20 or id > 20'";
        String[] keys = switch (job % 4) {
            case 0 -> new String[] {"table: ['" + table + "']", "column: ['id', 'word', 'amount + 0']" + where};
            case 1 -> new String[] {"table: ['" + table + "']", "column: ['*'], splitPk: 'id'" + where};
            case 2 -> new String[] {"table: ['" + table + "']", "column: ['id', 'word as w', 'amount']" + where};
            default -> new String[] {"querySql: ['select * from " + table + " where id <> 20 -- all others']", ""};
        };
        return DataxJobs.end(source.spec.path("type").asText() + "reader", url(source), keys[0], keys[1]);
    }

    private static String writer(Database target, int job) {
        return DataxJobs.end(
                "postgresqlwriter",
                url(target),
                "table: ['" + target.schema + ".t" + job + "']",
                job % 8 == 2 ? "column: ['*']" : "column: ['id', 'word', 'amount']");
    }

    private static String url(Database database) {
        return database.engine == Engine.SQLITE
                ? "jdbc:sqlite:" + database.database
                : "jdbc:%s://127.0.0.1:%s/%s"
                        .formatted(database.spec.path("type").asText(), database.spec.path("port"), database.database);
    }

    private static String json(List<Step> chain) {
        return Json.MAPPER
                .valueToTree(chain.stream()
                        .map(step -> Map.of(
                                "name",
                                step.name,
                                "parameter",
                                Map.of("columnIndex", step.column, "paras", step.arguments)))
                        .toList())
                .toString();
    }

    private List<Step> chain(Engine engine) {
        return Stream.generate(() -> step(engine)).limit(1 + random.nextInt(3)).toList();
    }

    private Step step(Engine engine) {
        int column = 1 + random.nextInt(2);
        return switch (random.nextInt(engine == Engine.SQLITE ? 6 : 8)) {
            case 0 -> new Step("dx_substr", column, any("0", "1", "3"), any("0", "2", "30"));
            case 1 -> new Step("dx_replace", column, any("0", "1", "3"), any("0", "4"), any("****", "'", ""));
            case 2 -> new Step("dx_pad", column, any("l", "R"), any("0", "3", "8"), any("0", " ", "x中z"));
            case 3 -> new Step("dx_filter", column, any("=", "!=", "<", "<=", ">", ">="), any("9", "10"));
            case 4 -> new Step("dx_filter", 1, any("==", "!=", "<", ">="), any("ab", "it's", "null", "NULL"));
            case 5 -> new Step("dx_filter", column, any("like", "not like"), any("ab", "10"));
            case 6 -> new Step("dx_filter", column, any("like", "NOT LIKE"), any(PATTERNS));
            default ->
                new Step(
                        "dx_digest",
                        column,
                        engine == Engine.MYSQL ? any("md5", "sha1") : "md5",
                        any("toUpperCase", "toLowerCase"));
        };
    }

    private String any(String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    /** Changes the row as the chain does, and says whether it passes the filters. */
    private static boolean isKept(List<Step> chain, String[] row) throws Exception {
        boolean amountIsNumber = true;
        for (Step step : chain) {
            String value = row[step.column];
            if (!step.name.equals("dx_filter")) {
                row[step.column] = changed(step, value);
                amountIsNumber &= step.column != 2;
            } else if (isDropped(step, value, step.column == 2 && amountIsNumber)) {
                return false;
            }
        }
        return true;
    }

    private static String changed(Step step, String value) throws Exception {
        List<String> given = step.arguments;
        String text = requireNonNullElse(value, "");
        if (step.name.equals("dx_digest")) {
            String digest = HexFormat.of()
                    .formatHex(MessageDigest.getInstance(given.get(0)).digest(text.getBytes(UTF_8)));
            return given.get(1).equals("toUpperCase") ? digest.toUpperCase(Locale.ROOT) : digest;
        }
        int length = Integer.parseInt(given.get(1));
        if (step.name.equals("dx_pad")) {
            String cut = text.substring(0, Math.min(length, text.length()));
            String padding = given.get(2).repeat(length).substring(0, length - cut.length());
            return given.get(0).equals("l") ? padding + cut : cut + padding;
        }
        int start = Math.min(Integer.parseInt(given.get(0)), text.length());
        int end = Math.min(start + length, text.length());
        return value == null
                ? null
                : step.name.equals("dx_substr")
                        ? text.substring(start, end)
                        : text.substring(0, start) + given.get(2) + text.substring(end);
    }

    private static boolean isDropped(Step step, String value, boolean number) {
        String operator = step.arguments.get(0).toLowerCase(Locale.ROOT);
        String operand = step.arguments.get(1);
        if (operator.endsWith("like")) {
            return (value != null && value.matches(operand)) == operator.equals("like");
        }
        if (value == null) {
            return operator.matches("==?")
                    ? operand.equalsIgnoreCase("null")
                    : operator.equals("!=") && !operand.equalsIgnoreCase("null");
        }
        int order = number ? new BigDecimal(value).compareTo(new BigDecimal(operand)) : value.compareTo(operand);
        return switch (operator) {
            case "<" -> order < 0;
            case "<=" -> order <= 0;
            case ">" -> order > 0;
            case ">=" -> order >= 0;
            case "!=" -> order != 0;
            default -> order == 0;
        };
    }
}
