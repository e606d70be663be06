package org.kmrank.rhythm;

import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.kmrank.data.Sampling;
import org.kmrank.engine.CourseModel;
import org.kmrank.engine.GeneScorer;
import org.kmrank.engine.GeneScorer.Evidence;
import org.kmrank.engine.Workers;
import org.kmrank.score.Design;
import org.kmrank.score.Design.Group;
import org.kmrank.score.Geometry;
import org.kmrank.score.Geometry.Kernels;
import org.kmrank.score.Measurements;
import org.kmrank.score.MixtureWeights;
import org.kmrank.score.Question;
import org.kmrank.score.Score;
import org.kmrank.score.Shape;
import org.kmrank.score.Significance;

/** Whether a gene's course, or its difference between series, is a rhythm within a band, and not noise or another course. */
public final class RhythmQuestion {
    /** A wave loses half its score's signal at these odds against a rhythm. Short series seldom make the odds clear. */
    private static final double CLEAR_ODDS = 20;

    private final Measurements genes;
    private final Geometry geometry;
    private final List<Kernels> rhythms;
    private final List<Kernels> rivals;

    /** Takes the times that the courses run over, and what makes a covariance between those one between the groups. */
    public RhythmQuestion(
            Measurements genes,
            Geometry geometry,
            Sampling times,
            UnaryOperator<DMatrixRMaj> overGroups,
            Frequencies band) {
        this.genes = genes;
        this.geometry = geometry;
        RhythmKernels kernels = new RhythmKernels(times, band);
        rhythms = geometry.kernels(
                kernels.rhythms().stream().map(overGroups).map(Shape::signal).toList());
        rivals = geometry.kernels(kernels.rivals().stream()
                .map(overGroups)
                .map(K -> new Shape(K, false))
                .toList());
    }

    /** Of one series, while the samples of others may take any course. */
    public static RhythmQuestion ofSeries(Measurements genes, String series, Frequencies band, Workers workers) {
        Design design = genes.design();
        List<Group> groups = design.groups();
        double[] times = groups.stream()
                .filter(group -> group.series().equals(series))
                .mapToDouble(Group::time)
                .toArray();
        int[] places = groups.stream()
                .mapToInt(group -> group.series().equals(series) ? Arrays.binarySearch(times, group.time()) : -1)
                .toArray();
        List<double[]> columns = design.groupOfSample().columns();
        List<double[]> elsewhere = IntStream.range(0, places.length)
                .filter(group -> places[group] < 0)
                .mapToObj(columns::get)
                .toList();
        Geometry geometry = new Geometry(genes, Question.ofTime(design).allowing(elsewhere), workers);
        return new RhythmQuestion(genes, geometry, Sampling.of(times), K -> overGroups(K, places), band);
    }

    private static DMatrixRMaj overGroups(DMatrixRMaj K, int[] places) {
        int G = places.length;
        DMatrixRMaj wide = new DMatrixRMaj(G, G);
        Arrays.setAll(
                wide.data, at -> places[at / G] < 0 || places[at % G] < 0 ? 0 : K.get(places[at / G], places[at % G]));
        return wide;
    }

    public double[] p(Significance significance) {
        return significance.p(genes, geometry, rhythms, rivals);
    }

    /**
     * The usual score, with each gene's wave as its signal and all else as its noise. Takes the scorer of the winsorised
     * genes, and what they say of any course in time.
     */
    public double[] scores(GeneScorer scorer, List<Rhythm> waves, Evidence ofTime) {
        CourseModel model = geometry.model(Design.join(rhythms, rivals), genes.priorFreedom());
        Evidence evidence = MixtureWeights.evidence(scorer, model, genes);
        for (int gene = 0; gene < waves.size(); gene++) {
            double amplitude = waves.get(gene).amplitude() / genes.unit(gene);
            double se = waves.get(gene).amplitudeSe() / genes.unit(gene);
            // Where the cells fix no wave, as at two samples a cycle, the kernels' own figures stay.
            if (!Double.isNaN(se)) {
                double credit = 1 / (1 + Math.exp(-evidence.logOdds()[gene]) / CLEAR_ODDS);
                evidence.signal()[gene] = credit * amplitude * amplitude / 2;
                evidence.noise()[gene] = Math.max(evidence.noise()[gene], se * se * evidence.freedom()[gene] / 2);
            }
        }
        return Score.of(genes, ofTime, evidence, evidence.signal());
    }
}
