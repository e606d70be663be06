package org.kmrank.connect;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.kmrank.data.Remark;

/**
 * The links of a run, series by series.
 *
 * @param pairsTried over all series, which is what q accounts for
 * @param remarks a few lines for the user on what was winsorised or left out
 * @param scan null if the pairs were named
 */
public record Network(
        List<Edge> edges,
        long pairsTried,
        List<Remark> remarks,
        @Nullable Scan scan) {
    /**
     * What a scan covered.
     *
     * @param asked how many genes it was given
     * @param genes by series, the ids of those that could take part
     */
    public record Scan(int asked, Map<String, Set<String>> genes) {}

    public Network {
        edges = List.copyOf(edges);
        remarks = List.copyOf(remarks);
    }

    /** The remarks, as sentences. */
    public List<String> notes() {
        return Remark.sentences(remarks);
    }
}
