package org.kmrank.engine;

import org.ejml.data.DMatrixRMaj;
import org.jspecify.annotations.Nullable;

/**
 * Some rows of a loaded table, to be weighed under one model. The models of one batch have the same components.
 *
 * @param rotation for a round of the null; null to take the genes as they are
 */
public record GeneSet(
        CourseModel model, int[] rows, @Nullable Rotation rotation) {
    /**
     * Turns all genes alike, and gives each a new length. A missing cell counts as 0.
     *
     * @param basis in place of the model's
     * @param squares for each row, what |x|^2 - |nuisance' x|^2 is scaled to
     */
    public record Rotation(DMatrixRMaj basis, double[] squares) {}

    public GeneSet(CourseModel model, int[] rows) {
        this(model, rows, null);
    }
}
