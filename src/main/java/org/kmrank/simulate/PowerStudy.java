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
import org.kmrank.data.GeneScales;
import org.kmrank.data.Heap;
import org.kmrank.data.InputException;
import org.kmrank.data.Series;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.Seeds;
import org.kmrank.model.Method;
import org.kmrank.rank.RankSettings;
import org.kmrank.rank.Ranker;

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
     */
    public record Outcome(Arm arm, Estimate goodness, double[] hits, double dimension, Estimate byVariance) {}

    private record Trial(Evaluation evaluation, double dimension, double byVariance) {}

    /** A simulated set without the genes that lost too many cells. */
    private record Usable(TimeCourse course, boolean[] isRegulated, double byVariance) {
        static Usable of(Simulation.Sample sample) {
            Series series = Series.screen("", sample.course());
            int[] rows = series.usableRows();
            boolean[] isRegulated = new boolean[rows.length];
            for (int i = 0; i < rows.length; i++) {
                isRegulated[i] = sample.isRegulated()[rows[i]];
            }
            TimeCourse course = series.usable();
            return new Usable(
                    course,
                    isRegulated,
                    Evaluation.of(GeneScales.of(course).deviation(), isRegulated)
                            .goodness());
        }
    }

    public PowerStudy {
        if (sets < 2 || sets > 100_000) {
            throw new InputException(
                    "--sets must be from 2, which a standard error needs, to 100000, not " + sets + ".");
        }
        arms.forEach(arm -> arm.settings.check(arm.simulation.sampling()));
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

    /** All sets of all arms with the same times go to the back end as one batch, as far as memory allows. */
    public List<Outcome> run(Ranker ranker) {
        IdentityHashMap<Arm, List<Trial>> trials = new IdentityHashMap<>();
        Map<List<Double>, List<Arm>> byTimes = arms.stream()
                .collect(Collectors.groupingBy(PowerStudy::sampleTimes, LinkedHashMap::new, Collectors.toList()));
        for (List<Arm> group : byTimes.values()) {
            long cells = group.stream()
                    .map(Arm::simulation)
                    .distinct()
                    .mapToLong(each -> (long) each.genes() * each.sampling().sampleCount())
                    .sum();
            int setsOfABatch = Math.clamp(Heap.BATCH.doubles() / cells, 1, sets);
            for (int first = 0; first < sets; first += setsOfABatch) {
                runBatch(
                        ranker,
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

    private static List<Double> sampleTimes(Arm arm) {
        var sampling = arm.simulation.sampling();
        return IntStream.range(0, sampling.sampleCount())
                .mapToObj(sample -> sampling.time(sampling.timeIndex(sample)))
                .toList();
    }

    private void runBatch(Ranker ranker, List<Arm> group, int[] setIndices, IdentityHashMap<Arm, List<Trial>> trials) {
        IdentityHashMap<Simulation, List<Usable>> drawn = new IdentityHashMap<>();
        List<Ranker.Request> requests = new ArrayList<>();
        for (Arm arm : group) {
            drawn.computeIfAbsent(
                            arm.simulation,
                            simulation -> Arrays.stream(setIndices)
                                    .mapToObj(set -> Usable.of(simulation.draw(Seeds.derive(seed, set))))
                                    .toList())
                    .forEach(set -> requests.add(new Ranker.Request(set.course, arm.settings)));
        }
        var answers = ranker.scoreAll(requests).iterator();
        for (Arm arm : group) {
            for (Usable set : Objects.requireNonNull(drawn.get(arm.simulation))) {
                Ranker.Answer answer = answers.next();
                trials.computeIfAbsent(arm, _ -> new ArrayList<>())
                        .add(new Trial(
                                Evaluation.of(answer.scores(), set.isRegulated), answer.dimension(), set.byVariance));
            }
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
                Estimate.of(sets, set -> trials.get(set).byVariance));
    }
}
