package org.kmrank.rank;

import java.util.List;
import org.kmrank.engine.CourseModel;
import org.kmrank.engine.Workers;
import org.kmrank.score.Design;
import org.kmrank.score.Geometry;
import org.kmrank.score.Geometry.Kernels;
import org.kmrank.score.Measurements;
import org.kmrank.score.Question;
import org.kmrank.score.Shape;
import org.kmrank.score.TimeKernels;

/** What a gene may do over time, before any other gene is seen. */
final class TimeCourses {
    final Geometry geometry;
    /** Functions of time alone, which a test may use. */
    final List<Kernels> kernels;

    private final CourseModel model;

    /** Takes the courses that are nuisance too, with a figure for each sample. */
    TimeCourses(Measurements genes, List<double[]> artefacts, Workers workers) {
        Design design = genes.design();
        design.requireTimeToShow();
        geometry = new Geometry(genes, Question.ofTime(design).allowing(artefacts), workers);
        kernels = geometry.kernels(new TimeKernels(design.sampling())
                .all(design.hasReplicates()).stream().map(Shape::signal).toList());
        model = geometry.model(Design.join(kernels, geometry.kernels(genes.shortResponses())), genes.priorFreedom());
    }

    /** The model of curves and sizes, which also has the short responses that were found. */
    CourseModel model() {
        return model;
    }
}
