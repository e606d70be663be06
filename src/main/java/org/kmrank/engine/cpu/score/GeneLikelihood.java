package org.kmrank.engine.cpu.score;

import static org.kmrank.engine.Components.LEAST_LOG;

import org.kmrank.engine.GeneScorer.Evidence;
import org.kmrank.engine.cpu.score.PackedModel.Family;

/** One gene under every component, by the equations of {@link org.kmrank.engine.CourseModel}. It serves gene after gene. */
final class GeneLikelihood {
    /** Relative to the largest. */
    final double[] L;
    /** The posterior probability of each component, once {@link #weigh} has run. */
    final double[] posterior;

    final MissingSamples missing;
    private final PackedModel packed;
    private final double[] q;
    private int d;

    GeneLikelihood(PackedModel packed) {
        this.packed = packed;
        L = new double[packed.components()];
        posterior = new double[L.length];
        q = new double[L.length];
        missing = new MissingSamples(packed);
    }

    void set(Projections block, int gene) {
        for (int f = 0; f < block.filtered.length; f++) {
            Family family = packed.families.get(f);
            double before = family.isNoise() ? block.squares[gene] : q[family.noise()];
            for (int level = 0, levels = family.levels(); level < levels; level++) {
                q[family.first() + level] = before - block.filtered[f].get(level, gene);
            }
        }
        d = packed.model.freedom() - missing.eliminate(block, gene, q);
        double power = d + packed.model.priorFreedom();
        double least = block.least[gene];
        double peak = Double.NEGATIVE_INFINITY;
        for (int c = 0; c < L.length; c++) {
            q[c] = q[c] > least ? q[c] : least;
            L[c] = -(packed.constants[c] + missing.logDeterminants[c] + power * Math.log(packed.priorSquares[c] + q[c]))
                    / 2;
            peak = L[c] > peak ? L[c] : peak;
        }
        for (int c = 0; c < L.length; c++) {
            L[c] = Math.exp(L[c] - peak > LEAST_LOG ? L[c] - peak : LEAST_LOG);
        }
    }

    /** Writes what a mixture says of the gene at its place in the evidence. */
    void weigh(double[] weights, Evidence out, int place) {
        double ofSignal = 0;
        double ofNull = 0;
        for (int c = 0; c < L.length; c++) {
            posterior[c] = weights[c] * L[c];
            ofSignal += packed.isSignal[c] ? posterior[c] : 0;
            ofNull += packed.isSignal[c] ? 0 : posterior[c];
        }
        double scale = 1 / (ofSignal + ofNull);
        double explained = 0;
        double left = 0;
        for (Family family : packed.families) {
            for (int c = family.first(), end = c + family.levels(); c < end; c++) {
                posterior[c] *= scale;
                explained += packed.isSignal[c] ? posterior[c] * (q[family.noise()] - q[c]) : 0;
                left += posterior[c] * (packed.priorSquares[c] + q[c]);
            }
        }
        out.logOdds()[place] = Math.log(ofSignal) - Math.log(ofNull);
        out.signal()[place] = Math.max(0, explained) / Math.max(1, d);
        out.noise()[place] = left / Math.max(1, d + packed.model.priorFreedom());
        out.freedom()[place] = d;
    }

    /** The posterior mean of s^2 under one component. */
    double variance(int component) {
        return (packed.priorSquares[component] + q[component]) / Math.max(1, d + packed.model.priorFreedom() - 2);
    }
}
