package org.kmrank.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;
import static org.kmrank.io.Inputs.assertSameData;
import static org.kmrank.io.Inputs.assertThatRefusal;
import static org.kmrank.io.Inputs.assertThatSummary;
import static org.kmrank.io.Inputs.design;
import static org.kmrank.io.Inputs.fill;
import static org.kmrank.io.Inputs.gzip;
import static org.kmrank.io.Inputs.workbook;
import static org.kmrank.io.Inputs.write;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.stream.Stream;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.kmrank.data.Experiment;
import org.kmrank.data.GeneStatus;

class FormsTest {
    static final String HEADER = "gene\t0\t0.5\t10\t25\t40\n";
    static final String BODY = """
            abc1\t0.5\t-1.25\t3\t0.125\t-2e-3
            Def\t-0.75\tNA\t1.5\t2.25\t-4
            ghi3\t1.5\t2.5\t-3.5\t0.25\tNA
            """;
    static final String CLEAN = HEADER + BODY;

    @TempDir
    Path folder;

    private Experiment read(String text) {
        return Inputs.read(write(folder, text));
    }

    private Experiment read(byte[] bytes) {
        return Inputs.read(write(folder, bytes));
    }

    /** The table with more cells after each id. */
    private static String annotated(String headers, String cells) {
        return HEADER.replaceFirst("\t", "\t" + headers + "\t")
                + BODY.replaceAll("(?m)^(\\w+)\t", "$1\t" + cells + "\t");
    }

    @Test
    void readsTheCleanTableExactly() {
        Experiment experiment = read(CLEAN);
        assertThat(experiment.genes()).containsExactly("abc1", "Def", "ghi3");
        assertThat(design(experiment)).isEqualTo("0 0.5 10 25 40");
        assertThat(experiment.series().getFirst().course().values()).isEqualTo(new double[] {
            0.5, -1.25, 3, 0.125, -0.002, -0.75, Double.NaN, 1.5, 2.25, -4, 1.5, 2.5, -3.5, 0.25, Double.NaN
        });
    }

    static Stream<Arguments> texts() {
        String commas = CLEAN.replace('\t', ',');
        String accessions = "ID_REF\tGSM11\tGSM12\tGSM13\tGSM14\tGSM15\n";
        String geoTable = "!series_matrix_table_begin\n" + accessions + BODY + "!series_matrix_table_end\n";
        return Stream.of(
                argumentSet("commas", commas),
                argumentSet("commas and spaces", CLEAN.replace("\t", ", ")),
                argumentSet("semicolons", CLEAN.replace('\t', ';')),
                argumentSet(
                        "semicolons, decimal commas", CLEAN.replace('\t', ';').replace('.', ',')),
                argumentSet("tabs, decimal commas", CLEAN.replace('.', ',')),
                argumentSet("spaces, decimal commas", CLEAN.replace('\t', ' ').replace('.', ',')),
                argumentSet("aligned with spaces", CLEAN.replace("\t", "    ").indent(2)),
                argumentSet("byte order mark", "\uFEFF" + CLEAN),
                argumentSet("CRLF", CLEAN.replace("\n", "\r\n")),
                argumentSet("CR", CLEAN.replace('\n', '\r')),
                argumentSet("no last line end", CLEAN.strip()),
                argumentSet("quotes", commas.replaceAll("[^,\n]+", "\"$0\"")),
                argumentSet("blank rows", "\n" + CLEAN.replace("\n", "\n\n\t\t\t\t\t\n")),
                argumentSet("title", "Heat shock, run 2\n\n" + commas),
                argumentSet("padded title", "Heat shock,,,,,\nDate,2020-01-02,,,,\n" + commas),
                argumentSet("title in spaces", "Heat shock of yeast at noon\n" + CLEAN.replace('\t', ' ')),
                argumentSet("comments", "# one, two, three, four, five, six\n" + commas + "# the end\n"),
                argumentSet("commented header", "#" + CLEAN),
                argumentSet("trailing separators", CLEAN.replace("\n", "\t\t\n")),
                argumentSet("header ends in a tab", HEADER.replace("\n", "\t\n") + BODY),
                argumentSet("rows end in a tab", HEADER + BODY.replace("\n", "\t\n")),
                argumentSet("empty first column", CLEAN.replaceAll("(?m)^", "\t")),
                argumentSet("R's short header", CLEAN.substring("gene\t".length())),
                argumentSet("empty first header", CLEAN.substring("gene".length())),
                argumentSet("R's row numbers", "\t" + HEADER + BODY.replaceAll("(?m)^", "7\t")),
                argumentSet("R's row numbers, short header", HEADER + BODY.replaceAll("(?m)^", "7\t")),
                argumentSet("ids last", CLEAN.replaceAll("(?m)^(\\w+)\t(.*)$", "$2\t$1")),
                argumentSet("descriptions first", "about\t" + HEADER + BODY.replaceAll("(?m)^", "a kinase\t")),
                argumentSet("total row", CLEAN + "Total\t1.25\t1.25\t1\t2.625\t-4\n"),
                argumentSet("header repeated", CLEAN.replace("ghi3", HEADER + "ghi3")),
                argumentSet("text columns", annotated("symbol\tabout", "X1\t5' end, \"odd\"; 3 parts")),
                argumentSet("text over two lines", annotated("about", "\"one\ntwo\"")),
                argumentSet("Unicode minus", CLEAN.replace('-', '−')),
                argumentSet(
                        "featureCounts",
                        "# Program:featureCounts v2; Command:\"featureCounts\" \"-a\"\n"
                                + annotated("Chr\tStart\tEnd\tStrand\tLength", "1\t5;90\t20;99\t+;+\t26")),
                argumentSet("HTSeq", CLEAN + "__no_feature\t9\t9\t9\t9\t7\n__ambiguous\t1\t2\t3\t4\t5\n"),
                argumentSet(
                        "PCL", annotated("NAME\tGWEIGHT", "x\t1").replace("40\n", "40\nEWEIGHT\t\t\t1\t1\t1\t1\t1\n")),
                argumentSet("GCT 1.2", "#1.2\n3\t5\n" + annotated("Description", "17")),
                argumentSet(
                        "GCT 1.3",
                        "#1.3\n3\t5\t2\t1\n"
                                + annotated("kind\tcode 2", "x\t12")
                                        .replace("40\n", "40\nlab\tna\tna\t1\t1\t2\t2\t2\n")),
                argumentSet(
                        "GEO, times in titles",
                        "!Series_title\t\"Heat\"\n!Sample_title\t\"liver 0 h\"\t\"liver 0.5 h\"\t\"liver 10 h\"\t"
                                + "\"liver 25 h\"\t\"liver 40 h\"\n" + geoTable),
                argumentSet(
                        "GEO, times in characteristics",
                        "!Sample_title\ta\tb\tc\td\te\n!Sample_characteristics_ch1\ttime: 0\ttime: 0.5\ttime: 10\t"
                                + "time: 25\ttime: 40\n" + geoTable),
                argumentSet("times in a row of their own", accessions + HEADER.replace("gene", "Time (h)") + BODY));
    }

    @ParameterizedTest
    @MethodSource("texts")
    void everyFormOfTextGivesTheSameData(String text) {
        assertSameData(read(text), read(CLEAN));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " ", "NaN", "nan", "null", "NULL", "#N/A", "N/A"})
    void everySpellingOfMissingIsMissing(String missing) {
        assertSameData(read(CLEAN.replace("NA", missing)), read(CLEAN));
    }

    @Test
    void gzipAndUtf16AndWorkbooksGiveTheSameData() throws IOException {
        assertSameData(read(gzip(CLEAN.getBytes(UTF_8))), read(CLEAN));
        assertSameData(read(CLEAN.getBytes(UTF_16)), read(CLEAN));
        assertSameData(read(("\uFEFF" + CLEAN.replace('\t', ',')).getBytes(UTF_16LE)), read(CLEAN));
        assertSameData(read(workbook(book -> fill(book.newWorksheet("data"), "A title\n" + CLEAN))), read(CLEAN));
    }

    @Test
    void standardInputGivesTheSameData() throws IOException {
        InputStream before = System.in;
        try {
            System.setIn(new ByteArrayInputStream(gzip(CLEAN.getBytes(UTF_8))));
            assertSameData(Inputs.read(Path.of("-")), read(CLEAN));
        } finally {
            System.setIn(before);
        }
    }

    @Test
    void aWorkbookNamesTheSheetThatWasRead() throws IOException {
        Experiment experiment = read(workbook(book -> {
            fill(book.newWorksheet("Read me"), "Notes\nand more notes");
            fill(book.newWorksheet("Values"), CLEAN);
        }));
        assertSameData(experiment, read(CLEAN));
        assertThatSummary(experiment).contains("sheet 'Values'", "one of 2 sheets");
    }

    @Test
    void aGeneThatBecameADateIsKeptWithAWarning() throws IOException {
        Experiment fromWorkbook = read(workbook(book -> putDate(fill(book.newWorksheet("s"), CLEAN), 0)));
        for (Experiment experiment : new Experiment[] {fromWorkbook, read(CLEAN.replace("Def", "2-Sep"))}) {
            assertThat(experiment.genes()).containsExactly("abc1", "2-Sep", "ghi3");
            assertThatSummary(experiment).containsPattern("Warning: .*date.*2-Sep");
        }
    }

    @Test
    void aValueThatBecameADateIsRefused() {
        assertThatRefusal(() -> read(workbook(book -> putDate(fill(book.newWorksheet("s"), CLEAN), 3))))
                .contains("line 3, column 4: '2-Sep' is not a number");
    }

    private static void putDate(Worksheet sheet, int column) {
        sheet.value(2, column, LocalDate.of(2020, 9, 2));
        sheet.style(2, column).format("d-mmm").set();
    }

    @Test
    void repeatedAndAbsentIdsCanBeToldApart() {
        Experiment experiment = read(HEADER
                + Stream.of("a", "a", "a.dup2", "", "a").reduce("", (rows, id) -> rows + id + "\t-1.5\t2\t3\t4\t5\n"));
        assertThat(experiment.genes()).containsExactly("a", "a.dup3", "a.dup2", "line_5", "a.dup4");
        assertThatSummary(experiment).containsPattern("Warning: 1 id repeated.*: a \\(lines 2, 3, 6\\)");
    }

    @Test
    void genesThatCannotBeUsedAreSetAsideAndTheRestRemain() {
        Experiment experiment = read(CLEAN + """
                one\tNA\t1\tNA\tNA\tNA
                none\t\t\t\t\t
                flat\t2\t2\t2\t2\t2
                huge\t1e200\t-1e200\t0\t1\t2
                tiny\t1e-200\t-1e-200\t0\t0\t0
                """);
        assertThat(experiment.series().getFirst().statuses())
                .containsExactly(
                        GeneStatus.OK,
                        GeneStatus.OK,
                        GeneStatus.OK,
                        GeneStatus.TOO_FEW_VALUES,
                        GeneStatus.NO_VALUES,
                        GeneStatus.CONSTANT,
                        GeneStatus.OUT_OF_RANGE,
                        GeneStatus.OUT_OF_RANGE);
        assertThatSummary(experiment).contains("5 genes set aside");
    }

    @Test
    void aWholeMissingTimeLeavesOnlyItsCellsAbsent() {
        Experiment experiment = read(HEADER + "a\t1.5\t-2\t\t3\t4\nb\t-5\t6\t\t7\t8.5\n");
        assertThat(experiment.series().getFirst().course().values())
                .isEqualTo(new double[] {1.5, -2, Double.NaN, 3, 4, -5, 6, Double.NaN, 7, 8.5});
    }

    static Stream<Arguments> faults() {
        String counts = HEADER + "a\t12\t1,234\t7\t9\t3\n";
        return Stream.of(
                argumentSet("empty", "", "is empty"),
                argumentSet("header alone", HEADER, "line 1: no gene"),
                argumentSet("one column", "a\nb\nc\n", "line 1: no columns"),
                argumentSet("no header", BODY, "line 1: this reads like the values of a gene"),
                argumentSet("no ids", CLEAN.replaceAll("(?m)^\\w+\t", ""), "no column holds gene ids"),
                argumentSet("empty ids", CLEAN.replaceAll("(?m)^\\w+", ""), "no column holds gene ids"),
                argumentSet("text", CLEAN.replace("2.25", "high"), "line 3, column 5: 'high' is not a number"),
                argumentSet("a column of text", CLEAN.replaceAll("[02]\\.1?25", "x"), "line 2, column 5"),
                argumentSet("Java's suffix", CLEAN.replace("2.25", "2d"), "'2d' is not a number"),
                argumentSet("infinity", CLEAN.replace("2.25", "-Inf"), "logarithm of zero"),
                argumentSet("overflow", CLEAN.replace("2.25", "1e999"), "too large"),
                argumentSet("short row", CLEAN.replace("\t-4", ""), "line 3: the row 'Def' has 5 cells"),
                argumentSet("long row", CLEAN.replace("-4", "-4\t1"), "line 3: the row 'Def' has 7 cells"),
                argumentSet("all rows long", HEADER + BODY.replace("\n", "\t1\n"), "line 2: the row 'abc1' has 7"),
                argumentSet(
                        "stray quote",
                        annotated("about", "x").replace("abc1\tx", "abc1\t\"x").replace("Def\tx", "Def\tx\""),
                        "line 2: the quote that opens column 2 is not closed"),
                argumentSet("two decimal marks", CLEAN.replace("2.25", "2,25"), "mix points and commas"),
                argumentSet("thousands or decimals", counts, "line 2, column 3: '1,234' may have"),
                argumentSet("the same with points", counts.replace(',', '.'), "'1.234' may have"),
                argumentSet("thousands", CLEAN.replace("2.25", "1,234.5"), "thousands separators"),
                argumentSet("few times", "gene\t0\t5\t10\na\t1\t2\t3\n", "3 distinct times"),
                argumentSet("no usable gene", HEADER + "a\t-1\t-1\t-1\t-1\t-1\n", "no usable gene"),
                argumentSet("all too small", HEADER + "a\t-1e-200\t0\t0\t0\t0\n", "rescale"),
                argumentSet("transposed", "time\ta\tb\n0\t1\t2\n5\t2\t3\n", "a row for each gene"));
    }

    @ParameterizedTest
    @MethodSource("faults")
    void aFaultIsRefusedWithItsPlaceAndCause(String text, String message) {
        assertThatRefusal(() -> read(text)).startsWith(folder.toString()).contains(message);
    }

    @Test
    void unreadableBytesAreRefusedWithTheirCause() throws IOException {
        byte[] packed = gzip(CLEAN.getBytes(UTF_8));
        byte[] book = workbook(workbook -> fill(workbook.newWorksheet("s"), CLEAN));
        assertThatRefusal(() -> Inputs.read(folder.resolve("absent"))).contains("no such file");
        assertThatRefusal(() -> Inputs.read(folder)).contains("a folder");
        assertThatRefusal(() -> read(Arrays.copyOf(packed, packed.length - 12))).startsWith("Cannot read");
        assertThatRefusal(() -> read(Arrays.copyOf(book, book.length / 2))).contains("damaged workbook");
        assertThatRefusal(() -> read(CLEAN.getBytes(UTF_16LE))).contains("UTF-8");
        assertThatRefusal(() -> read(CLEAN.replace("Def", "Déf").getBytes(ISO_8859_1)))
                .contains("line 3, column 1", "UTF-8");
    }

    @Test
    void latin1InADescriptionDoesNoHarm() {
        assertSameData(read(annotated("about", "5 µM").getBytes(ISO_8859_1)), read(CLEAN));
    }
}
