package org.kmrank.score;

import java.util.List;
import org.kmrank.data.Tasks;
import org.kmrank.data.TimeCourse;
import org.kmrank.score.Design.Factor;

/** Takes the subjects' and batches' levels off the values, for work that has no place for them in its model. */
public final class BlockLevels {
    /** One sweep is exact for a balanced design, and each further one leaves a fraction of the error. */
    private static final int SWEEPS = 8;

    private BlockLevels() {}

    /** The levels are fitted beside any course, by backfitting, which serves each gene's own missing cells. */
    public static TimeCourse removed(TimeCourse course, Design design, Tasks tasks) {
        List<Factor> blocks = design.blocks();
        if (blocks.isEmpty()) {
            return course;
        }
        double[] values = course.values().clone();
        tasks.forEachGene(course, gene -> {
            double[] residual = course.row(gene);
            double[] taken = new double[residual.length];
            double[] ofCourse = new double[residual.length];
            sweep(residual, new Factor(new int[residual.length], 1), ofCourse);
            for (int round = 0; round < SWEEPS; round++) {
                blocks.forEach(block -> sweep(residual, block, taken));
                sweep(residual, design.groupOfSample(), ofCourse);
            }
            for (int s = 0; s < taken.length; s++) {
                values[gene * taken.length + s] -= taken[s];
            }
        });
        return course.withValues(values);
    }

    /** Moves each class's mean from the residual to the effects. */
    private static void sweep(double[] residual, Factor factor, double[] effects) {
        int[] classes = factor.classes();
        double[] sums = new double[factor.count()];
        int[] counts = new int[factor.count()];
        for (int s = 0; s < residual.length; s++) {
            if (!Double.isNaN(residual[s])) {
                sums[classes[s]] += residual[s];
                counts[classes[s]]++;
            }
        }
        for (int s = 0; s < residual.length; s++) {
            double mean = sums[classes[s]] / Math.max(1, counts[classes[s]]);
            residual[s] -= mean;
            effects[s] += mean;
        }
    }
}
