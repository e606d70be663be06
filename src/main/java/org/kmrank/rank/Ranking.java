package org.kmrank.rank;

import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.kmrank.data.GeneStatus;
import org.kmrank.data.Remark;
import org.kmrank.stats.FalseDiscovery;
import org.kmrank.stats.Ranks;

/**
 * The genes of an experiment, ranked.
 *
 * @param backend what computed it
 * @param genes in the input's order; for several series, their combination
 * @param order the rows of the input, best first, with the genes that were set aside last
 */
public record Ranking(
        RankSettings settings, String backend, List<SeriesRanking> series, List<GeneScore> genes, int[] order) {
    static Ranking of(RankSettings settings, String backend, List<SeriesRanking> series) {
        List<GeneScore> genes = series.size() == 1 ? series.getFirst().genes() : combine(series);
        return new Ranking(settings, backend, series, genes, Ranks.descending(scores(genes)));
    }

    /** All genes, best first. */
    public List<GeneScore> best() {
        return Arrays.stream(order).mapToObj(genes::get).toList();
    }

    /** The remarks of all series, each under its name if there are several. */
    public List<Remark> remarks() {
        return series.stream()
                .flatMap(one -> one.remarks().stream()
                        .map(remark -> series.size() == 1
                                ? remark
                                : remark.about(one.series().name())))
                .toList();
    }

    /** The remarks, as sentences. */
    public List<String> notes() {
        return Remark.sentences(remarks());
    }

    private static double[] scores(List<GeneScore> genes) {
        return genes.stream().mapToDouble(GeneScore::score).toArray();
    }

    /**
     * The score is the mean share of genes that a gene beats in each series, a half where it was set aside. Scores of
     * different series have no common scale, and p-values would let the longest series decide alone.
     */
    private static List<GeneScore> combine(List<SeriesRanking> series) {
        int n = series.getFirst().genes().size();
        double[] score = new double[n];
        for (SeriesRanking one : series) {
            double[] scores = scores(one.genes());
            double[] ranks = Ranks.of(scores);
            long ranked =
                    Arrays.stream(scores).filter(value -> !Double.isNaN(value)).count();
            Arrays.setAll(
                    score,
                    row -> score[row]
                            + (Double.isNaN(scores[row]) ? 0.5 : 1 - (ranks[row] - 0.5) / ranked) / series.size());
        }
        double[] p = IntStream.range(0, n)
                .mapToDouble(row -> Significance.combine(across(series, row, GeneScore::p)))
                .toArray();
        double[] q = FalseDiscovery.q(p);
        return IntStream.range(0, n)
                .mapToObj(row ->
                        series.stream().noneMatch(one -> one.genes().get(row).status() == GeneStatus.OK)
                                ? series.getFirst().genes().get(row)
                                : new GeneScore(
                                        series.getFirst().genes().get(row).gene(),
                                        score[row],
                                        mean(across(series, row, GeneScore::regulation)),
                                        mean(across(series, row, GeneScore::variance)),
                                        p[row],
                                        q[row],
                                        GeneStatus.OK))
                .toList();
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
