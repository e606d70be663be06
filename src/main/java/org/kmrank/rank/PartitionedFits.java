package org.kmrank.rank;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.Partition;
import org.kmrank.model.Fit;
import org.kmrank.rank.Orchestrator.FitOrder;
import org.kmrank.rank.Orchestrator.HankelQuery;

/** The paper's scheme, which both methods follow: split, choose dimensions, fit with restarts, average the criterion. */
final class PartitionedFits {
    /** What else a method takes from a partition's usable fits, in the manner of {@link FitOrder#digest}. */
    interface Digest {
        Runnable apply(Split split, int partition, List<Fit> fits);
    }

    private final TimeCourse standardised;
    private final RankSettings settings;
    private final List<Split> splits;
    private final @Nullable DimensionRule rule;
    private final double[] criterionSums;
    private final int[] fitCounts;
    private final List<FitRecord> records = new ArrayList<>();
    private List<HankelSpectrum> spectra = List.of();

    PartitionedFits(TimeCourse standardised, TimeCourse forHankel, List<Split> splits, RankSettings settings) {
        this.standardised = standardised;
        this.settings = settings;
        this.splits = splits;
        List<Partition> partitions =
                splits.stream().flatMap(split -> split.partitions().stream()).toList();
        rule = settings.dimension() == null ? new DimensionRule(forHankel, partitions, settings) : null;
        criterionSums = new double[standardised.geneCount()];
        fitCounts = new int[standardised.geneCount()];
    }

    List<HankelQuery> queries() {
        return rule == null ? List.of() : rule.queries();
    }

    /** Takes the answers to the queries. */
    List<FitOrder> orders(List<double[]> hankelValues, Digest digest) {
        spectra = rule == null ? List.of() : rule.choose(hankelValues);
        Integer fixed = settings.dimension();
        List<FitOrder> orders = new ArrayList<>();
        for (Split split : splits) {
            for (int p = 0; p < split.partitions().size(); p++) {
                int partition = p;
                orders.add(new FitOrder(
                        standardised,
                        split.partitions().get(p),
                        fixed != null ? fixed : spectra.get(orders.size()).dimension(),
                        settings.restarts(),
                        RandomUse.START.seed(settings.seed(), split.index(), p),
                        fits -> {
                            Runnable method = digest.apply(
                                    split,
                                    partition,
                                    fits.stream().filter(Fit::isUsable).toList());
                            return () -> {
                                record(split, partition, fits);
                                method.run();
                            };
                        }));
            }
        }
        return orders;
    }

    private void record(Split split, int partition, List<Fit> fits) {
        Partition genes = split.partitions().get(partition);
        for (int restart = 0; restart < fits.size(); restart++) {
            Fit fit = fits.get(restart);
            records.add(new FitRecord(
                    split.index(), partition, restart, genes.size(), fit.model().dimension(), fit.trace(), fit.stop()));
            for (int member = 0; fit.isUsable() && member < genes.size(); member++) {
                // Where the regulators' second moment is the identity, the M step makes sum_j g_ij^2 = V_i - R_i.
                criterionSums[genes.row(member)] += 1 - fit.model().R()[member];
                fitCounts[genes.row(member)]++;
            }
        }
    }

    /** Each gene's mean criterion; NaN if none of its fits was usable. */
    double[] regulation() {
        double[] means = new double[criterionSums.length];
        Arrays.setAll(means, gene -> criterionSums[gene] / fitCounts[gene]);
        return means;
    }

    List<FitRecord> records() {
        return List.copyOf(records);
    }

    /** One for each partition; none if the dimension was given. */
    List<HankelSpectrum> spectra() {
        return spectra;
    }
}
