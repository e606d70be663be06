package org.kmrank.engine.cpu.em;

import org.kmrank.engine.cpu.simd.LogProduct;
import org.kmrank.engine.cpu.simd.Matrix;
import org.kmrank.engine.cpu.simd.MatrixKernels;

/** The operations on m-by-m matrices that need scratch space. The output goes last and is none of the inputs. */
final class Algebra {
    private final Matrix identity;
    private final Matrix scratch;
    private final Matrix transposed;
    private final Matrix product;

    Algebra(int m) {
        identity = Matrix.identity(m);
        scratch = Matrix.square(m);
        transposed = Matrix.square(m);
        product = Matrix.square(m);
    }

    /** out = a^-1 for a symmetric a. Returns log |a|, which is not finite unless a is positive definite. */
    double invert(Matrix a, Matrix out) {
        LogProduct determinant = new LogProduct();
        Matrix from = a;
        for (int p = 0; p < a.rows; p++) {
            Matrix to = (a.rows - p) % 2 == 1 ? out : scratch;
            double pivot = from.data[p * from.rowStride + p];
            determinant.times(pivot > 0 ? pivot : Double.NaN);
            MatrixKernels.ACTIVE.pivot(from, p, 1 / pivot, identity, to);
            from = to;
        }
        return determinant.log();
    }

    /** out = a b. */
    void multiply(Matrix a, Matrix b, Matrix out) {
        transposed.setTranspose(a);
        out.setTransposeTimes(transposed, b);
    }

    /** out += alpha a b'. */
    void addTimesTranspose(double alpha, Matrix a, Matrix b, Matrix out) {
        scratch.setTranspose(b);
        multiply(a, scratch, product);
        out.add(alpha, product);
    }

    /** out = a x b for symmetric a and b. */
    void sandwich(Matrix a, Matrix x, Matrix b, Matrix out) {
        product.setTransposeTimes(x, a);
        out.setTransposeTimes(product, b);
    }
}
