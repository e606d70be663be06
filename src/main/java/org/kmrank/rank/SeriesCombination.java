package org.kmrank.rank;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.kmrank.data.GeneStatus;
import org.kmrank.data.ListView;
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
        double[] score = new double[rows];
        double[] regulation = new double[rows];
        double[] variance = new double[rows];
        double[] p = new double[rows];
        tasks.forEachStretch(rows, (from, to) -> {
            double[] ofSeries = new double[merits.length];
            for (int row = from; row < to; row++) {
                int scored = 0;
                for (int s = 0; s < merits.length; s++) {
                    GeneScore gene = series.get(s).genes().get(row);
                    score[row] += merits[s][row] / merits.length;
                    ofSeries[s] = gene.p();
                    if (gene.status() == GeneStatus.OK) {
                        regulation[row] += gene.regulation();
                        variance[row] += gene.variance();
                        scored++;
                    }
                }
                score[row] = scored > 0 ? score[row] : Double.NaN;
                regulation[row] /= scored;
                variance[row] /= scored;
                p[row] = combine.applyAsDouble(ofSeries);
            }
        });
        double[] q = FalseDiscovery.q(p);
        List<GeneScore> first = series.getFirst().genes();
        return new ListView<>(
                rows,
                row -> Double.isNaN(score[row])
                        ? first.get(row)
                        : new GeneScore(
                                first.get(row).gene(),
                                score[row],
                                regulation[row],
                                variance[row],
                                p[row],
                                q[row],
                                GeneStatus.OK));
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
}
