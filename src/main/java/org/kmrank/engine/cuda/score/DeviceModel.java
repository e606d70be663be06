package org.kmrank.engine.cuda.score;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.kmrank.engine.Components;
import org.kmrank.engine.Components.Family;
import org.kmrank.engine.CourseModel;
import org.kmrank.engine.CourseModel.Readout;
import org.kmrank.engine.cuda.runtime.DeviceMemory;
import org.kmrank.engine.cuda.runtime.Lane;
import org.kmrank.engine.cuda.runtime.LinearAlgebra.Form;
import org.kmrank.engine.cuda.runtime.LinearAlgebra.Update;
import org.kmrank.engine.cuda.runtime.Matrices;
import org.kmrank.engine.cuda.runtime.Struct;

/** A {@link CourseModel} on the card, as {@code score.cuh} reads it. Each matrix is the transpose of the host's. */
final class DeviceModel {
    final Components components;
    final int componentCount;
    /** The first vector of each family, and then the number of all. */
    final int[] firstVectors;

    final Matrices nuisance;
    final Matrices basis;
    /** Those of all families, a row each. */
    final Matrices vectors;

    final Struct struct;

    DeviceModel(CourseModel model, DeviceMemory memory) {
        components = new Components(model);
        List<Family> families = components.families;
        int F = families.size();
        int C = components.isSignal.length;
        componentCount = C;
        firstVectors = new int[F + 1];
        for (int f = 0; f < F; f++) {
            firstVectors[f + 1] = firstVectors[f] + families.get(f).filters().numRows;
        }
        int R = firstVectors[F];
        int S = model.basis().numRows;
        int r = model.basis().numCols;
        int[] familyOfComponent = new int[C];
        int[] familyOfVector = new int[R];
        IntStream.Builder layout = IntStream.builder();
        DMatrixRMaj V = new DMatrixRMaj(r, R);
        List<double[]> filters = new ArrayList<>();
        for (int f = 0, firstFilter = 0; f < F; f++) {
            Family family = families.get(f);
            DMatrixRMaj own = family.filters();
            Arrays.fill(familyOfComponent, family.first(), family.first() + own.numCols, f);
            Arrays.fill(familyOfVector, firstVectors[f], firstVectors[f + 1], f);
            layout.add(firstVectors[f]).add(own.numRows).add(family.first()).add(own.numCols);
            layout.add(firstFilter).add(familyOfComponent[family.noise()]);
            layout.add(components.isSignal[family.first()] ? 1 : 0);
            if (own.numRows > 0) {
                CommonOps_DDRM.insert(family.vectors(), V, 0, firstVectors[f]);
            }
            filters.add(own.data);
            firstFilter += own.data.length;
        }
        nuisance = transposed(model.nuisance(), memory);
        basis = transposed(model.basis(), memory);
        vectors = transposed(V, memory);
        Matrices overSamples = Matrices.allocate(memory, R, S, 1);
        multiply(Form.A_B, vectors, basis, overSamples, 1);
        struct = Struct.of(
                nuisance.values(),
                overSamples.values(),
                memory.doubles(filters.stream().flatMapToDouble(Arrays::stream).toArray()),
                memory.doubles(components.constants),
                memory.doubles(components.priorSquares),
                memory.ints(layout.build().toArray()),
                memory.ints(familyOfComponent),
                memory.ints(familyOfVector),
                model.priorFreedom(),
                model.freedom(),
                S,
                nuisance.rows(),
                r,
                R,
                F,
                C);
    }

    /** What the kernels' curves are read by: a column for each vector or component, and a row for each point. */
    record Readouts(Matrices loadings, Struct struct) {}

    Readouts readouts(double[] level, int points, DeviceMemory memory) {
        DMatrixRMaj loadings = new DMatrixRMaj(vectors.rows(), points);
        DMatrixRMaj variances = new DMatrixRMaj(componentCount, points);
        DMatrixRMaj covariances = variances.createLike();
        for (int f = 0; f < components.families.size(); f++) {
            Family family = components.families.get(f);
            Readout readout = family.readout();
            if (readout != null) {
                CommonOps_DDRM.insert(readout.loadings(), loadings, firstVectors[f], 0);
                CommonOps_DDRM.insert(readout.variances(), variances, family.first(), 0);
                CommonOps_DDRM.insert(readout.covariances(), covariances, family.first(), 0);
            }
        }
        Matrices onCard = transposed(loadings, memory);
        return new Readouts(
                onCard,
                Struct.of(
                        onCard.values(),
                        memory.doubles(variances.data),
                        memory.doubles(covariances.data),
                        memory.doubles(level),
                        points));
    }

    private static Matrices transposed(DMatrixRMaj matrix, DeviceMemory memory) {
        Matrices onCard = Matrices.allocate(memory, matrix.numCols, matrix.numRows, 1);
        onCard.values().write(matrix.data, 0);
        return onCard;
    }

    /** A model may have no nuisance, no basis or no vector, and then no kernel reads the product. */
    static void multiply(Form form, Matrices A, Matrices B, Matrices C, int count) {
        if (A.rows() > 0 && A.columns() > 0) {
            Lane.current().algebra.multiply(Update.SET, form, A, B, C, count);
        }
    }
}
