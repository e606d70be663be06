package org.kmrank.data;

import java.util.List;

/**
 * One input, read and prepared.
 *
 * @param series one or more, in the order of their names; each holds every row of the input, in the input's order,
 *     under the same unique ids
 * @param remarks a few lines that say how the file and its design were read, warnings included
 */
public record Experiment(List<Series> series, List<Remark> remarks) {
    public Experiment {
        series = List.copyOf(series);
        remarks = List.copyOf(remarks);
    }

    /** The remarks, as sentences. */
    public List<String> summary() {
        return Remark.sentences(remarks);
    }

    public List<String> genes() {
        return series.getFirst().course().genes();
    }

    /** The series, for work that takes only one. */
    public Series only() {
        if (series.size() > 1) {
            throw new InputException("The input holds the series "
                    + String.join(", ", series.stream().map(Series::name).toList())
                    + ", and one model describes one; choose it with --columns.");
        }
        return series.getFirst();
    }
}
