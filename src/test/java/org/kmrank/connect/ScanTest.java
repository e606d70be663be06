package org.kmrank.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.kmrank.connect.Genes.connectivity;
import static org.kmrank.connect.Genes.pair;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kmrank.PublicData;
import org.kmrank.api.Experiments;
import org.kmrank.connect.ConnectSettings.Scaling;
import org.kmrank.data.Experiment;
import org.kmrank.data.Sampling;
import org.kmrank.data.Series;
import org.kmrank.data.Tasks;
import org.kmrank.engine.PairScanner;
import org.kmrank.engine.Problem;
import org.kmrank.engine.Workers;
import org.kmrank.engine.cpu.CpuBackend;

/** All pairs. */
class ScanTest {
    private static final Connectivity CONNECTIVITY = connectivity(ConnectSettings.DEFAULT);

    private static GenePair names(Edge edge) {
        return new GenePair(edge.link().source().gene(), edge.link().target().gene());
    }

    private static List<Object> figures(Link link) {
        return List.of(link.source().gene(), link.target().gene(), link.statistic(), link.drift());
    }

    private static Genes mixed(int T, int longestGap, int replicates, double missing) {
        Genes genes = new Genes(Problem.sampling(T, longestGap, replicates, new Random(T)), T)
                .addNoise(25, 0.95)
                .addNoise(25, 0);
        IntStream.range(20, 30).forEach(source -> genes.addFlipping(source, Math.pow(2, 22 - source)));
        return genes.lose(missing);
    }

    @Test
    void plantedFlipsAreFoundAmongTwoThousandGenesWithOutliers() {
        Genes genes = new Genes(Sampling.even(60), 21).addNoise(1990, 0.5);
        IntStream.range(0, 10).forEach(source -> genes.addFlipping(source, 0.3));
        IntStream.range(100, 200).forEach(gene -> genes.rows.get(gene)[genes.random.nextInt(60)] += 10);

        Network network = CONNECTIVITY.scan(genes.experiment(), 100);

        List<GenePair> called = new ArrayList<>(network.edges().stream()
                .filter(edge -> edge.q() < 0.05)
                .map(ScanTest::names)
                .toList());
        assertThat(IntStream.range(0, 10).filter(i -> called.remove(pair(i, 1990 + i))))
                .hasSizeGreaterThanOrEqualTo(9);
        IntStream.range(0, 10).forEach(i -> called.remove(pair(1990 + i, i)));
        assertThat(called).hasSizeLessThanOrEqualTo(3);
        assertThat(network.pairsTried()).isEqualTo(2000 * 1999);
    }

    @ParameterizedTest
    @CsvSource({"0, 1, 1, 0", "0.6, 4, 1, 0.1", "0.6, 1, 3, 0"})
    void inPureNoisePIsUniformAndNextToNothingIsCalled(double rho, int longestGap, int replicates, double missing) {
        Genes genes = new Genes(Problem.sampling(16, longestGap, replicates, new Random(22)), 22)
                .addNoise(120, rho)
                .lose(missing);

        Network network = CONNECTIVITY.scan(genes.experiment(), 1500);

        assertThat(network.edges().stream().filter(edge -> edge.p() < 0.05).count() / (double) network.pairsTried())
                .isBetween(0.03, 0.07);
        assertThat(network.edges().stream().filter(edge -> edge.q() < 0.05)).hasSizeLessThanOrEqualTo(1);
        assertThat(network.edges())
                .isSortedAccordingTo(Comparator.comparingDouble(Edge::p))
                .isSortedAccordingTo(Comparator.comparingDouble(Edge::q))
                .allMatch(edge -> edge.q() >= edge.p());
    }

    @ParameterizedTest
    @CsvSource({
        // times, longest gap, most replicates, share missing, top, scaling, drift
        "24, 2, 1, 0.1, 30, TAME_AND_STANDARDISE,",
        "60, 1, 1, 0, 200, STANDARDISE,",
        "7, 40, 3, 0.02, 1, NONE,",
        "12, 1, 1, 0, 5000, TAME_AND_STANDARDISE,",
        "30, 1, 1, 0.05, 900, NONE, 5"
    })
    void theTopPairsAreThoseOfFittingEachPairByItself(
            int T, int longestGap, int replicates, double missing, int top, Scaling scaling, Double drift) {
        Genes genes = mixed(T, longestGap, replicates, missing);
        ConnectSettings settings = drift == null ? Genes.settings(scaling) : Genes.settings(scaling, drift);
        Series series = genes.series("");
        LinkFitter fitter = new LinkFitter(series, settings.drift());
        List<Profile> profiles = Profile.of(series, IntStream.range(0, 60).toArray(), scaling, Tasks.IN_TURN);
        List<Link> each = profiles.stream()
                .flatMap(source -> profiles.stream()
                        .filter(target -> !target.equals(source))
                        .map(target -> fitter.fit(source, target)))
                .sorted(Comparator.comparingDouble(Link::statistic).reversed())
                .limit(top)
                .toList();

        Network network = connectivity(settings).scan(genes.experiment(), top);

        assertThat(network.edges().stream().map(edge -> figures(edge.link())))
                .isEqualTo(each.stream().map(ScanTest::figures).toList());
    }

    @ParameterizedTest
    @CsvSource({"6, 1, 1, 0", "24, 2, 1, 0.2", "8, 100, 4, 0", "200, 1, 1, 0"})
    void theCoarseScanFallsShortByNoMoreThanIsAllowedFor(int T, int longestGap, int replicates, double missing) {
        Series series = mixed(T, longestGap, replicates, missing).series("");
        LinkFitter fitter = new LinkFitter(series, ConnectSettings.DEFAULT.drift());
        List<Profile> genes = Profile.of(series, series.usableRows(), Scaling.STANDARDISE, Tasks.IN_TURN);
        double[] values = Rows.join(genes.stream().map(Profile::values).toList());

        try (PairScanner scanner = new CpuBackend(Workers.all()).load(fitter.coarseScan(values))) {
            assertThat(scanner.scan(values, 0).stream()
                            .mapToDouble(hit -> fitter.fit(genes.get(hit.source()), genes.get(hit.target()))
                                            .statistic()
                                    - hit.statistic()))
                    .isNotEmpty()
                    .allMatch(shortfall -> shortfall > -1e-5 && shortfall < LinkFitter.COARSE_SHORTFALL);
        }
    }

    /** Spellman's genes mostly lack cells, and Hughes's are complete. */
    @ParameterizedTest
    @CsvSource({"spellman1998.tsv, 1", "hughes2009.tsv, 0"})
    void theScreenLosesNoPairOfRealGenes(String file, int place) {
        Series series =
                Experiments.read(PublicData.file("genomes/" + file)).series().get(place);
        LinkFitter fitter = new LinkFitter(series, ConnectSettings.DEFAULT.drift());
        int[] rows = Arrays.copyOf(series.usableRows(), 600);
        double[] values = Rows.join(Profile.of(series, rows, Scaling.STANDARDISE, Tasks.IN_TURN).stream()
                .map(Profile::values)
                .toList());
        double[] sources = Arrays.copyOf(values, values.length / 10);

        try (PairScanner scanner = new CpuBackend(Workers.all()).load(fitter.fineScan(values))) {
            List<PairScanner.Hit> all = scanner.scan(sources, Double.NEGATIVE_INFINITY);
            double[] sorted = all.stream()
                    .mapToDouble(PairScanner.Hit::statistic)
                    .sorted()
                    .toArray();
            for (int kept = 1; kept < sorted.length; kept *= 2) {
                double floor = sorted[sorted.length - kept];
                assertThat(scanner.scan(sources, floor))
                        .hasSizeGreaterThanOrEqualTo(kept)
                        .isEqualTo(all.stream()
                                .filter(hit -> hit.statistic() >= floor)
                                .toList());
            }
        }
    }

    @Test
    void theNumberOfThreadsChangesNothing() {
        Experiment experiment = mixed(15, 2, 1, 0.05).experiment();

        List<?> results = IntStream.of(1, 3)
                .mapToObj(Workers::new)
                .map(workers -> new Connectivity(ConnectSettings.DEFAULT, new CpuBackend(workers), workers)
                        .scan(experiment, 50).edges().stream()
                                .map(edge -> List.of(figures(edge.link()), edge.p(), edge.q()))
                                .toList())
                .toList();

        assertThat(results.getFirst()).isEqualTo(results.getLast());
    }

    @Test
    void progressRisesToOneAndCanCancel() {
        Experiment experiment = new Genes(Sampling.even(8), 23).addNoise(100, 0).experiment();
        List<Double> shares = new ArrayList<>();
        Workers workers = Workers.all();

        new Connectivity(ConnectSettings.DEFAULT, new CpuBackend(workers), workers, shares::add).scan(experiment, 5);

        assertThat(shares).hasSizeGreaterThan(5).isSorted().endsWith(1.0);
        Connectivity cancelling = new Connectivity(ConnectSettings.DEFAULT, new CpuBackend(workers), workers, _ -> {
            throw new CancellationException();
        });
        assertThatThrownBy(() -> cancelling.scan(experiment, 5)).isInstanceOf(CancellationException.class);
    }

    @Test
    void genesThatCannotTakePartAreNamed() {
        Genes genes = new Genes(Sampling.even(8), 24).addNoise(4, 0);
        genes.rows.add(new double[] {1, 1, 1, 1, 1, 1, 1, 1});
        genes.rows.add(new double[] {0, 0, 0, 0, 0, 0, 0, 5});

        Network network = CONNECTIVITY.scan(genes.experiment(), List.of("G0", "g1", "g1", "g3", "g4", "g5", "g9"), 99);

        assertThat(network.edges()).hasSize(6);
        assertThat(String.join("\n", network.notes()))
                .containsPattern("lacks 1 gene.*g9")
                .containsPattern("set aside.*g4")
                .containsPattern("cells equal.*g5");
    }
}
