package org.kmrank.score;

import java.util.Arrays;

/**
 * Holds a gene's course against how its own subjects differ along that very course: by courses of their own, or by the
 * strength of their response. The course's size is a sum over the subjects, so their spread gives its variance whatever
 * the model (the sandwich estimate).
 *
 * @param parts what each subject adds to that sum
 * @param variances the model's variance of each part, in units of s^2
 */
record SubjectSpread(double[] parts, double[] variances) {
    /** The means of two series take two degrees of freedom. */
    private static final double FITTED = 2;

    /** The share, at most 1, of a fit's chi-square that is left once it is taken as the square of Student's t. Takes s^2. */
    double shareLeft(double chiSquare, double noise) {
        double sum = Arrays.stream(parts).sum();
        double expected = Arrays.stream(variances).sum();
        double found = 0;
        double concentration = 0;
        for (int subject = 0; subject < parts.length; subject++) {
            double leverage = variances[subject] / expected;
            found += Math.pow(parts[subject] - leverage * sum, 2) / (1 - leverage);
            concentration += leverage * leverage;
        }
        // Subjects that add little count for little.
        double freedom = Math.max(1, 1 / concentration - FITTED);
        double left = freedom * Math.log1p(chiSquare * noise * expected / found / freedom) / chiSquare;
        return left < 1 ? left : 1;
    }
}
