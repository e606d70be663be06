package org.kmrank.rank;

import java.util.Arrays;
import java.util.List;
import org.kmrank.data.Remark;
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
        List<GeneScore> genes = series.size() == 1 ? series.getFirst().genes() : SeriesCombination.of(series);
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
}
