package org.kmrank.engine.cpu.score;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.ejml.data.DMatrixRMaj;
import org.jspecify.annotations.Nullable;
import org.kmrank.engine.CourseModel;
import org.kmrank.engine.CourseModel.Kernel;
import org.kmrank.engine.CourseModel.Noise;
import org.kmrank.engine.CourseModel.Readout;
import org.kmrank.engine.cpu.simd.Matrix;

/** A {@link CourseModel} made ready to multiply blocks of genes. */
final class PackedModel {
    /**
     * The components that share their vectors: a noise, or one of its kernels at every level.
     *
     * @param first its first component
     * @param noise the component that its own terms are added to; its first, if it is a noise
     * @param filters f, a row for each vector and a column for each level
     * @param filtersByLevel its transpose
     * @param readout null for a noise, whose curve is flat
     */
    record Family(
            int first,
            int noise,
            Matrix vectors,
            Matrix filters,
            Matrix filtersByLevel,
            @Nullable Readout readout) {
        int rank() {
            return filters.rows;
        }

        int levels() {
            return filters.columns;
        }

        boolean isNoise() {
            return first == noise;
        }
    }

    final CourseModel model;
    final Matrix nuisance;
    final Matrix basis;
    final List<Family> families = new ArrayList<>();
    final boolean[] isSignal;
    /** The part of -2 log L that no gene changes. */
    final double[] constants;
    /** nu s0^2. */
    final double[] priorSquares;

    private @Nullable Precisions precisions;

    PackedModel(CourseModel model) {
        this.model = model;
        nuisance = Matrix.of(model.nuisance());
        basis = Matrix.of(model.basis());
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
        Matrix filters = new Matrix(strengths.length, levels.length);
        for (int level = 0; level < levels.length; level++) {
            double constant = constants[noise];
            for (int i = 0; i < strengths.length; i++) {
                double signal = levels[level] * strengths[i];
                filters.set(i, level, signal / (1 + signal));
                constant += Math.log1p(signal);
            }
            constants[first + level] = constant;
        }
        Matrix byLevel = new Matrix(levels.length, strengths.length);
        byLevel.setTranspose(filters);
        families.add(new Family(first, noise, Matrix.of(vectors), filters, byLevel, readout));
        return first + levels.length;
    }

    int components() {
        return isSignal.length;
    }

    /** Made when the first gene with a missing cell asks. */
    synchronized Precisions precisions() {
        if (precisions == null) {
            precisions = new Precisions(this);
        }
        return precisions;
    }
}
