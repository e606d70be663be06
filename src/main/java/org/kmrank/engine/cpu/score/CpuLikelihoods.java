package org.kmrank.engine.cpu.score;

import java.util.Arrays;
import java.util.List;
import org.ejml.data.DMatrixRMaj;
import org.kmrank.engine.Likelihoods;
import org.kmrank.engine.Workers;
import org.kmrank.engine.cpu.simd.GeneColumns;
import org.kmrank.engine.cpu.simd.GeneColumns.Row;
import org.kmrank.engine.cpu.simd.GeneKernels;
import org.kmrank.engine.cpu.simd.LaneSums;
import org.kmrank.engine.cpu.simd.Matrix;

/** The blocks of each set, with a row for each component. */
record CpuLikelihoods(List<List<GeneColumns>> sets, Workers workers) implements Likelihoods {
    @Override
    public List<double[]> learn(List<int[]> pools, double[] imagined, int steps) {
        return workers.map(
                pools,
                pool -> learnFrom(
                        Arrays.stream(pool)
                                .mapToObj(sets::get)
                                .flatMap(List::stream)
                                .toList(),
                        imagined,
                        steps));
    }

    private static double[] learnFrom(List<GeneColumns> blocks, double[] imagined, int steps) {
        GeneColumns scratch = new GeneColumns(1, GeneColumns.WIDTH);
        Row ones = filled(1);
        Matrix column = new Matrix(imagined.length, 1);
        // Keeps the padding, whose likelihoods are zero, finite.
        Row least = filled(1e-300);
        LaneSums sums = LaneSums.of(1, imagined.length);
        Matrix totals = new Matrix(1, imagined.length);
        double[] w = normalised(imagined.clone());
        for (int step = 0; step < steps; step++) {
            for (int c = 0; c < w.length; c++) {
                column.set(c, 0, w[c]);
            }
            for (GeneColumns block : blocks) {
                GeneColumns mixed = block.project(column, scratch);
                GeneKernels.ACTIVE.divide(block.genes, ones, mixed.row(0), least, mixed.row(0));
                GeneKernels.ACTIVE.addDots(mixed, block, sums);
            }
            sums.drainTo(totals);
            for (int c = 0; c < w.length; c++) {
                w[c] = imagined[c] + w[c] * totals.data[c];
            }
            normalised(w);
        }
        return w;
    }

    @Override
    public List<double[]> mix(List<Mixture> mixtures) {
        return workers.map(mixtures, mixture -> {
            List<GeneColumns> blocks = sets.get(mixture.set());
            double[] sums =
                    new double[blocks.stream().mapToInt(block -> block.genes).sum()];
            Matrix column = column(mixture.weights());
            GeneColumns scratch = new GeneColumns(1, GeneColumns.WIDTH);
            int place = 0;
            for (GeneColumns block : blocks) {
                GeneColumns mixed = block.project(column, scratch);
                System.arraycopy(mixed.data, mixed.index(0, 0), sums, place, mixed.genes);
                place += mixed.genes;
            }
            return sums;
        });
    }

    private static Matrix column(double[] weights) {
        return Matrix.of(DMatrixRMaj.wrap(weights.length, 1, weights));
    }

    private static Row filled(double value) {
        Row row = new GeneColumns(1, GeneColumns.WIDTH).row(0);
        row.fill(value);
        return row;
    }

    private static double[] normalised(double[] weights) {
        double total = 0;
        for (double weight : weights) {
            total += weight;
        }
        for (int c = 0; c < weights.length; c++) {
            weights[c] /= total;
        }
        return weights;
    }

    @Override
    public void close() {}
}
