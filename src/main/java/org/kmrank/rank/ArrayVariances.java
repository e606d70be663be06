package org.kmrank.rank;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.kmrank.data.Sampling;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.cpu.simd.GeneColumns;
import org.kmrank.engine.cpu.simd.Gram;

/**
 * How noisy each array is: the variance, over genes, of what the other arrays can't predict of it. The residuals of a fit
 * would not do, as a fit spends a regulator on the one bad array and then finds nothing wrong with it.
 */
final class ArrayVariances {
    /** No array counts for more than this many ordinary ones; a reference that is zero in all genes would. */
    private static final double MOST_WEIGHT = 3;
    /** The variance given to a gene's unknown mean, beside which its values have a variance of 1. */
    private static final double UNKNOWN_MEAN = 1000;

    private ArrayVariances() {}

    /** Takes standardised genes. The variances have a mean near 1, and are equal as far as chance explains their spread. */
    static double[] of(TimeCourse genes) {
        int n = genes.geneCount();
        double[] variances = new double[genes.sampleCount()];
        Arrays.fill(variances, 1);
        int[] missing = new int[variances.length];
        for (int cell = 0; cell < genes.values().length; cell++) {
            if (Double.isNaN(genes.values()[cell])) {
                missing[cell % missing.length]++;
            }
        }
        int[] arrays = IntStream.range(0, missing.length)
                .filter(s -> 2 * missing[s] < n)
                .toArray();
        // With few times, only replicates tell a noisy array from a response at its time.
        Sampling sampling = genes.sampling();
        int[] judged = IntStream.range(0, arrays.length)
                .filter(a -> sampling.timeCount() >= ArrayNoise.ENOUGH_TIMES
                        || sampling.replicates(sampling.timeIndex(arrays[a])) > 1)
                .toArray();
        if (n < 3 * arrays.length || judged.length < 2) {
            return variances;
        }
        double[] unpredicted = unpredicted(genes, arrays);
        double[] logs =
                Arrays.stream(judged).mapToDouble(a -> Math.log(unpredicted[a])).toArray();
        double mean = Arrays.stream(logs).average().orElseThrow();
        double error = 2.0 / (n - arrays.length);
        double spread = Math.max(
                0,
                Arrays.stream(logs)
                                .map(log -> (log - mean) * (log - mean))
                                .average()
                                .orElseThrow()
                        - 2 * error);
        for (int i = 0; i < judged.length; i++) {
            variances[arrays[judged[i]]] = Math.exp((logs[i] - mean) * spread / (spread + error));
        }
        double average = Arrays.stream(variances).average().orElseThrow();
        return Arrays.stream(variances)
                .map(variance -> Math.max(1 / MOST_WEIGHT, variance / average))
                .toArray();
    }

    /** With L the inverse covariance between arrays, (L x)_s / L_ss is x_s less its best prediction from the others. */
    private static double[] unpredicted(TimeCourse genes, int[] arrays) {
        int n = genes.geneCount();
        int S = arrays.length;
        List<int[]> chunks = GeneColumns.chunks(IntStream.range(0, n).toArray());
        List<GeneColumns> blocks =
                chunks.stream().map(rows -> observed(genes, rows, arrays)).toList();
        Gram gram = new Gram(S);
        blocks.forEach(gram::add);
        DMatrixRMaj L = gram.drain();
        CommonOps_DDRM.divide(L, n);
        CommonOps_DDRM.add(L, UNKNOWN_MEAN);
        CommonOps_DDRM.addEquals(L, 1.0 / n, CommonOps_DDRM.identity(S));
        CommonOps_DDRM.invert(L);
        GeneColumns.Basis basis = new GeneColumns.Basis(L);
        double[] squares = new double[S];
        int[] seen = new int[S];
        for (int b = 0; b < blocks.size(); b++) {
            GeneColumns residuals = blocks.get(b).project(basis).square();
            int[] rows = chunks.get(b);
            for (int gene = 0; gene < rows.length; gene++) {
                for (int s = 0; s < S; s++) {
                    if (!Double.isNaN(genes.value(rows[gene], arrays[s]))) {
                        squares[s] += residuals.get(s, gene);
                        seen[s]++;
                    }
                }
            }
        }
        // The floor serves data without noise.
        return IntStream.range(0, S)
                .mapToDouble(s -> squares[s] / seen[s] / (L.get(s, s) * L.get(s, s)) + 1.0 / n)
                .toArray();
    }

    /** Some genes on some arrays, with 0 for a missing cell. */
    private static GeneColumns observed(TimeCourse genes, int[] rows, int[] arrays) {
        GeneColumns block = new GeneColumns(arrays.length, rows.length);
        for (int gene = 0; gene < rows.length; gene++) {
            for (int s = 0; s < arrays.length; s++) {
                double value = genes.value(rows[gene], arrays[s]);
                block.set(s, gene, Double.isNaN(value) ? 0 : value);
            }
        }
        return block;
    }
}
