package org.kmrank.engine.cpu.simd;

import org.kmrank.engine.Components;
import org.kmrank.engine.cpu.simd.GeneColumns.Row;

/**
 * The score's loops over a block of genes, once with the Vector API and once without. They may run on into the block's
 * padding. Their logarithms and powers are series, as the JDK's round otherwise in a vector than by themselves.
 */
public interface ScoreKernels {
    ScoreKernels ACTIVE = MatrixKernels.ACTIVE instanceof ScalarMatrixKernels
            ? new ScalarScoreKernels()
            : VectorScoreKernels.create();

    double LEAST_LOG2 = Components.LEAST_LOG / BinarySeries.LN2;

    /** For each row c: x = shift_c + max(x, floor), and then logs -= power log2(x). The logarithm is right to 1e-13. */
    void subtractLogs(GeneColumns x, Row floor, double[] shifts, Row power, GeneColumns logs);

    /** Replaces each log2 of a likelihood by that likelihood over the gene's largest, which is right to 1e-12 of itself. */
    void toRatios(GeneColumns logs);

    /** Adds to the three rows of the sums, over some rows c with p = weight_c L_c: p, p r_c and p (before - r_c). */
    void addPosteriors(double[] weights, int from, int to, GeneColumns L, GeneColumns r, Row before, GeneColumns sums);

    /** With v = curve + offset: means += mass v, squares += mass v v, and products += mass v v_0. */
    void addMoments(
            GeneColumns curve, Row offset, Row mass, GeneColumns means, GeneColumns squares, GeneColumns products);
}
