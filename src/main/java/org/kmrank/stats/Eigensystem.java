package org.kmrank.stats;

import java.util.Arrays;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.NormOps_DDRM;
import org.ejml.dense.row.factory.DecompositionFactory_DDRM;
import org.ejml.interfaces.decomposition.EigenDecomposition_F64;

/**
 * A symmetric matrix as its eigenvalues, descending, and one eigenvector a column.
 */
public record Eigensystem(double[] values, DMatrixRMaj vectors) {
    /** Eigenvalues below this share of the largest are rounding error. */
    private static final double NEGLIGIBLE = 1e-9;

    public static Eigensystem of(DMatrixRMaj symmetric) {
        // EJML judges convergence against the diagonal, which a block of rounding errors may never meet unless it is
        // raised.
        return raised(symmetric, 0)
                .or(() -> raised(symmetric, NormOps_DDRM.normPInf(symmetric)))
                .orElseThrow(() -> new ArithmeticException("The eigenvalues of a symmetric matrix did not converge."));
    }

    /** Adding a constant to the diagonal adds it to the values, and leaves the vectors. */
    private static Optional<Eigensystem> raised(DMatrixRMaj symmetric, double constant) {
        int size = symmetric.numRows;
        if (size == 0) {
            return Optional.of(new Eigensystem(new double[0], new DMatrixRMaj(0, 0)));
        }
        DMatrixRMaj sum = symmetric.copy();
        for (int i = 0; i < size; i++) {
            sum.add(i, i, constant);
        }
        EigenDecomposition_F64<DMatrixRMaj> eigen = DecompositionFactory_DDRM.eig(size, true, true);
        if (!eigen.decompose(sum)) {
            return Optional.empty();
        }
        int[] order = IntStream.range(0, size)
                .boxed()
                .sorted(Comparator.comparingDouble(i -> -eigen.getEigenvalue(i).real))
                .mapToInt(i -> i)
                .toArray();
        double[] values = new double[size];
        DMatrixRMaj vectors = new DMatrixRMaj(size, size);
        for (int j = 0; j < size; j++) {
            values[j] = eigen.getEigenvalue(order[j]).real - constant;
            CommonOps_DDRM.insert(eigen.getEigenVector(order[j]), vectors, 0, j);
        }
        return Optional.of(new Eigensystem(values, vectors));
    }

    /** The part that lies above a level, with the level taken off. */
    public Eigensystem above(double level) {
        double least = level + NEGLIGIBLE * Math.max(0, values.length == 0 ? 0 : values[0]);
        int count = (int)
                IntStream.range(0, values.length).filter(j -> values[j] > least).count();
        return first(count).map(value -> value - level);
    }

    public Eigensystem first(int count) {
        DMatrixRMaj kept = new DMatrixRMaj(vectors.numRows, count);
        for (int i = 0; i < vectors.numRows; i++) {
            System.arraycopy(vectors.data, i * vectors.numCols, kept.data, i * count, count);
        }
        return new Eigensystem(Arrays.copyOf(values, count), kept);
    }

    public Eigensystem map(DoubleUnaryOperator function) {
        return new Eigensystem(Arrays.stream(values).map(function).toArray(), vectors);
    }

    /** The same shape with a trace of 1. */
    public Eigensystem normalised() {
        double trace = Arrays.stream(values).sum();
        return map(value -> value / trace);
    }

    public int rank() {
        return values.length;
    }

    /** Each vector times its value. */
    public DMatrixRMaj scaledVectors() {
        DMatrixRMaj scaled = vectors.copy();
        CommonOps_DDRM.multCols(scaled, values);
        return scaled;
    }

    public DMatrixRMaj toMatrix() {
        return CommonOps_DDRM.multTransB(scaledVectors(), vectors, null);
    }
}
