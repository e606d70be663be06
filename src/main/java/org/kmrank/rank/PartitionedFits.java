package org.kmrank.rank;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.kmrank.data.Remark;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.FitSettings;
import org.kmrank.engine.Partition;
import org.kmrank.engine.RandomUse;
import org.kmrank.fit.BatchFitter;
import org.kmrank.fit.BatchFitter.FitOrder;
import org.kmrank.fit.BatchFitter.HankelQuery;
import org.kmrank.fit.FittedSignal;
import org.kmrank.fit.Split;
import org.kmrank.model.Fit;
import org.kmrank.model.Stop;
import org.kmrank.score.Design;
import org.kmrank.text.Words;

/**
 * The paper's scheme, which both methods follow: split, choose dimensions, fit with restarts, average the criterion.
 *
 * @param regulation each gene's mean criterion; NaN if none of its fits was usable
 * @param spectra those that the dimensions were chosen from; none if the dimension was given
 * @param signals what the fits of each fold found, if the plan asks
 */
record PartitionedFits(
        double[] regulation, List<FitRecord> records, List<HankelSpectrum> spectra, List<FittedSignal> signals) {
    /**
     * What a method wants fitted.
     *
     * @param forHankel the genes that the dimensions are chosen from
     * @param signalOf what to keep of a partition's usable fits; null for nothing
     */
    record Plan(
            TimeCourse standardised,
            TimeCourse forHankel,
            List<int[]> folds,
            RankSettings settings,
            @Nullable Function<List<Fit>, FittedSignal> signalOf) {
        private List<Split> splits(int partitionings) {
            return Split.draw(folds, settings.partitionSize(), partitionings, settings.seed());
        }
    }

    /** One fit of each partition is enough if the standard error of their mean signal is below this share of it. */
    private static final double AGREEMENT = 0.05;

    private record Task(Plan plan, Split split, FitOrder order) {}

    /** All that is kept of a partition's restarts. */
    private record Digest(
            Split split,
            List<FitRecord> records,
            double[] criterionSums,
            int usable,
            @Nullable FittedSignal signal) {}

    /** Fits all plans in one batch. They share their sampling and the settings of a fit. */
    static List<PartitionedFits> of(List<Plan> plans, BatchFitter fitter) {
        List<List<Split>> splits = plans.stream()
                .map(plan -> plan.splits(plan.settings.stopsIfFitsAgree() ? 1 : plan.settings.partitionings()))
                .toList();
        List<List<HankelSpectrum>> spectra = spectra(plans, splits, fitter);
        List<List<Task>> firstTasks = new ArrayList<>();
        for (int i = 0; i < plans.size(); i++) {
            RankSettings settings = plans.get(i).settings;
            int restarts = settings.stopsIfFitsAgree() ? 1 : settings.restarts();
            firstTasks.add(tasks(plans.get(i), splits.get(i), spectra.get(i), 0, restarts));
        }
        FitSettings fit = plans.getFirst().settings.fit();
        List<List<Digest>> first = run("fitting", firstTasks, fit, fitter);

        List<List<Task>> laterTasks = new ArrayList<>();
        for (int i = 0; i < plans.size(); i++) {
            Plan plan = plans.get(i);
            RankSettings settings = plan.settings;
            boolean goesOn = settings.stopsIfFitsAgree() && !agree(first.get(i));
            List<Split> all = plan.splits(goesOn ? settings.partitionings() : 0);
            laterTasks.add(tasks(plan, all, spectra.get(i), 1, settings.restarts()));
        }
        List<List<Digest>> later = run("fitting again", laterTasks, fit, fitter);
        return IntStream.range(0, plans.size())
                .mapToObj(i -> merge(plans.get(i), Design.join(first.get(i), later.get(i)), spectra.get(i)))
                .toList();
    }

    /** So many restarts of each split, but for those that the first division has had. */
    private static List<Task> tasks(
            Plan plan, List<Split> splits, List<HankelSpectrum> spectra, int had, int restarts) {
        Integer given = plan.settings.dimension();
        List<Task> tasks = new ArrayList<>();
        for (int p = 0; p < splits.size(); p++) {
            Split split = splits.get(p);
            int most = plan.settings.lag() * split.genes().size();
            int dimension = given != null
                    ? given
                    : Math.min(most, spectra.get(p % spectra.size()).dimension());
            int from = split.partitioning() == 0 ? had : 0;
            long seed = RandomUse.START.seed(plan.settings.seed(), split.partitioning(), split.index());
            tasks.add(new Task(
                    plan,
                    split,
                    new FitOrder(plan.standardised, split.genes(), dimension, from, restarts - from, seed)));
        }
        return tasks;
    }

    private static List<List<Digest>> run(
            String phase, List<List<Task>> ofPlans, FitSettings settings, BatchFitter fitter) {
        List<Task> tasks = ofPlans.stream().flatMap(List::stream).toList();
        return cutLike(
                ofPlans,
                tasks.isEmpty()
                        ? List.of()
                        : fitter.fit(
                                phase,
                                tasks.stream().map(Task::order).toList(),
                                settings,
                                (fits, order) -> digest(tasks.get(order), fits),
                                Collectors.toList()));
    }

    /**
     * A faint signal leaves each fit near its random start, and shows only in the mean of many. A clear one is found by
     * every fit, and more of them would add nothing.
     */
    private static boolean agree(List<Digest> digests) {
        List<FittedSignal> signals =
                digests.stream().map(Digest::signal).filter(Objects::nonNull).toList();
        return digests.stream().allMatch(digest -> digest.usable > 0)
                && (signals.isEmpty() || FittedSignal.relativeError(signals) < AGREEMENT);
    }

    private static List<List<HankelSpectrum>> spectra(List<Plan> plans, List<List<Split>> splits, BatchFitter fitter) {
        List<DimensionRule> rules = IntStream.range(0, plans.size())
                .mapToObj(i -> new DimensionRule(
                        plans.get(i).forHankel,
                        plans.get(i).settings.dimension() == null
                                ? splits.get(i).stream().map(Split::genes).toList()
                                : List.of(),
                        plans.get(i).settings))
                .toList();
        List<List<HankelQuery>> queries =
                rules.stream().map(DimensionRule::queries).toList();
        List<List<double[]>> answers = cutLike(
                queries,
                fitter.hankelValues(queries.stream().flatMap(List::stream).toList()));
        return IntStream.range(0, rules.size())
                .mapToObj(i -> rules.get(i).choose(answers.get(i)))
                .toList();
    }

    /** Cuts the answers to a batch into those of each of its parts. */
    private static <T> List<List<T>> cutLike(List<? extends List<?>> parts, List<T> answers) {
        List<List<T>> cut = new ArrayList<>();
        int from = 0;
        for (List<?> part : parts) {
            cut.add(answers.subList(from, from + part.size()));
            from += part.size();
        }
        return cut;
    }

    private static Digest digest(Task task, List<Fit> fits) {
        Split split = task.split;
        int size = split.genes().size();
        List<FitRecord> records = IntStream.range(0, fits.size())
                .mapToObj(restart -> new FitRecord(
                        split.partitioning(),
                        split.index(),
                        task.order.firstRestart() + restart,
                        size,
                        task.order.dimension(),
                        fits.get(restart).trace(),
                        fits.get(restart).stop()))
                .toList();
        List<Fit> usable = fits.stream().filter(Fit::isUsable).toList();
        double[] sums = new double[size];
        for (Fit fit : usable) {
            for (int member = 0; member < size; member++) {
                // Where the regulators' second moment is the identity, the M step makes sum_j g_ij^2 = V_i - R_i.
                sums[member] += 1 - fit.model().R()[member];
            }
        }
        Function<List<Fit>, FittedSignal> signalOf = task.plan.signalOf;
        return new Digest(split, records, sums, usable.size(), signalOf == null ? null : signalOf.apply(usable));
    }

    private static PartitionedFits merge(Plan plan, List<Digest> digests, List<HankelSpectrum> spectra) {
        double[] regulation = new double[plan.standardised.geneCount()];
        int[] counts = new int[regulation.length];
        List<FittedSignal> signals = new ArrayList<>();
        for (Digest digest : digests) {
            Partition genes = digest.split.genes();
            for (int member = 0; member < genes.size(); member++) {
                regulation[genes.row(member)] += digest.criterionSums[member];
                counts[genes.row(member)] += digest.usable;
            }
            int fold = digest.split.fold();
            if (digest.signal != null && fold == signals.size()) {
                signals.add(digest.signal);
            } else if (digest.signal != null) {
                signals.set(fold, signals.get(fold).plus(digest.signal));
            }
        }
        Arrays.setAll(regulation, gene -> regulation[gene] / counts[gene]);
        return new PartitionedFits(
                regulation,
                digests.stream()
                        .flatMap(digest -> digest.records.stream())
                        .sorted(Comparator.comparingInt(FitRecord::partitioning).thenComparingInt(FitRecord::partition))
                        .toList(),
                spectra,
                signals);
    }

    Remark describe() {
        IntSummaryStatistics dimensions =
                records.stream().mapToInt(FitRecord::dimension).summaryStatistics();
        long unfinished = stopped(Stop.MAX_ITERATIONS);
        long failed = stopped(Stop.NON_FINITE);
        return Remark.info("Looked for patterns that genes share in " + Words.count(records.size(), "fit") + ", of "
                + dimensions.getMin()
                + (dimensions.getMax() > dimensions.getMin() ? " to " + dimensions.getMax() : "")
                + (dimensions.getMax() == 1 ? " pattern" : " patterns") + " each"
                + (unfinished > 0 ? "; " + unfinished + " stopped at the limit of iterations" : "")
                + (failed > 0 ? "; " + failed + " turned non-finite and were left out" : "")
                + ".");
    }

    private long stopped(Stop why) {
        return records.stream().filter(fit -> fit.stop() == why).count();
    }
}
