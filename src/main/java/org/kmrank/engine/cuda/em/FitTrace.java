package org.kmrank.engine.cuda.em;

import java.util.Arrays;
import java.util.Objects;
import org.ejml.data.DMatrixRMaj;
import org.jspecify.annotations.Nullable;
import org.kmrank.engine.FitSettings;
import org.kmrank.model.Fit;
import org.kmrank.model.StateCovariances;
import org.kmrank.model.StateSpaceModel;
import org.kmrank.model.Stop;

/**
 * What the host has seen of one fit's log-likelihoods, and why the fit ended. The card halts a fit by its own copy of the
 * stop rule, {@code conclude} in {@code wave.cuh}, and the two must agree.
 */
final class FitTrace {
    private double[] trace = new double[2 * Wave.ROUND];
    private int iterations;
    private double logLikelihood = Double.NaN;
    private @Nullable Stop stop;

    boolean isRunning() {
        return stop == null;
    }

    void record(int iteration, double reached, FitSettings settings) {
        if (iteration > 0) {
            trace = iterations < trace.length ? trace : Arrays.copyOf(trace, 2 * iterations);
            trace[iterations++] = reached;
        }
        stop = settings.stopAfter(iteration, logLikelihood, reached);
        logLikelihood = reached;
    }

    Fit toFit(StateSpaceModel model, DMatrixRMaj states, @Nullable StateCovariances covariances) {
        return new Fit(
                model,
                states,
                covariances,
                logLikelihood,
                Arrays.copyOf(trace, iterations),
                Objects.requireNonNull(stop));
    }
}
