package org.kmrank.simulate;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;
import org.kmrank.data.Sampling;

/**
 * What a simulated gene shows beside its signal. Each sample has an effect on it, and so have each subject's level and the
 * parts of its course. Of every effect, a share is common to the genes, through a few hidden factors f with the gene's
 * loadings l: {@code sqrt(1 - share) z + sqrt(share) l'f}. All are standard normal but for the factors' weights.
 */
final class Noise {
    /** Each factor's part of the shared variance. */
    private static final double[] FACTOR_WEIGHTS = {4.0 / 7, 2.0 / 7, 1.0 / 7};

    /** A subject's course is the sum of so many cosines, of a half period, a whole one and so on. */
    private static final int COSINES = 3;

    /** @param patterns what the subject's level and cosines add to its sample, for an effect of 1 */
    private record OfSubject(int subject, double[] patterns) {}

    private final double share;
    private final SplittableRandom random;
    private final double[][] factorsOfSample;
    /** For each sample, or empty without subjects. */
    private final List<OfSubject> subjectTerms = new ArrayList<>();
    /** A row for the level and for each cosine of the first subject, then those of the next. */
    private final double[][] factorsOfSubjects;

    /** The samples are those of the conditions, one after the other. */
    Noise(List<Sampling> conditions, double share, @Nullable Subjects subjects, SplittableRandom random) {
        this.share = share;
        this.random = random;
        factorsOfSample =
                factors(conditions.stream().mapToInt(Sampling::sampleCount).sum());
        Map<String, Integer> numbers = new LinkedHashMap<>();
        for (Sampling sampling : conditions) {
            for (int s = 0; subjects != null && s < sampling.sampleCount(); s++) {
                subjectTerms.add(new OfSubject(
                        numbers.computeIfAbsent(sampling.samples().get(s).subject(), _ -> numbers.size()),
                        patterns(subjects, (sampling.timeIndex(s) + 0.5) / sampling.timeCount())));
            }
        }
        factorsOfSubjects = factors(numbers.size() * (1 + COSINES));
    }

    private static double[] patterns(Subjects subjects, double position) {
        double amplitude = subjects.course() * Math.sqrt(2.0 / COSINES);
        double[] patterns = new double[1 + COSINES];
        Arrays.setAll(patterns, j -> j == 0 ? subjects.level() : amplitude * Math.cos(Math.PI * j * position));
        return patterns;
    }

    private double[][] factors(int count) {
        double[][] factors = new double[count][];
        Arrays.setAll(
                factors,
                _ -> Arrays.stream(FACTOR_WEIGHTS)
                        .map(weight -> Math.sqrt(weight) * random.nextGaussian())
                        .toArray());
        return factors;
    }

    /** The next gene's noise in every sample, given the standard normal z of each. */
    double[] next(double[] z) {
        double[] loadings = new double[FACTOR_WEIGHTS.length];
        Arrays.setAll(loadings, _ -> random.nextGaussian());
        double[] ofSubjects = Arrays.stream(factorsOfSubjects)
                .mapToDouble(factors -> effect(random.nextGaussian(), loadings, factors))
                .toArray();
        double[] noise = new double[z.length];
        Arrays.setAll(noise, s -> effect(z[s], loadings, factorsOfSample[s]));
        for (int s = 0; s < subjectTerms.size(); s++) {
            OfSubject terms = subjectTerms.get(s);
            for (int j = 0; j <= COSINES; j++) {
                noise[s] += terms.patterns[j] * ofSubjects[terms.subject * (1 + COSINES) + j];
            }
        }
        return noise;
    }

    private double effect(double z, double[] loadings, double[] factors) {
        double shared = 0;
        for (int k = 0; k < loadings.length; k++) {
            shared += loadings[k] * factors[k];
        }
        return Math.sqrt(1 - share) * z + Math.sqrt(share) * shared;
    }
}
