package org.kmrank.score;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.kmrank.score.Question.Disturbance;
import org.kmrank.stats.Disjoint;
import org.kmrank.stats.Eigensystem;
import org.kmrank.stats.Orthonormal;

/**
 * The precision P of one subject's samples, beside its fixed levels and its own disturbances: I - sum_i v_i v_i'.
 *
 * @param logDeterminant of their covariance, beside the levels
 */
record SubjectNoise(int[] samples, double[][] vectors, double logDeterminant) {
    /** Takes the levels of all subjects, and a variance for each disturbance. */
    static SubjectNoise of(int[] samples, Disjoint levels, List<Disturbance> disturbances, double[] variances) {
        int n = samples.length;
        Orthonormal fixed = new Orthonormal(
                n, levels.count() == 0 ? List.of() : parts(levels.values(), levels.classes(), samples, 1));
        List<double[]> random = new ArrayList<>();
        for (int j = 0; j < variances.length; j++) {
            Disturbance own = disturbances.get(j);
            for (double[] column : own.isShared() || variances[j] == 0 ? List.<double[]>of() : own.columns()) {
                random.addAll(parts(column, own.owners().classes(), samples, Math.sqrt(variances[j])));
            }
        }
        Orthonormal seen = fixed.beyond(random);
        DMatrixRMaj W = seen.coordinates(random);
        Eigensystem excess =
                Eigensystem.of(CommonOps_DDRM.multTransB(W, W, null)).above(0);
        DMatrixRMaj V = CommonOps_DDRM.mult(
                seen.toMatrix(), excess.map(k -> Math.sqrt(k / (1 + k))).scaledVectors(), null);
        List<double[]> vectors = IntStream.range(0, V.numCols)
                .mapToObj(i -> CommonOps_DDRM.extractColumn(V, i, null).data)
                .toList();
        return new SubjectNoise(
                samples,
                Design.join(fixed.vectors(), vectors).toArray(double[][]::new),
                Arrays.stream(excess.values()).map(Math::log1p).sum());
    }

    /** For each class among the samples, the column in its samples, times a scale. */
    private static List<double[]> parts(double[] column, int[] classes, int[] samples, double scale) {
        return Arrays.stream(samples)
                .map(s -> classes[s])
                .filter(own -> own >= 0)
                .distinct()
                .mapToObj(own -> Arrays.stream(samples)
                        .mapToDouble(s -> classes[s] == own ? scale * column[s] : 0)
                        .toArray())
                .toList();
    }

    /** Adds (P - I) x, at its places among all samples. */
    void filter(double[] x, double[] out) {
        for (double[] v : vectors) {
            double part = 0;
            for (int i = 0; i < v.length; i++) {
                part += v[i] * x[samples[i]];
            }
            for (int i = 0; i < v.length; i++) {
                out[samples[i]] -= part * v[i];
            }
        }
    }

    /** Turns P x into what it is without the cells at these places among the subject's samples. */
    void leaveOut(int[] places, double[] Px) {
        List<double[]> earlier = new ArrayList<>();
        for (int place : places) {
            double[] row = row(place);
            earlier.forEach(other -> Orthonormal.addScaled(-other[place], other, row));
            double scale = row[place] > Cohort.REDUNDANT ? 1 / Math.sqrt(row[place]) : 0;
            Arrays.setAll(row, i -> scale * row[i]);
            double part = scale * Px[samples[place]];
            for (int i = 0; i < row.length; i++) {
                Px[samples[i]] -= part * row[i];
            }
            earlier.add(row);
        }
    }

    /** The row of P for its i-th sample. */
    double[] row(int i) {
        double[] row = new double[samples.length];
        row[i] = 1;
        for (double[] v : vectors) {
            Orthonormal.addScaled(-v[i], v, row);
        }
        return row;
    }
}
