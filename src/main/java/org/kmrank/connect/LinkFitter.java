package org.kmrank.connect;

import java.util.Arrays;
import java.util.OptionalDouble;
import org.hipparchus.analysis.UnivariateFunction;
import org.hipparchus.analysis.solvers.BrentSolver;
import org.kmrank.data.InputException;
import org.kmrank.data.Series;
import org.kmrank.engine.PairScan;

/** Fits the pairs of one series, and describes scans that give the same statistic on a grid of drifts. */
final class LinkFitter {
    /** The most that a coarse scan is taken to fall short of a pair's statistic. */
    static final double COARSE_SHORTFALL = 6;

    static final double COARSE_SPACING = 3;

    private static final double FINE_SPACING = 1.4;
    private static final double SEARCH_SPACING = 0.7;
    // Both in the logarithm of the drift.
    private static final double TOLERANCE = 1e-7;
    private static final double DIFFERENCE = 1e-3;
    /** Below the grid, a drift this many times its first shows whether the likelihood rises from 0 at all. */
    private static final double SLIGHT = 1e-4;
    /** Past this drift times the source's mean square, rounding would swamp a scan's residuals. */
    private static final double MAX_FIXED_DRIFT = 1e10;

    private final String series;
    private final Timeline timeline;
    private final OptionalDouble fixedDrift;
    private final double[] coarseDrifts;
    private final double[] fineDrifts;
    /** Where the search for one pair's most likely drift starts. */
    private final double[] searchDrifts;

    private record Peak(double drift, double deviance) {
        Peak orBetter(Peak other) {
            return other.deviance < deviance ? other : this;
        }
    }

    LinkFitter(Series series, OptionalDouble fixedDrift) {
        this.series = series.name();
        this.fixedDrift = fixedDrift;
        timeline = Timeline.of(series.course().sampling());
        if (fixedDrift.isPresent()) {
            coarseDrifts = new double[] {fixedDrift.getAsDouble()};
            fineDrifts = coarseDrifts;
            searchDrifts = coarseDrifts;
        } else {
            DriftGrid grid = new DriftGrid(timeline);
            coarseDrifts = grid.spaced(COARSE_SPACING);
            fineDrifts = grid.spaced(FINE_SPACING);
            searchDrifts = DriftGrid.filled(grid.spaced(SEARCH_SPACING));
        }
    }

    Timeline timeline() {
        return timeline;
    }

    /** No pair's statistic is lower, whatever a scan says of it. */
    double lowestStatistic() {
        return fixedDrift.isPresent() ? Double.NEGATIVE_INFINITY : 0;
    }

    PairScan coarseScan(double[] targets) {
        return new PairScan(timeline.gaps(), targets, coarseDrifts);
    }

    PairScan fineScan(double[] targets) {
        return new PairScan(timeline.gaps(), targets, fineDrifts);
    }

    /** A source on the scale that the scans' drifts are meant for. */
    double[] asSource(Profile source) {
        if (fixedDrift.orElse(0) * source.meanSquare() > MAX_FIXED_DRIFT) {
            throw new InputException("--drift is too large for the scale of %s: at most %.2g can be used."
                    .formatted(source.gene(), MAX_FIXED_DRIFT / source.meanSquare()));
        }
        return fixedDrift.isPresent() ? source.values() : source.normalised();
    }

    Link fit(Profile source, Profile target) {
        Regression regression = new Regression(timeline, asSource(source), target.values());
        if (!regression.canBeFitted()) {
            return link(source, target, Double.NaN, Double.NaN);
        }
        if (regression.isExact()) {
            return link(source, target, fixedDrift.orElse(0), 0);
        }
        if (fixedDrift.isPresent()) {
            return link(source, target, fixedDrift.getAsDouble(), onFineGrid(regression));
        }
        double constant = regression.deviance(0);
        Peak best = mostLikely(regression, constant);
        return link(source, target, best.drift / source.meanSquare(), constant - best.deviance);
    }

    /** The statistic as a fine scan gives it, which is what a null's draws are held against. */
    double onFineGrid(Link link) {
        return onFineGrid(
                new Regression(timeline, asSource(link.source()), link.target().values()));
    }

    private double onFineGrid(Regression regression) {
        double least = Double.POSITIVE_INFINITY;
        for (double drift : fineDrifts) {
            least = Math.min(least, regression.deviance(drift));
        }
        return regression.deviance(0) - least;
    }

    private Link link(Profile source, Profile target, double drift, double statistic) {
        return new Link(series, timeline.sampling(), source, target, drift, statistic);
    }

    /** The drift with the least deviance. The likelihood may have several peaks, so each on the grid is climbed. */
    private Peak mostLikely(Regression regression, double constant) {
        double[] drifts = new double[searchDrifts.length + 2];
        System.arraycopy(searchDrifts, 0, drifts, 2, searchDrifts.length);
        drifts[1] = SLIGHT * drifts[2];
        drifts[0] = SLIGHT * drifts[1];
        double[] deviances = new double[drifts.length];
        Arrays.setAll(deviances, k -> k == 0 ? constant : regression.deviance(drifts[k]));

        Peak best = new Peak(0, constant);
        for (int k = 1; k < drifts.length; k++) {
            int next = Math.min(k + 1, drifts.length - 1);
            if (deviances[k] < deviances[k - 1] && deviances[k] <= deviances[next]) {
                best = best.orBetter(climb(regression, drifts[k - 1], new Peak(drifts[k], deviances[k]), drifts[next]));
            }
        }
        return best;
    }

    /** Follows the slope from a drift of the grid to where it vanishes, before either neighbour. */
    private static Peak climb(Regression regression, double low, Peak start, double high) {
        UnivariateFunction slope = logDrift -> regression.deviance(Math.exp(logDrift + DIFFERENCE))
                - regression.deviance(Math.exp(logDrift - DIFFERENCE));
        double here = Math.log(start.drift);
        boolean falls = slope.value(here) < 0;
        double there = Math.log(falls ? high : low);
        if (falls == (slope.value(there) < 0)) {
            return start;
        }
        double drift = Math.exp(new BrentSolver(0, TOLERANCE, 0)
                .solve(Integer.MAX_VALUE, slope, Math.min(here, there), Math.max(here, there)));
        return start.orBetter(new Peak(drift, regression.deviance(drift)));
    }
}
