package org.kmrank.quality;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.kmrank.data.Experiment;
import org.kmrank.data.GeneScales;
import org.kmrank.data.GeneStatus;
import org.kmrank.data.Series;
import org.kmrank.data.TimeCourse;
import org.kmrank.stats.Orthonormal;
import org.kmrank.stats.Subsample;

/** Every sample's values in some of the genes. A missing cell has its gene's mean. */
final class Profiles {
    private static final int MOST_GENES = 2000;
    private static final int FEWEST_GENES = 200;
    /** Fewer genes are taken of many samples, to keep to so many products. */
    private static final double PRODUCTS = 2e8;

    private final double[][] values;
    private final double[] means;

    /** Takes the genes that any series can use. Series on different scales are each standardised. */
    Profiles(Experiment experiment) {
        List<Series> all = experiment.series();
        int S = all.stream().mapToInt(series -> series.course().sampleCount()).sum();
        int[] rows = rows(all, Math.clamp((long) (PRODUCTS / S / S), FEWEST_GENES, MOST_GENES));
        values = new double[S][rows.length];
        int first = 0;
        for (Series series : all) {
            TimeCourse some = series.course().select(rows);
            some = experiment.isOnOneScale() ? some : GeneScales.of(some).standardise(some);
            for (int s = 0; s < some.sampleCount(); s++) {
                for (int gene = 0; gene < rows.length; gene++) {
                    boolean isWild = series.statuses().get(rows[gene]) == GeneStatus.OUT_OF_RANGE;
                    values[first + s][gene] = isWild ? Double.NaN : some.value(gene, s);
                }
            }
            first += some.sampleCount();
        }
        means = new double[rows.length];
        for (int gene = 0; gene < rows.length; gene++) {
            int seen = 0;
            for (double[] sample : values) {
                means[gene] += Double.isFinite(sample[gene]) ? sample[gene] : 0;
                seen += Double.isFinite(sample[gene]) ? 1 : 0;
            }
            means[gene] /= Math.max(1, seen);
        }
    }

    static int[] rows(List<Series> all, int most) {
        boolean[] isUsable = new boolean[all.getFirst().course().geneCount()];
        for (Series series : all) {
            for (int row = 0; row < isUsable.length; row++) {
                isUsable[row] |= series.statuses().get(row) == GeneStatus.OK;
            }
        }
        int[] usable =
                IntStream.range(0, isUsable.length).filter(row -> isUsable[row]).toArray();
        return Arrays.stream(Subsample.spread(usable.length, most))
                .map(i -> usable[i])
                .toArray();
    }

    /** For each sample, the vector whose product with another's is their correlation. NaN if it has no values. */
    double[][] standardised() {
        double[][] vectors = centred();
        for (double[] x : vectors) {
            boolean isEmpty = Orthonormal.dot(x, x) == 0;
            double sum = 0;
            for (int gene = 0; gene < x.length; gene++) {
                x[gene] += means[gene];
                sum += x[gene];
            }
            for (int gene = 0; gene < x.length; gene++) {
                x[gene] -= sum / x.length;
            }
            double scale = isEmpty ? Double.NaN : 1 / Math.sqrt(Orthonormal.dot(x, x));
            for (int gene = 0; gene < x.length; gene++) {
                x[gene] *= scale;
            }
        }
        return vectors;
    }

    /** For each sample, its values less the genes' means. */
    double[][] centred() {
        double[][] vectors = new double[values.length][means.length];
        for (int s = 0; s < values.length; s++) {
            for (int gene = 0; gene < means.length; gene++) {
                vectors[s][gene] = Double.isFinite(values[s][gene]) ? values[s][gene] - means[gene] : 0;
            }
        }
        return vectors;
    }
}
