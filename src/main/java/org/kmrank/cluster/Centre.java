package org.kmrank.cluster;

import java.util.List;
import org.kmrank.stats.Orthonormal;

/**
 * The shape of a group: the weighted sum of its patterns, as a direction and a length.
 *
 * @param logGenes how common it is
 */
record Centre(double[] direction, double length, double logGenes) {
    static Centre of(double[] sum, int genes) {
        return new Centre(Pattern.unit(sum), Math.sqrt(Orthonormal.dot(sum, sum)), Math.log(1.0 + genes));
    }

    /**
     * A pattern's likeliest centre, or -1 if it does not fit that. The noisier it is, the more it goes by how common each
     * shape is. Writes its correlation with each.
     */
    static int assign(Pattern pattern, List<Centre> centres, double[] correlations) {
        int best = -1;
        double most = Double.NEGATIVE_INFINITY;
        double variance = pattern.variance();
        for (int k = 0; k < correlations.length; k++) {
            Centre centre = centres.get(k);
            correlations[k] = Orthonormal.dot(pattern.direction(), centre.direction);
            double merit = correlations[k] + variance * centre.logGenes;
            if (merit > most) {
                best = k;
                most = merit;
            }
        }
        return best >= 0 && pattern.fits(correlations[best]) ? best : -1;
    }

    /** A member's correlation with the others alone, as its own noise would make a small group look tight. */
    double without(Pattern member, double correlation) {
        double w = member.weight();
        double squares = length * length - 2 * w * length * correlation + w * w;
        return squares > 1e-9 ? (length * correlation - w) / Math.sqrt(squares) : 0;
    }
}
