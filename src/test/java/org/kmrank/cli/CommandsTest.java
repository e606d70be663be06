package org.kmrank.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.kmrank.engine.Closeness.assertClose;

import com.fasterxml.jackson.jr.ob.JSON;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.kmrank.PublicData;
import org.kmrank.data.Sampling;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.JointGaussian;
import org.kmrank.model.StateSpaceModel;

/** rank, fit, dimension, simulate, evaluate and power, as a user calls them. */
class CommandsTest {

    @TempDir
    Path folder;

    private record Run(int status, String out, String err) {}

    /** In the command line, {@code @name} is a file in the test's folder. */
    private String[] words(String commandLine) {
        return Arrays.stream(commandLine.split(" "))
                .map(word ->
                        word.startsWith("@") ? folder.resolve(word.substring(1)).toString() : word)
                .toArray(String[]::new);
    }

    private Run attempt(String commandLine) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        return new Run(Kmrank.run(out, err, words(commandLine)), out.toString(UTF_8), err.toString(UTF_8));
    }

    private String run(String commandLine) {
        Run run = attempt(commandLine);
        assertThat(run.status).as(run.err).isZero();
        return run.out;
    }

    private String save(String name, String commandLine) throws IOException {
        String out = run(commandLine);
        Files.writeString(folder.resolve(name), out);
        return out;
    }

    private static List<String> column(String table, String name) {
        int index =
                List.of(table.lines().findFirst().orElseThrow().split("\t", -1)).indexOf(name);
        return table.lines().skip(1).map(line -> line.split("\t", -1)[index]).toList();
    }

    private static double[] numbers(String table, String name) {
        return column(table, name).stream()
                .mapToDouble(cell -> cell.equals("NA") ? Double.NaN : Double.parseDouble(cell))
                .toArray();
    }

    @Test
    void aSimulationIsRankedAndEvaluated() throws IOException {
        save("course.tsv", "simulate --genes 400 --time-points 60 --truth @truth.txt");

        assertThat(run("rank @course.tsv -o @out")).isEmpty();
        String evaluation = run("evaluate @out/ranking.tsv --truth @truth.txt");

        assertThat(Files.readString(folder.resolve("out/ranking.tsv")))
                .isEqualTo(run("rank @course.tsv"))
                .startsWith("rank\tgene\tscore\tregulation\tvariance\tp\tq\tstatus");
        assertThat(Files.readString(folder.resolve("out/regulators.tsv")))
                .startsWith("mode\tkind\tperiod\thalf_life\tshare");
        assertThat(numbers(Files.readString(folder.resolve("out/trajectories.tsv")), "time"))
                .startsWith(0, 1, 2)
                .endsWith(59);
        assertThat(numbers(evaluation, "goodness")[0]).isGreaterThan(0.95);
        assertThat(numbers(evaluation, "regulated")).containsExactly(20);
    }

    @Test
    void evaluationFollowsItsFormula() throws IOException {
        Files.write(
                folder.resolve("ranking.tsv"),
                IntStream.rangeClosed(0, 100)
                        .mapToObj(i -> i == 0 ? "gene\tscore" : "g" + i + "\t" + (i > 98 ? "NA" : -i))
                        .toList());
        Files.writeString(folder.resolve("truth.txt"), "g1\ng5\ng11\ng100\nabsent\n");

        String table = run("evaluate @ranking.tsv --truth @truth.txt");

        assertThat(numbers(table, "goodness")[0]).isCloseTo((50.5 - (1 + 5 + 11 + 99.5) / 4) / 48, within(1e-12));
        assertThat(List.of("top1", "top5", "top10", "top20"))
                .map(name -> column(table, name).getFirst())
                .containsExactly("1", "2", "2", "3");
    }

    @ParameterizedTest
    @ValueSource(strings = {"woodbury", "dense"})
    void theFittedModelHasExactlyThePrintedLikelihood(String innovation) throws IOException {
        double[] times = {0, 10, 30, 40, 90, 100, 110, 150};
        String table = save(
                "course.tsv", "simulate --scenario modules --genes 9 --times 0,10,30,40,90,100,110,150 --missing 0.1");

        Map<String, Object> fit = JSON.std.mapFrom(
                run("fit @course.tsv --dimension 2 --transform none --tolerance 0 --max-iterations 7 --innovation "
                        + innovation));

        double[] center = vector(fit.get("center"));
        double[] centred = new double[9 * times.length];
        Arrays.setAll(
                centred, cell -> numbers(table, String.valueOf((int) times[cell % 8]))[cell / 8] - center[cell / 8]);
        JointGaussian oracle = new JointGaussian(
                new TimeCourse(column(table, "gene"), Sampling.of(times), centred),
                new StateSpaceModel(
                        matrix(fit.get("F")),
                        matrix(fit.get("Q")),
                        matrix(fit.get("G")),
                        vector(fit.get("R")),
                        vector(fit.get("mu")),
                        matrix(fit.get("Sigma"))));
        double logLikelihood = ((Number) fit.get("logLikelihood")).doubleValue();
        assertClose("log-likelihood", logLikelihood, oracle.logLikelihood(), 1e-9);
        assertClose("states", matrix(fit.get("states")).data, Arrays.copyOfRange(oracle.means(), 2, 18), 1e-9);
        assertThat(vector(fit.get("trace"))).hasSize(7).isSorted().endsWith(logLikelihood);
        assertThat(fit)
                .containsEntry("step", 10.0)
                .containsEntry("stop", "max_iterations")
                .containsEntry("genes", column(table, "gene"));
    }

    private static double[] vector(Object list) {
        return ((List<?>) list)
                .stream().mapToDouble(number -> ((Number) number).doubleValue()).toArray();
    }

    private static DMatrixRMaj matrix(Object rows) {
        return new DMatrixRMaj(
                ((List<?>) rows).stream().map(CommandsTest::vector).toArray(double[][]::new));
    }

    @Test
    void thePapersHankelValuesAreThoseOfTheCentredUnscaledGenes() throws IOException {
        // Centred, the genes are (-3, -1, 1, 3) and (1, -1, -1, 1), so Gamma_1 = ((5, -5), (5, -1)) / 4.
        Files.writeString(folder.resolve("two.csv"), "gene,0,1,2,3\na,7,9,11,13\nb,1.5,-0.5,-0.5,1.5\n");

        String table = run("dimension @two.csv --method paper --transform none");

        assertClose(
                "values",
                numbers(table, "singular_value"),
                new double[] {(Math.sqrt(116) + 6) / 8, (Math.sqrt(116) - 6) / 8},
                1e-12);
        assertThat(column(table, "selected")).containsExactly("1", "0");
    }

    @ParameterizedTest
    @ValueSource(strings = {"paper", "default"})
    void threadsAndVectorsChangeNoByte(String method) throws Exception {
        save("course.tsv", "simulate --scenario modules --genes 1501 --times 0,2,4:1:16 --missing 0.02");
        String command = "rank @course.tsv --partition-size 300 --partitionings 2 --method " + method + " --threads ";
        Process scalar = inAnotherJvm(command + 2, "-XX:TieredStopAtLevel=1");

        String expected = run(command + 1);

        assertThat(run(command + 2)).isEqualTo(expected);
        assertThat(new String(scalar.getInputStream().readAllBytes(), UTF_8)).isEqualTo(expected);
        assertThat(new String(scalar.getErrorStream().readAllBytes(), UTF_8)).contains("scalar code");
        assertThat(run(command + "2 --seed 2")).isNotEqualTo(expected);
    }

    @ParameterizedTest
    @EnabledOnOs(architectures = {"amd64", "x86_64"})
    @ValueSource(strings = {"-XX:UseAVX=1", "-XX:-UseFMA"})
    void vectorsChangeNoByteOnOlderProcessors(String processor) throws Exception {
        save("course.tsv", "simulate --scenario modules --genes 300 --time-points 12 --missing 0.02");
        String command = "rank @course.tsv --partitionings 1";
        Process scalar = inAnotherJvm(command, processor, "-XX:TieredStopAtLevel=1");
        Process vector = inAnotherJvm(command, processor, "--add-modules=jdk.incubator.vector");

        String expected = new String(scalar.getInputStream().readAllBytes(), UTF_8);

        assertThat(expected).hasLineCount(301);
        assertThat(new String(vector.getInputStream().readAllBytes(), UTF_8)).isEqualTo(expected);
        assertThat(new String(vector.getErrorStream().readAllBytes(), UTF_8)).contains("-bit vectors");
    }

    private Process inAnotherJvm(String command, String... options) throws IOException {
        List<String> line =
                new ArrayList<>(List.of(ProcessHandle.current().info().command().orElseThrow()));
        line.addAll(List.of(options));
        line.addAll(List.of("-cp", System.getProperty("java.class.path"), Kmrank.class.getName()));
        line.addAll(List.of(words(command)));
        return new ProcessBuilder(line).start();
    }

    @Test
    void unusableGenesComeLastWithTheirReasons() throws IOException {
        Files.writeString(
                folder.resolve("few.csv"),
                "id,0,1,2,3,4\nflat,2.5,2.5,2.5,2.5,2.5\nup,0.1,1.2,2,3.3,4\nnone,,,,,\none,NA,1.5,,,\nodd,0.3,-2,0.4,1,0\n");

        String table = run("rank @few.csv --method paper");

        assertThat(column(table, "status")).containsExactly("ok", "ok", "constant", "no_values", "too_few_values");
        assertThat(column(table, "rank")).containsExactly("1", "2", "NA", "NA", "NA");
        assertThat(column(table, "p")).containsOnly("NA");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            rank @absent.tsv | absent.tsv
            rank @course.tsv --dimension 6 | less than the number of times, 6
            fit @course.tsv --dimension 9 | less than the number of times, 6
            rank @course.tsv --dimension 0 | at least 1
            rank @course.tsv --dimension many | auto or a whole number
            rank @course.tsv --restarts 0 | --restarts
            rank @course.tsv --threads 0 | --threads
            rank @course.tsv --tolerance -1 | --tolerance
            dimension @course.tsv --lag 4 | at most 3
            rank @course.tsv --period 9..3 | LOW <= HIGH
            rank @course.tsv --period 100..200 | over twice as long
            rank @night.csv | pass midnight
            rank @course.tsv --period 0.5..1 | shorter than two steps
            rank @course.tsv --period 3..4 --method paper | default method
            rank @course.tsv --columns ^[012]$ | at least 4
            rank @flat.csv | no usable gene
            simulate --genes 5 --regulated 6 | --regulated
            simulate --genes 2000000000 | memory
            simulate --shared-noise 1 | --shared-noise
            simulate --subjects 2 --replicates 2 | either
            simulate --subject-course 1 | need --subjects
            simulate --differing 3 | need --conditions 2
            simulate --conditions 2 --differing 1001 | --differing
            power --sets 1 | --sets
            """)
    void badInputGetsOneSentence(String commandLine, String cause) throws IOException {
        save("course.tsv", "simulate --genes 10 --time-points 6");
        Files.writeString(folder.resolve("night.csv"), "id,12:00,16:00,20:00,00:00,04:00\na,0.5,1.5,2.5,1.5,-1\n");
        Files.writeString(folder.resolve("flat.csv"), "id,0,1,2,3\na,1.5,1.5,1.5,1.5\n");

        Run run = attempt(commandLine);

        assertThat(run.status).isEqualTo(2);
        assertThat(run.out).isEmpty();
        assertThat(run.err).hasLineCount(1).contains(cause);
    }

    @Test
    void cudaIsARequirementAndAutoAPreference() throws IOException {
        assumeTrue(column(run("devices"), "status").contains("unavailable"), "This machine has a card.");
        save("course.tsv", "simulate --genes 10 --time-points 6");

        Run required = attempt("rank @course.tsv --backend cuda");

        assertThat(required.status).isEqualTo(3);
        assertThat(required.out).isEmpty();
        assertThat(required.err).contains(column(run("devices"), "detail").getLast());
        assertThat(attempt("rank @course.tsv --max-iterations 900 --tolerance 0 --restarts 1").err)
                .contains("cpu");
    }

    @Test
    void powerRisesWithTheNumberOfTimes() {
        String table = run(
                "power --scenario sparse --genes 200 --time-points 8,40 --shared-noise 0 --sets 4 --partitionings 1");

        assertThat(numbers(table, "times")).containsExactly(8, 40);
        assertThat(numbers(table, "goodness")[1]).isGreaterThan(numbers(table, "goodness")[0] + 0.2);
        assertThat(Arrays.stream(numbers(table, "se"))).allMatch(error -> error > 0 && error < 0.2);
    }

    @Test
    void thePapersYeastSeriesIsRankedWhole() {
        assertThat(column(
                        run("rank " + PublicData.file("genomes/spellman1998.tsv") + " --columns ^cdc15 --method paper"),
                        "gene"))
                .hasSize(6178)
                .doesNotHaveDuplicates();
    }

    @Test
    void yeastGivesItsCycleItsArtefactAndItsKnownGenes() throws IOException {
        run("rank " + PublicData.file("genomes/spellman1998.tsv") + " -o @out");

        String regulators = Files.readString(folder.resolve("out/regulators.tsv"));
        int cdc15 = column(regulators, "series").indexOf("cdc15");
        assertThat(numbers(regulators, "period")[cdc15]).isCloseTo(115, withinPercentage(12));
        assertThat(regulators).containsPattern("cdc15\t\\d+\tartefact");
        assertThat(numbers(
                        run("evaluate @out/ranking.tsv --truth " + PublicData.file("known/yeast-cycle-B1.txt")),
                        "goodness")[0])
                .isGreaterThan(0.83);
    }
}
