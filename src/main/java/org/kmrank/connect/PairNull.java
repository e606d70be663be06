package org.kmrank.connect;

import java.util.BitSet;
import java.util.SplittableRandom;
import org.kmrank.connect.ConnectSettings.Scaling;
import org.kmrank.connect.LinkFitter.Fitted;
import org.kmrank.engine.Backend;
import org.kmrank.engine.PairScanner;
import org.kmrank.engine.Seeds;
import org.kmrank.stats.EmpiricalNull;

/** Tests one pair at a time against a constant link, by surrogates of what a constant link leaves of its target. */
record PairNull(LinkFitter fitter, Backend backend, ConnectSettings settings) {
    private static final int FIRST_DRAWS = 500;
    private static final int MAX_ROUND = 2_000;
    private static final int MAX_DRAWS = 32_000;
    /** Drawing stops once this many surrogates reach the statistic, as p is then known to a tenth of itself. */
    private static final int ENOUGH = 100;

    double p(Fitted fitted) {
        Link link = fitted.link();
        if (!link.isFitted() || fitter.isConstant(link)) {
            return link.isFitted() ? 1 : Double.NaN;
        }
        double[] x = fitter.asSource(link.source()).clone();
        double[] residuals = new Regression(fitter.timeline(), x, link.target().normalised()).constantResiduals();
        BitSet shared = Modes.observed(residuals);
        Modes modes = Modes.beside(x, settings.scaling() != Scaling.NONE, fitter.timeline(), shared);
        ResidualParts spectrum = new ResidualParts(modes.parts(residuals), modes.slowness());
        // With the missing cells all on the source's side, the surrogates scan as complete targets.
        for (int s = shared.nextClearBit(0); s < x.length; s = shared.nextClearBit(s + 1)) {
            x[s] = Double.NaN;
        }

        SplittableRandom random = Seeds.stream(
                settings.seed(),
                link.source().gene().hashCode(),
                link.target().gene().hashCode());
        EmpiricalNull tally = new EmpiricalNull(fitted.onFineGrid());
        for (int drawn = 0, draws; drawn < MAX_DRAWS && tally.reaching() < ENOUGH; drawn += draws) {
            draws = Math.clamp(drawn, FIRST_DRAWS, MAX_ROUND);
            double[] surrogates = new double[draws * x.length];
            for (int draw = 0; draw < draws; draw++) {
                modes.flipping(spectrum.shuffled(random), random, surrogates, draw * x.length);
            }
            try (PairScanner scanner = backend.load(fitter.fineScan(surrogates))) {
                double[] reaching = scanner.scan(x, tally.floor()).stream()
                        .mapToDouble(PairScanner.Hit::statistic)
                        .toArray();
                tally.add(reaching).addBelowFloor(draws - reaching.length);
            }
        }
        return Math.max(tally.p()[0], modes.leastP());
    }
}
