package io.rowferry.cli.datax;

import static io.rowferry.cli.datax.DataxJobs.WRITER;
import static io.rowferry.cli.datax.DataxJobs.has;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.Collections;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Where a job's transformers go in its task, and which are refused. ImportTransformersIT checks their results. */
class ImportTransformersTest {
    private static final String SUBSTR = step("dx_substr", 1, "'0', '3'");

    @TempDir
    Path folder;

    private static String step(String name, int column, String arguments) {
        return "{name: '" + name + "', parameter: {columnIndex: " + column + ", paras: [" + arguments + "]}}";
    }

    private DataxJobs.Result imported(String url, String steps, String... options) {
        return new DataxJobs(folder)
                .add(
                        "a",
                        DataxJobs.end("rdbmsreader", url, "table: ['t']", "column: ['id', 'phone'], splitPk: 'id'")
                                + ", transformer: [" + steps + "]",
                        DataxJobs.end("mysqlwriter", "jdbc:mysql://dw/dw", "table: ['t']", "column: ['id', 'phone']"),
                        "")
                .imported(options);
    }

    @Test
    void aTableStaysATableAndAParameterAVariable() {
        JsonNode task = imported(
                        "jdbc:postgresql://db/erp",
                        SUBSTR + ", " + step("dx_filter", 0, "'!=', '$day'"),
                        "-Dday=20260308")
                .task();
        has(task.path("source"), "table: t, splitBy: id, where: \"(id) = '${day}'\"");
        has(task.path("variables"), "day: '20260308'");
        has(task.path("columns"), "map: [{from: id}, {expression: 'SUBSTR(CAST(phone AS text), 1, 3)', to: phone}]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            jdbc:oracle:thin:@db:1521:erp        | SUBSTR(TO_CHAR(phone), 1, 3)
            jdbc:sqlserver://db;databaseName=erp | SUBSTRING(CONVERT(nvarchar(max), phone, 120), 1, 3)""")
    void eachDatabaseGetsItsOwnFunctions(String url, String expression) {
        assertThat(imported(url, SUBSTR).task().at("/columns/map/1/expression").asText())
                .isEqualTo(expression);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            mysql://db/erp | dx_groovy  | 1 | 'x'                  | whose code a task cannot run
            mysql://db/erp | dx_substr  | 2 | '0', '3'             | the reader's columns are 0 to 1
            mysql://db/erp | dx_substr  | 1 | '0'                  | must have 2 entries
            mysql://db/erp | dx_substr  | 1 | '-1', '3'            | a number from 0 to 9999 as entry 1
            mysql://db/erp | dx_pad     | 1 | 'm', '3', 'x'        | must have l or r
            mysql://db/erp | dx_digest  | 1 | 'MD5', 'toUpperCase' | spelt just so
            mysql://db/erp | dx_replace | 1 | '0', '1', '\\\\'     | has a backslash
            mysql://db/erp | dx_filter  | 1 | 'greaterThan', '0'   | must have one of like
            mysql://db/erp | dx_filter  | 1 | '<', '1772937000000' | may stand for a time
            mysql://db/erp | dx_filter  | 1 | 'like', '(?i)a.*'    | may not read as Java does
            mysql://db/erp | dx_filter  | 1 | 'like', 'a.*?b'      | may not read as Java does
            sqlite:/a/b.db | dx_filter  | 1 | 'like', 'a.*'        | may not read as Java does
            sqlite:/a/b.db | dx_digest  | 1 | 'md5', 'toUpperCase' | columns.mask
            db2://db/erp   | dx_substr  | 1 | '0', '3'             | no translation into the SQL of db2""")
    void whatHasNoSqlIsRefused(String url, String name, int column, String arguments, String message) {
        assertThat(imported("jdbc:" + url, step(name, column, arguments)).messages())
                .contains(message, "Imported 0");
    }

    @Test
    void allFaultyTransformersAreNamed() {
        assertThat(imported(
                                "jdbc:mysql://db/erp",
                                step("dx_substr", 5, "'0', '1'") + ", {name: 'own'}, "
                                        + step("dx_pad", 0, "'m', '1', 'x'"))
                        .messages())
                .contains("transformer[0]", "transformer[1]", "transformer[2]");
    }

    @Test
    void aChainWhoseSqlWouldExplodeIsRefused() {
        String chain = String.join(", ", Collections.nCopies(500, step("dx_replace", 1, "'1', '1', '*'")));
        assertThat(imported("jdbc:mysql://db/erp", chain).messages()).contains("characters of SQL", "Imported 0");
    }

    @Test
    void aTransformerNeedsSqlAndAListOfColumns() {
        DataxJobs jobs = new DataxJobs(folder)
                .add("a", DataxJobs.READER + ", transformer: [" + SUBSTR + "]", WRITER, "")
                .add(
                        "b",
                        "{name: 'txtfilereader', parameter: {path: '/a/b'}}, transformer: [" + SUBSTR + "]",
                        WRITER,
                        "");
        assertThat(jobs.imported().messages()).contains("lists no columns", "files have none", "Imported 0");
    }
}
