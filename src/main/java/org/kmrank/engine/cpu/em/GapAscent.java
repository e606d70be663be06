package org.kmrank.engine.cpu.em;

import org.kmrank.engine.AscentRules;
import org.kmrank.engine.GapLadder;
import org.kmrank.engine.cpu.simd.Matrix;

/**
 * The M step of F and Q on an uneven grid: an ascent of {@link GapObjective} that only takes steps which gain and keep Q
 * positive definite. The gradient is scaled by the inverse curvature of an even grid,
 *
 * <pre>
 * dF = Q (df/dF) (sum_j j S00_j)^-1,   dQ = (2 / T) Q (df/dQ) Q
 * </pre>
 *
 * so a nearly even grid needs only a few steps.
 */
final class GapAscent {
    /** A point, a direction or a gradient in the space of F and Q. */
    private record Pair(Matrix F, Matrix Q) {
        Pair(int m) {
            this(Matrix.square(m), Matrix.square(m));
        }

        void setTo(Pair other) {
            F.setTo(other.F);
            Q.setTo(other.Q);
        }

        void setSum(Pair y, double alpha, Pair x) {
            F.setSum(y.F, alpha, x.F);
            Q.setSum(y.Q, alpha, x.Q);
        }

        double dot(Pair other) {
            return F.dot(other.F) + Q.dot(other.Q);
        }
    }

    private final Transitions transitions;
    private final GapObjective objective;
    private final Algebra algebra;
    private final int gapCount;
    private final double persistence;
    private final Matrix identity;
    private final Matrix exposure;
    private final Matrix inverseExposure;
    private final Pair point;
    private final Pair origin;
    private final Pair gradient;
    private final Pair direction;
    private final Pair typical;

    GapAscent(Transitions transitions, GapLadder ladder, int m) {
        this.transitions = transitions;
        objective = new GapObjective(transitions, m);
        algebra = new Algebra(m);
        gapCount = ladder.rungOfTime().length;
        persistence = ladder.typicalPersistence();
        identity = Matrix.identity(m);
        exposure = Matrix.square(m);
        inverseExposure = Matrix.square(m);
        point = new Pair(transitions.F[0], transitions.Q[0]);
        origin = new Pair(m);
        gradient = new Pair(m);
        direction = new Pair(m);
        typical = new Pair(m);
    }

    void maximise(Posterior posterior, Moments moments) {
        exposure.clear();
        for (int r = 0; r < transitions.rungs.size(); r++) {
            exposure.add(transitions.rungs.get(r).steps(), moments.S00[r]);
        }
        algebra.invert(exposure, inverseExposure);
        objective.prepare(posterior, moments);

        double first = chooseStart(moments);
        double value = first;
        double length = 1;
        for (int step = 0; step < AscentRules.MAX_STEPS; step++) {
            double slope = chooseDirection();
            double worthwhile = AscentRules.MIN_GAIN + AscentRules.MIN_GAIN_SHARE * (value - first);
            if (!(slope * length > worthwhile && Double.isFinite(slope))) {
                return;
            }
            origin.setTo(point);
            double gain = moveBy(length) - value;
            while (!(gain >= AscentRules.SUFFICIENT_GAIN * slope * length)) {
                length /= 2;
                if (slope * length <= AscentRules.MIN_GAIN) {
                    moveTo(origin);
                    return;
                }
                gain = moveBy(length) - value;
            }
            value += gain;
            length *= gain >= AscentRules.AMPLE_GAIN * slope * length ? 2 : 1;
        }
    }

    /**
     * Starts from the better of the present F and Q and regulators whose half-life is the mean gap. Once F has decayed
     * within the shortest gaps, the objective is flat around it and no gradient leads back.
     */
    private double chooseStart(Moments moments) {
        origin.setTo(point);
        point.F.setScaled(persistence, identity);
        point.Q.clear();
        for (Matrix S11 : moments.S11) {
            point.Q.add((1 - persistence * persistence) / gapCount, S11);
        }
        point.Q.symmetrise();
        typical.setTo(point);
        transitions.climb();
        double ofTypical = objective.value();
        double ofPresent = moveTo(origin);
        return ofTypical > ofPresent ? moveTo(typical) : ofPresent;
    }

    private double moveTo(Pair target) {
        point.setTo(target);
        transitions.climb();
        return objective.value();
    }

    private double moveBy(double length) {
        point.setSum(origin, length, direction);
        transitions.climb();
        return objective.value();
    }

    /** Returns the slope along the direction. */
    private double chooseDirection() {
        objective.gradient(gradient.F, gradient.Q);
        algebra.sandwich(point.Q, gradient.Q, point.Q, direction.F);
        direction.Q.setScaled(2.0 / gapCount, direction.F);
        direction.Q.symmetrise();
        algebra.sandwich(point.Q, gradient.F, inverseExposure, direction.F);
        return gradient.dot(direction);
    }
}
