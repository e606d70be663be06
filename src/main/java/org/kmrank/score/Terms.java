package org.kmrank.score;

import java.util.Arrays;
import java.util.List;
import org.kmrank.score.Design.Factor;
import org.kmrank.stats.Disjoint;
import org.kmrank.stats.Orthonormal;

/**
 * A linear model of the samples: a level for each class of a factor, and some columns. The factor's own columns are never
 * written out, so a thousand subjects cost no more than one column.
 */
public record Terms(Factor levels, List<double[]> columns) {
    public Terms and(List<double[]> more) {
        return new Terms(levels, Design.join(columns, more));
    }

    /** Of the two factors, the one with fewer classes is written out. */
    public Terms and(Factor other) {
        return other.count() > levels.count() ? new Terms(other, columns).and(levels.columns()) : and(other.columns());
    }

    /** Of the columns, each sample times the root of its weight. */
    public Orthonormal span(double[] weights) {
        double[] roots = Arrays.stream(weights).map(Math::sqrt).toArray();
        return Orthonormal.of(
                weights.length,
                Disjoint.of(roots, levels.classes(), levels.count()),
                Geometry.weighted(columns, weights));
    }

    public Orthonormal span() {
        return span(Design.ones(levels.classes().length));
    }

    /** The number of independent columns. */
    public int rank() {
        return span().rank();
    }
}
