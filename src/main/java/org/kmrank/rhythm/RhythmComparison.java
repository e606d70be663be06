package org.kmrank.rhythm;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.kmrank.data.Remark;
import org.kmrank.rhythm.RhythmChange.Kind;
import org.kmrank.score.Measurements;
import org.kmrank.score.Significance;
import org.kmrank.stats.FalseDiscovery;

/** Sets each gene's rhythm in one series against that in the reference. Only a significant difference is a change. */
public record RhythmComparison(List<RhythmChange> genes, List<Remark> remarks) {
    /** A series shows no sign of a rhythm above this p. */
    private static final double NO_SIGN = 0.05;
    /** Of a rhythm that is lost, less than this share is left. */
    private static final double MOST_LEFT = 0.5;
    /** One amplitude is clearly below the other by so many standard errors. */
    private static final double CLEARLY = 1.96;

    /** Takes the joined samples of both, and the question whether their difference is a rhythm. */
    public static RhythmComparison of(
            Measurements genes,
            String reference,
            String other,
            RhythmQuestion difference,
            Frequencies band,
            Significance significance) {
        double[] pReference = RhythmQuestion.ofSeries(genes, reference, band, significance.workers())
                .p(significance);
        double[] pOther = RhythmQuestion.ofSeries(genes, other, band, significance.workers())
                .p(significance);
        double[] pDifference = difference.p(significance);
        // Bonferroni's p for a rhythm in either. A change needs that too, so has the larger p.
        double[] pEither = new double[genes.geneCount()];
        Arrays.setAll(pEither, gene -> Math.min(1, 2 * Math.min(pReference[gene], pOther[gene])));
        Arrays.setAll(pDifference, gene -> Math.max(pDifference[gene], pEither[gene]));
        double[] qEither = FalseDiscovery.q(pEither);
        double[] q = FalseDiscovery.q(pDifference);

        Cosinor cosinor = new Cosinor(genes, List.of(reference, other), band, significance.workers());
        List<List<Rhythm>> rhythms = cosinor.rhythms();
        return new RhythmComparison(
                IntStream.range(0, q.length)
                        .mapToObj(gene -> change(
                                new Side(rhythms.getFirst().get(gene), pReference[gene]),
                                new Side(rhythms.getLast().get(gene), pOther[gene]),
                                qEither[gene],
                                q[gene]))
                        .toList(),
                cosinor.remarks());
    }

    private record Side(Rhythm rhythm, double p) {
        /** A weak p is not enough, as a shifted rhythm may have one by chance. */
        boolean lacksRhythmOf(Side other) {
            return p > NO_SIGN
                    && rhythm.amplitude() < MOST_LEFT * other.rhythm.amplitude()
                    && other.rhythm.amplitude() - rhythm.amplitude()
                            > CLEARLY * Math.hypot(other.rhythm.amplitudeSe(), rhythm.amplitudeSe());
        }
    }

    private static RhythmChange change(Side reference, Side other, double qEither, double q) {
        double ratio = other.rhythm.amplitude() / reference.rhythm.amplitude();
        double shift = Math.IEEEremainder(other.rhythm.phase() - reference.rhythm.phase(), other.rhythm.period());
        if (Double.isNaN(shift)) {
            return RhythmChange.UNKNOWN;
        }
        if (qEither >= FalseDiscovery.CALLED) {
            return new RhythmChange(Kind.NONE, q, Double.NaN, Double.NaN);
        }
        if (q >= FalseDiscovery.CALLED) {
            return new RhythmChange(Kind.SAME, q, ratio, shift);
        }
        if (other.lacksRhythmOf(reference)) {
            return new RhythmChange(Kind.LOST, q, ratio, Double.NaN);
        }
        return reference.lacksRhythmOf(other)
                ? new RhythmChange(Kind.GAINED, q, ratio, Double.NaN)
                : new RhythmChange(Kind.CHANGED, q, ratio, shift);
    }
}
