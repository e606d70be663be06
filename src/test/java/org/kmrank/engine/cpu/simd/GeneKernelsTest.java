package org.kmrank.engine.cpu.simd;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import org.ejml.data.DMatrixRMaj;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The machine's kernels give the bits of the scalar ones, with the tiles of a short run and those of a long one. */
class GeneKernelsTest {
    @ParameterizedTest
    @CsvSource({"1, 5, false", "47, 19, false", "120, 7, false", "1, 5, true", "47, 19, true", "120, 40, true"})
    void everyTileSumsAsTheScalarCodeDoes(int genes, int T, boolean isLongRun) {
        GeneKernels kernels = MatrixKernels.ACTIVE.forGenes();
        kernels.countFit(isLongRun ? Long.MAX_VALUE : 0);

        for (int m = 1; m <= 14; m++) {
            assertThat(products(kernels, genes, T, m))
                    .as("dimension %d", m)
                    .containsExactly(products(new ScalarGeneKernels(), genes, T, m));
        }
    }

    /** c = X' z, and then c z' and c c'. */
    private static double[] products(GeneKernels kernels, int genes, int T, int m) {
        SplittableRandom random = new SplittableRandom(m);
        GeneColumns z = new GeneColumns(T, genes);
        for (int gene = 0; gene < genes; gene++) {
            z.setColumn(gene, random.doubles(T, -1, 1).toArray(), 0);
        }
        Matrix X = Matrix.of(
                DMatrixRMaj.wrap(T, m, random.doubles(T * (long) m, -1, 1).toArray()));
        GeneColumns c = new GeneColumns(m, genes);
        LaneSums withValues = LaneSums.of(m, T);
        LaneSums withItself = LaneSums.symmetric(m);
        Matrix b = new Matrix(m, T);
        Matrix J = Matrix.square(m);

        kernels.project(X, z, c);
        kernels.addDots(c, z, withValues);
        kernels.addDots(c, c, withItself);

        withValues.drainTo(b);
        withItself.drainTo(J);
        return DoubleStream.concat(DoubleStream.of(b.toEjml().data), DoubleStream.of(J.toEjml().data))
                .toArray();
    }
}
