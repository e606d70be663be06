package org.kmrank.engine;

import java.util.Arrays;
import java.util.Random;
import org.kmrank.data.Sampling;

/** Scans on which single precision is at its worst. Half of the targets follow the first source. */
public enum HardPairs {
    PLAIN,
    NEAR_EXACT_FITS,
    HUGE_AND_TINY_TARGETS,
    HUGE_AND_TINY_SOURCES,
    NEAR_ZERO_SOURCES,
    ONE_CELL_DOMINATES,
    OFF_ZERO,
    LONG_SERIES,
    UNEVEN_GAPS,
    REPLICATES,
    HEAVY_MISSINGNESS,
    LARGEST_FIXED_DRIFT;

    private static final int SOURCES = 5;

    /** The last source lacks cells, and so does every third target if they are mixed. */
    public PairProblem draw(int targetCount, boolean areMixed, Random random) {
        Sampling sampling =
                switch (this) {
                    case LONG_SERIES -> Sampling.even(400);
                    case REPLICATES -> Problem.sampling(5, 3, 8, random);
                    default -> Sampling.even(24);
                };
        PairProblem problem =
                PairProblem.draw(SOURCES, targetCount, sampling, 0, this == LARGEST_FIXED_DRIFT ? 1 : 5, random);
        int n = sampling.sampleCount();
        double[] x = problem.sources();
        double[] y = problem.scan().targets();
        switch (this) {
            case NEAR_EXACT_FITS ->
                Arrays.setAll(y, cell -> x[cell % (SOURCES * n)] + Math.pow(10, -1 - cell / n % 8 / 2.0) * y[cell]);
            case HUGE_AND_TINY_TARGETS -> Arrays.setAll(y, cell -> y[cell] * Math.pow(10, cell / n % 7 * 100 - 300));
            case HUGE_AND_TINY_SOURCES ->
                Arrays.setAll(x, cell -> x[cell] * new double[] {1e-30, 1e-3, 1e3, 1e5, 1e25}[cell / n]);
            case NEAR_ZERO_SOURCES ->
                Arrays.setAll(x, cell -> x[cell] * (cell % n % 3 == 2 ? 1 : Math.pow(10, -random.nextInt(50))));
            case ONE_CELL_DOMINATES -> {
                Arrays.setAll(
                        x, cell -> x[cell] * (cell % n == 1 ? new double[] {1, 1e5, 1e10, 1e15, 1e20}[cell / n] : 1));
                Arrays.setAll(y, cell -> y[cell] * (cell % n == cell / n % 4 ? 1e3 : 1));
            }
            case OFF_ZERO -> {
                Arrays.setAll(x, cell -> 1 + x[cell] / 30);
                Arrays.setAll(y, cell -> y[cell] + 30);
            }
            case UNEVEN_GAPS ->
                Arrays.setAll(problem.scan().gaps(), s -> s + 1 < n ? Math.pow(10, random.nextInt(-6, 7)) : 0);
            case LARGEST_FIXED_DRIFT -> problem.scan().drifts()[0] = 1e10;
            default -> {}
        }
        double missing = this == HEAVY_MISSINGNESS ? 0.7 : 0.15;
        Arrays.setAll(y, cell -> areMixed && cell / n % 3 == 0 && random.nextDouble() < missing ? Double.NaN : y[cell]);
        Arrays.setAll(x, cell -> cell / n == SOURCES - 1 && random.nextDouble() < missing ? Double.NaN : x[cell]);
        return problem;
    }
}
