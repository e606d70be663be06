package org.kmrank.connect;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.PairScan;
import org.kmrank.engine.PairScanner.Hit;

/** The scan that {@code connect --all} gives a back end for standardised genes, and its answer without a back end. */
public final class PlainScan {
    private final TimeCourse course;
    private final Timeline timeline;
    private final PairScan scan;

    public PlainScan(TimeCourse standardised) {
        course = standardised;
        timeline = Timeline.of(course.sampling());
        scan = new PairScan(
                timeline.gaps(), course.values(), new DriftGrid(timeline).spaced(LinkFitter.COARSE_SPACING));
    }

    public PairScan scan() {
        return scan;
    }

    /** Every pair of the first so many genes with all genes that has a statistic, each by its own regressions. */
    public List<Hit> hits(int sources) {
        List<Hit> hits = new ArrayList<>();
        for (int source = 0; source < sources; source++) {
            for (int target = 0; target < course.geneCount(); target++) {
                Regression pair = new Regression(timeline, course.row(source), course.row(target));
                if (pair.canBeFitted() && !pair.isExact()) {
                    double least = Arrays.stream(scan.drifts())
                            .map(pair::deviance)
                            .min()
                            .orElseThrow();
                    hits.add(new Hit(source, target, pair.deviance(0) - least));
                }
            }
        }
        return hits;
    }
}
