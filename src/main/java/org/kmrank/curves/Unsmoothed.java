package org.kmrank.curves;

import static org.ejml.dense.row.CommonOps_DDRM.extractRow;

import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.kmrank.engine.Backend;
import org.kmrank.engine.CourseModel;
import org.kmrank.engine.CourseModel.Kernel;
import org.kmrank.engine.CourseModel.Noise;
import org.kmrank.engine.CourseModel.Readout;
import org.kmrank.engine.GeneScorer;
import org.kmrank.engine.GeneScorer.Curves;
import org.kmrank.engine.GeneScorer.Evidence;
import org.kmrank.engine.GeneSet;
import org.kmrank.score.Measurements;

/**
 * What the samples of each time say by themselves: the curves under a model's freest kernel at its highest level, which
 * shrinks them by under 1%. Their errors are plain noise, the same for a faint gene's shape as for a strong one's.
 */
public final class Unsmoothed {
    /** A back end takes no weight of 0. */
    private static final double NEVER = 1e-250;

    private final Measurements genes;
    private final CourseModel free;
    private final double[] noise;
    private final boolean hasFlips;
    private final Backend backend;

    /**
     * Takes the noise from the whole model's evidence, as so free a curve may leave nothing to measure it by.
     *
     * @param hasFlips whether the curves hold an artefact that flips from time to time, and are to be averaged over that
     */
    public Unsmoothed(Measurements genes, CourseModel model, Evidence whole, boolean hasFlips, Backend backend) {
        this.genes = genes;
        this.hasFlips = hasFlips;
        this.backend = backend;
        noise = whole.noise();
        List<Noise> noises = model.noises().stream()
                .map(own -> new Noise(own.vectors(), own.strengths(), own.priorVariance(), List.of(freest(own))))
                .toList();
        free = model.withNoises(noises);
    }

    /** Of some genes, numbered by their place among those. Most runs need them only for the genes that are called. */
    GeneCurves of(int[] rows) {
        double[] weights = new double[2 * free.noises().size()];
        Arrays.setAll(weights, component -> component % 2 == 0 ? NEVER : 2.0 / weights.length);
        try (GeneScorer scorer = genes.scorer(genes.winsorised(), rows, free, backend)) {
            Curves curves = scorer.curves(
                    new GeneSet(free, IntStream.range(0, rows.length).toArray()), weights);
            int points = curves.means().numCols;
            genes.workers().forEachIndex(rows.length, i -> {
                double ratio = noise[rows[i]] / curves.evidence().noise()[i];
                for (int at = i * points; at < (i + 1) * points; at++) {
                    curves.variances().data[at] *= hasFlips ? 3.0 / 8 * ratio : ratio;
                    curves.covariances().data[at] *= ratio;
                }
                if (hasFlips) {
                    averageNeighbours(curves.means().data, i * points, points);
                }
            });
            return new GeneCurves(genes, rows, free, curves);
        }
    }

    /** Each point with its neighbours, as 1 : 2 : 1. */
    private static void averageNeighbours(double[] means, int from, int points) {
        double[] x = Arrays.copyOfRange(means, from, from + points);
        for (int t = 0; t < points; t++) {
            means[from + t] = x[t] / 2 + (x[Math.abs(t - 1)] + x[t == points - 1 ? t - 1 : t + 1]) / 4;
        }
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
