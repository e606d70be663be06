package org.kmrank.engine.cpu.score;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.kmrank.engine.Components;
import org.kmrank.engine.CourseModel;
import org.kmrank.engine.CourseModel.Readout;
import org.kmrank.engine.cpu.simd.Matrix;

/** A {@link CourseModel} made ready to multiply blocks of genes. */
final class PackedModel {
    /** A {@link Components.Family} in the layout of the products, and the transpose of its filters. */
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
        Components components = new Components(model);
        isSignal = components.isSignal;
        constants = components.constants;
        priorSquares = components.priorSquares;
        for (Components.Family family : components.families) {
            Matrix filters = Matrix.of(family.filters());
            Matrix byLevel = new Matrix(/* rows= */ filters.columns, /* columns= */ filters.rows);
            byLevel.setTranspose(filters);
            families.add(new Family(
                    family.first(), family.noise(), Matrix.of(family.vectors()), filters, byLevel, family.readout()));
        }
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
