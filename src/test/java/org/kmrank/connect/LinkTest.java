package org.kmrank.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.kmrank.connect.Genes.settings;
import static org.kmrank.engine.Closeness.assertClose;

import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.kmrank.connect.ConnectSettings.Scaling;
import org.kmrank.data.Sampling;
import org.kmrank.data.Series;
import org.kmrank.data.Tasks;
import org.kmrank.engine.DenseLink;
import org.kmrank.engine.Problem;
import org.kmrank.stats.Winsorising;

/** One pair's fit. */
class LinkTest {
    private static final double EXACT = 1e-9;

    /** The median gap is 10. */
    private static final Sampling UNEVEN = Sampling.of(5, 5, 10, 20, 30, 30, 30, 40, 75, 85, 86, 96, 200, 210);

    private static final double[] CLOCK = {0, 0, 0.5, 1.5, 2.5, 2.5, 2.5, 3.5, 7, 8, 8.1, 9.1, 19.5, 20.5};

    private static Link link(Genes genes, Scaling scaling, OptionalDouble drift) {
        Series series = genes.series("");
        List<Profile> pair = Profile.of(series, new int[] {0, 1}, scaling, Tasks.IN_TURN);
        return new LinkFitter(series, drift).fit(pair.getFirst(), pair.getLast());
    }

    private static DenseLink dense(Link link, double drift) {
        return new DenseLink(CLOCK, link.source().values(), link.target().values(), drift);
    }

    @Property(tries = 60, seed = "1")
    void equalsTheDenseFormulasOnUnevenTimesWithGapsAndReplicates(
            @ForAll long seed, @ForAll Scaling scaling, @ForAll @IntRange(min = -4, max = 2) int exponent) {
        Genes genes = new Genes(UNEVEN, seed).addNoise(1, 0.9).addFlipping(0, 0.5);
        genes.rows.get(0)[0] = 0;
        genes.rows.get(0)[genes.random.nextInt(14)] = Double.NaN;
        genes.rows.get(1)[genes.random.nextInt(14)] = Double.NaN;
        double drift = Math.pow(10, exponent);

        Link link = link(genes, scaling, OptionalDouble.of(drift));

        DenseLink dense = dense(link, drift);
        double[] times = Arrays.stream(CLOCK).distinct().toArray();
        assertClose(
                "beta",
                link.trajectory().beta(),
                Arrays.stream(times).map(dense::beta).toArray(),
                EXACT);
        assertClose(
                "se",
                link.trajectory().se(),
                Arrays.stream(times).map(dense::se).toArray(),
                EXACT);
        Regression regression = new Regression(
                Timeline.of(UNEVEN), link.source().values(), link.target().values());
        assertThat(regression.deviance(drift)).isCloseTo(dense.deviance(), within(EXACT));
        assertThat(link.statistic()).isCloseTo(dense(link, 0).deviance() - dense.deviance(), within(EXACT));
    }

    @Test
    void aSourceThatStartsWithinRoundingOfZeroLosesNoDigits() {
        Genes genes = new Genes(UNEVEN, 8).addNoise(1, 0.9).addFlipping(0, 0.5);
        genes.rows.get(0)[0] = 1e-17;

        Link link = link(genes, Scaling.NONE, OptionalDouble.of(0.3));

        assertThat(link.statistic())
                .isCloseTo(dense(link, 0).deviance() - dense(link, 0.3).deviance(), within(EXACT));
    }

    @Property(tries = 40, seed = "2")
    void noDriftIsMoreLikelyThanTheEstimate(@ForAll long seed, @ForAll boolean flips) {
        Genes genes = new Genes(UNEVEN, seed).addNoise(1, 0.9);
        Arrays.setAll(genes.rows.get(0), s -> 30 * genes.rows.get(0)[s]);
        genes.addTarget(0, s -> flips && s > 6 ? -1 : 1, 20, 0.9);

        Link link = link(genes, Scaling.NONE, OptionalDouble.empty());

        double deviance = dense(link, link.drift()).deviance();
        assertThat(link.statistic()).isCloseTo(dense(link, 0).deviance() - deviance, within(1e-7));
        for (double drift = 1e-9; drift < 5; drift *= 1.1) {
            assertThat(dense(link, drift).deviance()).isGreaterThan(deviance - 1e-7);
        }
    }

    @Test
    void zeroDriftIsOrdinaryRegressionThroughTheOrigin() {
        Genes genes = new Genes(Sampling.even(4), 3);
        genes.rows.add(new double[] {1, 2, 3, 4});
        genes.rows.add(new double[] {2, 1, 4, 3});

        Edge edge = genes.fit(settings(Scaling.NONE, 0), 0, 1);

        double se = Math.sqrt((30 - 28.0 * 28 / 30) / 3 / 30);
        assertClose(
                "beta", edge.link().trajectory().beta(), new double[] {28. / 30, 28. / 30, 28. / 30, 28. / 30}, EXACT);
        assertClose("se", edge.link().trajectory().se(), new double[] {se, se, se, se}, EXACT);
        assertThat(edge.link().statistic()).isZero();
        assertThat(edge.p()).isOne();
    }

    @Test
    void theUnitOfTimeAndTheScaleOfAGeneChangeNothing() {
        Sampling minutes = Problem.sampling(30, 4, 2, new Random(4));
        Genes genes = new Genes(minutes, 4).addNoise(1, 0.8).addFlipping(0, 1.5).lose(0.1);
        Genes other = new Genes(
                Sampling.of(IntStream.range(0, minutes.sampleCount())
                        .mapToDouble(s -> 7 + minutes.time(minutes.timeIndex(s)) / 64)
                        .toArray()),
                0);
        genes.rows.forEach(row ->
                other.rows.add(Arrays.stream(row).map(value -> 900 + 50 * value).toArray()));

        Link link = genes.fit(ConnectSettings.DEFAULT, 0, 1).link();
        Link same = other.fit(ConnectSettings.DEFAULT, 0, 1).link();

        assertThat(link.drift()).isPositive();
        assertClose("drift", same.drift(), link.drift(), 1e-6);
        assertClose("beta", same.trajectory().beta(), link.trajectory().beta(), 1e-6);
    }

    @Test
    void aCopyOfAGeneHasAConstantLink() {
        Edge edge = new Genes(Sampling.even(12), 5)
                .addNoise(1, 0.5)
                .addTarget(0, _ -> -3, 0, 0)
                .fit(ConnectSettings.DEFAULT, 0, 1);

        assertThat(edge.p()).isOne();
        assertThat(Arrays.stream(edge.link().trajectory().beta())).allMatch(beta -> Math.abs(beta + 1) < EXACT);
    }

    @ParameterizedTest
    @ValueSource(ints = {6, 7, 8})
    void thePapersSimulationIsLinkedOnItsSinesAlone(int seed) {
        Genes genes = new Genes(Sampling.even(286), seed);
        double[] x = new double[286];
        double[] y = new double[286];
        for (int t = 0; t < 286; t++) {
            boolean isSine = t / 26 % 2 == 0;
            x[t] = isSine ? Math.sin(Math.PI * 0.04 * (t % 26)) : 0.4 * genes.random.nextGaussian();
            y[t] = isSine ? x[t] + 0.4 * genes.random.nextDouble() : 0.4 * genes.random.nextGaussian();
        }
        genes.rows.add(x);
        genes.rows.add(y);

        Edge edge = genes.fit(settings(Scaling.NONE), 0, 1);

        double[] beta = edge.link().trajectory().beta();
        assertThat(IntStream.range(0, 286)
                        .filter(t -> t / 26 % 2 == 0)
                        .mapToDouble(t -> beta[t])
                        .average()
                        .orElseThrow())
                .isBetween(0.9, 1.3);
        assertThat(IntStream.range(0, 286)
                        .filter(t -> t / 26 % 2 == 1)
                        .mapToDouble(t -> beta[t])
                        .average()
                        .orElseThrow())
                .isBetween(-0.1, 0.45);
        assertThat(edge.p()).isPositive().isLessThan(0.001);
    }

    @Test
    void anOutlierIsWinsorisedByDefaultAndLeftByThePapersMethod() {
        Genes genes = new Genes(Sampling.even(30), 7).addNoise(1, 0.5).addTarget(0, _ -> 1, 0.5, 0);
        genes.rows.get(0)[29] = 1.5;
        genes.rows.get(1)[29] = 40;

        Link tamed = genes.fit(ConnectSettings.DEFAULT, 0, 1).link();
        Link left = genes.fit(settings(Scaling.STANDARDISE), 0, 1).link();

        assertThat(tamed.target().tamedCells()).isOne();
        assertThat(left.target().tamedCells()).isZero();
        assertThat(tamed.statistic()).isLessThan(8);
        assertThat(left.statistic()).isGreaterThan(20);
    }

    @Test
    void replicatesThatAgreeAreNoOutliers() {
        double[] values = {9, 9.2, 0.1, -0.1, 0.2, 0, -0.2, 0.1, 0, -7, 0.1, -0.1};

        assertThat(Winsorising.apply(values, s -> s / 2)).isEqualTo(2);

        assertThat(values).startsWith(9, 9, 0.1);
        assertThat(values[9]).isBetween(-1.0, -0.2);
    }
}
