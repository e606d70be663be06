package org.kmrank.compare;

import java.util.List;
import org.kmrank.curves.GeneCurves;
import org.kmrank.rhythm.RhythmChange;

/**
 * One series against the reference.
 *
 * @param times those at which the two can be compared
 * @param genes in the input's order
 * @param rhythms in the same order; empty unless a period was asked for
 * @param curves the other series less the reference, at those times, for the genes that were not set aside
 * @param places for each row of the input, its place among those genes, or -1
 */
public record Contrast(
        String series,
        double[] times,
        List<GeneDifference> genes,
        List<RhythmChange> rhythms,
        GeneCurves curves,
        int[] places) {
    /** The fitted difference of a row of the input at one time's index; NaN if the gene was set aside. */
    public double fitted(int gene, int t) {
        return places[gene] < 0 ? Double.NaN : curves.value(places[gene], t);
    }

    /** Its standard error. */
    public double se(int gene, int t) {
        return places[gene] < 0 ? Double.NaN : curves.se(places[gene], t);
    }
}
