package org.kmrank.engine.check;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ejml.data.DMatrixRMaj;
import org.kmrank.engine.CourseModel;
import org.kmrank.engine.GeneScorer;
import org.kmrank.engine.GeneSet;
import org.kmrank.engine.Likelihoods;
import org.kmrank.engine.Likelihoods.Mixture;
import org.kmrank.engine.ScoreTable;
import org.kmrank.engine.check.Referee.Jolt;

/**
 * Checks a few genes of one set of a call. A sum over genes can't be checked in part: unless it is short, the card sums
 * a sample of its genes as well.
 */
record CheckedScorer(GeneScorer card, ScoreTable table, Referee referee) implements GeneScorer {
    private static final int RANDOM_GENES = 5;

    /** Enough to take several warps of a card. */
    private static final int GENES_OF_A_SUM = 256;

    /** Making a model ready costs the processor about as much as so many genes do. */
    private static final double COST_IN_GENES = 256;

    /** Below this, a likelihood has lost digits. */
    private static final double LEAST_LIKELIHOOD = 1e-290;

    @Override
    public List<Evidence> evidence(List<GeneSet> sets, double[] weights) {
        List<Evidence> evidence = card.evidence(sets, weights);
        int s = referee.choose(evidence, some -> firstOdd(some) >= 0, isDue("evidence", sets));
        if (s >= 0) {
            int[] places = sample(
                    sets.get(s), firstOdd(evidence.get(s)), evidence.get(s).logOdds());
            confirm(
                    "a gene's evidence",
                    numbers(evidence.get(s), places),
                    List.of(cut(sets.get(s), places)),
                    (cpu, own) -> numbers(cpu.evidence(own, weights).getFirst(), upTo(places.length)));
        }
        return evidence;
    }

    @Override
    public Curves curves(GeneSet set, double[] weights) {
        Curves curves = card.curves(set, weights);
        int odd = firstOdd(curves.evidence());
        for (DMatrixRMaj part : List.of(curves.means(), curves.variances(), curves.covariances())) {
            odd = Math.max(odd, Math.floorDiv(Referee.firstOdd(part.data), Math.max(1, part.numCols)));
        }
        if (isDue("curves", List.of(set)) || odd >= 0) {
            int[] places = sample(set, odd, curves.evidence().logOdds());
            confirm(
                    "a gene's curve",
                    numbers(curves, places),
                    List.of(cut(set, places)),
                    (cpu, own) -> numbers(cpu.curves(own.getFirst(), weights), upTo(places.length)));
        }
        return curves;
    }

    @Override
    public List<DMatrixRMaj> grams(List<GeneSet> sets, List<double[]> weights) {
        List<DMatrixRMaj> grams = card.grams(sets, weights);
        int s = referee.choose(grams, gram -> Referee.firstOdd(gram.data) >= 0, isDue("grams", sets));
        if (s >= 0) {
            int genes = sets.get(s).rows().length;
            int[] places = spread(genes, stride(genes, grams.get(s).data));
            List<GeneSet> some = List.of(cut(sets.get(s), places));
            List<double[]> theirs = List.of(Referee.rows(weights.get(s), 1, places));
            confirmSum(
                    "a sum of products",
                    grams.get(s).data,
                    places.length == genes,
                    some,
                    (scorer, own) -> scorer.grams(own, theirs).getFirst().data);
        }
        return grams;
    }

    @Override
    public Likelihoods weigh(List<GeneSet> sets) {
        Likelihoods likelihoods = card.weigh(sets);
        return new Likelihoods() {
            @Override
            public List<double[]> learn(List<int[]> pools, double[] imagined, int steps) {
                List<double[]> learned = likelihoods.learn(pools, imagined, steps);
                int p = referee.choose(learned, weights -> Referee.firstOdd(weights) >= 0, isDue("learn", sets));
                if (p >= 0) {
                    checkLearned(
                            Arrays.stream(pools.get(p)).mapToObj(sets::get).toList(), learned.get(p), imagined, steps);
                }
                return learned;
            }

            @Override
            public List<double[]> mix(List<Mixture> mixtures) {
                List<double[]> mixed = likelihoods.mix(mixtures);
                int m = referee.choose(mixed, sums -> Referee.firstOdd(sums) >= 0, isDue("mix", sets));
                if (m >= 0) {
                    checkMixed(sets.get(mixtures.get(m).set()), mixtures.get(m).weights(), mixed.get(m));
                }
                return mixed;
            }

            @Override
            public void close() {
                likelihoods.close();
            }
        };
    }

    private void checkLearned(List<GeneSet> pool, double[] learned, double[] imagined, int steps) {
        int stride = stride(geneCount(pool), learned);
        List<GeneSet> some = pool.stream()
                .map(set -> cut(set, spread(set.rows().length, stride)))
                .toList();
        confirmSum("a mixture's weight", learned, stride == 1, some, (scorer, own) -> {
            try (Likelihoods likelihoods = scorer.weigh(own)) {
                return likelihoods
                        .learn(List.of(upTo(own.size())), imagined, steps)
                        .getFirst();
            }
        });
    }

    private void checkMixed(GeneSet set, double[] weights, double[] sums) {
        int[] places = sample(set, Referee.firstOdd(sums), sums);
        confirm(
                "a gene's log-likelihood",
                logs(Referee.rows(sums, 1, places)),
                List.of(cut(set, places)),
                (cpu, own) -> {
                    try (Likelihoods likelihoods = cpu.weigh(own)) {
                        return logs(likelihoods
                                .mix(List.of(new Mixture(0, weights)))
                                .getFirst());
                    }
                });
    }

    private boolean isDue(String call, List<GeneSet> sets) {
        int genes = geneCount(sets);
        if (genes == 0) {
            return false;
        }
        GeneSet first = sets.getFirst();
        return referee.isDue(
                genes / COST_IN_GENES,
                call,
                table.width(),
                first.model().signalComponents().length,
                first.rotation() == null);
    }

    /** The odd gene if there is one, the highest, the last, one that misses a cell if such are near, and a few others. */
    private int[] sample(GeneSet set, int odd, double[] heights) {
        int genes = set.rows().length;
        if (genes == 0) {
            return new int[0];
        }
        int highest = 0;
        for (int place = 1; place < genes; place++) {
            highest = heights[place] > heights[highest] ? place : highest;
        }
        SplittableRandom random = referee.random();
        int incomplete = random.ints(GENES_OF_A_SUM, 0, genes)
                .filter(place ->
                        Referee.firstOdd(Referee.rows(table.values(), table.width(), new int[] {set.rows()[place]}))
                                >= 0)
                .findFirst()
                .orElse(0);
        return IntStream.concat(
                        IntStream.of(Math.max(0, odd), highest, genes - 1, incomplete),
                        random.ints(RANDOM_GENES, 0, genes))
                .distinct()
                .toArray();
    }

    /** Every so manyth gene of a sum is checked; all of them if it came out odd. */
    private static int stride(int genes, double[] sum) {
        return Referee.firstOdd(sum) >= 0 ? 1 : Math.max(1, Math.ceilDiv(genes, GENES_OF_A_SUM));
    }

    private void confirmSum(
            String what,
            double[] ofAll,
            boolean isWhole,
            List<GeneSet> some,
            BiFunction<GeneScorer, List<GeneSet>, double[]> work) {
        confirm(what, isWhole ? ofAll : work.apply(card, some), some, work);
    }

    /** The processor gets a table of these genes alone. */
    private void confirm(
            String what, double[] ofCard, List<GeneSet> sets, BiFunction<GeneScorer, List<GeneSet>, double[]> work) {
        int[] rows =
                sets.stream().flatMapToInt(set -> Arrays.stream(set.rows())).toArray();
        double[] values = Referee.rows(table.values(), table.width(), rows);
        referee.confirm(what, ofCard, jolt -> {
            List<GeneSet> own = new ArrayList<>();
            for (GeneSet set : sets) {
                int first = geneCount(own);
                int[] renumbered =
                        IntStream.range(first, first + set.rows().length).toArray();
                own.add(new GeneSet(jolted(set.model(), jolt), renumbered, set.rotation()));
            }
            try (GeneScorer cpu = referee.cpu.load(new ScoreTable(table.width(), jolt.of(values)))) {
                return work.apply(cpu, own);
            }
        });
    }

    /** What a missing cell takes away follows from the model alone. */
    private static CourseModel jolted(CourseModel model, Jolt jolt) {
        return new CourseModel(
                jolt.of(model.nuisance()), jolt.of(model.basis()), model.priorFreedom(), model.noises(), model.level());
    }

    private static GeneSet cut(GeneSet set, int[] places) {
        GeneSet.Rotation rotation = set.rotation();
        return new GeneSet(
                set.model(),
                Arrays.stream(places).map(place -> set.rows()[place]).toArray(),
                rotation == null
                        ? null
                        : new GeneSet.Rotation(rotation.basis(), Referee.rows(rotation.squares(), 1, places)));
    }

    private static double[] numbers(Evidence evidence, int[] places) {
        return Referee.joined(
                Referee.rows(evidence.logOdds(), 1, places),
                Referee.rows(evidence.signal(), 1, places),
                Referee.rows(evidence.noise(), 1, places),
                Arrays.stream(places)
                        .mapToDouble(place -> evidence.freedom()[place])
                        .toArray());
    }

    /** A variance is a moment less the square of a mean, and only as exact as those. So the moments are compared. */
    private static double[] numbers(Curves curves, int[] places) {
        int points = curves.means().numCols;
        double[] means = Referee.rows(curves.means().data, points, places);
        double[] squares = Referee.rows(curves.variances().data, points, places);
        double[] products = Referee.rows(curves.covariances().data, points, places);
        for (int at = 0; at < means.length; at++) {
            squares[at] += means[at] * means[at];
            products[at] += means[at] * means[at - at % points];
        }
        return Referee.joined(numbers(curves.evidence(), places), means, squares, products);
    }

    private static int firstOdd(Evidence evidence) {
        return Stream.of(evidence.logOdds(), evidence.signal(), evidence.noise())
                .mapToInt(Referee::firstOdd)
                .reduce(-1, Math::max);
    }

    private static double[] logs(double[] likelihoods) {
        return Arrays.stream(likelihoods)
                .map(L -> Math.log(L + LEAST_LIKELIHOOD))
                .toArray();
    }

    private static int geneCount(List<GeneSet> sets) {
        return sets.stream().mapToInt(set -> set.rows().length).sum();
    }

    private static int[] spread(int count, int stride) {
        return IntStream.iterate(0, place -> place < count, place -> place + stride)
                .toArray();
    }

    private static int[] upTo(int count) {
        return spread(count, 1);
    }

    @Override
    public void close() {
        card.close();
    }
}
