package org.kmrank.engine.pairs;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.kmrank.engine.PairScan;
import org.kmrank.engine.PairScanner.Hit;

/**
 * Scores the pairs of one source in double precision, for every back end. A statistic depends on its pair alone, so it
 * has the same bits whatever screened it. For one thread.
 */
public final class ExactScores {
    /** The source on the samples of the last target. The next one often has the same. */
    private record Fitted(BitSet lacking, UnitGene source, Gains gains) {}

    private final Targets targets;
    private final double[] sources;
    private final int row;
    private final double floor;
    private final List<Hit> hits = new ArrayList<>();
    private @Nullable Fitted last;

    public ExactScores(Targets targets, double[] sources, int row, double floor) {
        this.targets = targets;
        this.sources = sources;
        this.row = row;
        this.floor = floor;
    }

    /** Keeps the pair if it reaches the floor. */
    public void offer(int target) {
        UnitGene y = targets.genes().get(target);
        if (last == null || !last.lacking.equals(y.missing())) {
            UnitGene x = UnitGene.of(sources, row, y.values().length, y.missing());
            last = new Fitted(y.missing(), x, Gains.of(x, targets.scan()));
        }
        double statistic = last.source.canBeSource() ? statistic(last.source, last.gains, y) : Double.NaN;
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
    private static double statistic(UnitGene source, Gains gains, UnitGene target) {
        double[] x = source.values();
        double[] y = target.values();
        double[] keep = gains.keep();
        double[] weight = gains.weight();
        double link = 0;
        for (int s = 0; s < x.length; s++) {
            link += x[s] * y[s];
        }
        double constant = 0;
        double[] eta = new double[gains.penalty().length];
        double[] explained = new double[eta.length];
        for (int s = 0, at = 0; s < x.length; s++) {
            double rest = source.missing().get(s) ? 0 : y[s] - link * x[s];
            double product = x[s] * rest;
            constant += rest * rest;
            for (int d = 0; d < eta.length; d++, at++) {
                double sum = keep[at] * eta[d] + product;
                eta[d] = sum;
                explained[d] += weight[at] * sum * sum;
            }
        }
        if (constant <= PairScan.EXACT_FIT * (constant + link * link)) {
            return Double.NaN;
        }
        double least = Double.POSITIVE_INFINITY;
        for (int d = 0; d < eta.length; d++) {
            least = Math.min(least, gains.penalty()[d] * (constant - explained[d]));
        }
        return (source.cells() - 1) * Math.log(constant / least);
    }
}
