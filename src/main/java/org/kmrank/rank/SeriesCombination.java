package org.kmrank.rank;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.kmrank.data.GeneStatus;
import org.kmrank.data.Sample;
import org.kmrank.stats.CombinedP;
import org.kmrank.stats.FalseDiscovery;
import org.kmrank.stats.Ranks;

/** One ranking from those of several series: of the genes that are regulated in any of them. */
final class SeriesCombination {
    private SeriesCombination() {}

    static List<GeneScore> of(List<SeriesRanking> series) {
        double[] score = scores(series);
        ToDoubleFunction<double[]> combine = areIndependent(series) ? CombinedP::fisher : CombinedP::simes;
        double[] p = IntStream.range(0, score.length)
                .mapToDouble(row -> combine.applyAsDouble(across(series, row, GeneScore::p)))
                .toArray();
        double[] q = FalseDiscovery.q(p);
        List<GeneScore> first = series.getFirst().genes();
        return IntStream.range(0, score.length)
                .mapToObj(row ->
                        series.stream().noneMatch(one -> one.genes().get(row).status() == GeneStatus.OK)
                                ? first.get(row)
                                : new GeneScore(
                                        first.get(row).gene(),
                                        score[row],
                                        mean(across(series, row, GeneScore::regulation)),
                                        mean(across(series, row, GeneScore::variance)),
                                        p[row],
                                        q[row],
                                        GeneStatus.OK))
                .toList();
    }

    /**
     * Scores of different series have no common scale, and p would let the longest series decide alone. So a gene in the
     * top share u of a series gets u^(-1/2) from it, with u = 1/2 if it was set aside. In the mean of those, one series near the
     * top outweighs several in the middle.
     */
    private static double[] scores(List<SeriesRanking> series) {
        double[] score = new double[series.getFirst().genes().size()];
        for (SeriesRanking one : series) {
            double[] own = one.genes().stream().mapToDouble(GeneScore::score).toArray();
            double[] ranks = Ranks.of(own);
            long ranked =
                    Arrays.stream(own).filter(value -> !Double.isNaN(value)).count();
            for (int row = 0; row < score.length; row++) {
                score[row] += Math.sqrt(Double.isNaN(own[row]) ? 2 : ranked / ranks[row]) / series.size();
            }
        }
        return score;
    }

    /** Whether no sample and no subject is in two series. */
    static boolean areIndependent(List<SeriesRanking> series) {
        return Stream.<Function<Sample, String>>of(Sample::name, Sample::subject)
                .allMatch(label -> {
                    List<String> ofEach = series.stream()
                            .flatMap(one -> one.series().course().sampling().samples().stream()
                                    .map(label)
                                    .filter(text -> !text.isEmpty())
                                    .distinct())
                            .toList();
                    return Set.copyOf(ofEach).size() == ofEach.size();
                });
    }

    private static double[] across(List<SeriesRanking> series, int row, ToDoubleFunction<GeneScore> figure) {
        return series.stream()
                .map(one -> one.genes().get(row))
                .mapToDouble(figure)
                .toArray();
    }

    private static double mean(double[] values) {
        return Arrays.stream(values)
                .filter(value -> !Double.isNaN(value))
                .average()
                .orElse(Double.NaN);
    }
}
