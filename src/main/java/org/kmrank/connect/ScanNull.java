package org.kmrank.connect;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.kmrank.connect.LinkFitter.Fitted;
import org.kmrank.engine.Seeds;
import org.kmrank.engine.Workers;
import org.kmrank.stats.EmpiricalNull;

/**
 * Tests the best pairs of a scan by scanning again, with real sources and surrogate targets, so that the null is that
 * of a pair drawn from these very genes. Both smoothness and heavy tails raise the statistic, and no surrogate keeps
 * both exactly. So half of the rounds keep the one and half the other, and whichever matters more rules the tail.
 */
final class ScanNull {
    /** Each round has surrogates of its own, and its own share of the sources. */
    private static final int ROUNDS = 4;

    private static final long MIN_DRAWS = 20_000;
    private static final long DRAWS_PER_PAIR_OF_FEW_GENES = 100;
    private static final long DRAWS_OF_MANY_GENES = 1 << 22;
    private static final long PAIRS_PER_DRAW_OF_A_GENOME = 8;
    private static final int GENES_PER_TASK = 512;

    private final LinkFitter fitter;
    private final List<Profile> genes;
    private final long seed;
    private final Plan plan;

    /** The size of a round: so many sources against so many copies of every gene. */
    record Plan(int genes, int copies, int sources) {
        static Plan of(int genes) {
            long pairs = (long) genes * (genes - 1);
            long draws = Math.max(
                    Math.clamp(DRAWS_PER_PAIR_OF_FEW_GENES * pairs, MIN_DRAWS, DRAWS_OF_MANY_GENES),
                    pairs / PAIRS_PER_DRAW_OF_A_GENOME);
            int copies = (int) Math.ceilDiv(draws, ROUNDS * pairs);
            return new Plan(genes, copies, (int) Math.ceilDiv(draws, (long) ROUNDS * copies * (genes - 1)));
        }

        long pairsScanned() {
            return (long) ROUNDS * sources * copies * genes;
        }
    }

    ScanNull(LinkFitter fitter, List<Profile> genes, long seed) {
        this.fitter = fitter;
        this.genes = genes;
        this.seed = seed;
        plan = Plan.of(genes.size());
    }

    /** Takes pairs best first, and never gives a pair a smaller p than a better one. */
    double[] p(List<Fitted> best, Sweep sweep, Workers workers) {
        double[] observed = best.stream()
                .filter(pair -> !fitter.isConstant(pair.link()))
                .mapToDouble(Fitted::onFineGrid)
                .toArray();
        double[] ofChanging = observed.length == 0
                ? observed
                : tally(observed, sweep, workers).p();
        double[] p = new double[best.size()];
        for (int i = 0, next = 0; i < p.length; i++) {
            p[i] = fitter.isConstant(best.get(i).link()) ? 1 : ofChanging[next++];
            p[i] = i == 0 ? p[i] : Math.max(p[i], p[i - 1]);
        }
        return p;
    }

    private EmpiricalNull tally(double[] observed, Sweep sweep, Workers workers) {
        EmpiricalNull tally = new EmpiricalNull(observed);
        int n = genes.size();
        List<Integer> order = new ArrayList<>(IntStream.range(0, n).boxed().toList());
        Collections.shuffle(order, Seeds.stream(seed));
        for (double[] targets : surrogates(workers)) {
            List<Integer> sources = order.subList(0, plan.sources);
            long[] reaching = {0};
            sweep.run(
                    fitter.fineScan(targets),
                    sources.stream().map(genes::get).map(fitter::asSource).toList(),
                    tally::floor,
                    hits -> hits.stream()
                            .filter(hit -> sources.get(hit.source()) != hit.target() % n)
                            .forEach(hit -> {
                                tally.add(hit.statistic());
                                reaching[0]++;
                            }));
            tally.addBelowFloor((long) plan.sources * plan.copies * (n - 1) - reaching[0]);
            Collections.rotate(order, -plan.sources);
        }
        return tally;
    }

    /** The targets of each round. Genes that lack the same cells share their modes. */
    private double[][] surrogates(Workers workers) {
        Map<BitSet, List<Integer>> alike = new LinkedHashMap<>();
        for (int gene = 0; gene < genes.size(); gene++) {
            alike.computeIfAbsent(Modes.observed(genes.get(gene).values()), _ -> new ArrayList<>())
                    .add(gene);
        }
        List<List<Integer>> tasks = new ArrayList<>();
        for (List<Integer> group : alike.values()) {
            for (int from = 0; from < group.size(); from += GENES_PER_TASK) {
                tasks.add(group.subList(from, Math.min(group.size(), from + GENES_PER_TASK)));
            }
        }
        double[][] rounds = new double[ROUNDS]
                [plan.copies * genes.size() * fitter.timeline().sampleCount()];
        Arrays.stream(rounds).forEach(targets -> Arrays.fill(targets, Double.NaN));
        var _ = workers.map(tasks, task -> draw(task, rounds));
        return rounds;
    }

    private int draw(List<Integer> alike, double[][] rounds) {
        Modes modes = Modes.of(
                fitter.timeline(), Modes.observed(genes.get(alike.getFirst()).values()));
        for (int gene : alike) {
            double[] values = genes.get(gene).normalised();
            SplittableRandom random = Seeds.stream(seed, genes.get(gene).gene().hashCode());
            double[] parts = modes.parts(values);
            for (int round = 0; round < ROUNDS; round += 2) {
                for (int copy = 0; copy < plan.copies; copy++) {
                    int offset = (copy * genes.size() + gene) * values.length;
                    modes.flipping(parts, random, rounds[round], offset);
                    modes.reordering(values, random, rounds[round + 1], offset);
                }
            }
        }
        return alike.size();
    }
}
