package org.kmrank.engine;

import java.util.stream.IntStream;
import org.hipparchus.linear.LUDecomposition;
import org.hipparchus.linear.MatrixUtils;
import org.hipparchus.linear.RealMatrix;

/**
 * Universal kriging on the observed cells alone, by dense algebra: x = X b + Z f + e, with f ~ N(0, s^2 K), e ~ N(0, s^2 N)
 * and b unknown. It predicts L b + O f.
 *
 * @param logDeterminant log |C| + log |X' C^-1 X|
 * @param covariance in units of s^2
 */
record Kriging(int freedom, double q, double logDeterminant, double[] mean, RealMatrix covariance) {
    static Kriging of(
            double[] row, RealMatrix X, RealMatrix Z, RealMatrix K, RealMatrix N, RealMatrix L, RealMatrix O) {
        int[] seen = IntStream.range(0, row.length)
                .filter(s -> !Double.isNaN(row[s]))
                .toArray();
        RealMatrix x = rows(MatrixUtils.createColumnRealMatrix(row), seen);
        RealMatrix design = rows(X, seen);
        RealMatrix C = Z.multiply(K).multiplyTransposed(Z).add(N).getSubMatrix(seen, seen);
        RealMatrix inverse = MatrixUtils.inverse(C);
        RealMatrix information = design.transposeMultiply(inverse).multiply(design);
        RealMatrix b = MatrixUtils.inverse(information)
                .multiplyTransposed(design)
                .multiply(inverse)
                .multiply(x);
        RealMatrix residual = x.subtract(design.multiply(b));
        RealMatrix cross = O.multiply(K).multiplyTransposed(rows(Z, seen));
        RealMatrix gain = cross.multiply(inverse);
        RealMatrix unexplained = L.subtract(gain.multiply(design));
        return new Kriging(
                seen.length - X.getColumnDimension(),
                residual.transposeMultiply(inverse).multiply(residual).getEntry(0, 0),
                Math.log(new LUDecomposition(C).getDeterminant() * new LUDecomposition(information).getDeterminant()),
                L.multiply(b).add(gain.multiply(residual)).getColumn(0),
                O.multiply(K)
                        .multiplyTransposed(O)
                        .subtract(gain.multiplyTransposed(cross))
                        .add(unexplained
                                .multiply(MatrixUtils.inverse(information))
                                .multiplyTransposed(unexplained)));
    }

    private static RealMatrix rows(RealMatrix matrix, int[] rows) {
        return matrix.getSubMatrix(
                rows, IntStream.range(0, matrix.getColumnDimension()).toArray());
    }
}
