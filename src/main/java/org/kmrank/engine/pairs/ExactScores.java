package org.kmrank.engine.pairs;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.kmrank.engine.PairScan;
import org.kmrank.engine.PairScanner.Hit;
import org.kmrank.stats.Orthonormal;

/**
 * Scores the pairs of one source in double precision, for every back end. A statistic depends on its pair alone, so it
 * has the same bits whatever screened it. For one thread.
 */
public final class ExactScores {
    private final Targets targets;
    private final double[] sources;
    private final int row;
    private final double floor;
    private final List<Hit> hits = new ArrayList<>();
    private final double[] products;

    // The source in the samples of the last target, as the next one often has the same.
    private @Nullable BitSet lacking;
    private @Nullable UnitGene source;
    private @Nullable Gains gains;

    public ExactScores(Targets targets, double[] sources, int row, double floor) {
        this.targets = targets;
        this.sources = sources;
        this.row = row;
        this.floor = floor;
        products = new double[targets.scan().sampleCount()];
    }

    /** Keeps the pair if it reaches the floor. */
    public void offer(int target) {
        UnitGene y = targets.genes().get(target);
        if (source == null || !y.missing().equals(lacking)) {
            lacking = y.missing();
            source = UnitGene.of(sources, row, products.length, lacking);
            gains = null;
        }
        double statistic = source.canBeSource() ? statistic(source, y.values()) : Double.NaN;
        if (statistic >= floor) {
            hits.add(new Hit(row, target, statistic));
        }
    }

    /** In the order of the targets. */
    public List<Hit> hits() {
        hits.sort((a, b) -> Integer.compare(a.target(), b.target()));
        return hits;
    }

    /** The filter runs on what a constant link leaves of y. That changes no residual, and a close fit loses no digits. */
    private double statistic(UnitGene source, double[] y) {
        double[] x = source.values();
        double link = Orthonormal.dot(x, y);
        double constant = 0;
        for (int s = 0; s < x.length; s++) {
            double rest = x[s] == 0 && source.missing().get(s) ? 0 : y[s] - link * x[s];
            products[s] = x[s] * rest;
            constant += rest * rest;
        }
        if (constant <= PairScan.EXACT_FIT * (constant + link * link)) {
            return Double.NaN;
        }
        if (gains == null) {
            gains = Gains.of(source, targets.scan());
        }
        return (source.cells() - 1) * Math.log(constant / leastResidual(gains, constant));
    }

    /** Two drifts at a time, as each sample waits for the one before. */
    private double leastResidual(Gains gains, double constant) {
        double[] keep = gains.keep();
        double[] weight = gains.weight();
        double[] penalty = gains.penalty();
        double least = Double.POSITIVE_INFINITY;
        for (int d = 0; d < penalty.length; d += 2) {
            int next = Math.min(1, penalty.length - 1 - d);
            double eta = 0;
            double nextEta = 0;
            double residual = constant;
            double nextResidual = constant;
            for (int s = 0, at = d; s < products.length; s++, at += penalty.length) {
                eta = keep[at] * eta + products[s];
                nextEta = keep[at + next] * nextEta + products[s];
                residual -= weight[at] * eta * eta;
                nextResidual -= weight[at + next] * nextEta * nextEta;
            }
            least = Math.min(least, Math.min(penalty[d] * residual, penalty[d + next] * nextResidual));
        }
        return least;
    }
}
