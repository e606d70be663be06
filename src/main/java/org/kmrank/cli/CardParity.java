package org.kmrank.cli;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.kmrank.api.Analyser;
import org.kmrank.compare.CompareSettings;
import org.kmrank.connect.ConnectSettings;
import org.kmrank.data.Experiment;
import org.kmrank.data.Sampling;
import org.kmrank.data.Series;
import org.kmrank.engine.Innovation;
import org.kmrank.model.Fit;
import org.kmrank.rank.FittedCurves;
import org.kmrank.rank.PeriodBand;
import org.kmrank.rank.RankSettings;
import org.kmrank.rank.Ranking;
import org.kmrank.simulate.Scenario;
import org.kmrank.simulate.Simulation;
import org.kmrank.simulate.Treatment;

/** Small analyses that between them take every kernel. Here all their numbers are compared, and not a sample. */
final class CardParity {
    /** Uneven times magnify rounding, so this is wider than the 1e-8 that single steps keep. */
    static final double TOLERANCE = 1e-6;

    private static final int ITERATIONS = 10;
    private static final int DENSE_GENES = 60;

    private CardParity() {}

    /** By the name of its kind of work. */
    static Map<String, Function<Analyser, DoubleStream>> works(int genes) {
        Sampling uneven = Sampling.of(0, 0, 1, 1, 2, 2, 4, 4, 6, 6, 9, 9, 12, 12);
        Simulation ragged = new Simulation(Scenario.MODULES, genes, genes / 5, uneven, 0.03);
        Experiment complete = Simulation.of(Scenario.MODULES, genes, 16).draw(1).experiment();
        Experiment incomplete = ragged.draw(2).experiment();
        Experiment treated = ragged.with(new Treatment(genes / 10, Treatment.Difference.SHAPE, 2))
                .draw(3)
                .experiment();
        Series few = Simulation.of(Scenario.MODULES, DENSE_GENES, 16)
                .draw(4)
                .experiment()
                .only();
        RankSettings usual = RankSettings.builder().build();

        Map<String, Function<Analyser, DoubleStream>> works = new LinkedHashMap<>();
        works.put(
                "Hankel values",
                on -> Arrays.stream(on.dimension(complete.only(), usual).values()));
        works.put("fits", on -> fit(on, complete.only(), Innovation.WOODBURY));
        works.put("fits, uneven times and missing cells", on -> fit(on, incomplete.only(), Innovation.WOODBURY));
        works.put("fits, dense", on -> fit(on, few, Innovation.DENSE));
        works.put("scores, p and curves", on -> numbers(on.rank(complete, usual)));
        works.put("the same, uneven times and missing cells", on -> numbers(on.rank(incomplete, usual)));
        works.put(
                "rhythms",
                on -> numbers(on.rank(
                        complete,
                        RankSettings.builder().period(new PeriodBand(6, 10)).build())));
        works.put(
                "differences",
                on -> on.compare(treated, CompareSettings.builder().build()).genes().stream()
                        .flatMapToDouble(gene -> DoubleStream.of(gene.score(), gene.p(), gene.difference())));
        works.put("pairs", on -> pairs(on, complete));
        works.put("pairs, uneven times and missing cells", on -> pairs(on, incomplete));
        return works;
    }

    private static DoubleStream fit(Analyser on, Series series, Innovation innovation) {
        RankSettings settings = RankSettings.builder()
                .dimension(3)
                .restarts(1)
                .tolerance(0)
                .maxIterations(ITERATIONS)
                .innovation(innovation)
                .build();
        Fit fit = on.fit(series, settings).fit();
        return Stream.of(
                        fit.trace(),
                        fit.states().data,
                        fit.model().G().data,
                        fit.model().R())
                .flatMapToDouble(Arrays::stream);
    }

    private static DoubleStream numbers(Ranking ranking) {
        FittedCurves curves = ranking.series().getFirst().curves();
        return IntStream.range(0, ranking.genes().size())
                .boxed()
                .flatMap(row -> Stream.of(
                        new double[] {
                            ranking.genes().get(row).score(),
                            Math.log(ranking.genes().get(row).p())
                        },
                        curves.fitted(row),
                        curves.se(row)))
                .flatMapToDouble(Arrays::stream);
    }

    private static DoubleStream pairs(Analyser on, Experiment experiment) {
        return on.connectAll(experiment, experiment.genes(), 100, ConnectSettings.DEFAULT).edges().stream()
                .flatMapToDouble(edge -> DoubleStream.of(edge.link().statistic(), Math.log(edge.p())));
    }

    /** The largest, as a share of the processor's number or of 1; NaN if one side alone has a NaN. */
    static double difference(double[] ofCard, double[] ofCpu) {
        if (ofCard.length != ofCpu.length) {
            return Double.NaN;
        }
        return IntStream.range(0, ofCpu.length)
                .filter(i -> Double.compare(ofCard[i], ofCpu[i]) != 0)
                .mapToDouble(i -> Math.abs(ofCard[i] - ofCpu[i]) / Math.max(1, Math.abs(ofCpu[i])))
                .reduce(0, Math::max);
    }
}
