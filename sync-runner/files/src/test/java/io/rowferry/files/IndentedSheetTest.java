package io.rowferry.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.dhatim.fastexcel.Workbook;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A cell gives its text, and nothing else that its XML has. */
class IndentedSheetTest extends WithFiles {
    private static final String NAMESPACE = " xmlns='http://schemas.openxmlformats.org/spreadsheetml/2006/main'>";

    /** A workbook whose one column has this cell, and whose one shared string has this content. */
    private void workbook(String cell, String sharedString) throws IOException {
        ByteArrayOutputStream template = new ByteArrayOutputStream();
        try (Workbook book = new Workbook(template, "test", "1.0")) {
            book.newWorksheet("Data").value(0, 0, "v");
        }
        ByteArrayOutputStream edited = new ByteArrayOutputStream();
        try (ZipFile in = new ZipFile(given("template", template.toByteArray()).toFile());
                ZipOutputStream out = new ZipOutputStream(edited)) {
            for (ZipEntry part : in.stream().toList()) {
                out.putNextEntry(new ZipEntry(part.getName()));
                String xml = switch (part.getName()) {
                    case "xl/worksheets/sheet1.xml" ->
                        "<worksheet" + NAMESPACE
                                + "<sheetData><row r='1'><c r='A1' t='inlineStr'><is><t>v</t></is></c></row><row r='2'>"
                                + cell + "</row></sheetData></worksheet>";
                    case "xl/sharedStrings.xml" -> "<sst" + NAMESPACE + "<si>" + sharedString + "</si></sst>";
                    default -> new String(in.getInputStream(part).readAllBytes(), UTF_8);
                };
                out.write(xml.replace("~", "\n    ").getBytes(UTF_8));
            }
        }
        given("t.xlsx", edited.toByteArray());
    }

    /** A tilde stands for a line break and its indentation. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
    ~<t>abc</t>~ | "abc"
    ~<t>~abc~</t>~ | "abc"
    ~<r>~<rPr>~<b/>~</rPr>~<t>a</t>~</r>~<r>~<t xml:space='preserve'> </t>~</r><r><t>b</t></r>~ | "a b"
    ~<t xml:space='preserve'>~a&#13;&lt;~</t>~ | "\\n    a\\u000d<\\n    "
    <t>東京</t><rPh sb='0' eb='2'><t>トウキョウ</t></rPh> | "東京"
    <t xml:space='preserve'> a </t> | " a "
    """)
    void inlineAndSharedStringsAreJustTheirText(String content, String json) throws IOException {
        workbook("<c r='A2' t='inlineStr'><is>" + content + "</is></c>", "<t>unused</t>");
        assertThat(rows("path: t.xlsx")).isEqualTo("{\"v\":" + json + "}\n");
        workbook("<c r='A2' t='s'><v>0</v></c>", content);
        assertThat(rows("path: t.xlsx")).isEqualTo("{\"v\":" + json + "}\n");
    }
}
