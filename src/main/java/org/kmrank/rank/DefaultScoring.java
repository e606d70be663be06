package org.kmrank.rank;

import java.util.Arrays;
import java.util.List;
import org.kmrank.curves.Distinctness;
import org.kmrank.curves.GeneCurves;
import org.kmrank.data.GeneScales;
import org.kmrank.data.Remark;
import org.kmrank.data.Series;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.Backend;
import org.kmrank.engine.GeneScorer;
import org.kmrank.engine.GeneScorer.Evidence;
import org.kmrank.engine.Workers;
import org.kmrank.fit.Artefacts;
import org.kmrank.fit.FitTimes;
import org.kmrank.fit.FittedSignal;
import org.kmrank.fit.Split;
import org.kmrank.rhythm.Cosinor;
import org.kmrank.rhythm.Rhythm;
import org.kmrank.rhythm.RhythmQuestion;
import org.kmrank.score.BlockLevels;
import org.kmrank.score.Design;
import org.kmrank.score.Geometry;
import org.kmrank.score.Measurements;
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
    private final TimeCourse centred;
    private final List<int[]> folds;

    DefaultScoring(Series series, RankSettings settings, Backend backend, Workers workers) {
        this.settings = settings;
        this.backend = backend;
        this.workers = workers;
        genes = new Measurements(series.usable(), series.transform(), backend, workers);
        courses = new TimeCourses(genes, List.of(), workers);
        times = FitTimes.of(series.course().sampling());
        TimeCourse level = BlockLevels.removed(genes.winsorised(), genes.design(), workers);
        centred = GeneScales.of(level).centre(level);
        folds = Split.folds(genes.geneCount(), FOLDS, settings.seed());
    }

    @Override
    public FitTimes times() {
        return times;
    }

    @Override
    public TimeCourse centred() {
        return centred;
    }

    @Override
    public PartitionedFits.Plan plan() {
        TimeCourse standardised = times.retime(GeneScales.of(centred).standardise(centred));
        int gap = seeksArtefacts() ? times.medianGap() : 0;
        return new PartitionedFits.Plan(
                standardised, standardised, folds, settings, fits -> FittedSignal.of(fits, centred.timeCount(), gap));
    }

    /** Not where the user asks for the very rhythm that flips from one time to the next. */
    private boolean seeksArtefacts() {
        PeriodBand band = settings.period();
        boolean isAskedFor = band != null
                && times.isRealTime()
                && band.low() < 3 * times.medianGap() * times.grid().step();
        return centred.timeCount() >= Artefacts.ENOUGH_TIMES && !isAskedFor;
    }

    @Override
    public Scores scores(PartitionedFits fits, boolean wantsCurves) {
        Artefacts artefacts =
                Artefacts.of(fits.signals(), fits.records().getFirst().genes());
        List<Remark> remarks = Design.join(genes.remarks(), artefacts.remarks());
        Significance significance = new Significance(backend, workers);

        // The artefacts were found in these genes, so no test may know of them.
        List<double[]> flips = artefacts.columns(centred.sampling());
        TimeCourses clean = flips.isEmpty() ? courses : new TimeCourses(genes, flips, workers);
        try (GeneScorer scorer = backend.load(genes.table(genes.winsorised()))) {
            GeneCurves curves = new GeneCurves(genes, scorer, clean.model());
            if (wantsCurves && !flips.isEmpty()) {
                curves = curves.outlinedBy(new GeneCurves(genes, scorer, courses.model()));
            }
            PeriodBand band = settings.period();
            if (band == null) {
                double[] p = significance.p(genes, courses.geometry, courses.kernels);
                double[] score = scores(scorer, clean.geometry, curves, fits);
                return new Scores(
                        score, p, curves, List.of(), genes::restsOn, genes.sampleWeights(), artefacts, remarks);
            }
            String series = genes.design().groups().getFirst().series();
            RhythmQuestion question = RhythmQuestion.ofSeries(genes, series, band.frequencies(), workers);
            Cosinor cosinor = new Cosinor(genes, List.of(series), band.frequencies(), workers);
            List<Rhythm> rhythms = cosinor.rhythms().getFirst();
            return new Scores(
                    question.scores(scorer, rhythms, curves.evidence()),
                    question.p(significance),
                    curves,
                    rhythms,
                    genes::restsOn,
                    genes.sampleWeights(),
                    artefacts,
                    Design.join(remarks, cosinor.remarks()));
        }
    }

    private double[] scores(GeneScorer scorer, Geometry geometry, GeneCurves curves, PartitionedFits fits) {
        Evidence shared = new SharedCourses(genes, geometry, scorer, folds, fits.signals()).evidence();
        double[] sizes = Distinctness.of(curves, genes, workers);
        Arrays.setAll(sizes, gene -> sizes[gene] * curves.evidence().signal()[gene]);
        return Score.of(genes, curves.evidence(), shared, sizes);
    }
}
