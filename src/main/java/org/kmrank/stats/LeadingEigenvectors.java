package org.kmrank.stats;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;

/** The first few eigenvectors of a Gram matrix, without that matrix, at a cost in proportion to its size. */
public final class LeadingEigenvectors {
    /** The blocks of a Krylov space. It is exact for a matrix of so many times the vectors that are wanted. */
    private static final int BLOCKS = 8;

    private LeadingEigenvectors() {}

    /** Of the products of each pair of these rows. Fewer, if they have a lower rank. */
    public static Eigensystem of(double[][] rows, int count) {
        int size = rows.length;
        Orthonormal space = Orthonormal.of(size, List.of());
        Orthonormal block = space.randomBeyond(count, new SplittableRandom(1));
        List<double[]> images = new ArrayList<>();
        List<double[]> vectors = new ArrayList<>();
        for (int round = 0; round < BLOCKS; round++) {
            List<double[]> products = block.vectors().stream()
                    .map(vector -> timesGram(rows, vector))
                    .toList();
            vectors.addAll(block.vectors());
            images.addAll(products);
            space = new Orthonormal(size, vectors);
            block = space.beyond(products);
        }
        DMatrixRMaj within = space.coordinates(images);
        Eigensystem all = Eigensystem.of(within).above(0);
        Eigensystem first = all.first(Math.min(count, all.rank()));
        return new Eigensystem(first.values(), CommonOps_DDRM.mult(space.toMatrix(), first.vectors(), null));
    }

    /** The products of each pair of vectors. */
    public static double[][] gram(double[][] vectors) {
        double[][] gram = new double[vectors.length][vectors.length];
        for (int i = 0; i < vectors.length; i++) {
            for (int j = 0; j <= i; j++) {
                gram[i][j] = Orthonormal.dot(vectors[i], vectors[j]);
                gram[j][i] = gram[i][j];
            }
        }
        return gram;
    }

    private static double[] timesGram(double[][] rows, double[] vector) {
        double[] mix = new double[rows[0].length];
        for (int i = 0; i < rows.length; i++) {
            Orthonormal.addScaled(vector[i], rows[i], mix);
        }
        return Arrays.stream(rows).mapToDouble(row -> Orthonormal.dot(row, mix)).toArray();
    }
}
