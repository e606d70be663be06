package org.kmrank.engine.check;

import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.FitJob;
import org.kmrank.engine.FitSettings;
import org.kmrank.engine.Innovation;
import org.kmrank.engine.Partition;
import org.kmrank.engine.Workspace;
import org.kmrank.engine.check.Referee.Jolt;
import org.kmrank.model.Fit;
import org.kmrank.model.StateSpaceModel;

/** Checks a partition of a batch of Hankel values, and a fit of each dimension, as each has kernels of its own. */
record CheckedWorkspace(Workspace card, TimeCourse course, Referee referee) implements Workspace {
    /** Two take every step of EM, the second on what the first left. */
    private static final int REPEATED_ITERATIONS = 2;

    private static final FitSettings SMOOTHING = iterations(0);

    @Override
    public List<double[]> hankelValues(List<Partition> partitions, int lag) {
        List<double[]> values = card.hankelValues(partitions, lag);
        boolean isDue = referee.isDue(partitions.size(), "Hankel", course.timeCount(), lag);
        int p = referee.choose(values, some -> Referee.firstOdd(some) >= 0, isDue);
        if (p >= 0) {
            Partition all = Partition.first(partitions.get(p).size());
            confirm(
                    "a Hankel spectrum",
                    shape(values.get(p)),
                    partitions.get(p),
                    (cpu, _) -> shape(cpu.hankelValues(List.of(all), lag).getFirst()));
        }
        return values;
    }

    /** Small singular values are only as exact as the largest. */
    private static double[] shape(double[] singularValues) {
        double largest = singularValues[0] + Double.MIN_NORMAL;
        return Referee.joined(
                new double[] {Math.log(largest)},
                Arrays.stream(singularValues).map(value -> value / largest).toArray());
    }

    @Override
    public List<Fit> fit(List<FitJob> jobs, FitSettings settings) {
        List<Fit> fits = card.fit(jobs, settings);
        IntStream.range(0, jobs.size())
                .boxed()
                .collect(Collectors.groupingBy(job -> jobs.get(job).dimension()))
                .forEach((m, alike) -> {
                    boolean isDue = referee.isDue(alike.size(), "fit", course.timeCount(), m, settings);
                    int chosen = referee.choose(alike, job -> hasFailed(fits.get(job)), isDue);
                    if (chosen >= 0) {
                        check(jobs.get(alike.get(chosen)), fits.get(alike.get(chosen)), settings);
                    }
                });
        return fits;
    }

    private static boolean hasFailed(Fit fit) {
        return !fit.isUsable() || !Double.isFinite(fit.logLikelihood()) || Referee.firstOdd(fit.states().data) >= 0;
    }

    /**
     * A long run may magnify rounding, and then stop at another iteration. So the processor repeats only its first
     * iterations, and smooths under the model with which it ended.
     */
    private void check(FitJob job, Fit fit, FitSettings settings) {
        Partition all = Partition.first(job.partition().size());
        FitJob again = FitJob.from(all, job.start().get());
        if (hasFailed(fit)) {
            confirm("the count of failed fits", new double[] {1}, job.partition(), (cpu, _) ->
                    new double[] {hasFailed(cpu.fit(List.of(again), settings).getFirst()) ? 1 : 0});
            return;
        }
        double[] trace = fit.trace();
        int n = trace.length;
        Referee.require(
                n < 2 || settings.stopAfter(n, trace[n - 2], trace[n - 1]) == fit.stop(), "a fit stops out of turn");
        int repeated = Math.min(n, REPEATED_ITERATIONS);
        confirm(
                "a fit",
                ends(fit, repeated, fit),
                job.partition(),
                (cpu, jolt) -> ends(
                        cpu.fit(List.of(again), iterations(repeated)).getFirst(),
                        repeated,
                        cpu.fit(List.of(FitJob.from(all, jolted(fit.model(), jolt))), SMOOTHING)
                                .getFirst()));
    }

    /** The covariances of the states follow from the model alone, and are ill-posed where Q is nearly singular. */
    private static StateSpaceModel jolted(StateSpaceModel model, Jolt jolt) {
        DMatrixRMaj Q = jolt.of(model.Q()).copy();
        CommonOps_DDRM.symmLowerToFull(Q);
        return new StateSpaceModel(
                jolt.of(model.F()), Q, jolt.of(model.G()), jolt.of(model.R()), model.mu(), model.Sigma());
    }

    private static double[] ends(Fit first, int iterations, Fit last) {
        return Referee.joined(
                Arrays.copyOf(first.trace(), iterations), new double[] {last.logLikelihood()}, last.states().data);
    }

    /** Both innovations give the same numbers, and this one is far cheaper. */
    private static FitSettings iterations(int count) {
        return new FitSettings(0, count, Innovation.WOODBURY, false);
    }

    /** The processor gets the partition's genes alone. */
    private void confirm(String what, double[] ofCard, Partition genes, BiFunction<Workspace, Jolt, double[]> work) {
        TimeCourse own = course.select(genes.rows());
        referee.confirm(what, ofCard, jolt -> {
            try (Workspace cpu = referee.cpu.load(own.withValues(jolt.of(own.values())))) {
                return work.apply(cpu, jolt);
            }
        });
    }

    @Override
    public void close() {
        card.close();
    }
}
