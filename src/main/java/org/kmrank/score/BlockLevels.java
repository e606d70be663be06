package org.kmrank.score;

import java.util.List;
import org.kmrank.data.Tasks;
import org.kmrank.data.TimeCourse;
import org.kmrank.score.Design.Factor;

/** Takes the subjects' and batches' levels off the values, for work that has no place for them in its model. */
public final class BlockLevels {
    /** One sweep is exact for a balanced design, and each further one leaves a fraction of the error. */
    private static final int SWEEPS = 8;

    /** The sweeps end once one moves less than this share of the squares that the first moved. */
    private static final double SETTLED = 1e-20;

    private BlockLevels() {}

    /** The levels are fitted beside any course, by backfitting, which serves each gene's own missing cells. */
    public static TimeCourse removed(TimeCourse course, Design design, Tasks tasks) {
        List<Factor> blocks = design.blocks();
        if (blocks.isEmpty()) {
            return course;
        }
        double[] values = course.values().clone();
        int S = design.size();
        Factor whole = new Factor(new int[S], 1);
        tasks.forEachStretch(course.geneCount(), (from, to) -> {
            Sweeps sweeps = new Sweeps(S);
            for (int gene = from; gene < to; gene++) {
                System.arraycopy(values, gene * S, sweeps.residual, 0, S);
                sweeps.sweep(whole);
                double first = 0;
                for (int round = 0; round < SWEEPS; round++) {
                    double moved = 0;
                    for (Factor block : blocks) {
                        moved += sweeps.sweep(block);
                        sweeps.takeOff(block, values, gene * S);
                    }
                    first = round == 0 ? moved : first;
                    if (round > 0 && moved <= SETTLED * first) {
                        break;
                    }
                    sweeps.sweep(design.groupOfSample());
                }
            }
        });
        return course.withValues(values);
    }

    private static final class Sweeps {
        final double[] residual;
        private final double[] means;
        private final int[] counts;

        Sweeps(int samples) {
            residual = new double[samples];
            means = new double[samples];
            counts = new int[samples];
        }

        /** Takes each class's mean off the residual, and returns the sum of their squares. */
        double sweep(Factor factor) {
            int[] classes = factor.classes();
            for (int s = 0; s < residual.length; s++) {
                means[s] = 0;
                counts[s] = 0;
            }
            for (int s = 0; s < residual.length; s++) {
                if (!Double.isNaN(residual[s])) {
                    means[classes[s]] += residual[s];
                    counts[classes[s]]++;
                }
            }
            double squares = 0;
            for (int k = 0; k < factor.count(); k++) {
                means[k] /= Math.max(1, counts[k]);
                squares += means[k] * means[k];
            }
            takeOff(factor, residual, 0);
            return squares;
        }

        /** Takes the last sweep's means off the row that starts here. */
        void takeOff(Factor factor, double[] values, int from) {
            int[] classes = factor.classes();
            for (int s = 0; s < classes.length; s++) {
                values[from + s] -= means[classes[s]];
            }
        }
    }
}
