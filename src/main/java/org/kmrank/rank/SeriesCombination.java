package org.kmrank.rank;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.kmrank.data.GeneStatus;
import org.kmrank.data.Sample;
import org.kmrank.data.Tasks;
import org.kmrank.stats.CombinedP;
import org.kmrank.stats.FalseDiscovery;
import org.kmrank.stats.Ranks;

/** One ranking from those of several series: of the genes that are regulated in any of them. */
final class SeriesCombination {
    private SeriesCombination() {}

    static List<GeneScore> of(List<SeriesRanking> series, Tasks tasks) {
        int rows = series.getFirst().genes().size();
        double[][] merits = new double[series.size()][];
        tasks.run(merits.length, s -> merits[s] = merits(series.get(s).genes()));
        ToDoubleFunction<double[]> combine = areIndependent(series) ? CombinedP::fisher : CombinedP::simes;
        double[] p = new double[rows];
        tasks.forEachIndex(rows, row -> p[row] = combine.applyAsDouble(across(series, row, GeneScore::p)));
        double[] q = FalseDiscovery.q(p);
        GeneScore[] genes = new GeneScore[rows];
        tasks.forEachIndex(rows, row -> {
            GeneScore first = series.getFirst().genes().get(row);
            double score = 0;
            boolean isScored = false;
            for (int s = 0; s < merits.length; s++) {
                score += merits[s][row] / merits.length;
                isScored |= series.get(s).genes().get(row).status() == GeneStatus.OK;
            }
            genes[row] = isScored
                    ? new GeneScore(
                            first.gene(),
                            score,
                            mean(across(series, row, GeneScore::regulation)),
                            mean(across(series, row, GeneScore::variance)),
                            p[row],
                            q[row],
                            GeneStatus.OK)
                    : first;
        });
        return List.of(genes);
    }

    /**
     * Scores of different series have no common scale, and p would let the longest series decide alone. So a gene in the
     * top share u of a series gets u^(-1/2) from it, with u = 1/2 if it was set aside. In the mean of those, one series near the
     * top outweighs several in the middle.
     */
    private static double[] merits(List<GeneScore> genes) {
        double[] own = genes.stream().mapToDouble(GeneScore::score).toArray();
        double[] ranks = Ranks.of(own);
        long ranked = Arrays.stream(own).filter(value -> !Double.isNaN(value)).count();
        Arrays.setAll(ranks, row -> Math.sqrt(Double.isNaN(own[row]) ? 2 : ranked / ranks[row]));
        return ranks;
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
        double[] figures = new double[series.size()];
        Arrays.setAll(figures, s -> figure.applyAsDouble(series.get(s).genes().get(row)));
        return figures;
    }

    private static double mean(double[] values) {
        double sum = 0;
        int given = 0;
        for (double value : values) {
            sum += Double.isNaN(value) ? 0 : value;
            given += Double.isNaN(value) ? 0 : 1;
        }
        return sum / given;
    }
}
