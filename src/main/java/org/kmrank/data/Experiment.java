package org.kmrank.data;

import java.util.List;

/**
 * One input, read and prepared.
 *
 * @param series one or more, in the order of their names; each holds every row of the input, in the input's order,
 *     under the same unique ids
 * @param remarks a few lines that say how the file and its design were read, warnings included
 * @param isOnOneScale whether the series were transformed and normalised together, so that levels can be compared
 */
public record Experiment(
        List<Series> series, List<Remark> remarks, boolean isOnOneScale, GeneNames names, Origin origin) {
    public Experiment {
        series = List.copyOf(series);
        remarks = List.copyOf(remarks);
    }

    /** Series on one scale, with the sentences that {@link #summary()} is to give. */
    public Experiment(List<Series> series, List<String> summary) {
        this(series, summary.stream().map(Remark::ofSentence).toList(), true, GeneNames.NONE, Origin.UNKNOWN);
    }

    /** The remarks, as sentences. */
    public List<String> summary() {
        return Remark.sentences(remarks);
    }

    public List<String> genes() {
        return series.getFirst().course().genes();
    }

    /**
     * Roughly the floating-point operations of scoring all series. They grow with the genes and the square of the
     * samples, and the decompositions add as much as 30 genes a sample.
     */
    public double scoringFlops() {
        double flops = 0;
        for (Series one : series) {
            double samples = one.course().sampleCount();
            flops += 60 * (one.course().geneCount() + 30 * samples) * (samples + 15) * (samples + 15);
        }
        return flops;
    }

    /**
     * The distinct samples of some series as one series, in time order, whose genes are screened as a whole. Each
     * sample bears the name of its series; one that several share is there once, and bears none.
     *
     * @throws InputException if the series are not on one scale
     */
    public Series joined(List<Series> chosen) {
        return joined(chosen, Tasks.IN_TURN);
    }

    /** The same on these threads. */
    public Series joined(List<Series> chosen, Tasks tasks) {
        if (!isOnOneScale) {
            throw new InputException("The series are on different scales, as from different platforms or transforms, "
                    + "so can't be compared; put them on one scale first.");
        }
        return JoinedSeries.of(chosen, tasks);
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
