package org.kmrank.rank;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.kmrank.data.GeneScales;
import org.kmrank.data.Series;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.Backend;
import org.kmrank.engine.CourseModel;
import org.kmrank.engine.Workers;
import org.kmrank.fit.Artefacts;
import org.kmrank.fit.FitTimes;
import org.kmrank.fit.Split;
import org.kmrank.score.LongSeries;
import org.kmrank.score.Measurements;
import org.kmrank.score.SampleWeights;

/** The method of Bremer and Doerge (2009): the score is the regulation criterion. */
final class PaperScoring implements Scoring {
    private final Series series;
    private final RankSettings settings;
    private final Backend backend;
    private final Workers workers;
    private final TimeCourse centred;

    PaperScoring(Series series, RankSettings settings, Backend backend, Workers workers) {
        this.series = series;
        this.settings = settings;
        this.backend = backend;
        this.workers = workers;
        TimeCourse usable = series.usable();
        centred = GeneScales.of(usable).centre(usable);
    }

    @Override
    public FitTimes times() {
        return FitTimes.real(centred.sampling());
    }

    @Override
    public TimeCourse course() {
        return centred;
    }

    @Override
    public PartitionedFits.Plan plan() {
        return new PartitionedFits.Plan(
                GeneScales.of(centred).standardise(centred),
                centred,
                Split.folds(centred.geneCount(), 1, settings.seed()),
                settings,
                null);
    }

    @Override
    public double[] p() {
        double[] p = new double[centred.geneCount()];
        Arrays.fill(p, Double.NaN);
        return p;
    }

    @Override
    public Scores scores(PartitionedFits fits, boolean wantsCurves) {
        Artefacts none = Artefacts.none(centred.timeCount());
        if (!wantsCurves) {
            return new Scores(
                    fits.regulation(),
                    null,
                    List.of(),
                    Collections.nCopies(centred.geneCount(), ""),
                    SampleWeights.equal(centred.sampling()),
                    none,
                    List.of());
        }
        Measurements genes = new Measurements(series.usable(), series.transform(), backend, workers);
        CourseModel model = LongSeries.suits(centred.sampling(), centred.geneCount())
                ? new LongSeries(genes).ofCurves(genes.priorFreedom())
                : new TimeCourses(genes, List.of(), workers).model();
        return new Scores(
                fits.regulation(),
                Fitted.of(genes, model, backend),
                List.of(),
                genes.restsOn(),
                genes.sampleWeights(),
                none,
                List.of());
    }
}
