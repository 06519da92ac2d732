package io.rowferry.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.time.LocalDate;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What spreadsheets bring: sheets, margins, units, totals, and values that are dressed up. */
class SpreadsheetsTest extends WithFiles {
    @Test
    void readsASheet() throws IOException {
        try (OutputStream file = Files.newOutputStream(given("t.xlsx", ""));
                Workbook book = new Workbook(file, "test", "1.0")) {
            book.newWorksheet("Notes").value(0, 0, "hello");
            Worksheet sheet = book.newWorksheet("Data");
            sheet.value(0, 0, "Report");
            sheet.value(1, 0, "id");
            sheet.value(1, 1, "amount");
            sheet.value(1, 2, "day");
            sheet.value(2, 0, 1);
            sheet.value(2, 1, 1234.5);
            sheet.value(2, 2, LocalDate.of(2026, 3, 8));
            sheet.style(2, 2).format("dd/mm/yyyy").set();
        }
        read("path: t.xlsx").fails("BadFile", "format.sheet", "'Data'");
        read("path: t.xlsx, format: {sheet: Data}").fails("BadFile", "format.skipLines");
        assertThat(rows("path: t.xlsx, format: {sheet: Data, skipLines: 1}")).isEqualTo(CLEAN);
    }

    @Test
    void aLastLineOfTotalsIsDirtyUnlessAFilterDecides() throws IOException {
        String rows = "name,note,n\na,x,1\nb,y,2\nTotal,,3\n";
        given("t.csv", rows);
        read("path: t.csv").fails("DirtyRows", "line of totals");
        assertThat(rows("path: t.csv, where: name <> 'Total'").lines()).hasSize(2);
        assertThat(rows("path: t.csv, where: 'true'").lines()).hasSize(3);
        given("t.csv", rows + "Total,oil,4\n");
        assertThat(rows("path: t.csv").lines().skip(2))
                .containsExactly(
                        "{\"name\":\"Total\",\"note\":null,\"n\":3}", "{\"name\":\"Total\",\"note\":\"oil\",\"n\":4}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"map: [{value: '${file}', to: origin}]", "exclude: [name]"})
    void aLineOfTotalsIsKnownWhicheverColumnsAreCopied(String columns) throws IOException {
        given("t.csv", "name,n\na,1\nb,2\nTotal,3\n");
        read("path: t.csv").with("columns: {" + columns + "}").fails("DirtyRows", "line of totals");
    }

    @Test
    void aLineOfUnitsIsDirtyAndOnceLeftOutMakesNoColumnText() throws IOException {
        given("t.csv", "id,amount,day\n,EUR,\n1,1234.5,2026-03-08\n");
        read("path: t.csv").fails("DirtyRows", "line of units");
        assertThat(rows("path: t.csv, where: id IS NOT NULL")).isEqualTo(CLEAN);
        assertThat(rows("path: t.csv, where: 'true'")).contains("\"EUR\"", "\"1234.5\"");
        read("path: t.csv").with("channel: {dirtyRows: {max: 1}}").succeeds();
        assertThat(folder.resolve("out/t.jsonl")).hasContent(CLEAN);
    }

    @ParameterizedTest
    @ValueSource(strings = {"Ann,none\nBob,1", ",n/a\nBob,1", ",x\n,y", ",kg"})
    void aFirstRowThatCouldBeDataIsData(String lines) throws IOException {
        given("t.csv", "name,n\n" + lines);
        assertThat(rows("path: t.csv")).hasLineCount(lines.split("\n", -1).length);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    $12 | signs or units
    (7) | signs or units
    7- | signs or units
    12.5 kg | signs or units
    inf | failed calculation
    '#DIV/0!' | failed calculation
    n/a | source.format.nullValue
    31/01/2024 | source.format.dateFormat
    31 Jan 2024 | source.format.dateFormat
    00123 |
    10.0.0.1 |
    1.2.3 |
    +1 555 1234 |
    """)
    void aColumnThatStaysTextForItsSpellingIsNamed(String value, String words) throws IOException {
        given("t.csv", "v\n5\n" + value + "\n");
        assertThat(rows("path: t.csv")).isEqualTo("{\"v\":\"5\"}\n{\"v\":\"" + value + "\"}\n");
        assertThat(read("path: t.csv").plan().path().get(0))
                .matches(words == null ? "Reads .* at a time." : ".*'v' stays text.*" + words + ".*");
    }

    @Test
    void aColumnThatSeemsToHoldSerialDatesIsNamed() throws IOException {
        given("t.csv", "amount,Order Date,due_on\n45322,45322,45322.5\n45323,45323,7\n");
        assertThat(read("path: t.csv").plan().path().get(0))
                .contains("'Order Date' stays a number", "serial dates")
                .doesNotContain("amount", "due_on");
    }

    @Test
    void aSheetsEscapesAreTheCharactersThatTheyStandFor() throws IOException {
        try (OutputStream file = Files.newOutputStream(given("t.xlsx", ""));
                Workbook book = new Workbook(file, "test", "1.0")) {
            Worksheet sheet = book.newWorksheet("Data");
            sheet.value(0, 0, "v");
            sheet.value(1, 0, "a_x000D_\nb _x005F_x000D_");
        }
        assertThat(rows("path: t.xlsx")).isEqualTo("{\"v\":\"a\\u000d\\nb _x000D_\"}\n");
    }

    @Test
    void anEmptyMarginIsNoColumn() throws IOException {
        given("t.csv", ",,,\n,,name,n\n,,a,1\n");
        assertThat(rows("path: t.csv").lines()).containsExactly("{\"name\":\"a\",\"n\":1}");
        given("t.csv", ",,name\n,,a\n,x,b\n");
        assertThat(rows("path: t.csv").lines())
                .containsExactly("{\"column2\":null,\"name\":\"a\"}", "{\"column2\":\"x\",\"name\":\"b\"}");
    }
}
