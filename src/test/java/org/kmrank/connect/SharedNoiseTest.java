package org.kmrank.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.kmrank.connect.Genes.connectivity;
import static org.kmrank.connect.Genes.pair;
import static org.kmrank.engine.Closeness.assertClose;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import org.ejml.simple.SimpleMatrix;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kmrank.connect.ConnectSettings.Scaling;
import org.kmrank.data.Experiment;
import org.kmrank.data.Sample;
import org.kmrank.data.Sampling;

/** What the samples share must not pass for a change of link. */
class SharedNoiseTest {
    private static final Connectivity CONNECTIVITY = connectivity(ConnectSettings.DEFAULT);
    private static final int GENES = 100;
    private static final int SETS = 10;

    /** Three donors at eight times, in two batches that are neither early and late nor balanced. */
    private static final Sampling DONORS = Sampling.of(IntStream.range(0, 24)
            .mapToObj(s -> new Sample("", Math.floorDiv(s, 3), "", "d" + s % 3, List.of(s < 9 || s > 21 ? "a" : "b")))
            .toList());

    private static void assertCalibrated(LongFunction<Genes> simulation) {
        List<GenePair> pairs = IntStream.range(0, GENES / 2)
                .mapToObj(i -> pair(2 * i, 2 * i + 1))
                .toList();
        long small = 0;
        int scansWithACall = 0;
        for (int seed = 1; seed <= SETS; seed++) {
            Experiment experiment = simulation.apply(seed).experiment();
            small += CONNECTIVITY.pairs(experiment, pairs).edges().stream()
                    .filter(edge -> edge.p() < 0.05)
                    .count();
            scansWithACall +=
                    CONNECTIVITY.scan(experiment, 100).edges().getFirst().q() < 0.05 ? 1 : 0;
        }

        assertThat(small / (double) (SETS * pairs.size())).isBetween(0.005, 0.07);
        assertThat(scansWithACall).isLessThanOrEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({
        // autocorrelation, the step from one noisy sample to the next, shared patterns
        "0, 7, 0",
        "0, 1, 3",
        "0.6, 1, 0",
        "0.6, 7, 3"
    })
    void noisySamplesAndSharedNoiseAreNoChange(double rho, int step, int patterns) {
        assertCalibrated(seed -> {
            Genes genes = new Genes(Sampling.even(30), seed).addNoise(GENES, rho);
            IntStream.range(0, patterns).forEach(_ -> genes.share(genes.noise(0)));
            return genes.scaleSamples(s -> s % step == 0 && s / step < 4 ? 3 : 1);
        });
    }

    private static Genes withLevels(Genes genes) {
        for (String group : List.of("d0", "d1", "a")) {
            genes.share(membership(group));
            genes.share(
                    Arrays.stream(membership(group)).map(member -> 9 * member).toArray());
        }
        return genes;
    }

    private static double[] membership(String group) {
        return DONORS.samples().stream()
                .mapToDouble(sample ->
                        sample.subject().equals(group) || sample.batches().contains(group) ? 1 : 0)
                .toArray();
    }

    @Test
    void subjectsAndBatchesAreNoChange() {
        assertCalibrated(
                seed -> withLevels(new Genes(DONORS, seed).addNoise(GENES, 0.5)).lose(0.03));
    }

    @Test
    void aFlipIsFoundWhateverTheLevels() {
        Genes genes = new Genes(DONORS, 3).addNoise(1, 0).addFlipping(0, 0.1).lose(0.05);
        Edge plain = genes.fit(ConnectSettings.DEFAULT, 0, 1);

        Edge edge = withLevels(genes).fit(ConnectSettings.DEFAULT, 0, 1);

        assertClose(
                "beta",
                edge.link().trajectory().beta(),
                plain.link().trajectory().beta(),
                1e-6);
        assertThat(edge.p()).isLessThan(0.05).isCloseTo(plain.p(), withinPercentage(50));
    }

    @Test
    void aConstantLinkIsTheRegressionWithALevelForEachGroup() {
        Genes genes = withLevels(new Genes(DONORS, 4).addNoise(1, 0).addTarget(0, _ -> 2, 1, 0));
        SimpleMatrix X = new SimpleMatrix(new double[][] {
                    genes.rows.getFirst(), membership("d0"), membership("d1"), membership("d2"), membership("a")
                })
                .transpose();
        SimpleMatrix y = new SimpleMatrix(genes.rows.getLast());
        SimpleMatrix b = X.solve(y);
        // As in the paper, the mean costs no degree of freedom.
        double s = y.minus(X.mult(b)).normF() / Math.sqrt(24 - 4);
        double se = s * Math.sqrt(X.transpose().mult(X).invert().get(0, 0));

        Trajectory fitted =
                genes.fit(Genes.settings(Scaling.STANDARDISE, 0), 0, 1).link().trajectory();

        assertClose("t", fitted.beta()[0] / fitted.se()[0], b.get(0) / se, 1e-9);
    }

    @Test
    void aGeneThatOnlyTellsTheDonorsApartIsLeftOut() {
        Genes genes = new Genes(DONORS, 5).addNoise(2, 0);
        genes.rows.add(
                IntStream.range(0, 24).mapToDouble(s -> 5 + 0.1 * (s % 3)).toArray());

        Network network = CONNECTIVITY.scan(genes.experiment(), 10);

        assertThat(network.edges()).hasSize(2);
        assertThat(network.notes()).anyMatch(note -> note.matches("Left out 1 gene.*g2."));
    }

    @Test
    void aSeriesWhoseLevelsLeaveTooFewSamplesIsRefused() {
        List<Sample> samples = new ArrayList<>();
        IntStream.range(0, 4).forEach(s -> samples.add(new Sample("", s, "", "d" + s % 2, List.of())));
        Experiment experiment =
                new Genes(Sampling.of(samples), 6).addNoise(5, 0).experiment();

        assertThatThrownBy(() -> CONNECTIVITY.scan(experiment, 5))
                .hasMessageContaining("4 samples, and a link needs at least 5");
    }
}
