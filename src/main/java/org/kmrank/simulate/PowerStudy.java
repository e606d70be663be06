package org.kmrank.simulate;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.kmrank.compare.CompareSettings;
import org.kmrank.compare.Comparer;
import org.kmrank.compare.GeneDifference;
import org.kmrank.data.Experiment;
import org.kmrank.data.GeneScales;
import org.kmrank.data.GeneStatus;
import org.kmrank.data.Heap;
import org.kmrank.data.InputException;
import org.kmrank.data.Sample;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.Backend;
import org.kmrank.engine.Monitor;
import org.kmrank.engine.Seeds;
import org.kmrank.engine.Workers;
import org.kmrank.model.Method;
import org.kmrank.rank.RankSettings;
import org.kmrank.rank.Ranker;
import org.kmrank.stats.FalseDiscovery;

/** Ranks many simulated sets of many designs, and says how good the rankings are. */
public record PowerStudy(List<Arm> arms, int sets, long seed) {
    private static final int[] PAPER_GENES = {500, 1000, 2000};
    private static final int[] PAPER_TIMES = {20, 40, 100};
    private static final int PAPER_RESTARTS = 5;

    /** One way to analyse one design. Arms that hold one simulation are judged on the same sets. */
    public record Arm(String study, Simulation simulation, RankSettings settings) {
        /** Whether the paper's method fits all genes as one. */
        public boolean isWhole() {
            return settings.method() == Method.PAPER && settings.partitionSize() >= simulation.genes();
        }
    }

    /** A mean over the sets, and its standard error. */
    public record Estimate(double mean, double error) {
        static Estimate of(int count, IntToDoubleFunction figure) {
            double[] values = IntStream.range(0, count).mapToDouble(figure).toArray();
            double mean = Arrays.stream(values).average().orElseThrow();
            double squares = Arrays.stream(values)
                    .map(value -> (value - mean) * (value - mean))
                    .sum();
            return new Estimate(mean, Math.sqrt(squares / (count - 1) / count));
        }
    }

    /**
     * What one arm reached.
     *
     * @param hits the mean number of regulated genes within each of {@link Evaluation#TOP_PERCENTS}
     * @param byVariance the goodness of ranking the same sets by variance
     * @param found the number of regulated genes that are called; NaN for a method without p
     * @param falseShare the share of the calls that are of other genes, which is 0 in a set without a call
     */
    public record Outcome(
            Arm arm,
            Estimate goodness,
            double[] hits,
            double dimension,
            Estimate byVariance,
            Estimate found,
            Estimate falseShare) {}

    private record Job(Arm arm, DataSet set) {}

    private record Trial(Evaluation evaluation, double dimension, double byVariance, double found, double falseShare) {}

    /**
     * A simulated set, judged on the genes that kept enough cells in every condition.
     *
     * @param rows those genes
     * @param course the first condition, cut to them
     * @param truth which of them should be found
     */
    private record DataSet(Experiment experiment, int[] rows, TimeCourse course, boolean[] truth) {
        static DataSet of(Simulation.Sample sample) {
            Experiment experiment = sample.experiment();
            int[] rows = IntStream.range(0, experiment.genes().size())
                    .filter(row -> experiment.series().stream()
                            .allMatch(series -> series.statuses().get(row) == GeneStatus.OK))
                    .toArray();
            boolean[] truth = new boolean[rows.length];
            for (int i = 0; i < rows.length; i++) {
                truth[i] = sample.truth()[rows[i]];
            }
            TimeCourse course = sample.course();
            return new DataSet(
                    experiment, rows, rows.length == course.geneCount() ? course : course.select(rows), truth);
        }

        /** Takes an answer for each of the rows. */
        Trial judge(Ranker.Answer answer) {
            double[] q = FalseDiscovery.q(answer.p());
            int[] called = IntStream.range(0, q.length)
                    .filter(i -> q[i] < FalseDiscovery.CALLED)
                    .toArray();
            double found = Arrays.stream(q).allMatch(Double::isNaN)
                    ? Double.NaN
                    : Arrays.stream(called).filter(i -> truth[i]).count();
            return new Trial(
                    Evaluation.of(answer.scores(), truth),
                    answer.dimension(),
                    Evaluation.of(GeneScales.of(course).deviation(), truth).goodness(),
                    found,
                    (called.length - found) / Math.max(1, called.length));
        }
    }

    public PowerStudy {
        if (sets < 2 || sets > 100_000) {
            throw new InputException(
                    "--sets must be from 2, which a standard error needs, to 100000, not " + sets + ".");
        }
        if (arms.stream()
                .anyMatch(arm -> arm.simulation.treatment() != null && arm.settings.method() == Method.PAPER)) {
            throw new InputException("The paper's method can't compare conditions, so takes no --conditions 2.");
        }
        arms.forEach(arm -> arm.settings.check(arm.simulation.conditions().getFirst()));
    }

    /** The studies of Bremer and Doerge (2009), with the default method beside the first. */
    public static PowerStudy ofPaper(int sets, long seed) {
        List<Arm> arms = new ArrayList<>();
        for (int times : PAPER_TIMES) {
            for (int genes : PAPER_GENES) {
                Simulation simulation = Simulation.of(Scenario.PAPER, genes, times);
                arms.add(new Arm("size", simulation, whole(seed).build()));
                arms.add(new Arm(
                        "size", simulation, RankSettings.builder().seed(seed).build()));
                for (int restarts = 1; genes == 1000 && restarts <= 10; restarts++) {
                    arms.add(new Arm(
                            "restarts",
                            simulation,
                            whole(seed).restarts(restarts).build()));
                }
                for (int lag = 1; lag <= 3; lag++) {
                    arms.add(new Arm("lag", simulation, whole(seed).lag(lag).build()));
                }
                if (genes == 2000) {
                    arms.add(new Arm("partitions", simulation, whole(seed).build()));
                    arms.add(new Arm(
                            "partitions",
                            simulation,
                            RankSettings.builder()
                                    .seed(seed)
                                    .method(Method.PAPER)
                                    .partitionSize(500)
                                    .build()));
                }
            }
        }
        List<String> studies = List.of("size", "restarts", "lag", "partitions");
        return new PowerStudy(
                studies.stream()
                        .flatMap(study -> arms.stream().filter(arm -> arm.study.equals(study)))
                        .toList(),
                sets,
                seed);
    }

    private static RankSettings.Builder whole(long seed) {
        return RankSettings.builder()
                .seed(seed)
                .method(Method.PAPER)
                .partitionSize(Integer.MAX_VALUE)
                .partitionings(1)
                .restarts(PAPER_RESTARTS);
    }

    /** Roughly the floating-point operations of the whole study. */
    public double flops() {
        return sets
                * arms.stream()
                        .mapToDouble(arm -> arm.settings.flops(arm.simulation.genes(), arm.simulation.sampling()))
                        .sum();
    }

    /** All sets of all arms with the same samples go to the back end as one batch, as far as memory allows. */
    public List<Outcome> run(Backend backend, Workers workers, Monitor monitor) {
        return workers.attend(
                monitor,
                heard -> run(new Methods(
                        new Ranker(backend, workers, heard),
                        new Comparer(backend, workers, Monitor.NONE),
                        workers,
                        heard)));
    }

    private List<Outcome> run(Methods methods) {
        IdentityHashMap<Arm, List<Trial>> trials = new IdentityHashMap<>();
        Map<List<Sample>, List<Arm>> bySamples = arms.stream()
                .collect(Collectors.groupingBy(PowerStudy::samples, LinkedHashMap::new, Collectors.toList()));
        for (List<Arm> group : bySamples.values()) {
            long cells = group.stream()
                    .map(Arm::simulation)
                    .distinct()
                    .mapToLong(each -> (long) each.genes()
                            * each.sampling().sampleCount()
                            * each.conditions().size())
                    .sum();
            int setsOfABatch = Math.clamp(Heap.BATCH.doubles() / cells, 1, sets);
            for (int first = 0; first < sets; first += setsOfABatch) {
                runBatch(
                        methods,
                        group,
                        IntStream.range(first, Math.min(sets, first + setsOfABatch))
                                .toArray(),
                        trials);
            }
        }
        return arms.stream()
                .map(arm -> summarise(arm, Objects.requireNonNull(trials.get(arm))))
                .toList();
    }

    private static List<Sample> samples(Arm arm) {
        return arm.simulation.conditions().getFirst().samples();
    }

    private void runBatch(
            Methods methods, List<Arm> group, int[] setIndices, IdentityHashMap<Arm, List<Trial>> trials) {
        IdentityHashMap<Simulation, List<DataSet>> drawn = new IdentityHashMap<>();
        List<Job> jobs = new ArrayList<>();
        for (Arm arm : group) {
            drawn.computeIfAbsent(
                            arm.simulation,
                            simulation -> methods.workers.mapIndices(
                                    setIndices.length,
                                    i -> DataSet.of(simulation.draw(Seeds.derive(seed, setIndices[i])))))
                    .forEach(set -> jobs.add(new Job(arm, set)));
        }
        List<Ranker.Answer> answers = methods.analyse(jobs);
        List<Trial> judged =
                methods.workers.mapIndices(jobs.size(), i -> jobs.get(i).set.judge(answers.get(i)));
        for (int i = 0; i < jobs.size(); i++) {
            trials.computeIfAbsent(jobs.get(i).arm, _ -> new ArrayList<>()).add(judged.get(i));
        }
    }

    private record Methods(Ranker ranker, Comparer comparer, Workers workers, Monitor monitor) {
        /** The jobs of a batch have the same samples, and so the same conditions: one is ranked, and two are compared. */
        List<Ranker.Answer> analyse(List<Job> jobs) {
            if (jobs.getFirst().arm.simulation.treatment() == null) {
                return ranker.scoreAll(jobs.stream()
                        .map(job -> new Ranker.Request(job.set.course, job.arm.settings))
                        .toList());
            }
            return workers.mapIndices("comparing", monitor, jobs.size(), i -> compare(jobs.get(i).set));
        }

        private Ranker.Answer compare(DataSet set) {
            List<GeneDifference> genes = comparer.compare(
                            set.experiment, CompareSettings.builder().build())
                    .genes();
            return new Ranker.Answer(
                    Arrays.stream(set.rows)
                            .mapToDouble(row -> genes.get(row).score())
                            .toArray(),
                    Arrays.stream(set.rows)
                            .mapToDouble(row -> genes.get(row).p())
                            .toArray(),
                    Double.NaN);
        }
    }

    private Outcome summarise(Arm arm, List<Trial> trials) {
        return new Outcome(
                arm,
                Estimate.of(sets, set -> trials.get(set).evaluation.goodness()),
                IntStream.range(0, Evaluation.TOP_PERCENTS.size())
                        .mapToDouble(top -> Estimate.of(
                                        sets, set -> trials.get(set).evaluation.hits()[top])
                                .mean)
                        .toArray(),
                Estimate.of(sets, set -> trials.get(set).dimension).mean,
                Estimate.of(sets, set -> trials.get(set).byVariance),
                Estimate.of(sets, set -> trials.get(set).found),
                Estimate.of(sets, set -> trials.get(set).falseShare));
    }
}
