package org.kmrank.engine.cpu.score;

import java.util.ArrayList;
import java.util.List;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.jspecify.annotations.Nullable;
import org.kmrank.engine.Components;
import org.kmrank.engine.CourseModel;
import org.kmrank.engine.CourseModel.Readout;
import org.kmrank.engine.cpu.simd.GeneColumns;
import org.kmrank.engine.cpu.simd.Matrix;

/** A {@link CourseModel} made ready to multiply blocks of genes. */
final class PackedModel {
    /** log(x) / LOG_4 = log2(x) / 2. */
    static final double LOG_4 = Math.log(4);

    /**
     * A {@link Components.Family} in the layout of the products.
     *
     * @param filtersByLevel the transpose of f
     * @param lessFilters -f, above a row of ones
     */
    record Family(
            int first,
            int noise,
            Matrix vectors,
            Matrix filtersByLevel,
            Matrix lessFilters,
            @Nullable Readout readout) {
        int rank() {
            return filtersByLevel.columns;
        }

        int levels() {
            return filtersByLevel.rows;
        }

        boolean isNoise() {
            return first == noise;
        }
    }

    /** Successive components of one noise that are all signal, or all null. */
    record Run(int from, int to, int noise, boolean isSignal) {}

    final CourseModel model;
    final Matrix nuisance;
    final Matrix basis;
    final List<Family> families = new ArrayList<>();
    final List<Run> runs = new ArrayList<>();
    /** The part of log2 L that no gene changes, in every lane. */
    final GeneColumns logConstants;
    /** nu s0^2. */
    final double[] priorSquares;

    private volatile @Nullable Precisions precisions;
    private @Nullable Readouts readouts;

    PackedModel(CourseModel model) {
        this.model = model;
        nuisance = Matrix.of(model.nuisance());
        basis = Matrix.of(model.basis());
        Components components = new Components(model);
        priorSquares = components.priorSquares;
        logConstants = Projections.buffer(priorSquares.length);
        for (int c = 0; c < priorSquares.length; c++) {
            logConstants.row(c).fill(-components.constants[c] / LOG_4);
        }
        for (Components.Family given : components.families) {
            Family family = pack(given);
            families.add(family);
            boolean isSignal = components.isSignal[family.first];
            boolean goesOn = !family.isNoise() && runs.getLast().isSignal == isSignal;
            runs.add(new Run(
                    goesOn ? runs.removeLast().from : family.first,
                    family.first + family.levels(),
                    family.noise,
                    isSignal));
        }
    }

    private static Family pack(Components.Family family) {
        DMatrixRMaj f = family.filters();
        Matrix byLevel = Matrix.of(CommonOps_DDRM.transpose(f, null));
        Matrix lessFilters = new Matrix(f.numRows + 1, f.numCols);
        for (int level = 0; level < f.numCols; level++) {
            for (int i = 0; i < f.numRows; i++) {
                lessFilters.set(i, level, -f.get(i, level));
            }
            lessFilters.set(f.numRows, level, 1);
        }
        return new Family(
                family.first(), family.noise(), Matrix.of(family.vectors()), byLevel, lessFilters, family.readout());
    }

    int components() {
        return priorSquares.length;
    }

    /** Roughly what one thread takes to weigh blocks of genes and mix their curves. */
    long scratchBytes() {
        long rows = basis.rows + families.stream().mapToLong(Family::rank).sum() + 8L * (basis.columns + components());
        return rows * GeneColumns.WIDTH * Double.BYTES;
    }

    int mostVectors() {
        return families.stream().mapToInt(Family::rank).max().orElseThrow();
    }

    int mostLevels() {
        return families.stream().mapToInt(Family::levels).max().orElseThrow();
    }

    /** Made when curves are first asked for. */
    synchronized Readouts readouts() {
        if (readouts == null) {
            readouts = new Readouts(this);
        }
        return readouts;
    }

    /** Made when the first gene with a missing cell asks. */
    Precisions precisions() {
        Precisions known = precisions;
        return known != null ? known : makePrecisions();
    }

    private synchronized Precisions makePrecisions() {
        if (precisions == null) {
            precisions = new Precisions(this);
        }
        return precisions;
    }
}
