package org.kmrank.connect;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.kmrank.engine.PairScanner;
import org.kmrank.engine.PairScanner.Hit;
import org.kmrank.engine.Seeds;
import org.kmrank.engine.Workers;
import org.kmrank.stats.EmpiricalNull;
import org.kmrank.stats.Shuffles;

/**
 * Tests the best pairs of a scan against pairs drawn from these very genes, twice, and takes the larger p. Real sources
 * with surrogate targets keep each gene's autocorrelation and the samples' spreads. Real pairs with their samples
 * permuted keep all that the genes share but time: constant links, heavy tails and samples that resemble each other.
 */
record ScanNull(LinkFitter fitter, List<Profile> genes, long seed, Scanning scanning, Workers workers) {
    /** Each round has surrogates of its own, and its own share of the sources. */
    private static final int SURROGATE_ROUNDS = 2;
    /** All pairs fare alike under one permutation, so the tail needs many, each of a few genes. */
    private static final int FEWEST_PERMUTATIONS = 256;

    // The draws of each null.
    private static final long MIN_DRAWS = 10_000;
    private static final long DRAWS_PER_PAIR_OF_FEW_GENES = 50;
    private static final long DRAWS_OF_MANY_GENES = 1 << 21;
    private static final long PAIRS_PER_DRAW_OF_A_GENOME = 16;

    private static final int PROGRESS_STEPS = 4;
    private static final int GENES_PER_TASK = 512;

    /**
     * A round of surrogates scans so many sources against so many copies of every gene. Each permutation scans so many
     * genes against each other.
     */
    record Plan(int genes, int copies, int sources, int permutations, int permutedGenes) {
        static Plan of(int genes) {
            long pairs = (long) genes * (genes - 1);
            long draws = Math.max(
                    Math.clamp(DRAWS_PER_PAIR_OF_FEW_GENES * pairs, MIN_DRAWS, DRAWS_OF_MANY_GENES),
                    pairs / PAIRS_PER_DRAW_OF_A_GENOME);
            int copies = (int) Math.ceilDiv(draws, SURROGATE_ROUNDS * pairs);
            int sources = (int) Math.ceilDiv(draws, (long) SURROGATE_ROUNDS * copies * (genes - 1));
            int permuted = Math.min(genes, (int) Math.sqrt((double) draws / FEWEST_PERMUTATIONS));
            return new Plan(genes, copies, sources, (int) Math.ceilDiv(draws, permuted * (permuted - 1L)), permuted);
        }

        long pairsScanned() {
            return (long) SURROGATE_ROUNDS * sources * copies * genes
                    + (long) permutations * permutedGenes * permutedGenes;
        }
    }

    /** Takes pairs best first, and never gives a pair a smaller p than a better one. */
    double[] p(List<Link> best) {
        double[] p = new double[best.size()];
        Arrays.fill(p, 1);
        if (best.stream().allMatch(Link::isConstant)) {
            return p;
        }
        double[] observed = workers.figures(
                best.size(), i -> best.get(i).isConstant() ? Double.NaN : fitter.onFineGrid(best.get(i)));
        Plan plan = Plan.of(genes.size());
        double[] amongSurrogates = amongSurrogates(observed, plan);
        double[] amongPermutations = amongPermutations(observed, plan);
        double largest = 0;
        for (int i = 0; i < p.length && !Double.isNaN(observed[i]); i++) {
            largest = Math.max(largest, Math.max(amongSurrogates[i], amongPermutations[i]));
            p[i] = largest;
        }
        return p;
    }

    private double[] amongSurrogates(double[] observed, Plan plan) {
        EmpiricalNull tally = new EmpiricalNull(observed);
        int[] order = Shuffles.permutation(genes.size(), Seeds.stream(seed));
        double[][] rounds = surrogates(plan.copies);
        for (int round = 0; round < SURROGATE_ROUNDS; round++) {
            int[] sources = new int[plan.sources];
            int first = round * plan.sources;
            Arrays.setAll(sources, i -> order[(first + i) % order.length]);
            List<double[]> rows = Arrays.stream(sources)
                    .mapToObj(gene -> fitter.asSource(genes.get(gene)))
                    .toList();
            long belowFloor = (long) plan.sources * plan.copies * (genes.size() - 1);
            try (Scanning.Batches batches = scanning.start(fitter.fineScan(rounds[round]), rows)) {
                while (batches.hasNext()) {
                    double[] aboveFloor = batches.next(tally.floor()).stream()
                            .filter(hit -> sources[hit.source()] != hit.target() % genes.size())
                            .mapToDouble(Hit::statistic)
                            .toArray();
                    tally.add(aboveFloor);
                    belowFloor -= aboveFloor.length;
                }
            }
            tally.addBelowFloor(belowFloor);
        }
        return tally.p();
    }

    /** Permutations run side by side in steps that double, so that the floor has risen before a step is large. */
    private double[] amongPermutations(double[] observed, Plan plan) {
        EmpiricalNull tally = new EmpiricalNull(observed);
        long n = plan.permutedGenes;
        for (int done = 0, step; done < plan.permutations; done += step) {
            step = Math.min(plan.permutations - done, Math.clamp(done, 1, plan.permutations / PROGRESS_STEPS));
            int first = done;
            double floor = tally.floor();
            for (double[] aboveFloor :
                    workers.mapIndices(step, i -> scanPermuted(first + i, plan.permutedGenes, floor))) {
                tally.add(aboveFloor).addBelowFloor(n * (n - 1) - aboveFloor.length);
            }
            scanning.advance(step * n * n);
        }
        return tally.p();
    }

    /** The statistics that reach a floor among some random genes, all with their samples in the same random order. */
    private double[] scanPermuted(int permutation, int geneCount, double floor) {
        SplittableRandom random = Seeds.stream(seed, 0, permutation);
        int[] samples = Shuffles.permutation(fitter.timeline().sampleCount(), random);
        double[] rows = Rows.join(random.ints(0, genes.size())
                .distinct()
                .limit(geneCount)
                .mapToObj(gene -> Rows.gather(fitter.asSource(genes.get(gene)), samples))
                .toList());
        try (PairScanner scanner = scanning.backend().load(fitter.fineScan(rows))) {
            return scanner.scan(rows, floor).stream()
                    .filter(hit -> hit.source() != hit.target())
                    .mapToDouble(Hit::statistic)
                    .toArray();
        }
    }

    /** The targets of each round. Genes that lack the same cells share their modes. */
    private double[][] surrogates(int copies) {
        Map<BitSet, List<Integer>> alike = new LinkedHashMap<>();
        for (int gene = 0; gene < genes.size(); gene++) {
            alike.computeIfAbsent(Rows.missing(genes.get(gene).values()), _ -> new ArrayList<>())
                    .add(gene);
        }
        List<List<Integer>> tasks = new ArrayList<>();
        for (List<Integer> group : alike.values()) {
            for (int from = 0; from < group.size(); from += GENES_PER_TASK) {
                tasks.add(group.subList(from, Math.min(group.size(), from + GENES_PER_TASK)));
            }
        }
        Timeline timeline = fitter.timeline();
        double[] spreads = SampleSpreads.of(genes, timeline.sampling(), workers);
        double[][] rounds = new double[SURROGATE_ROUNDS][copies * genes.size() * timeline.sampleCount()];
        Arrays.stream(rounds).forEach(targets -> Arrays.fill(targets, Double.NaN));
        workers.run(tasks.size(), task -> writeSurrogates(tasks.get(task), spreads, rounds));
        return rounds;
    }

    private void writeSurrogates(List<Integer> alike, double[] spreads, double[][] rounds) {
        int[] samples = Rows.observed(genes.get(alike.getFirst()).values());
        WalkModes modes = new WalkModes(fitter.timeline(), spreads, samples, List.of(WalkModes.constant(samples)));
        for (int gene : alike) {
            double[] row = genes.get(gene).normalised();
            double[] fitted = modes.fittedPart(row);
            double[] parts = modes.parts(row);
            SplittableRandom random = Seeds.stream(seed, genes.get(gene).gene().hashCode());
            for (double[] targets : rounds) {
                for (int offset = gene * row.length; offset < targets.length; offset += genes.size() * row.length) {
                    modes.writeFlipped(fitted, parts, random, targets, offset);
                }
            }
        }
    }
}
