package org.kmrank.connect;

import java.util.List;
import org.kmrank.data.Remark;

/**
 * The links of a run, series by series.
 *
 * @param pairsTried over all series, which is what q accounts for
 * @param remarks a few lines for the user on what was winsorised or left out
 */
public record Network(List<Edge> edges, long pairsTried, List<Remark> remarks) {
    public Network {
        edges = List.copyOf(edges);
        remarks = List.copyOf(remarks);
    }

    /** The remarks, as sentences. */
    public List<String> notes() {
        return Remark.sentences(remarks);
    }
}
