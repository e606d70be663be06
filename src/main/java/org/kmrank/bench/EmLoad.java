package org.kmrank.bench;

import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.kmrank.data.Heap;
import org.kmrank.data.TimeCourse;
import org.kmrank.data.TimeGrid;
import org.kmrank.engine.FitJob;
import org.kmrank.engine.FitSettings;
import org.kmrank.engine.Innovation;
import org.kmrank.engine.Partition;
import org.kmrank.engine.Seeds;
import org.kmrank.engine.Workers;
import org.kmrank.engine.Workspace;
import org.kmrank.engine.cpu.CpuBackend;
import org.kmrank.model.Fit;

/** Whole fits of all genes. A task is one fit, from starting values of its own. */
final class EmLoad implements Load {
    private static final FitSettings TIMED = new FitSettings(0, Work.ITERATIONS, Innovation.WOODBURY, false);

    /** The dense smoother's cost grows with the cube of the genes. */
    private static final int GENES_OF_THE_CUT = 24;

    private static final int ITERATIONS_OF_THE_CUT = 3;

    private final Shape shape;
    private final TimeCourse course;
    private final long seed;
    private final Fit denseOfTheCut;

    /** That of the first timed fit, which is the same on every back end. NaN until one has been checked. */
    private double checkedLogLikelihood = Double.NaN;

    EmLoad(Shape shape, TimeCourse course, long seed) {
        this.shape = shape;
        this.course = course;
        this.seed = seed;
        try (Workspace reference = new CpuBackend(new Workers(1)).load(course)) {
            denseOfTheCut = fitCut(reference, Innovation.DENSE);
        }
    }

    @Override
    public Work work() {
        return Work.EM;
    }

    @Override
    public Shape shape() {
        return shape;
    }

    @Override
    public long countOfATask() {
        return 1;
    }

    @Override
    public double flopsOfOne() {
        return Work.ITERATIONS * shape.flopsOfAnIteration();
    }

    @Override
    public int mostTasks(Target target) {
        double bytesOfAFit = (shape.dimension() + 2.0) * (shape.genes() + shape.times()) * Double.BYTES;
        return (int) Math.min(target.backend().fullBatch(), Heap.BATCH.bytes() / bytesOfAFit);
    }

    /** Some iterations on a few genes follow the dense smoother's, and a whole fit has the likelihood that it claims. */
    @Override
    public double check(Target target) {
        String device = target.backend().description();
        try (Workspace workspace = target.backend().load(course)) {
            double ofCut = WrongAnswerException.unlessClose(
                    fitCut(workspace, Innovation.WOODBURY).logLikelihood(),
                    denseOfTheCut.logLikelihood(),
                    device,
                    "the log-likelihood of a small fit");
            Fit whole = workspace.fit(jobs(1, shape.genes()), TIMED).getFirst();
            checkFinished(whole, device);
            if (Double.isNaN(checkedLogLikelihood)) {
                checkedLogLikelihood = PlainFilter.logLikelihood(course, whole.model());
            }
            return Math.max(ofCut, checkFirst(whole, device));
        }
    }

    @Override
    public void withBatch(Target target, int tasks, Consumer<Runnable> user) {
        String device = target.backend().description();
        List<FitJob> jobs = jobs(tasks, shape.genes());
        try (Workspace workspace = target.backend().load(course)) {
            user.accept(() -> {
                List<Fit> fits = workspace.fit(jobs, TIMED);
                WrongAnswerException.unless(fits.size() == tasks, device, "it left out a fit");
                fits.forEach(fit -> checkFinished(fit, device));
                checkFirst(fits.getFirst(), device);
            });
        }
    }

    private double checkFirst(Fit fit, String device) {
        return WrongAnswerException.unlessClose(
                fit.logLikelihood(), checkedLogLikelihood, device, "the log-likelihood of a whole fit");
    }

    private static void checkFinished(Fit fit, String device) {
        WrongAnswerException.unless(
                fit.trace().length == Work.ITERATIONS && fit.logLikelihood() > fit.trace()[0],
                device,
                "a fit did not climb for " + Work.ITERATIONS + " iterations");
    }

    private Fit fitCut(Workspace workspace, Innovation innovation) {
        int genes = Math.min(shape.genes(), GENES_OF_THE_CUT + shape.dimension());
        return workspace
                .fit(jobs(1, genes), new FitSettings(0, ITERATIONS_OF_THE_CUT, innovation, false))
                .getFirst();
    }

    /** Each has a partition of its own, so that it pays for packing its genes. */
    private List<FitJob> jobs(int count, int genes) {
        TimeGrid grid = TimeGrid.of(course.sampling());
        return IntStream.range(0, count)
                .mapToObj(
                        job -> FitJob.seeded(Partition.first(genes), shape.dimension(), Seeds.derive(seed, job), grid))
                .toList();
    }
}
