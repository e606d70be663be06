package org.kmrank.rank;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.kmrank.curves.GeneCurves;
import org.kmrank.curves.Unsmoothed;
import org.kmrank.data.Remark;
import org.kmrank.data.Series;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.Backend;
import org.kmrank.engine.CourseModel;
import org.kmrank.engine.GeneScorer;
import org.kmrank.engine.Workers;
import org.kmrank.fit.Artefacts;
import org.kmrank.fit.FitTimes;
import org.kmrank.rhythm.Rhythm;
import org.kmrank.score.LongSeries;
import org.kmrank.score.Measurements;
import org.kmrank.score.SampleWeights;

/** One method at work on one time course of usable genes: what it wants fitted, and what it makes of the fits. */
sealed interface Scoring permits DefaultScoring, LongScoring, PaperScoring {
    /**
     * The outcome, gene by gene.
     *
     * @param fitted may be null if they were not asked for
     * @param rhythms empty unless a period was asked for
     * @param restsOn the sample that holds most of the gene's variance; empty if none does
     */
    record Scores(
            double[] score,
            @Nullable Fitted fitted,
            List<Rhythm> rhythms,
            List<String> restsOn,
            SampleWeights weights,
            Artefacts artefacts,
            List<Remark> remarks) {}

    /** The genes' curves, each time by itself for a test of their size, and the same for comparing their shapes. */
    record Fitted(GeneCurves curves, Unsmoothed unsmoothed, Unsmoothed outlines) {
        static Fitted of(Measurements genes, CourseModel model, Backend backend) {
            try (GeneScorer scorer = genes.scorer(genes.winsorised(), model, backend)) {
                GeneCurves curves = new GeneCurves(genes, scorer, model);
                Unsmoothed unsmoothed = new Unsmoothed(genes, model, curves.evidence(), false, backend);
                return new Fitted(curves, unsmoothed, unsmoothed);
            }
        }
    }

    /** The usable genes of a series, and how to rank them. */
    static Scoring of(Series series, RankSettings settings, Backend backend, Workers workers) {
        return switch (settings.method()) {
            case DEFAULT ->
                settings.period() == null && LongSeries.suits(series.course().sampling(), series.usableRows().length)
                        ? new LongScoring(series, settings, backend, workers)
                        : new DefaultScoring(series, settings, backend, workers);
            case PAPER -> new PaperScoring(series, settings, backend, workers);
        };
    }

    /** The time in which the regulators are fitted. */
    FitTimes times();

    /** The genes that the regulators are fitted to, once they are centred. */
    TimeCourse course();

    PartitionedFits.Plan plan();

    /** NaN where the method gives none. The fits and their artefacts were found in these genes, so no test may know of them. */
    double[] p();

    Scores scores(PartitionedFits fits, boolean wantsCurves);
}
