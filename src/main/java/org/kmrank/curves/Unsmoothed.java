package org.kmrank.curves;

import static org.ejml.dense.row.CommonOps_DDRM.extractRow;

import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.kmrank.engine.CourseModel;
import org.kmrank.engine.CourseModel.Kernel;
import org.kmrank.engine.CourseModel.Noise;
import org.kmrank.engine.CourseModel.Readout;
import org.kmrank.engine.GeneScorer;
import org.kmrank.engine.GeneScorer.Curves;
import org.kmrank.engine.GeneScorer.Evidence;
import org.kmrank.engine.GeneSet;

/**
 * What the samples of each time say by themselves: the curves under a model's freest kernel at its highest level, which
 * shrinks them by under 1%. Their errors are plain noise, the same for a faint gene's shape as for a strong one's.
 */
final class Unsmoothed {
    /** A back end takes no weight of 0. */
    private static final double NEVER = 1e-250;

    private Unsmoothed() {}

    /** Takes the noise from the whole model's evidence, as so free a curve may leave nothing to measure it by. */
    static Curves of(GeneScorer scorer, CourseModel model, int[] rows, Evidence whole) {
        List<Noise> noises = model.noises().stream()
                .map(noise ->
                        new Noise(noise.vectors(), noise.strengths(), noise.priorVariance(), List.of(freest(noise))))
                .toList();
        CourseModel free =
                new CourseModel(model.nuisance(), model.basis(), model.priorFreedom(), noises, model.level());
        double[] weights = new double[2 * noises.size()];
        Arrays.setAll(weights, component -> component % 2 == 0 ? NEVER : 1.0 / noises.size());
        Curves curves = scorer.curves(new GeneSet(free, rows), weights);
        int points = curves.means().numCols;
        for (int gene = 0; gene < rows.length; gene++) {
            double ratio = whole.noise()[gene] / curves.evidence().noise()[gene];
            for (int at = gene * points; at < (gene + 1) * points; at++) {
                curves.variances().data[at] *= ratio;
                curves.covariances().data[at] *= ratio;
            }
        }
        return new Curves(whole, curves.means(), curves.variances(), curves.covariances());
    }

    /** Each point with its neighbours, as 1 : 2 : 1. The covariances are left as they were. */
    static Curves withoutFlips(Curves curves) {
        DMatrixRMaj x = curves.means();
        DMatrixRMaj means = x.createLike();
        int last = x.numCols - 1;
        for (int gene = 0; gene < x.numRows; gene++) {
            for (int t = 0; t <= last; t++) {
                double neighbours = x.get(gene, Math.abs(t - 1)) + x.get(gene, t == last ? t - 1 : t + 1);
                means.set(gene, t, x.get(gene, t) / 2 + neighbours / 4);
            }
        }
        DMatrixRMaj variances = x.createLike();
        CommonOps_DDRM.scale(3.0 / 8, curves.variances(), variances);
        return new Curves(curves.evidence(), means, variances, curves.covariances());
    }

    private static Kernel freest(Noise noise) {
        Kernel kernel = Collections.max(
                noise.kernels().stream().filter(Kernel::isSignal).toList(),
                Comparator.comparingDouble(Unsmoothed::volume));
        int top = kernel.levels().length - 1;
        Readout readout = kernel.readout();
        return new Kernel(
                kernel.vectors(),
                kernel.strengths(),
                new double[] {kernel.levels()[top]},
                true,
                new Readout(
                        readout.loadings(),
                        extractRow(readout.variances(), top, null),
                        extractRow(readout.covariances(), top, null)));
    }

    /** log det(I + c K) at the highest level. */
    private static double volume(Kernel kernel) {
        double c = kernel.levels()[kernel.levels().length - 1];
        return Arrays.stream(kernel.strengths()).map(k -> Math.log1p(c * k)).sum();
    }
}
