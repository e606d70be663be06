package org.kmrank.curves;

import java.util.Arrays;
import org.kmrank.engine.CourseModel;
import org.kmrank.engine.GeneScorer;
import org.kmrank.engine.GeneScorer.Curves;
import org.kmrank.engine.GeneScorer.Evidence;
import org.kmrank.engine.GeneSet;
import org.kmrank.score.Measurements;
import org.kmrank.score.MixtureWeights;

/**
 * The posterior curve of each usable gene, in the unit of the values. Each gene's own values weigh the components of the
 * model, so the standard errors include the doubt about which one holds.
 */
public final class GeneCurves {
    private final Curves curves;
    private final Curves unsmoothed;
    private final Curves outlines;
    private final int points;
    private final double priorFreedom;

    /** Takes the scorer of the winsorised genes. */
    public GeneCurves(Measurements genes, GeneScorer scorer, CourseModel model) {
        curves =
                scorer.curves(new GeneSet(model, genes.rows()), MixtureWeights.learn(scorer, model, genes.geneCount()));
        points = curves.means().numCols;
        priorFreedom = model.priorFreedom();
        unsmoothed = Unsmoothed.of(scorer, model, genes.rows(), curves.evidence());
        boolean hasLevel = Arrays.stream(model.level()).anyMatch(weight -> weight != 0);
        toUnitOfValues(curves, genes, hasLevel);
        toUnitOfValues(unsmoothed, genes, hasLevel);
        outlines = unsmoothed;
    }

    private GeneCurves(Curves curves, Curves unsmoothed, Curves outlines, double priorFreedom) {
        this.curves = curves;
        this.priorFreedom = priorFreedom;
        this.unsmoothed = unsmoothed;
        this.outlines = outlines;
        points = curves.means().numCols;
    }

    private static void toUnitOfValues(Curves curves, Measurements genes, boolean hasLevel) {
        int points = curves.means().numCols;
        for (int gene = 0; gene < genes.geneCount(); gene++) {
            double unit = genes.unit(gene);
            double centre = hasLevel ? genes.centre(gene) : 0;
            for (int at = gene * points; at < (gene + 1) * points; at++) {
                curves.means().data[at] = centre + unit * curves.means().data[at];
                curves.variances().data[at] *= unit * unit;
                curves.covariances().data[at] *= unit * unit;
            }
        }
    }

    /** What the same model says of each gene's signal and noise. */
    public Evidence evidence() {
        return curves.evidence();
    }

    /** The same genes, each time by itself. */
    GeneCurves unsmoothed() {
        return new GeneCurves(unsmoothed, unsmoothed, outlines, priorFreedom);
    }

    /** What shapes are compared by. Smoothing would bend faint genes more than strong ones, and so part them. */
    Curves outlines() {
        return outlines;
    }

    /**
     * For curves without an artefact that flips from time to time. What was taken out follows the seed a little, and
     * clusters would magnify that. So their outlines are those of curves that keep it, averaged over neighbouring times.
     */
    public GeneCurves outlinedBy(GeneCurves withFlips) {
        return new GeneCurves(curves, unsmoothed, Unsmoothed.withoutFlips(withFlips.unsmoothed), priorFreedom);
    }

    /** The degrees of freedom of a gene's noise. Without replicates, a course is taken to use up half. */
    double freedom(int gene) {
        int d = evidence().freedom()[gene];
        return priorFreedom + Math.max(d - points + 1, d / 2.0);
    }

    public int points() {
        return points;
    }

    public double value(int gene, int point) {
        return curves.means().unsafe_get(gene, point);
    }

    public double se(int gene, int point) {
        return Math.sqrt(curves.variances().unsafe_get(gene, point));
    }

    /** The standard error of a point less the first. */
    public double seOfChange(int gene, int point) {
        return Math.sqrt(Math.max(
                0,
                curves.variances().unsafe_get(gene, point)
                        + curves.variances().unsafe_get(gene, 0)
                        - 2 * curves.covariances().unsafe_get(gene, point)));
    }
}
