package org.kmrank.curves;

import java.util.Arrays;
import org.kmrank.engine.CourseModel;
import org.kmrank.engine.GeneScorer;
import org.kmrank.engine.GeneScorer.Curves;
import org.kmrank.engine.GeneScorer.Evidence;
import org.kmrank.engine.GeneSet;
import org.kmrank.score.Measurements;
import org.kmrank.score.MixtureWeights;
import org.kmrank.stats.Median;

/**
 * The posterior curve of each usable gene, in the unit of the values. Each gene's own values weigh the components of the
 * model, so the standard errors include the doubt about which one holds.
 */
public final class GeneCurves {
    private final Curves curves;
    private final double[] centres;
    private final double[] units;
    private final int points;
    private final double priorFreedom;

    /** Takes the scorer of the winsorised genes. */
    public GeneCurves(Measurements genes, GeneScorer scorer, CourseModel model) {
        this(
                genes,
                genes.rows(),
                model,
                scorer.curves(
                        new GeneSet(model, genes.rows()), MixtureWeights.learn(scorer, model, genes.geneCount())));
    }

    /** Takes a back end's curves of some of the genes, which are then numbered by their place among those. */
    GeneCurves(Measurements genes, int[] rows, CourseModel model, Curves curves) {
        this.curves = curves;
        boolean hasLevel = Arrays.stream(model.level()).anyMatch(weight -> weight != 0);
        centres = new double[rows.length];
        units = new double[rows.length];
        for (int i = 0; i < rows.length; i++) {
            centres[i] = hasLevel ? genes.centre(rows[i]) : 0;
            units[i] = genes.unit(rows[i]);
        }
        points = curves.means().numCols;
        priorFreedom = model.priorFreedom();
    }

    /** What the same model says of each gene's signal and noise. */
    public Evidence evidence() {
        return curves.evidence();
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
        return centres[gene] + units[gene] * curves.means().data[gene * points + point];
    }

    /** Writes a gene's curve, less a constant. */
    void copyCourse(int gene, double[] course) {
        double[] means = curves.means().data;
        for (int t = 0; t < points; t++) {
            course[t] = units[gene] * means[gene * points + t];
        }
    }

    public double se(int gene, int point) {
        return units[gene] * Math.sqrt(curves.variances().data[gene * points + point]);
    }

    /** The median over the points. */
    double usualVariance(int gene) {
        return units[gene]
                * units[gene]
                * Median.of(Arrays.copyOfRange(curves.variances().data, gene * points, (gene + 1) * points));
    }

    /** The standard error of a point less the first. */
    public double seOfChange(int gene, int point) {
        double[] variances = curves.variances().data;
        int first = gene * points;
        return units[gene]
                * Math.sqrt(Math.max(
                        0, variances[first + point] + variances[first] - 2 * curves.covariances().data[first + point]));
    }
}
