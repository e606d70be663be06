package org.kmrank.rank;

import java.util.List;
import org.kmrank.curves.Distinctness;
import org.kmrank.data.GeneScales;
import org.kmrank.data.Series;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.Backend;
import org.kmrank.engine.GeneScorer.Evidence;
import org.kmrank.engine.Workers;
import org.kmrank.fit.Artefacts;
import org.kmrank.fit.FitTimes;
import org.kmrank.fit.Split;
import org.kmrank.score.BlockLevels;
import org.kmrank.score.LongSeries;
import org.kmrank.score.Measurements;
import org.kmrank.score.Score;
import org.kmrank.score.Significance;

/**
 * kmrank's own method for a {@link LongSeries}. So many times show a gene's course by themselves, so the score draws on no
 * other gene's, and no artefact is sought.
 */
final class LongScoring implements Scoring {
    private final RankSettings settings;
    private final Backend backend;
    private final Workers workers;
    private final Measurements genes;
    private final LongSeries model;
    private final FitTimes times;
    private final TimeCourse level;

    LongScoring(Series series, RankSettings settings, Backend backend, Workers workers) {
        this.settings = settings;
        this.backend = backend;
        this.workers = workers;
        genes = new Measurements(series.usable(), series.transform(), backend, workers);
        genes.design().requireTimeToShow();
        model = new LongSeries(genes);
        times = FitTimes.of(series.course().sampling());
        level = BlockLevels.removed(genes.winsorised(), genes.design(), workers);
    }

    @Override
    public FitTimes times() {
        return times;
    }

    @Override
    public TimeCourse course() {
        return level;
    }

    @Override
    public PartitionedFits.Plan plan() {
        TimeCourse standardised = times.retime(GeneScales.of(level, workers).standardise(level, workers));
        return new PartitionedFits.Plan(
                standardised, standardised, Split.folds(genes.geneCount(), 1, settings.seed()), settings, null);
    }

    @Override
    public double[] p() {
        return new Significance(backend, workers).p(genes, model);
    }

    @Override
    public Scores scores(PartitionedFits fits, boolean wantsCurves) {
        Fitted fitted = Fitted.of(genes, model.ofCurves(genes.priorFreedom()), backend);
        Evidence evidence = fitted.curves().evidence();
        double[] sizes = Distinctness.sizes(fitted.curves(), genes, workers);
        return new Scores(
                Score.of(genes, evidence, evidence, sizes),
                fitted,
                List.of(),
                genes.restsOn(),
                genes.sampleWeights(),
                Artefacts.none(level.timeCount()),
                genes.remarks());
    }
}
