package org.kmrank.rank;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.kmrank.curves.Distinctness;
import org.kmrank.curves.GeneCurves;
import org.kmrank.curves.Unsmoothed;
import org.kmrank.data.GeneScales;
import org.kmrank.data.Remark;
import org.kmrank.data.Series;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.Backend;
import org.kmrank.engine.CourseModel;
import org.kmrank.engine.GeneScorer;
import org.kmrank.engine.GeneScorer.Evidence;
import org.kmrank.engine.Workers;
import org.kmrank.engine.Workers.Both;
import org.kmrank.fit.Artefacts;
import org.kmrank.fit.FitTimes;
import org.kmrank.fit.FittedSignal;
import org.kmrank.fit.Split;
import org.kmrank.rhythm.Cosinor;
import org.kmrank.rhythm.Rhythm;
import org.kmrank.rhythm.RhythmQuestion;
import org.kmrank.score.BlockLevels;
import org.kmrank.score.Design;
import org.kmrank.score.Measurements;
import org.kmrank.score.MixtureWeights;
import org.kmrank.score.Score;
import org.kmrank.score.SharedCourses;
import org.kmrank.score.Significance;

/**
 * kmrank's own method. p says whether a gene depends on time. The score says how much, and draws on the regulators that
 * were fitted to the other genes. docs/methods.md has the equations.
 */
final class DefaultScoring implements Scoring {
    /** Each fold of the genes is scored by the fits to the others. */
    private static final int FOLDS = 5;

    private final RankSettings settings;
    private final Backend backend;
    private final Workers workers;
    private final Measurements genes;
    private final TimeCourses courses;
    private final FitTimes times;
    private final TimeCourse level;
    private final List<int[]> folds;
    /** Null unless a period was asked for. */
    private final @Nullable RhythmQuestion question;

    DefaultScoring(Series series, RankSettings settings, Backend backend, Workers workers) {
        this.settings = settings;
        this.backend = backend;
        this.workers = workers;
        genes = new Measurements(series.usable(), series.transform(), backend, workers);
        Both<TimeCourses, TimeCourse> both = workers.both(
                () -> new TimeCourses(genes, List.of(), workers),
                () -> BlockLevels.removed(genes.winsorised(), genes.design(), workers));
        courses = both.first();
        level = both.second();
        times = FitTimes.of(series.course().sampling());
        folds = Split.folds(genes.geneCount(), FOLDS, settings.seed());
        PeriodBand band = settings.period();
        question = band == null ? null : RhythmQuestion.ofSeries(genes, name(), band.frequencies(), workers);
    }

    private String name() {
        return genes.design().groups().getFirst().series();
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
        int gap = seeksArtefacts() ? times.medianGap() : 0;
        return new PartitionedFits.Plan(
                standardised, standardised, folds, settings, fits -> FittedSignal.of(fits, level.timeCount(), gap));
    }

    /** Not where the user asks for the very rhythm that flips from one time to the next. */
    private boolean seeksArtefacts() {
        PeriodBand band = settings.period();
        boolean isAskedFor = band != null
                && times.isRealTime()
                && band.low() < 3 * times.medianGap() * times.grid().step();
        return level.timeCount() >= Artefacts.ENOUGH_TIMES && !isAskedFor;
    }

    @Override
    public double[] p() {
        Significance significance = new Significance(backend, workers);
        return question == null ? significance.p(genes, courses.geometry, courses.kernels) : question.p(significance);
    }

    @Override
    public Scores scores(PartitionedFits fits, boolean wantsCurves) {
        Artefacts artefacts =
                Artefacts.of(fits.signals(), fits.records().getFirst().genes());
        List<Remark> remarks = Design.join(genes.remarks(), artefacts.remarks());
        List<double[]> flips = artefacts.columns(level.sampling());
        PeriodBand band = settings.period();
        List<Rhythm> rhythms = List.of();
        Scored scored;
        if (band == null || question == null) {
            scored = byCourses(flips, fits, wantsCurves);
        } else {
            Cosinor cosinor = new Cosinor(genes, List.of(name()), band.frequencies(), workers);
            rhythms = cosinor.rhythms().getFirst();
            remarks = Design.join(remarks, cosinor.remarks());
            scored = byRhythms(flips, question, rhythms, wantsCurves);
        }
        return new Scores(
                scored.scores, scored.fitted, rhythms, genes.restsOn(), genes.sampleWeights(), artefacts, remarks);
    }

    /** What the winsorised genes give. */
    private record Scored(double[] scores, Fitted fitted) {}

    private Scored byCourses(List<double[]> flips, PartitionedFits fits, boolean wantsCurves) {
        TimeCourses clean = without(flips);
        try (GeneScorer scorer = genes.scorer(genes.winsorised(), courses.model(), backend)) {
            Both<Fitted, Evidence> both = workers.both(
                    () -> fitted(scorer, clean, wantsCurves && !flips.isEmpty()),
                    () -> new SharedCourses(genes, clean.geometry, scorer, folds, fits.signals()).evidence());
            GeneCurves curves = both.first().curves();
            double[] sizes = Distinctness.sizes(curves, genes, workers);
            return new Scored(Score.of(genes, curves.evidence(), both.second(), sizes), both.first());
        }
    }

    private Scored byRhythms(List<double[]> flips, RhythmQuestion question, List<Rhythm> rhythms, boolean wantsCurves) {
        try (GeneScorer scorer = genes.scorer(genes.winsorised(), courses.model(), backend)) {
            Fitted fitted = fitted(scorer, without(flips), wantsCurves && !flips.isEmpty());
            return new Scored(question.scores(scorer, rhythms, fitted.curves().evidence()), fitted);
        }
    }

    private TimeCourses without(List<double[]> flips) {
        return flips.isEmpty() ? courses : new TimeCourses(genes, flips, workers);
    }

    /**
     * An artefact that was taken out follows the seed a little, and clusters would magnify that. So their outlines are those
     * of curves that keep it, averaged over neighbouring times.
     */
    private Fitted fitted(GeneScorer scorer, TimeCourses clean, boolean outlinesFlips) {
        CourseModel model = clean.model();
        GeneCurves curves = new GeneCurves(genes, scorer, model);
        Unsmoothed unsmoothed = new Unsmoothed(genes, model, curves.evidence(), false, backend);
        if (!outlinesFlips) {
            return new Fitted(curves, unsmoothed, unsmoothed);
        }
        CourseModel whole = courses.model();
        Evidence evidence = MixtureWeights.evidence(scorer, whole, genes);
        return new Fitted(curves, unsmoothed, new Unsmoothed(genes, whole, evidence, true, backend));
    }
}
