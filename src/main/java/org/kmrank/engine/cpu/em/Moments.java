package org.kmrank.engine.cpu.em;

import java.util.ArrayList;
import java.util.List;
import org.kmrank.data.Sampling;
import org.kmrank.engine.GapLadder;
import org.kmrank.engine.cpu.simd.Matrix;

/** The sums of smoothed second moments that the M step needs: for each rung of the ladder, over the gaps it crosses. */
final class Moments {
    /** sum E[Y_(k-1) Y_(k-1)'], sum E[Y_k Y_(k-1)'] and sum E[Y_k Y_k']. */
    final Matrix[] S00;

    final Matrix[] S10;
    final Matrix[] S11;
    /** sum E[Y_t Y_t'] over all samples. */
    final Matrix overSamples;

    /** Successive times that share their gap and their number of replicates, and so one product. */
    private record Run(int from, int length, int rung, int replicates, Matrix before, Matrix after) {}

    private final List<Run> runs = new ArrayList<>();
    private final Posterior posterior;
    private final Matrix ofRun;

    Moments(Posterior posterior, Sampling sampling, GapLadder ladder) {
        this.posterior = posterior;
        int m = posterior.means.columns;
        S00 = Matrix.squares(ladder.rungs().size(), m);
        S10 = Matrix.squares(S00.length, m);
        S11 = Matrix.squares(S00.length, m);
        overSamples = Matrix.square(m);
        ofRun = Matrix.square(m);
        int[] rung = ladder.rungOfTime();
        for (int from = 0, t = 1; t <= rung.length; t++) {
            if (t == rung.length || rung[t] != rung[from] || sampling.replicates(t) != sampling.replicates(from)) {
                Matrix before = posterior.means.rows(from, t - from);
                Matrix after = posterior.means.rows(from + 1, t - from);
                runs.add(new Run(from, t - from, rung[from], sampling.replicates(from), before, after));
                from = t;
            }
        }
    }

    void update() {
        overSamples.clear();
        for (int r = 0; r < S00.length; r++) {
            S00[r].clear();
            S10[r].clear();
            S11[r].clear();
        }
        for (Run run : runs) {
            S00[run.rung].addTransposeTimes(run.before, run.before);
            addAll(posterior.covariances, run.from, run.length, S00[run.rung]);
            S10[run.rung].addTransposeTimes(run.after, run.before);
            addAll(posterior.lagOne, run.from, run.length, S10[run.rung]);
            ofRun.setTransposeTimes(run.after, run.after);
            addAll(posterior.covariances, run.from + 1, run.length, ofRun);
            S11[run.rung].add(1, ofRun);
            overSamples.add(run.replicates, ofRun);
        }
    }

    private static void addAll(Matrix[] terms, int from, int count, Matrix sum) {
        for (int first = from, k = from + 1; k <= from + count; k++) {
            if (k == from + count || terms[k] != terms[first]) {
                sum.add(k - first, terms[first]);
                first = k;
            }
        }
    }
}
