package org.kmrank.rank;

import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.kmrank.cluster.Clusters;
import org.kmrank.cluster.Panel;
import org.kmrank.curves.Effect;
import org.kmrank.data.Remark;
import org.kmrank.engine.Workers;
import org.kmrank.engine.Workers.Both;
import org.kmrank.quality.Quality;
import org.kmrank.stats.FalseDiscovery;
import org.kmrank.stats.Ranks;

/**
 * The genes of an experiment, ranked.
 *
 * @param backend what computed it
 * @param genes in the input's order; for several series, their combination
 * @param order the rows of the input, best first, with the genes that were set aside last
 * @param clusters of the genes with q below 0.05
 */
public record Ranking(
        RankSettings settings,
        String backend,
        List<SeriesRanking> series,
        List<GeneScore> genes,
        int[] order,
        Clusters clusters,
        Quality quality) {
    /** The checks of the samples go beside the rest. */
    static Ranking of(
            RankSettings settings,
            String backend,
            List<SeriesRanking> series,
            List<Panel> panels,
            Supplier<Quality> checks,
            Workers workers) {
        List<GeneScore> genes = series.size() == 1 ? series.getFirst().genes() : SeriesCombination.of(series, workers);
        Both<Clusters, Both<Quality, int[]>> parts = workers.both(
                () -> Clusters.of(
                        panels,
                        genes.size(),
                        row -> genes.get(row).q() < FalseDiscovery.CALLED,
                        settings.clusters(),
                        workers),
                () -> workers.both(
                        checks,
                        () -> Ranks.descending(workers.figures(
                                genes.size(), row -> genes.get(row).score()))));
        return new Ranking(
                settings,
                backend,
                series,
                genes,
                parts.second().second(),
                parts.first(),
                parts.second().first());
    }

    /** All genes, best first. */
    public List<GeneScore> best() {
        return Arrays.stream(order).mapToObj(genes::get).toList();
    }

    /** The series in which a row of the input changes most, whose effect stands for all. */
    public SeriesRanking leadingSeries(int row) {
        SeriesRanking leading = series.getFirst();
        double most = Double.NaN;
        for (int s = 0; series.size() > 1 && s < series.size(); s++) {
            double size = Math.abs(series.get(s).effects().get(row).change());
            if (Double.isNaN(most) || size > most) {
                leading = series.get(s);
                most = size;
            }
        }
        return leading;
    }

    /** What a row of the input does; with several series, in the one where it changes most. */
    public Effect effect(int row) {
        return leadingSeries(row).effects().get(row);
    }

    /** Whether no sample and no subject is in two series, which decides how their p are combined. */
    public boolean areSeriesIndependent() {
        return SeriesCombination.areIndependent(series);
    }

    /** The remarks of all series, each under its name if there are several, and the warnings about samples. */
    public List<Remark> remarks() {
        Stream<Remark> own = series.stream()
                .flatMap(one -> one.remarks().stream()
                        .map(remark -> series.size() == 1
                                ? remark
                                : remark.about(one.series().name())));
        Remark combined = Remark.info(
                "The combined ranking is of genes that are regulated in any series. For those that"
                        + " respond differently, use compare: a gene called in one series and not in another need not differ.");
        return Stream.of(
                        own,
                        clusters.remarks().stream(),
                        quality.remarks().stream(),
                        Stream.of(combined).filter(_ -> series.size() > 1))
                .flatMap(remarks -> remarks)
                .toList();
    }

    /** The remarks, as sentences. */
    public List<String> notes() {
        return Remark.sentences(remarks());
    }
}
