package org.kmrank.quality;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.ejml.dense.row.CommonOps_DDRM;
import org.kmrank.stats.Eigensystem;
import org.kmrank.stats.LeadingEigenvectors;
import org.kmrank.stats.Orthonormal;

/**
 * A principal component of the samples.
 *
 * @param share of the variance, from 0 to 1
 * @param scores each sample's, as a root mean square over the genes and so in the unit of the values
 */
public record Component(double share, double[] scores) {
    /** Takes each sample's values less the genes' means. */
    static List<Component> first(int count, double[][] centred) {
        double total =
                Arrays.stream(centred).mapToDouble(x -> Orthonormal.dot(x, x)).sum();
        Eigensystem eigen = LeadingEigenvectors.of(centred, count);
        List<Component> components = new ArrayList<>();
        for (int k = 0; k < eigen.rank(); k++) {
            double[] vector = CommonOps_DDRM.extractColumn(eigen.vectors(), k, null).data;
            // The sign is arbitrary, so the first sample is put on the left.
            double scale = Math.copySign(Math.sqrt(eigen.values()[k] / centred[0].length), -vector[0]);
            components.add(new Component(
                    eigen.values()[k] / total,
                    Arrays.stream(vector).map(x -> scale * x).toArray()));
        }
        return components;
    }
}
