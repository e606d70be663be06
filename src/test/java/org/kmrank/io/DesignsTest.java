package org.kmrank.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;
import static org.kmrank.io.Inputs.assertSameData;
import static org.kmrank.io.Inputs.assertThatRefusal;
import static org.kmrank.io.Inputs.assertThatSummary;
import static org.kmrank.io.Inputs.design;
import static org.kmrank.io.Inputs.write;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.kmrank.api.Experiments;
import org.kmrank.cli.Kmrank;
import org.kmrank.data.Experiment;
import org.kmrank.data.Sample;
import org.kmrank.data.Transform;

/** A sheet is written as its labels and its entries, with spaces between them. The samples' names are added. */
class DesignsTest {
    @TempDir
    Path folder;

    private static String name(int sample) {
        return "lib" + (char) ('a' + sample);
    }

    private Path table(String sheet) {
        int samples = sheet.split(" ", -1).length - 1;
        return write(
                folder,
                Inputs.table(
                        IntStream.range(0, samples).mapToObj(DesignsTest::name).toList()));
    }

    private Path sheet(String sheet) {
        String[] rows = sheet.split(" ", -1);
        return write(
                folder,
                IntStream.range(0, rows.length)
                        .mapToObj(row -> (row == 0 ? "id" : name(row - 1)) + "," + rows[row].replace('~', ' ') + "\n")
                        .collect(Collectors.joining()));
    }

    private Experiment read(Path table, InputSettings.Sheet sheet) {
        return Experiments.read(new InputSettings(table, null, null, sheet, Transform.AUTO));
    }

    private Experiment read(String sheet) {
        return read(table(sheet), new InputSettings.Sheet(sheet(sheet), null, null));
    }

    private static List<Sample> samples(Experiment experiment) {
        return experiment.series().stream()
                .flatMap(series -> series.course().sampling().samples().stream())
                .toList();
    }

    private static List<String> subjects(Experiment experiment) {
        return samples(experiment).stream()
                .map(Sample::subject)
                .distinct()
                .sorted()
                .toList();
    }

    private static int writeSheet(Path table, Path written, String... options) {
        ByteArrayOutputStream ignored = new ByteArrayOutputStream();
        return Kmrank.run(
                ignored,
                ignored,
                Stream.concat(
                                Stream.of("check", table.toString(), "--write-sheet", written.toString()),
                                Stream.of(options))
                        .toArray(String[]::new));
    }

    static Stream<Arguments> designs() {
        String twice = "0 0 2 2 5 5";
        return Stream.of(
                argumentSet("donors", "time,Donor~ID 0,x 2,x 5,x 0,y 2,y 5,y", twice),
                argumentSet(
                        "their ages",
                        "hour,patient,weight 0,x,70 2,x,70 5,x,70 0,y,81 2,y,81 5,y,81 0,z,64 2,z,64 5,z,64",
                        "0 0 0 2 2 2 5 5 5"),
                argumentSet("two batches", "time,batch,rna_batch 0,x,1 2,x,2 5,x,1 0,y,2 2,y,1 5,y,2", twice),
                argumentSet(
                        "a mouse's strain",
                        "time,mouse_strain 0,x 2,x 5,x 7,x 0,y 2,y 5,y 7,y",
                        "x: 0 2 5 7 / y: 0 2 5 7"),
                argumentSet("a baseline", "day,drug 0,none 1,a 3,a 7,a 1,b 3,b 7,b", "a: 0 1 3 7 / b: 0 1 3 7"),
                argumentSet(
                        "a baseline in no series", "day,drug 0, 1,a 3,a 7,a 1,b 3,b 7,b", "a: 0 1 3 7 / b: 0 1 3 7"),
                argumentSet("no borrowed start", "day,line 0,a 1,a 3,a 7,a 1,b 3,b 7,b 9,b", "a: 0 1 3 7 / b: 1 3 7 9"),
                argumentSet(
                        "groups",
                        "time,group 0,a_0h 2,a_2h 5,a_5h 7,a_7h 0,b_0h 2,b_2h 5,b_5h 7,b_7h",
                        "a: 0 2 5 7 / b: 0 2 5 7"),
                argumentSet("phases", "time,time_class 0,early 1,early 2,early 7,late 8,late 9,late", "0 1 2 7 8 9"),
                argumentSet("units", "time,unit 0,min 30,min 2,h 1,day", "0 30 120 1440"),
                argumentSet("one stage", "age E9 E11.5 E13 E15", "9 11.5 13 15"),
                argumentSet("a donor's two arrays", "time,donor 0,x 0,x 2,x 5,x 0,y 2,y 5,y", twice),
                argumentSet("runs of a sample", "time,BioSample 0,p 0,p 0,q 2,r 2,s 5,t 5,u", twice),
                argumentSet(
                        "lanes of a replicate", "time,replicate,lane 0,1,1 0,1,2 0,2,1 2,1,1 2,2,1 5,1,2 5,2,2", twice),
                argumentSet(
                        "lanes of a baseline",
                        "day,drug,replicate,lane 0,none,1,1 0,none,1,2 1,a,1,1 1,a,1,2 3,a,1,1 7,a,1,1 1,b,1,1 3,b,1,1 7,b,1,1",
                        "a: 0 1 3 7 / b: 0 1 3 7"),
                argumentSet(
                        "the age of a donor",
                        "time,donor,age 0,x,30 2,x,30 5,x,30 0,y,41 2,y,41 5,y,41 0,z,64 2,z,64 5,z,64",
                        "0 0 0 2 2 2 5 5 5"),
                argumentSet(
                        "an accent stored in two ways",
                        "time,drug 0,é 0,é 2,é 5,é 0,e\u0301 0,b 2,b 2,b 5,b 5,b",
                        "b: 0 2 2 5 5 / é: 0 0 0 2 5"),
                argumentSet("replicates on two lanes", "time,lane 0,1 0,2 2,1 2,2 5,1 5,2", twice));
    }

    @ParameterizedTest
    @MethodSource("designs")
    void aDesignIsReadAndItsWrittenSheetGivesItBack(String sheet, String expected) {
        Experiment experiment = read(sheet);
        assertThat(design(experiment)).isEqualTo(expected);

        Path written = folder.resolve("written.tsv");
        assertThat(writeSheet(table(sheet), written, "--samples", sheet(sheet).toString()))
                .isZero();
        Experiment again = read(table(sheet), new InputSettings.Sheet(written, null, null));
        assertSameData(again, experiment);
        assertThat(samples(again)).isEqualTo(samples(experiment));
    }

    @ParameterizedTest
    @ValueSource(strings = {"0 0 3 3 6 -9", "#a_0 #a_1 #a_2 #a_4 b_0 b_1 pool", "n_0h a_1h a_2h a_4h b_1h b_2h b_4h"})
    void aSheetWrittenFromHeadersGivesThemBack(String headers) {
        Path table = write(folder, Inputs.table(List.of(headers.split(" "))));
        Path written = folder.resolve("written.tsv");
        assertThat(writeSheet(table, written)).isZero();
        assertThat(samples(read(table, new InputSettings.Sheet(written, null, null))))
                .isEqualTo(samples(Inputs.read(table)));
    }

    @Test
    void aRefusedDesignIsWrittenAsFarAsItIsKnown() throws IOException {
        String sheet = "time,donor pre,x 2,x 5,x 2,y";
        Path written = folder.resolve("written.tsv");
        assertThat(writeSheet(table(sheet), written, "--samples", sheet(sheet).toString()))
                .isEqualTo(2);
        assertThat(Files.readAllLines(written))
                .startsWith("sample\ttime\tseries\tsubject\tbatch", "liba\t\t\t\t", "libb\t2\t\tx\t");
        assertThat(writeSheet(table(sheet), folder.resolve("names.tsv"))).isEqualTo(2);
        assertThat(Files.readAllLines(folder.resolve("names.tsv"))).hasSize(5).endsWith("libd\t\t\t\t");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            age E11 E13 E15 P1 P13                       | line 5, column 2: 'P1'
            time 0 1 #DIV/0! 3 4                         | '#DIV/0!' is not a time
            time 0 1 failed2 3 4                         | 'failed2' is not a time
            time 0 1 2 3 >24                             | '>24' is not a time
            time 0 1 05 3 4                              | 5 or 0.5
            time,unit 0,h 1,h 2,h 3,h 4,cycles           | '4 cycles' is not a time
            time,donor 0,x 1,x 2, 0,y 1,y                | line 4, column 3: the sample's subject
            time,donor 0,x 1,X 2,x 0,y 1,y               | line 3, column 3: 'X' and 'x' are spelled
            time,donor,mouse 0,x,p 1,x,q 0,y,p 1,y,q     | --subject-column
            time,kind 0,p 0,p 0,q 0,q 1,r 1,r 2,s 2,s    | the column 'kind' tells samples of one time apart
            """)
    void whatIsNotUnderstoodIsRefused(String sheet, String message) {
        assertThatRefusal(() -> read(sheet)).contains(message, "--write-sheet");
    }

    @Test
    void oneLabelIsOneSubjectUnlessGenotypesDiffer() {
        String entries = " 0,a,1 2,a,1 5,a,1 0,a,2 2,a,2 5,a,2 0,b,1 2,b,1 5,b,1 0,b,2 2,b,2 5,b,2";
        assertThat(subjects(read("time,drug,donor" + entries))).containsExactly("1", "2");
        assertThatSummary(read("time,drug,donor" + entries)).contains("one label is one subject in every series");
        assertThat(subjects(read("time,genotype,mouse" + entries))).containsExactly("a_1", "a_2", "b_1", "b_2");
        assertThat(subjects(read("time,drug,replicate" + entries))).containsExactly("");
        assertThat(subjects(read("time,mouse 0,1 0,2 2,3 2,4 5,5 5,6"))).containsExactly("");
    }

    @Test
    void animalsOfTwoSexesAreNotMergedForTheirNumber() {
        String sheet = "time,sex,mouse 0,f,1 2,f,1 5,f,1 0,f,2 2,f,2 5,f,2 0,m,1 2,m,1 5,m,1";
        assertThat(subjects(read(table(sheet), new InputSettings.Sheet(sheet(sheet), null, "none"))))
                .containsExactly("f_1", "f_2", "m_1");
    }

    @Test
    void aSheetThatWasFilledInIsNotWrittenOver() throws IOException {
        Path table = write(folder, Inputs.table(List.of("0", "2", "4", "8")));
        Path written = folder.resolve("written.tsv");
        assertThat(writeSheet(table, written)).isZero();
        assertThat(writeSheet(table, written)).isZero();
        String edited = Files.readString(written).replace("\t8\t", "\t9\t");
        Files.writeString(written, edited);
        assertThat(writeSheet(table, written)).isEqualTo(2);
        assertThat(written).hasContent(edited);
    }

    @Test
    void optionsNameOrDismissSubjectsAndBatches() {
        String sheet = "time,tank,lot,donor 0,p,u,x 2,p,v,x 5,p,u,y 0,q,v,y 2,q,u,y 5,q,v,x";
        Experiment named = read(table(sheet), new InputSettings.Sheet(sheet(sheet), null, null, "tank", "lot,donor"));
        assertThat(samples(named)).contains(new Sample("libb", 2, "", "p", List.of("v", "x")));
        assertThat(subjects(read(table(sheet), new InputSettings.Sheet(sheet(sheet), null, "none", "none", null))))
                .containsExactly("");
    }

    @Test
    void aSampleMayBeListedOnceForEachSeries() {
        Path table = table("time 0 1 2 3 1 2 3");
        Path sheet = write(
                folder,
                "id,time,arm\nliba,0,a\nliba,0,b\nlibb,1,a\nlibc,2,a\nlibd,3,a\nlibe,1,b\nlibf,2,b\nlibg,3,b\n");
        Experiment experiment = read(table, new InputSettings.Sheet(sheet, null, null));
        assertThat(design(experiment)).isEqualTo("a: 0 1 2 3 / b: 0 1 2 3");
        assertThat(experiment.joined(experiment.series()).course().sampleCount())
                .isEqualTo(7);
    }

    @Test
    void rowsUnderTheHeaderAreASheet() {
        String table = Inputs.table(List.of("1", "2", "3", "4", "5", "6"));
        String donors = "\nDonor\tx\ty\tx\ty\tx\ty\n";
        Experiment experiment =
                Inputs.read(write(folder, table.replaceFirst("\n", donors + "Time\t0h\t0h\t2h\t2h\t5h\t5h\n")));
        assertThat(design(experiment)).isEqualTo("0 0 2 2 5 5");
        assertThat(subjects(experiment)).containsExactly("x", "y");
        assertThatRefusal(() -> Inputs.read(write(folder, table.replaceFirst("\n", donors))))
                .contains("line 2", "describe the samples");
    }

    @Test
    void aBlankOfTheExpressionAtlasIsZero() {
        String table =
                "# Expression Atlas\n# Query: above 0.5 TPM\nGene ID\t0 hour\t1 hour\t2 hour\t4 hour\na\t\t\t\t70\nb\t30\t30\t30\t30\n";
        assertThat(Inputs.read(write(folder, table)).only().course().row(0)).startsWith(0, 0, 0);
    }
}
