package org.kmrank.engine.cpu.em;

import static org.kmrank.engine.Closeness.assertClose;

import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.kmrank.data.TimeGrid;
import org.kmrank.engine.GapLadder;
import org.kmrank.engine.JointGaussian;
import org.kmrank.engine.Problem;
import org.kmrank.engine.cpu.simd.Matrix;
import org.kmrank.model.StateSpaceModel;

class GapObjectiveTest {
    /** Fisher's identity: at the parameters of the E step, the objective's gradient is that of the likelihood itself. */
    @Property(tries = 15, seed = "1")
    void gradientIsThatOfTheLikelihood(
            @ForAll long seed,
            @ForAll @IntRange(min = 1, max = 3) int m,
            @ForAll @IntRange(min = 2, max = 13) int longestGap) {
        Random random = new Random(seed);
        Problem problem = Problem.draw(4, m, Problem.sampling(8, longestGap, 1, random), 0.1, random);
        StateSpaceModel model = problem.truth();
        // The objective takes mu and Sigma from the posterior, which equals the prior if Y_0 is all but known.
        CommonOps_DDRM.scale(1e-7, model.Sigma());
        GapLadder ladder = GapLadder.of(TimeGrid.of(problem.course().sampling()));
        Dynamics dynamics = new Dynamics(model, ladder);
        Emission emission = new Emission(PackedPartition.of(problem.course(), problem.allGenes()), model);
        Posterior posterior = new Posterior(8, m);
        new WoodburySmoother(8, m, ladder.rungs().size()).smooth(dynamics, emission, posterior);
        Moments moments = new Moments(posterior, problem.course().sampling(), ladder);
        moments.update();
        GapObjective objective = new GapObjective(dynamics.transitions, m);
        objective.prepare(posterior, moments);
        Matrix ofF = Matrix.square(m);
        Matrix ofQ = Matrix.square(m);

        objective.value();
        objective.gradient(ofF, ofQ);

        assertClose("df/dF", ofF.toEjml().data, differences(problem, model.F(), false), 1e-4);
        assertClose("df/dQ", ofQ.toEjml().data, differences(problem, model.Q(), true), 1e-4);
    }

    private static double[] differences(Problem problem, DMatrixRMaj parameter, boolean isSymmetric) {
        int m = parameter.numRows;
        double h = 1e-5;
        double[] gradient = new double[m * m];
        for (int at = 0; at < m * m; at++) {
            int mirror = isSymmetric ? at % m * m + at / m : at;
            for (int sign : new int[] {1, -1}) {
                DMatrixRMaj original = parameter.copy();
                parameter.data[at] += sign * h / 2;
                parameter.data[mirror] += sign * h / 2;
                gradient[at] += sign * new JointGaussian(problem.course(), problem.truth()).logLikelihood() / (2 * h);
                parameter.setTo(original);
            }
        }
        return gradient;
    }
}
