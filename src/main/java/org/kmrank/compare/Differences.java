package org.kmrank.compare;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.ejml.data.DMatrixRMaj;
import org.kmrank.curves.GeneCurves;
import org.kmrank.curves.Unsmoothed;
import org.kmrank.data.InputException;
import org.kmrank.data.Remark;
import org.kmrank.engine.Backend;
import org.kmrank.engine.CourseModel;
import org.kmrank.engine.GeneScorer;
import org.kmrank.engine.Workers;
import org.kmrank.engine.Workers.Both;
import org.kmrank.rhythm.Frequencies;
import org.kmrank.rhythm.RhythmComparison;
import org.kmrank.rhythm.RhythmQuestion;
import org.kmrank.score.Design;
import org.kmrank.score.Geometry;
import org.kmrank.score.Geometry.Kernels;
import org.kmrank.score.Measurements;
import org.kmrank.score.Question;
import org.kmrank.score.Shape;
import org.kmrank.score.Significance;
import org.kmrank.score.TimeKernels;
import org.kmrank.text.Words;

/** The two questions about some series: whether a gene differs between them at all, and beyond a constant offset. */
final class Differences {
    /** Fewer directions can't tell a smooth difference from noise. */
    private static final int FEWEST_FREE = 3;

    private final Measurements genes;
    private final Backend backend;
    private final Workers workers;
    private final SharedTimes shared;
    private final Units units;
    private final List<Shape> shapes;
    private final Geometry geometry;
    private final List<Kernels> kernels;
    private final boolean showsOffsets;
    private final double[] times;

    /** The curves are those of one series less the reference. */
    Differences(
            Measurements genes, List<String> series, String reference, String other, Backend backend, Workers workers) {
        this.genes = genes;
        this.backend = backend;
        this.workers = workers;
        Design design = genes.design();
        shared = new SharedTimes(design, series);
        units = new Units(genes, series.size());
        Question any = withSharedCourse(units.forLevels());
        showsOffsets =
                any.nuisance().and(design.series()).rank() > any.nuisance().rank();
        // With the offset unknown, nothing ties the series' own samples to a baseline that they share.
        times = Arrays.stream(shared.timesOf(reference, other))
                .filter(time -> showsOffsets || !shared.isBaseline(time))
                .toArray();
        DMatrixRMaj contrasts = shared.contrasts(reference, other, times);
        geometry = new Geometry(genes, any.readAs(showsOffsets ? contrasts : fromFirst(contrasts)), workers);
        if (geometry.groupFreedom() == 0) {
            throw new InputException("The batches can't be told from the series at any time, so a difference could be"
                    + " either. To take it for one of the series, add --batch-column none.");
        }
        if (geometry.freedom() < FEWEST_FREE) {
            throw new InputException(
                    "Without replicates, the series need at least " + FEWEST_FREE + " times in common.");
        }
        TimeKernels time = new TimeKernels(design.sampling());
        shapes = courses(time, design).stream().map(shared::departures).toList();
        kernels = geometry.kernels(
                showsOffsets ? Design.join(List.of(shared.departures(time.constant())), shapes) : shapes);
    }

    /** Beside those of a ranking, courses that start from no difference, as after a treatment at the first time. */
    private List<DMatrixRMaj> courses(TimeKernels time, Design design) {
        if (!shared.areAligned()) {
            // A quick difference is what the shared course would look like between the series' times.
            return List.of(time.slow(), TimeKernels.fromZero(time.slow()));
        }
        List<DMatrixRMaj> courses = new ArrayList<>(time.all(design.hasReplicates()));
        courses.add(time.gentle());
        courses.add(TimeKernels.fromZero(time.slow()));
        courses.add(TimeKernels.fromZero(time.brief()));
        return courses;
    }

    private Question withSharedCourse(Question question) {
        return question.allowing(shared.nuisance()).disturbedBy(shared.disturbances());
    }

    private static DMatrixRMaj fromFirst(DMatrixRMaj contrasts) {
        DMatrixRMaj changes = contrasts.createLike();
        Arrays.setAll(changes.data, at -> contrasts.data[at] - contrasts.data[at % contrasts.numCols]);
        return changes;
    }

    /** Those of the curves' points. */
    double[] times() {
        return times;
    }

    /** The p of any difference, and of one of shape. Series that start from the same samples can't differ by a constant. */
    Both<double[], double[]> p() {
        Significance significance = new Significance(backend, workers);
        if (shared.haveBaseline() || !showsOffsets) {
            double[] p = significance.p(genes, geometry, kernels);
            return new Both<>(p, p);
        }
        return workers.both(() -> significance.p(genes, geometry, kernels), () -> {
            Geometry ofShapes = geometryOfShapes();
            return significance.p(genes, ofShapes, ofShapes.kernels(shapes));
        });
    }

    private Geometry geometryOfShapes() {
        return new Geometry(genes, withSharedCourse(units.forShapes()), workers);
    }

    /** The difference of two rhythms of a band is one itself. */
    RhythmComparison rhythms(String reference, String other, Frequencies band) {
        RhythmQuestion difference = new RhythmQuestion(
                genes,
                geometryOfShapes(),
                genes.design().sampling(),
                K -> shared.departures(K).covariance(),
                band);
        return RhythmComparison.of(genes, reference, other, difference, band, new Significance(backend, workers));
    }

    record Fitted(GeneCurves curves, Unsmoothed unsmoothed) {}

    Fitted fitted() {
        List<Shape> brief = shared.areAligned() ? genes.shortResponses() : List.of();
        CourseModel model = geometry.model(Design.join(kernels, geometry.kernels(brief)), genes.priorFreedom());
        try (GeneScorer scorer = genes.scorer(genes.winsorised(), model, backend)) {
            GeneCurves curves = new GeneCurves(genes, scorer, model);
            return new Fitted(curves, new Unsmoothed(genes, model, curves.evidence(), false, backend));
        }
    }

    /** What the design can answer only in part, or under an assumption. */
    List<Remark> remarks() {
        List<Remark> remarks = new ArrayList<>();
        if (!genes.design().hasReplicates()) {
            remarks.add(
                    Remark.warning(
                            "without replicates, p assumes that two cultures of one condition would differ by"
                                    + " independent noise alone. A call says that these cultures differ, not that their conditions do."));
        }
        if (genes.design().hasSubjects()
                && genes.design().hasReplicates()
                && !genes.design().canResampleSubjects()) {
            remarks.add(Remark.warning("with fewer than three subjects in a series, p assumes that a gene's subjects"
                    + " differ in the same ways as those of other genes."));
        }
        if (!showsOffsets) {
            remarks.add(
                    Remark.warning("the batches can't be told from the series, so a constant offset could be either."
                            + " p tests the shape alone, and differences are measured from that at time "
                            + Words.number(times[0]) + "."));
        }
        if (!shared.areAligned()) {
            remarks.add(
                    Remark.warning("the series were sampled at different times, so p assumes that their shared course"
                            + " holds no surprise between those, and only slow differences are looked for."));
        }
        if (shared.haveBaseline()) {
            remarks.add(Remark.info(
                    "The series share their baseline, so any difference is one of shape, and p_shape is p."));
        } else if (showsOffsets && units.hideShapes()) {
            remarks.add(
                    Remark.warning("no subject links some of the times, so p_shape can't see a change between those."
                            + " If most subjects gave one sample, add --subject-column none."));
        }
        return remarks;
    }
}
