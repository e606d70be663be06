package org.kmrank.data;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The sequencing depths of samples whose values are log2(count / size + 1).
 *
 * @param sizes each sample's depth relative to the others of its experiment; NaN for a library that failed
 * @param arePerMillion whether the "counts" are TPM or the like, which say nothing of the number of reads
 */
public record Libraries(double[] sizes, boolean arePerMillion) {
    private static final double PER_LN_2 = 1 / Math.log(2);

    /** For values that are no counts. */
    public static Libraries equal(int sampleCount) {
        double[] ones = new double[sampleCount];
        Arrays.fill(ones, 1);
        return new Libraries(ones, false);
    }

    public static double log2(double value) {
        return Math.log(value) * PER_LN_2;
    }

    public Libraries select(int[] samples) {
        return new Libraries(IntStream.of(samples).mapToDouble(s -> sizes[s]).toArray(), arePerMillion);
    }

    /** The count at which a gene is expressed. One in a million is about ten reads at the usual depth. */
    public double fewestReads() {
        return arePerMillion ? 1 : 10;
    }

    public double valueOf(double count, int sample) {
        return log2(count / sizes[sample] + 1);
    }

    public double countOf(double value, int sample) {
        return sizes[sample] * Math.expm1(value / PER_LN_2);
    }
}
