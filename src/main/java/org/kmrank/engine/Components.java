package org.kmrank.engine;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.ejml.data.DMatrixRMaj;
import org.jspecify.annotations.Nullable;
import org.kmrank.engine.CourseModel.Kernel;
import org.kmrank.engine.CourseModel.Noise;
import org.kmrank.engine.CourseModel.Readout;

/** All that no gene changes in the components of a {@link CourseModel}, and the thresholds that every back end applies. */
public final class Components {
    /** A gene that lies wholly in the nuisance is left this share of its squares, and not rounding error. */
    public static final double FAINT = 1e-11;

    /** The least log of a likelihood over its gene's largest. Its products with weights would be subnormal, which is slow. */
    public static final double LEAST_LOG = -600;

    /** A missing cell with a smaller pivot lies in the nuisance already, as when it is the last of its subject. */
    public static final double REDUNDANT = 1e-9;

    /** What has a smaller posterior probability adds nothing to a curve. */
    public static final double NEGLIGIBLE = 1e-7;

    /**
     * The components that share their vectors: a noise, or one of its kernels at every level.
     *
     * @param first its first component
     * @param noise the component that its own terms are added to; its first, if it is a noise
     * @param filters f, a row for each vector and a column for each level
     * @param readout null for a noise, whose curve is flat
     */
    public record Family(
            int first,
            int noise,
            DMatrixRMaj vectors,
            DMatrixRMaj filters,
            @Nullable Readout readout) {}

    public final List<Family> families = new ArrayList<>();
    public final boolean[] isSignal;

    /** The part of -2 log L that no gene changes. */
    public final double[] constants;

    /** nu s0^2. */
    public final double[] priorSquares;

    public Components(CourseModel model) {
        isSignal = model.signalComponents();
        constants = new double[isSignal.length];
        priorSquares = new double[isSignal.length];
        int next = 0;
        for (Noise noise : model.noises()) {
            int own = next;
            constants[own] = -model.priorFreedom() * Math.log(noise.priorVariance());
            next = add(next, own, noise.vectors(), noise.strengths(), new double[] {1}, null);
            for (Kernel kernel : noise.kernels()) {
                next = add(next, own, kernel.vectors(), kernel.strengths(), kernel.levels(), kernel.readout());
            }
            Arrays.fill(priorSquares, own, next, model.priorFreedom() * noise.priorVariance());
        }
    }

    private int add(
            int first, int noise, DMatrixRMaj vectors, double[] strengths, double[] levels, @Nullable Readout readout) {
        DMatrixRMaj filters = new DMatrixRMaj(strengths.length, levels.length);
        for (int level = 0; level < levels.length; level++) {
            double constant = constants[noise];
            for (int i = 0; i < strengths.length; i++) {
                double signal = levels[level] * strengths[i];
                filters.set(i, level, signal / (1 + signal));
                constant += Math.log1p(signal);
            }
            constants[first + level] = constant;
        }
        families.add(new Family(first, noise, vectors, filters, readout));
        return first + levels.length;
    }
}
