package org.kmrank.connect;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.kmrank.connect.ConnectSettings.Scaling;
import org.kmrank.engine.Backend;
import org.kmrank.engine.PairScanner;
import org.kmrank.engine.PairScanner.Hit;
import org.kmrank.engine.Seeds;
import org.kmrank.stats.EmpiricalNull;

/**
 * Tests one pair against a constant link, by surrogates of what such a link leaves of its target. They keep that
 * residual's autocorrelation and the samples' spreads.
 *
 * @param spreads as {@link SampleSpreads} gives them
 */
record PairNull(LinkFitter fitter, double[] spreads, Backend backend, ConnectSettings settings) {
    private static final int FIRST_DRAWS = 500;
    private static final int MAX_ROUND = 2_000;
    private static final int MAX_DRAWS = 32_000;
    /** Drawing stops once this many draws reach the statistic, as p is then known to a tenth of itself. */
    private static final int ENOUGH = 100;

    double p(Link link) {
        if (!link.isFitted() || link.isConstant()) {
            return link.isFitted() ? 1 : Double.NaN;
        }
        double[] x = fitter.asSource(link.source()).clone();
        double[] y = link.target().normalised();
        // With the missing cells all on the source's side, the surrogates scan as complete targets.
        Arrays.setAll(x, s -> Double.isNaN(y[s]) ? Double.NaN : x[s]);
        SplittableRandom random = Seeds.stream(
                settings.seed(),
                link.source().gene().hashCode(),
                link.target().gene().hashCode());

        int[] shared = Rows.observed(x);
        double[] source = Rows.gather(x, shared);
        WalkModes modes = new WalkModes(
                fitter.timeline(),
                spreads,
                shared,
                settings.scaling() == Scaling.NONE ? List.of(source) : List.of(source, WalkModes.constant(shared)));
        double[] constantLink = modes.fittedPart(y);
        ResidualSpectrum spectrum = new ResidualSpectrum(modes.parts(y), modes.slowness());

        EmpiricalNull tally = new EmpiricalNull(fitter.onFineGrid(link));
        for (int drawn = 0, draws; drawn < MAX_DRAWS && tally.reaching() < ENOUGH; drawn += draws) {
            draws = Math.clamp(drawn, FIRST_DRAWS, MAX_ROUND);
            double[] surrogates = new double[draws * x.length];
            for (int draw = 0; draw < draws; draw++) {
                modes.writeFlipped(constantLink, spectrum.shuffled(random), random, surrogates, draw * x.length);
            }
            try (PairScanner scanner = backend.load(fitter.fineScan(surrogates))) {
                double[] aboveFloor = scanner.scan(x, tally.floor()).stream()
                        .mapToDouble(Hit::statistic)
                        .toArray();
                tally.add(aboveFloor).addBelowFloor(draws - aboveFloor.length);
            }
        }
        return Math.max(tally.p()[0], modes.leastP());
    }
}
