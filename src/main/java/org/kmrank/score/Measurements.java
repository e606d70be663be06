package org.kmrank.score;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.kmrank.data.GeneScales;
import org.kmrank.data.ListView;
import org.kmrank.data.Remark;
import org.kmrank.data.Sample;
import org.kmrank.data.TimeCourse;
import org.kmrank.data.Transform;
import org.kmrank.engine.Backend;
import org.kmrank.engine.CourseModel;
import org.kmrank.engine.GeneScorer;
import org.kmrank.engine.GeneScorer.Evidence;
import org.kmrank.engine.GeneSet;
import org.kmrank.engine.ScoreTable;
import org.kmrank.engine.Workers;
import org.kmrank.engine.Workers.Both;
import org.kmrank.prepare.ArrayOffsets;
import org.kmrank.stats.Orthonormal;
import org.kmrank.stats.VariancePrior;
import org.kmrank.text.Words;

/** The usable genes of a time course, and what they tell of their noise before any question is put to them. */
public final class Measurements {
    private final Workers workers;
    private final Design design;
    private final TimeCourse observed;
    private final boolean hadOffsets;
    private final SampleWeights sampleWeights;
    private final double[] weights;
    private final Outliers outliers;
    private final double[] centres;
    private final double priorFreedom;
    private final double[] units;

    /** Takes the transform that gave the values. */
    public Measurements(TimeCourse course, Transform transform, Backend backend, Workers workers) {
        this.workers = workers;
        design = new Design(course.sampling());
        // Offsets are rare, so the samples are weighed meanwhile as if there were none. The scales are those of the
        // values
        // as they came, as a gene that was the offsets themselves has no deviation left.
        Both<SampleWeights, Both<Optional<TimeCourse>, GeneScales>> first = workers.both(
                () -> SampleWeights.of(course, design, workers),
                () -> new Both<>(ArrayOffsets.remove(course), GeneScales.of(course, workers)));
        Optional<TimeCourse> normalised = first.second().first();
        GeneScales scales = first.second().second();
        hadOffsets = normalised.isPresent();
        sampleWeights = hadOffsets ? SampleWeights.of(normalised.get(), design, workers) : first.first();
        observed = sampleWeights.leftOutOf(normalised.orElse(course));
        weights = sampleWeights.ofCells();
        centres = scales.mean();
        Both<VariancePrior, Outliers> second =
                workers.both(() -> prior(scales, transform, backend), this::findOutliers);
        VariancePrior prior = second.first();
        outliers = second.second();
        priorFreedom = prior.freedom();
        units = priorFreedom > 0
                ? Arrays.stream(prior.variances()).map(Math::sqrt).toArray()
                : scales.deviation();
    }

    private Outliers findOutliers() {
        return Outliers.of(observed, BlockLevels.removed(observed, design, workers), design, weights, workers);
    }

    /** Only a logarithm that kmrank took has a level with a meaning: elsewhere, adding a constant changes nothing. */
    private VariancePrior prior(GeneScales scales, Transform transform, Backend backend) {
        return design.isReplicated() || transform == Transform.COUNTS
                ? prior(scales.deviation(), transform == Transform.NONE ? new double[centres.length] : centres, backend)
                : new VariancePrior(0, centres);
    }

    private VariancePrior prior(double[] deviations, double[] levels, Backend backend) {
        if (design.isCohort() || design.isLong()) {
            return priorOfManySamples(levels);
        }
        int S = design.size();
        CourseModel noiseAlone = new CourseModel(
                design.allButNoise().span(weights).toMatrix(),
                new DMatrixRMaj(S, 0),
                0,
                List.of(new CourseModel.Noise(new DMatrixRMaj(0, 0), new double[0], 1, List.of())),
                new double[S]);
        try (GeneScorer scorer = backend.load(table(observed, rows(), deviations))) {
            Evidence residual = scorer.evidence(List.of(new GeneSet(noiseAlone, rows())), new double[] {1})
                    .getFirst();
            double[] variances = new double[deviations.length];
            Arrays.setAll(variances, gene -> residual.noise()[gene] * deviations[gene] * deviations[gene]);
            return VariancePrior.of(variances, residual.freedom(), levels);
        }
    }

    /** The same by least squares on each gene's own cells, as a back end would write out every level as a column. */
    private VariancePrior priorOfManySamples(double[] levels) {
        Terms terms = design.allButNoise();
        Orthonormal ofComplete = terms.span(weights);
        int[] freedom = new int[geneCount()];
        double[] variances = workers.figures(geneCount(), gene -> {
            double[] x = observed.row(gene);
            double[] own = weights.clone();
            for (int s = 0; s < x.length; s++) {
                own[s] = Double.isNaN(x[s]) ? 0 : own[s];
                x[s] = own[s] == 0 ? 0 : (x[s] - centres[gene]) * Math.sqrt(own[s]);
                freedom[gene] += own[s] == 0 ? 0 : 1;
            }
            Orthonormal fitted = freedom[gene] == x.length ? ofComplete : terms.span(own);
            double faint = HostScorer.faint(x);
            fitted.removeFrom(x);
            freedom[gene] -= fitted.rank();
            return (Orthonormal.dot(x, x) + faint) / Math.max(1, freedom[gene]);
        });
        return VariancePrior.of(variances, freedom, levels);
    }

    public Design design() {
        return design;
    }

    /** The threads that work on the genes. */
    public Workers workers() {
        return workers;
    }

    public int geneCount() {
        return observed.geneCount();
    }

    public int[] rows() {
        return IntStream.range(0, geneCount()).toArray();
    }

    /** Each sample's, at most 1. One that is left out has missing cells instead of a weight of 0. */
    public double[] weights() {
        return weights;
    }

    /** The same, with what is wrong with each sample. */
    public SampleWeights sampleWeights() {
        return sampleWeights;
    }

    /** The values that tests are made on. Winsorising would make a null gene smoother than chance. */
    public TimeCourse observed() {
        return observed;
    }

    /** The values that scores and curves are made from. */
    public TimeCourse winsorised() {
        return outliers.winsorised();
    }

    /** The prior's degrees of freedom for the noise variance, whose scale is each gene's {@link #unit} squared. */
    public double priorFreedom() {
        return priorFreedom;
    }

    /** A back end sees a gene as (value - centre) / unit, times the root of its sample's weight. */
    public double unit(int gene) {
        return units[gene];
    }

    public double centre(int gene) {
        return centres[gene];
    }

    /** Takes the observed or the winsorised values. */
    public ScoreTable table(TimeCourse values) {
        return table(values, rows(), units);
    }

    /** The scorer of the observed or the winsorised values, for this model and others of its kind. */
    public GeneScorer scorer(TimeCourse values, CourseModel model, Backend backend) {
        return scorer(values, rows(), model, backend);
    }

    /** The same for some of the genes. */
    public GeneScorer scorer(TimeCourse values, int[] rows, CourseModel model, Backend backend) {
        if (model.solver() == null) {
            return backend.load(table(values, rows, units));
        }
        double[] roots = roots();
        return new HostScorer(i -> scale(values, rows[i], units, roots, new double[roots.length], 0), workers);
    }

    private ScoreTable table(TimeCourse course, int[] rows, double[] unitOfGene) {
        int S = design.size();
        double[] roots = roots();
        double[] x = new double[rows.length * S];
        workers.forEachIndex(rows.length, i -> scale(course, rows[i], unitOfGene, roots, x, i * S));
        return new ScoreTable(S, x);
    }

    private double[] roots() {
        return Arrays.stream(weights).map(Math::sqrt).toArray();
    }

    /** Writes a gene as a back end sees it into x, from this place on. */
    private double[] scale(TimeCourse course, int gene, double[] unitOfGene, double[] roots, double[] x, int to) {
        double[] values = course.values();
        double centre = centres[gene];
        double scale = 1 / unitOfGene[gene];
        for (int s = 0, from = gene * roots.length; s < roots.length; s++) {
            x[to + s] = (values[from + s] - centre) * scale * roots[s];
        }
        return x;
    }

    /** The groups of a single sample in which several genes share a response that lasts no longer. */
    public int[] groupsOfShortResponses() {
        return outliers.shortResponses();
    }

    /** For each of those groups, the shape that is 1 there and 0 elsewhere. */
    public List<Shape> shortResponses() {
        int groups = design.groups().size();
        return Arrays.stream(outliers.shortResponses())
                .mapToObj(group -> {
                    DMatrixRMaj K = new DMatrixRMaj(groups, groups);
                    K.set(group, group, 1);
                    return Shape.signal(K);
                })
                .toList();
    }

    /** For each gene, the sample that holds most of its variance, as users know it; empty if none does. */
    public List<String> restsOn() {
        int[] samples = outliers.restsOn();
        List<Sample> all = design.sampling().samples();
        return new ListView<>(
                samples.length,
                gene -> samples[gene] < 0 ? "" : all.get(samples[gene]).label());
    }

    private String label(int s) {
        return design.sampling().samples().get(s).label();
    }

    public List<Remark> remarks() {
        List<Remark> remarks = new ArrayList<>();
        if (hadOffsets) {
            remarks.add(Remark.warning("nearly all genes rise and fall together from sample to sample, as in arrays"
                    + " that were not normalised, so each sample's median was taken off."));
        }
        List<String> noisy = IntStream.range(0, weights.length)
                .filter(s ->
                        weights[s] < 1 && sampleWeights.entries().get(s).fault().isEmpty())
                .mapToObj(this::label)
                .toList();
        if (!noisy.isEmpty()) {
            remarks.add(
                    Remark.info("Samples with far over the usual noise count for less: " + Words.list(noisy) + "."));
        }
        List<String> brief = Arrays.stream(outliers.shortResponses())
                .mapToObj(group -> label(design.groupOfSample().members(group)[0]))
                .toList();
        if (!brief.isEmpty()) {
            remarks.add(Remark.info("Many genes stand out in one sample alone (" + Words.list(brief) + "). That is"
                    + " scored as a short response, but only a replicate can show that it is one: see rests_on."));
        }
        return remarks;
    }
}
