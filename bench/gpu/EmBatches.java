import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.kmrank.bench.Shape;
import org.kmrank.bench.Stopwatch;
import org.kmrank.data.Sampling;
import org.kmrank.data.TimeCourse;
import org.kmrank.data.TimeGrid;
import org.kmrank.engine.Backend;
import org.kmrank.engine.FitJob;
import org.kmrank.engine.FitSettings;
import org.kmrank.engine.Innovation;
import org.kmrank.engine.Partition;
import org.kmrank.engine.Workers;
import org.kmrank.engine.Workspace;
import org.kmrank.engine.cpu.CpuBackend;
import org.kmrank.engine.cuda.CudaBackend;
import org.kmrank.engine.cuda.em.StepTimes;
import org.kmrank.model.Fit;

/**
 * Times the same batches on the card and on all cores. A time is that of a whole call, with its starting values and its
 * copies, and the median of three after a warm-up. {@code setup} is the same call with no iteration. The steps of an
 * iteration follow.
 * Arguments: full or small, and the folder in which the batches of the PyTorch baseline are left.
 */
public final class EmBatches {
    private static final double PARITY = 1e-8;
    private static final int ROUNDS = 3;

    private enum Kind {
        COMPLETE,
        /** Gaps of one and two steps, and 5% of the cells missing. */
        RAGGED,
        DENSE
    }

    /** Restarts on each of some random partitions of at most ten times as many genes. */
    private record Batch(Kind kind, int n, int T, int m, int partitions, int restarts, int iterations) {
        Batch small() {
            return new Batch(kind, n / 10, T, m, Math.min(partitions, 2), Math.min(restarts, 2), Math.min(iterations, 3));
        }

        TimeCourse course() {
            TimeCourse even = new Shape(n * Math.min(partitions, 10), T, m, kind == Kind.RAGGED ? 0.05 : 0).course(1);
            Sampling uneven = Sampling.of(IntStream.range(0, T).mapToDouble(t -> t + t / 3).toArray());
            return kind == Kind.RAGGED ? new TimeCourse(even.genes(), uneven, even.values()) : even;
        }

        List<FitJob> jobs(TimeCourse course) {
            SplittableRandom random = new SplittableRandom(1);
            TimeGrid grid = TimeGrid.of(course.sampling());
            List<FitJob> jobs = new ArrayList<>();
            for (int p = 0; p < partitions; p++) {
                Partition partition = new Partition(
                        random.ints(0, course.geneCount()).distinct().limit(n).sorted().toArray());
                random.longs(restarts).forEach(seed -> jobs.add(FitJob.seeded(partition, m, seed, grid)));
            }
            return jobs;
        }

        FitSettings settings(int count) {
            return new FitSettings(0, count, kind == Kind.DENSE ? Innovation.DENSE : Innovation.WOODBURY, false);
        }
    }

    private record Timing(double seconds, double[] logLikelihoods) {}

    private static final List<Batch> BESIDE_PYTORCH = List.of(
            new Batch(Kind.COMPLETE, 630, 19, 4, 1024, 4, 200),
            new Batch(Kind.COMPLETE, 500, 100, 10, 256, 4, 100),
            new Batch(Kind.COMPLETE, 24_000, 48, 10, 1, 256, 50));

    private static final List<Batch> OTHERS = List.of(
            new Batch(Kind.COMPLETE, 630, 19, 4, 50, 3, 200),
            new Batch(Kind.RAGGED, 630, 24, 4, 256, 4, 25),
            new Batch(Kind.DENSE, 630, 19, 4, 4, 4, 2),
            new Batch(Kind.COMPLETE, 630, 19, 4, 4, 4, 2));

    public static void main(String[] arguments) throws IOException {
        boolean agree = true;
        System.out.println("kind\tgenes\ttimes\tm\tfits\titerations\tcpu_s\tcpu_setup_s\tcuda_s\tcuda_setup_s"
                + "\tcpu_per_s\tcuda_per_s\tratio\tcuda_tflops\tdifference");
        try (Backend cpu = new CpuBackend(Workers.all());
                Backend cuda = CudaBackend.open()) {
            for (Batch batch : Stream.concat(BESIDE_PYTORCH.stream(), OTHERS.stream()).toList()) {
                int place = BESIDE_PYTORCH.indexOf(batch);
                Optional<Path> export = place < 0 ? Optional.empty() : Optional.of(Path.of(arguments[1], "batch" + place));
                agree &= compare(arguments[0].equals("small") ? batch.small() : batch, cpu, cuda, export) <= PARITY;
            }
            System.out.println("\ngenes\ttimes\tm\t" + StepTimes.COLUMNS);
            for (Batch full : BESIDE_PYTORCH) {
                Batch batch = arguments[0].equals("small") ? full.small() : full;
                TimeCourse course = batch.course();
                String steps = StepTimes.of(cuda, course, batch.jobs(course), batch.iterations);
                System.out.println(batch.n + "\t" + batch.T + "\t" + batch.m + "\t" + steps);
            }
        }
        if (!agree) {
            System.out.println("Log-likelihoods differ by more than " + PARITY + ".");
            System.exit(1);
        }
    }

    /** Returns the largest relative difference of the log-likelihoods. */
    private static double compare(Batch batch, Backend cpu, Backend cuda, Optional<Path> export) throws IOException {
        TimeCourse course = batch.course();
        List<FitJob> jobs = batch.jobs(course);
        try (Workspace onCpu = cpu.load(course);
                Workspace onCard = cuda.load(course)) {
            Timing cpuRun = time(onCpu, jobs, batch.settings(batch.iterations));
            Timing cudaRun = time(onCard, jobs, batch.settings(batch.iterations));
            double difference = IntStream.range(0, jobs.size())
                    .mapToDouble(job -> Math.abs(cudaRun.logLikelihoods[job] / cpuRun.logLikelihoods[job] - 1))
                    .max()
                    .orElseThrow();
            double iterations = (double) jobs.size() * batch.iterations;
            double flops = 4.0 * iterations * batch.n * batch.m * batch.T;
            System.out.printf(
                    Locale.ROOT,
                    "%s\t%d\t%d\t%d\t%d\t%d\t%.4f\t%.4f\t%.4f\t%.4f\t%.0f\t%.0f\t%.3g\t%s\t%.1e%n",
                    batch.kind.name().toLowerCase(Locale.ROOT),
                    batch.n,
                    batch.T,
                    batch.m,
                    jobs.size(),
                    batch.iterations,
                    cpuRun.seconds,
                    time(onCpu, jobs, batch.settings(0)).seconds,
                    cudaRun.seconds,
                    time(onCard, jobs, batch.settings(0)).seconds,
                    iterations / cpuRun.seconds,
                    iterations / cudaRun.seconds,
                    cpuRun.seconds / cudaRun.seconds,
                    batch.kind == Kind.DENSE ? "NA" : String.format(Locale.ROOT, "%.3g", flops / cudaRun.seconds / 1e12),
                    difference);
            if (export.isPresent()) {
                TorchBatch.write(export.get(), course, jobs, batch.iterations, cpuRun.logLikelihoods, cudaRun.seconds);
            }
            return difference;
        }
    }

    private static Timing time(Workspace workspace, List<FitJob> jobs, FitSettings settings) {
        double[] first = logLikelihoods(workspace.fit(jobs, settings));
        Runnable again = () -> {
            if (!Arrays.equals(logLikelihoods(workspace.fit(jobs, settings)), first)) {
                throw new IllegalStateException("A rerun gave other bytes.");
            }
        };
        return new Timing(Stopwatch.REAL.median(again, ROUNDS, 0), first);
    }

    private static double[] logLikelihoods(List<Fit> fits) {
        if (!fits.stream().allMatch(Fit::isUsable)) {
            throw new IllegalStateException("A fit failed, so the time means nothing.");
        }
        return fits.stream().mapToDouble(Fit::logLikelihood).toArray();
    }
}
