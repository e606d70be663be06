package org.kmrank.engine.cpu.score;

import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.kmrank.engine.cpu.score.PackedModel.Family;

/** Each component's matrix P between samples, for which q = x' P x. Its entries are worked out as they are asked for. */
final class Precisions {
    private final PackedModel packed;
    /** For each family, its vectors with a row for each sample. */
    private final List<DMatrixRMaj> overSamples;

    private final AtomicReferenceArray<double[]> entries;

    Precisions(PackedModel packed) {
        this.packed = packed;
        overSamples = packed.families.stream()
                .map(family -> CommonOps_DDRM.mult(
                        packed.model.basis(), family.vectors().toEjml(), null))
                .toList();
        entries = new AtomicReferenceArray<>(index(packed.basis.rows, 0));
    }

    DMatrixRMaj vectors(int family) {
        return overSamples.get(family);
    }

    /** P_ab of every component, for a no less than b. */
    double[] entry(int a, int b) {
        double[] entry = entries.get(index(a, b));
        if (entry == null) {
            entry = compute(a, b);
            entries.set(index(a, b), entry);
        }
        return entry;
    }

    static int index(int a, int b) {
        return a * (a + 1) / 2 + b;
    }

    private double[] compute(int a, int b) {
        double white = a == b ? 1 : 0;
        for (int j = 0; j < packed.nuisance.columns; j++) {
            white -= packed.nuisance.get(a, j) * packed.nuisance.get(b, j);
        }
        double[] entry = new double[packed.components()];
        for (int f = 0; f < overSamples.size(); f++) {
            Family family = packed.families.get(f);
            double[] v = overSamples.get(f).data;
            int rank = family.rank();
            for (int level = 0; level < family.levels(); level++) {
                double sum = family.isNoise() ? white : entry[family.noise()];
                for (int i = 0; i < rank; i++) {
                    sum -= family.filtersByLevel().get(level, i) * v[a * rank + i] * v[b * rank + i];
                }
                entry[family.first() + level] = sum;
            }
        }
        return entry;
    }
}
