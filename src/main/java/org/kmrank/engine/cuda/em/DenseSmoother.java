package org.kmrank.engine.cuda.em;

import static org.kmrank.engine.cuda.runtime.LinearAlgebra.Form.AT_B;
import static org.kmrank.engine.cuda.runtime.LinearAlgebra.Form.A_B;
import static org.kmrank.engine.cuda.runtime.LinearAlgebra.Form.A_BT;
import static org.kmrank.engine.cuda.runtime.LinearAlgebra.Update.ADD;
import static org.kmrank.engine.cuda.runtime.LinearAlgebra.Update.SET;
import static org.kmrank.engine.cuda.runtime.LinearAlgebra.Update.SUBTRACT;

import org.kmrank.data.Sampling;
import org.kmrank.engine.cuda.runtime.DeviceArray;
import org.kmrank.engine.cuda.runtime.DeviceMemory;
import org.kmrank.engine.cuda.runtime.Kernel;
import org.kmrank.engine.cuda.runtime.Lane;
import org.kmrank.engine.cuda.runtime.LinearAlgebra;
import org.kmrank.engine.cuda.runtime.LinearAlgebra.Form;
import org.kmrank.engine.cuda.runtime.LinearAlgebra.Update;
import org.kmrank.engine.cuda.runtime.ListedMatrices;
import org.kmrank.engine.cuda.runtime.Matrices;
import org.kmrank.engine.cuda.runtime.Program;
import org.kmrank.engine.cuda.runtime.Struct;

/**
 * The paper's smoother on cuBLAS and cuSOLVER, batched over the live fits: the covariance form of the Kalman filter,
 * which factors the n-by-n innovation covariance of each sample, and the backward pass of Rauch, Tung and Striebel.
 * A belief about a state is the m-by-(m+1) matrix X = [P | y], so one product serves its covariance and its mean.
 */
final class DenseSmoother implements Smoother {
    /** The libraries count a matrix's elements in 32 bits. */
    private static final int MAX_GENES = (int) Math.sqrt(Integer.MAX_VALUE);

    /** A batch of matrices for each rung, state or time. */
    private record Sequence(DeviceArray.Doubles values, int rows, int columns, int capacity) {
        Matrices get(int index) {
            long size = (long) rows * columns * capacity;
            return Matrices.packed(values.slice(index * size, size), rows, columns);
        }
    }

    /** A batch in both of the forms that the libraries take. */
    private record Batch(Matrices all, ListedMatrices listed) {}

    private final Wave wave;
    private final LinearAlgebra algebra;
    private final int m;
    private final int timeCount;
    private final int capacity;

    private final Sequence transitions;
    private final Sequence noises;
    /** Filtered, and then smoothed. */
    private final Sequence beliefs;
    /** For each time: F X of the state before it, and the prediction of its own. */
    private final Sequence moved;

    private final Sequence predicted;
    private final Sequence lagged;
    private final Matrices H;
    private final Batch S;
    private final Batch V;
    private final Batch factor;
    private final Batch transposedGain;
    private final DeviceArray.Ints failures;
    private final Struct struct;

    private final Kernel beginFilter;
    private final Kernel observe;
    private final Kernel score;
    private final Kernel endSmoother;

    DenseSmoother(Wave wave) {
        this.wave = wave;
        algebra = Lane.current().algebra;
        m = wave.plan.m;
        timeCount = wave.course.timeCount();
        capacity = wave.plan.jobs.size();
        int n = wave.plan.n;
        if (n > MAX_GENES) {
            throw new DeviceMemory.Exhausted();
        }
        S = batch(n, n, n);
        V = batch(n, m + 1, m + 1);
        H = Matrices.allocate(wave.memory, n, m, capacity);
        factor = batch(m, m + 1, m);
        transposedGain = batch(m, m + 1, m);
        transitions = sequence(wave.course.rungCount(), m + 1, m + 1);
        noises = sequence(wave.course.rungCount(), m, m + 1);
        beliefs = sequence(timeCount + 1, m, m + 1);
        moved = sequence(timeCount, m, m + 1);
        predicted = sequence(timeCount, m, m + 1);
        lagged = sequence(timeCount, m, m);
        failures = wave.memory.ints((timeCount + 1L) * capacity);
        struct = Struct.of(
                transitions.values,
                noises.values,
                beliefs.values,
                lagged.values,
                H.values(),
                S.all.values(),
                V.all.values(),
                wave.memory.doubles(capacity),
                failures,
                n,
                capacity);

        Program program = FitProgram.DENSE.of(m);
        beginFilter = wave.gpu.kernels.get(program, "beginFilter");
        observe = wave.gpu.kernels.get(program, "observe");
        score = wave.gpu.kernels.get(program, "score");
        endSmoother = wave.gpu.kernels.get(program, "endSmoother");
    }

    private Batch batch(int rows, int columns, int usedColumns) {
        Matrices all = Matrices.allocate(wave.memory, rows, columns, capacity).columns(0, usedColumns);
        return new Batch(all, ListedMatrices.of(all, capacity, wave.memory));
    }

    private Sequence sequence(int length, int rows, int columns) {
        return new Sequence(wave.memory.doubles((long) length * rows * columns * capacity), rows, columns, capacity);
    }

    /** An iteration takes so long that a look costs nothing, and then no finished fit is ever in a batch. */
    @Override
    public int round() {
        return 1;
    }

    @Override
    public void smooth(int iteration, double tolerance) {
        Sampling sampling = wave.course.sampling();
        beginFilter.launch(wave.liveCount(), 1, wave.struct, struct);
        for (int t = 0, sample = 0; t < timeCount; t++) {
            predict(t);
            for (int replicate = 0; replicate < sampling.replicates(t); replicate++) {
                condition(beliefs.get(t + 1), sample++);
            }
        }
        for (int k = timeCount - 1; k >= 0; k--) {
            lookBack(k);
        }
        endSmoother.launch(wave.liveCount(), 1, wave.struct, struct, iteration, tolerance);
    }

    /** [F P F' + Q | F y] = F X diag(F, 1)' + [Q | 0] */
    private void predict(int t) {
        int rung = wave.course.ladder().rungOfTime()[t];
        Matrices paddedF = transitions.get(rung);
        multiply(SET, A_B, paddedF.block(0, 0, m, m), beliefs.get(t), moved.get(t));
        copy(noises.get(rung), predicted.get(t));
        multiply(ADD, A_BT, moved.get(t), paddedF, predicted.get(t));
        copy(predicted.get(t), beliefs.get(t + 1));
    }

    /** With L L' = S = H P H' + R and V = [U | v] = L^-1 [H P | H y - z]: X -= U' V. */
    private void condition(Matrices X, int sample) {
        int live = wave.liveCount();
        Matrices U = V.all.columns(0, m);
        S.all.values().slice(0, live * S.all.stride()).clear();
        observe.launch(live, observe.blocksFor(H.rows()), wave.struct, struct, sample);
        multiply(ADD, A_B, H, X, V.all);
        multiply(ADD, A_BT, U, H, S.all);
        algebra.cholesky(failuresAt(timeCount), S.listed, live);
        algebra.solveLower(S.listed, V.listed, live);
        multiply(SUBTRACT, AT_B, U, V.all, X);
        score.launch(live, 1, wave.struct, struct, sample);
    }

    /**
     * With [P+ | y+] the next state's prediction, [Ps | ys] its smoothed belief, and the gain K = P F' (P+)^-1:
     *
     * <pre>
     * y += K ys - K y+,   P += (K Ps) K' - (F P)' K'
     * </pre>
     */
    private void lookBack(int k) {
        Matrices transposedK = transposedGain.all;
        copy(predicted.get(k), factor.all);
        copy(moved.get(k), transposedK);
        algebra.cholesky(failuresAt(k), factor.listed, wave.liveCount());
        algebra.solveFactored(factor.listed, transposedGain.listed, wave.liveCount());

        Matrices X = beliefs.get(k);
        Matrices next = beliefs.get(k + 1);
        multiply(ADD, AT_B, transposedK, mean(next), mean(X));
        multiply(SUBTRACT, AT_B, transposedK, mean(predicted.get(k)), mean(X));
        multiply(SET, AT_B, transposedK, covariance(next), lagged.get(k));
        multiply(ADD, A_B, lagged.get(k), transposedK, covariance(X));
        multiply(SUBTRACT, AT_B, covariance(moved.get(k)), transposedK, covariance(X));
    }

    private Matrices covariance(Matrices belief) {
        return belief.columns(0, m);
    }

    private Matrices mean(Matrices belief) {
        return belief.columns(m, 1);
    }

    private DeviceArray.Ints failuresAt(int part) {
        return failures.slice((long) part * capacity, capacity);
    }

    private void multiply(Update update, Form form, Matrices A, Matrices B, Matrices C) {
        algebra.multiply(update, form, A, B, C, wave.liveCount());
    }

    private void copy(Matrices from, Matrices to) {
        to.values().copyFrom(from.values().slice(0, wave.liveCount() * from.stride()));
    }
}
