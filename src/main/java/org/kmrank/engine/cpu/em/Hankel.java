package org.kmrank.engine.cpu.em;

import java.util.Arrays;
import java.util.List;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.SingularOps_DDRM;
import org.ejml.dense.row.decomposition.TriangularSolver_DDRM;
import org.ejml.dense.row.decomposition.chol.CholeskyDecompositionInner_DDRM;
import org.kmrank.data.Sampling;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.Partition;
import org.kmrank.engine.cpu.simd.GeneColumns;
import org.kmrank.engine.cpu.simd.Gram;
import org.kmrank.engine.cpu.simd.Matrix;

/**
 * The singular values of the block Hankel matrix, which is never formed. With Z = U W and U orthonormal, Gamma_i is
 * U (sum_t W_(t+i) W_t' / T) U', so the matrix built from the T rows of W has the same values. W comes from two
 * rounds of Cholesky QR (Fukaya et al. 2020), whose work is all in matrix products.
 */
final class Hankel {
    private Hankel() {}

    static double[] singularValues(TimeCourse course, Partition partition, int lag) {
        DMatrixRMaj W = compress(course, partition);
        int rank = W.numRows;
        int T = W.numCols;
        DMatrixRMaj H = new DMatrixRMaj(lag * rank, lag * rank);
        for (int i = 1; i < Math.min(2 * lag, T); i++) {
            DMatrixRMaj later = CommonOps_DDRM.extract(W, 0, rank, i, T);
            DMatrixRMaj earlier = CommonOps_DDRM.extract(W, 0, rank, 0, T - i);
            DMatrixRMaj gamma = CommonOps_DDRM.multTransB(1.0 / T, later, earlier, null);
            for (int a = Math.max(0, i - lag); a < Math.min(lag, i); a++) {
                CommonOps_DDRM.insert(gamma, H, a * rank, (i - 1 - a) * rank);
            }
        }
        return Arrays.copyOf(SingularOps_DDRM.singularValues(H), lag * rank);
    }

    /** A matrix with the products Z'Z of the partition's means at each time, and at most T rows. */
    private static DMatrixRMaj compress(TimeCourse course, Partition partition) {
        int T = course.timeCount();
        if (partition.size() <= T) {
            DMatrixRMaj Z = new DMatrixRMaj(partition.size(), T);
            for (int member = 0; member < partition.size(); member++) {
                meansAtTimes(course, partition.row(member), Z.data, member * T);
            }
            return Z;
        }
        List<GeneColumns> blocks = GeneColumns.chunks(partition.rows()).stream()
                .map(rows -> blockOfMeans(course, rows))
                .toList();
        Gram gram = new Gram(T);
        blocks.forEach(gram::add);
        DMatrixRMaj rough = lowerFactor(gram.drain());
        if (rough.get(0, 0) == 0) {
            return rough;
        }
        // That factor has half the digits where Z is near singular. The factor of Z times its inverse has the rest.
        DMatrixRMaj inverse = rough.copy();
        TriangularSolver_DDRM.invertLower(inverse.data, T);
        Matrix basis = Matrix.of(CommonOps_DDRM.transpose(inverse, null));
        GeneColumns room = new GeneColumns(T, GeneColumns.WIDTH);
        blocks.forEach(block -> gram.add(block.project(basis, room)));
        return CommonOps_DDRM.multTransAB(lowerFactor(gram.drain()), rough, null);
    }

    private static GeneColumns blockOfMeans(TimeCourse course, int[] rows) {
        GeneColumns block = new GeneColumns(course.timeCount(), rows.length);
        double[] means = new double[course.timeCount()];
        for (int gene = 0; gene < rows.length; gene++) {
            meansAtTimes(course, rows[gene], means, 0);
            block.setColumn(gene, means, 0);
        }
        return block;
    }

    private static void meansAtTimes(TimeCourse course, int row, double[] out, int to) {
        double[] values = course.values();
        Sampling sampling = course.sampling();
        for (int t = 0, cell = row * course.sampleCount(); t < sampling.timeCount(); t++) {
            double sum = 0;
            int seen = 0;
            for (int end = cell + sampling.replicates(t); cell < end; cell++) {
                if (!Double.isNaN(values[cell])) {
                    sum += values[cell];
                    seen++;
                }
            }
            out[to + t] = seen <= 1 ? sum : sum / seen;
        }
    }

    /** Centred genes make Z'Z singular, so it gets the least ridge that outweighs its rounding error. */
    private static DMatrixRMaj lowerFactor(DMatrixRMaj products) {
        DMatrixRMaj identity = CommonOps_DDRM.identity(products.numRows);
        for (double ridge = 1e-16 * CommonOps_DDRM.trace(products); ridge > 0; ridge *= 10) {
            DMatrixRMaj L = CommonOps_DDRM.add(products, ridge, identity, null);
            if (new CholeskyDecompositionInner_DDRM(true).decompose(L)) {
                return L;
            }
        }
        return products.createLike();
    }
}
