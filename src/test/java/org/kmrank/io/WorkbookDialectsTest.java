package org.kmrank.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kmrank.data.Experiment;

/** Workbooks written by hand, as no library at hand writes these. The last time and the gene's id are the cells tried. */
class WorkbookDialectsTest {
    private static final String MAIN = "application/vnd.openxmlformats-officedocument.spreadsheetml.";

    @TempDir
    Path folder;

    private Experiment read(boolean isStrict, String time, String id) throws IOException {
        String relations = isStrict
                ? "http://purl.oclc.org/ooxml/officeDocument/relationships"
                : "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
        Map<String, String> parts = Map.of(
                "[Content_Types].xml",
                "<Types><Override PartName='/xl/workbook.xml' ContentType='" + MAIN + "sheet.main+xml'/>"
                        + "<Override PartName='/xl/styles.xml' ContentType='" + MAIN + "styles+xml'/></Types>",
                "xl/workbook.xml",
                "<workbook xmlns:r='" + relations
                        + "'><sheets><sheet name='s' sheetId='1' r:id='r1'/></sheets></workbook>",
                "xl/_rels/workbook.xml.rels",
                "<Relationships><Relationship Id='r1' Target='sheet.xml'/></Relationships>",
                "xl/styles.xml",
                "<styleSheet><numFmts><numFmt numFmtId='164' formatCode='[h]:mm:ss'/><numFmt numFmtId='165' formatCode='0 &quot;h&quot;'/></numFmts><cellXfs><xf numFmtId='0'/>"
                        + "<xf numFmtId='20'/><xf numFmtId='164'/><xf numFmtId='56'/><xf numFmtId='165'/></cellXfs></styleSheet>",
                "xl/sheet.xml",
                "<worksheet><sheetData><row r='1'><c t='inlineStr'><is><t>gene</t></is></c><c s='1'><v>0</v></c><c s='1'><v>0.020833333333333332</v></c>"
                        + "<c s='1'><v>0.125</v></c><c " + time + "</v></c></row><row r='2'><c " + id + "</v></c>"
                        + "<c><v>-1</v></c><c><v>2</v></c><c><v>0.5</v></c><c><v>3</v></c></row></sheetData></worksheet>");
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            for (Map.Entry<String, String> part : parts.entrySet()) {
                zip.putNextEntry(new ZipEntry(part.getKey()));
                zip.write(part.getValue().getBytes(UTF_8));
            }
        }
        return Inputs.read(Inputs.write(folder, bytes.toByteArray()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            false | s="2"><v>1.500520833333  | s="3"><v>45537               | 36.0125
            false | s="4"><v>12              | t="d"><v>2024-09-02T00:00:00 | 12
            true  | t="d"><v>06:15:00.000    | t="d"><v>2024-09-02          | 6.25
            """)
    void clockTimesAreHoursAndDatesAreAsTyped(boolean isStrict, String time, String id, String hours)
            throws IOException {
        Experiment experiment = read(isStrict, time, id);
        assertThat(Inputs.design(experiment)).isEqualTo("0 0.5 3 " + hours);
        Inputs.assertThatSummary(experiment).containsPattern("Warning: .*date.*2-Sep");
    }
}
