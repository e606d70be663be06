package org.kmrank.compare;

import java.util.Arrays;
import java.util.List;
import org.kmrank.cluster.Clusters;
import org.kmrank.data.Remark;
import org.kmrank.quality.Quality;

/**
 * The genes of an experiment, ranked by how much they differ between its series.
 *
 * @param backend what computed it
 * @param contrasts each other series against the reference
 * @param genes in the input's order, over all series
 * @param order the rows of the input, best first, with the genes that were set aside last
 * @param clusters of the genes with q below 0.05, by the shape of their differences
 * @param quality the checks of the samples
 * @param remarks what the user should know of how the data were treated
 */
public record Comparison(
        CompareSettings settings,
        String backend,
        String reference,
        List<Contrast> contrasts,
        List<GeneDifference> genes,
        int[] order,
        Clusters clusters,
        Quality quality,
        List<Remark> remarks) {
    /** All genes, best first. */
    public List<GeneDifference> best() {
        return Arrays.stream(order).mapToObj(genes::get).toList();
    }

    /** The remarks, as sentences. */
    public List<String> notes() {
        return Remark.sentences(remarks);
    }
}
