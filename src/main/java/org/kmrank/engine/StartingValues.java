package org.kmrank.engine;

import java.util.Arrays;
import java.util.function.Supplier;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.kmrank.model.StateSpaceModel;

/**
 * Random starting values: regulators of unit variance, and random loadings that give a gene unit variance too.
 *
 * <p>Each random entry is a function of the seed and its place alone, F's before G's, by integer mixing and correctly
 * rounded arithmetic. So a card draws the same bits for itself, in {@code start.cuh}, and needs only the seed.
 *
 * @param persistence the share of a regulator that is left after one step
 */
public record StartingValues(int genes, int dimension, long seed, double persistence)
        implements Supplier<StateSpaceModel> {
    /** The spread of F's eigenvalues, as a share of their distance from the unit circle. */
    public static final double SPREAD = 0.2;

    @Override
    public StateSpaceModel get() {
        int m = dimension;
        double a = persistence;
        // A uniform draw from [-w, w) has variance w^2 / 3.
        double width = Math.sqrt(3.0 / m);

        DMatrixRMaj F = uniform(m, 0, SPREAD * (1 - a) * width);
        CommonOps_DDRM.addEquals(F, a, CommonOps_DDRM.identity(m));
        DMatrixRMaj Q = CommonOps_DDRM.identity(m);
        CommonOps_DDRM.scale(1 - a * a, Q);
        DMatrixRMaj G = uniform(genes, (long) m * m, width);
        double[] R = new double[genes];
        Arrays.fill(R, 1);
        return new StateSpaceModel(F, Q, G, R, new double[m], CommonOps_DDRM.identity(m));
    }

    private DMatrixRMaj uniform(int rows, long firstPlace, double width) {
        DMatrixRMaj matrix = new DMatrixRMaj(rows, dimension);
        double[] entries = matrix.data;
        double unit = width * 0x1p-31;
        for (int entry = 0; entry < entries.length; entry++) {
            entries[entry] = unit * (int) (Seeds.bits(seed, firstPlace + entry) >> 32);
        }
        return matrix;
    }
}
