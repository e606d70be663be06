package org.kmrank.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.kmrank.io.Inputs.assertSameData;
import static org.kmrank.io.Inputs.assertThatRefusal;
import static org.kmrank.io.Inputs.assertThatSummary;
import static org.kmrank.io.Inputs.design;
import static org.kmrank.io.Inputs.write;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.kmrank.data.Experiment;
import org.kmrank.data.Transform;
import org.kmrank.io.design.ExperimentReader;

class SampleSheetTest {
    private static final List<String> NAMES = List.of("a-1", "a 2", "3rd", "A.4", "b-1", "b 2", "7th", "B.4");
    private static final String SHEET = """
            sample,strain,minute,replicate
            B.4,mut,30,r1
            a 2,wt,5,r1
            a-1,wt,0,r1
            3rd,wt,10,r1
            b-1,mut,0,r2
            A.4,wt,20,r2
            b 2,mut,5,r1
            7th,mut,10,r1
            """;
    private static final String DESIGN = "mut: 0 5 10 30 / wt: 0 5 10 20";

    @TempDir
    Path folder;

    private Experiment read(List<String> names, Path sheet, String timeColumn, String seriesColumn) {
        return ExperimentReader.read(new InputSettings(
                write(folder, Inputs.table(names)),
                null,
                null,
                new InputSettings.Sheet(sheet, timeColumn, seriesColumn),
                Transform.AUTO));
    }

    private Experiment read(String sheet, String timeColumn, String seriesColumn) {
        return read(NAMES, write(folder, sheet), timeColumn, seriesColumn);
    }

    private Experiment read(String sheet) {
        return read(sheet, null, null);
    }

    @Test
    void joinsByNameInAnyOrder() {
        List<String> headers = List.of("wt_0", "wt_5", "wt_10", "wt_20", "mut_0", "mut_5", "mut_10", "mut_30");
        assertSameData(read(SHEET), Inputs.read(write(folder, Inputs.table(headers))));
        assertThatSummary(read(SHEET)).contains("column 'minute', and series from 'strain'");
    }

    @Test
    void takesSheetsAsSpreadsheetsSaveThem() throws IOException {
        assertSameData(
                read("\uFEFFMy samples;;;\r\n" + SHEET.replace(',', ';').replace("\n", "\r\n;;;\r\n")), read(SHEET));
        assertSameData(read(SHEET.replaceAll("(?m)^([^,]*),(.*)$", "$2, $1 ")), read(SHEET));
        assertSameData(read(SHEET.replace("sample,", "")), read(SHEET));
        byte[] workbook = Inputs.workbook(book -> Inputs.fill(book.newWorksheet("s"), SHEET.replace(',', '\t')));
        assertSameData(read(NAMES, write(folder, workbook), null, null), read(SHEET));
    }

    @Test
    void convertsUnits() {
        assertThat(design(read(SHEET.replaceAll(",(\\d+),", ",$1 min,").replace("30 min", "0.5h"))))
                .isEqualTo(DESIGN);
    }

    @Test
    void asksWhereColumnsCannotBeTold() {
        String unclearTime = SHEET.replace("minute", "harvest");
        assertThatRefusal(() -> read(unclearTime)).contains("--time-column", "'harvest'");
        assertThat(design(read(unclearTime, "harvest", null))).isEqualTo(DESIGN);
        assertThatRefusal(() -> read(SHEET, "when", null)).contains("'when' is none of the sheet's columns");

        String twoFactors = SHEET.replace("replicate", "diet");
        assertThatRefusal(() -> read(twoFactors)).contains("--series-column", "'strain', 'diet'");
        assertThat(design(read(twoFactors, null, "strain"))).isEqualTo(DESIGN);
        assertThat(design(read(twoFactors, null, "none"))).isEqualTo("0 0 5 5 10 10 20 30");
        assertThatRefusal(() -> read(twoFactors.replace("0,r2", "2,r2"), null, "strain,diet"))
                .contains("the longest series has 3", "b-1");
    }

    @Test
    void aControlAtTheStartAloneIsNoSeries() {
        String sheet = SHEET.replaceAll("(wt|mut),0", "untreated,0").replaceAll("wt|mut", "treated");
        assertThat(design(read(sheet))).isEqualTo("0 0 5 5 10 10 20 30");
    }

    @Test
    void aSheetOfTimesAloneJoinsNoSeriesThatTheHeadersShow() {
        List<String> headers = List.of("wt_T1", "wt_T2", "wt_T3", "wt_T4", "ko_T1", "ko_T2", "ko_T3", "ko_T4");
        String sheet = headers.stream().reduce("id,time\n", (rows, name) -> rows + name + "," + name.charAt(4) + "0\n");
        assertThat(design(read(headers, write(folder, sheet), null, null)))
                .isEqualTo("ko: 10 20 30 40 / wt: 10 20 30 40");
    }

    @Test
    void namesUnmatchedOnOneSideAreListedAndLeftOut() {
        assertThatSummary(read(SHEET + "lost,wt,40,r1\n")).contains("the table lacks: lost.");
        Experiment shorter = read(SHEET.replace("B.4,mut,30,r1\n", ""));
        assertThat(design(shorter)).isEqualTo("wt: 0 5 10 20");
        assertThatSummary(shorter).contains("does not list them: B.4.", "3 with replicates: b-1, b 2, 7th.");
    }

    @Test
    void namesUnmatchedOnBothSidesAreRefused() {
        assertThatRefusal(() -> read(SHEET.replace("a-1", "a.1")))
                .contains("only the table has a-1", "only the sheet has a.1");
    }

    @Test
    void faultsInTheSheetHaveTheirPlace() {
        assertThatRefusal(() -> read(SHEET.replace("wt,10", "wt,soon"))).contains("line 5, column 3: 'soon'");
        assertThatRefusal(() -> read(SHEET.replace("wt,10", "wt,10-15"))).contains("line 5, column 3: '10-15'");
        assertThatRefusal(() -> read(SHEET + "3rd,wt,15,r1\n")).contains("line 10, column 3", "on line 5");
        assertThatRefusal(() -> read(SHEET, null, "strain,")).contains("none of the sheet's columns");
        assertThatRefusal(() -> read(SHEET.replace("wt,10", "WT,10"))).contains("'WT' and 'wt'");
        assertThatRefusal(() -> read("sample,time\n")).contains("a row for each sample");
    }
}
