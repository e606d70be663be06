package org.kmrank.rank;

import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;
import org.kmrank.data.GeneScales;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.Workers;

/**
 * Arrays that were not normalised shift all genes alike, which looks like a regulator that the whole genome follows. A
 * response of most genes in one direction moves the median too, but then the other genes get worse by taking it off.
 */
final class ArrayOffsets {
    /** A panel of chosen genes may well respond as one. */
    private static final int FEWEST_GENES = 500;
    /** So many genes, evenly spread over the table, tell the offsets. */
    private static final int ENOUGH_GENES = 10_000;
    /** The share of genes whose variance must fall. It is a half by chance. */
    private static final double IMPROVED = 0.7;

    private ArrayOffsets() {}

    /** The centred genes less each sample's median, if nearly all genes share those medians. */
    static Optional<TimeCourse> remove(TimeCourse centred, Workers workers) {
        int n = centred.geneCount();
        if (n < FEWEST_GENES) {
            return Optional.empty();
        }
        int stride = Math.ceilDiv(n, ENOUGH_GENES);
        int[] genes = IntStream.range(0, n / stride).map(i -> i * stride).toArray();
        double[] offsets = workers.mapIndices(centred.sampleCount(), sample -> median(centred, genes, sample)).stream()
                .mapToDouble(Double::doubleValue)
                .toArray();
        if (Arrays.stream(genes)
                        .filter(gene -> improves(centred.row(gene), offsets))
                        .count()
                < IMPROVED * genes.length) {
            return Optional.empty();
        }
        double[] values = centred.values().clone();
        for (int gene = 0; gene < n; gene++) {
            double[] row = centred.row(gene);
            // A gene that is the median itself would be left without any variance.
            boolean isLeftFlat = IntStream.range(0, row.length)
                            .filter(s -> !Double.isNaN(row[s]))
                            .mapToDouble(s -> row[s] - offsets[s])
                            .distinct()
                            .limit(2)
                            .count()
                    < 2;
            for (int sample = 0; !isLeftFlat && sample < row.length; sample++) {
                values[gene * row.length + sample] -= offsets[sample];
            }
        }
        TimeCourse level = centred.withValues(values);
        return Optional.of(GeneScales.of(level).centre(level));
    }

    private static double median(TimeCourse course, int[] genes, int sample) {
        double[] seen = new double[genes.length];
        int count = 0;
        for (int gene : genes) {
            seen[count] = course.value(gene, sample);
            count += Double.isNaN(seen[count]) ? 0 : 1;
        }
        Arrays.sort(seen, 0, count);
        return count == 0 ? 0 : seen[count / 2];
    }

    private static boolean improves(double[] x, double[] offsets) {
        double change = 0;
        for (int sample = 0; sample < x.length; sample++) {
            change += Double.isNaN(x[sample]) ? 0 : offsets[sample] * (offsets[sample] - 2 * x[sample]);
        }
        return change < 0;
    }
}
