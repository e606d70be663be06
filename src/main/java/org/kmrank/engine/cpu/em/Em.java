package org.kmrank.engine.cpu.em;

import java.util.stream.DoubleStream;
import org.kmrank.engine.FitSettings;
import org.kmrank.engine.GapLadder;
import org.kmrank.engine.cpu.simd.GeneKernels;
import org.kmrank.model.Fit;
import org.kmrank.model.StateSpaceModel;
import org.kmrank.model.Stop;

/** One run of the KM-algorithm: Kalman smoothing and maximisation in turn. */
final class Em {
    private Em() {}

    static Fit run(PackedPartition genes, GapLadder ladder, StateSpaceModel start, FitSettings settings) {
        int T = genes.course().timeCount();
        int m = start.dimension();
        Dynamics dynamics = new Dynamics(start, ladder);
        Emission emission = new Emission(genes, start);
        Posterior posterior = new Posterior(T, m);
        Moments moments = new Moments(posterior, genes.course().sampling(), ladder);
        Smoother smoother =
                switch (settings.innovation()) {
                    case WOODBURY -> new WoodburySmoother(T, m, ladder.rungs().size());
                    case DENSE -> new DenseSmoother(genes.course(), genes.partition());
                };

        DoubleStream.Builder trace = DoubleStream.builder();
        double logLikelihood = smoother.smooth(dynamics, emission, posterior);
        Stop stop = settings.stopAfter(0, Double.NaN, logLikelihood);
        for (int iteration = 1; stop == null; iteration++) {
            moments.update();
            dynamics.maximise(posterior, moments);
            emission.maximise(posterior, moments);
            double previous = logLikelihood;
            logLikelihood = smoother.smooth(dynamics, emission, posterior);
            trace.add(logLikelihood);
            GeneKernels.ACTIVE.countFit(4L * genes.partition().size() * m * T);
            stop = settings.stopAfter(iteration, previous, logLikelihood);
        }
        return new Fit(
                dynamics.modelWith(emission),
                posterior.means.toEjml(),
                settings.keepCovariances() ? posterior.exportCovariances() : null,
                logLikelihood,
                trace.build().toArray(),
                stop);
    }
}
