package org.kmrank.connect;

import static org.kmrank.stats.Orthonormal.dot;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.kmrank.data.Sample;
import org.kmrank.data.Sampling;

/** The level that each subject and batch has in every gene, and that must not pass for a link or for its change. */
final class GroupLevels {
    private static final int SUBJECTS = -1;

    private record Group(int column, String name) {}

    /** For each group that is not the whole series, 1 in its samples and 0 in the others. */
    private final List<double[]> memberships;

    private final int sampleCount;
    private final Subspace inAllSamples;

    GroupLevels(Sampling sampling) {
        sampleCount = sampling.sampleCount();
        Map<Group, double[]> groups = new LinkedHashMap<>();
        for (int s = 0; s < sampleCount; s++) {
            Sample sample = sampling.samples().get(s);
            for (int column = SUBJECTS; column < sample.batches().size(); column++) {
                String name =
                        column == SUBJECTS ? sample.subject() : sample.batches().get(column);
                groups.computeIfAbsent(new Group(column, name), _ -> new double[sampleCount])[s] = 1;
            }
        }
        memberships = groups.values().stream()
                .filter(members -> dot(members, members) < sampleCount)
                .toList();
        inAllSamples = span(IntStream.range(0, sampleCount).toArray());
    }

    /** The ways in which the groups can differ in some samples. Each is at right angles to a constant. */
    Subspace contrasts(int[] samples) {
        return samples.length == sampleCount ? inAllSamples : span(samples);
    }

    /** How many degrees of freedom the groups take from a complete gene. */
    int degrees() {
        return inAllSamples.dimension();
    }

    private Subspace span(int[] samples) {
        List<double[]> centred = new ArrayList<>();
        for (double[] membership : memberships) {
            double[] members = Rows.gather(membership, samples);
            double share = dot(members, members) / members.length;
            centred.add(Arrays.stream(members).map(member -> member - share).toArray());
        }
        return Subspace.of(centred);
    }

    /** Brings every group of a gene to the gene's mean, in place. A gene that varies in no other way becomes NaN. */
    void remove(double[] row) {
        if (memberships.isEmpty()) {
            return;
        }
        int[] samples = Rows.observed(row);
        double[] values = Rows.gather(row, samples);
        double mean = Arrays.stream(values).average().orElse(0);
        double[] centred = Arrays.stream(values).map(value -> value - mean).toArray();
        double[] rest = contrasts(samples).residual(centred);
        boolean varies = dot(rest, rest) > Subspace.ROUNDING * dot(centred, centred);
        Arrays.setAll(rest, i -> varies ? mean + rest[i] : Double.NaN);
        Rows.scatter(rest, samples, row, 0);
    }
}
