package org.kmrank.cluster;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.kmrank.data.Tasks;
import org.kmrank.stats.Orthonormal;

/**
 * Patterns, each with the centre that it is most like. The shapes of a study are found by cutting its patterns into too many
 * pieces, and joining those until each two are either parted by a gap, or both large and unlike. A likelihood could not
 * choose: real shapes run into each other, and enough genes make any further cut significant.
 */
final class Grouping {
    private static final int FEWEST_GENES = 5;
    private static final double LEAST_WEIGHT = 3;
    private static final int PIECES = 30;
    private static final int FIRST_STEPS = 5;
    private static final int LAST_STEPS = 10;
    private static final int PATTERNS_OF_A_TASK = 128;
    /** In deviations along the line between two centres. A cut through a normal cloud gives 2.7, and through an even one 3.5. */
    private static final double GAP = 3.5;
    /** Small groups show a gap by chance, so it must be wider by this over the root of the smaller's genes. */
    private static final double CHANCE = 3;
    /** The share of all weight that makes a group large. */
    private static final double LARGE = 0.03;

    /** The patterns that fit one centre, with weighted sums of how much more they are like it than like each other centre. */
    private static final class Group {
        final double[] sum;
        final double[] leads;
        final double[] squares;
        double weight;
        int genes;

        Group(int points, int centres) {
            sum = new double[points];
            leads = new double[centres];
            squares = new double[centres];
        }

        void add(Pattern pattern, double own, double[] correlations) {
            double w = pattern.weight();
            Pattern.addScaled(w, pattern.direction(), sum);
            for (int k = 0; k < leads.length; k++) {
                double lead = own - correlations[k];
                leads[k] += w * lead;
                squares[k] += w * lead * lead;
            }
            weight += w;
            genes++;
        }

        Centre centre() {
            return Centre.of(sum, genes);
        }
    }

    private record Pair(int a, int b, boolean isDistinct, double cost) {}

    private final List<Pattern> patterns;
    private final List<Centre> centres;
    private final List<Group> groups;
    private final double weight;
    private final Tasks tasks;

    private Grouping(List<Pattern> patterns, List<Centre> centres, Tasks tasks) {
        this.tasks = tasks;
        this.patterns = patterns;
        this.centres = centres;
        groups = centres.stream()
                .map(centre -> new Group(centre.direction().length, centres.size()))
                .toList();
        int count = patterns.size();
        double[][] correlations = new double[count][centres.size()];
        int[] nearest = new int[count];
        tasks.run(Math.ceilDiv(count, PATTERNS_OF_A_TASK), task -> {
            for (int i = task * PATTERNS_OF_A_TASK; i < Math.min(count, (task + 1) * PATTERNS_OF_A_TASK); i++) {
                nearest[i] = Centre.assign(patterns.get(i), centres, correlations[i]);
            }
        });
        for (int i = 0; i < count; i++) {
            int k = nearest[i];
            if (k >= 0) {
                groups.get(k)
                        .add(
                                patterns.get(i),
                                centres.get(k).without(patterns.get(i), correlations[i][k]),
                                correlations[i]);
            }
        }
        weight = groups.stream().mapToDouble(group -> group.weight).sum();
    }

    /** The shapes of these patterns: so many, or with null as many as are distinct. */
    static List<Centre> centres(List<Pattern> patterns, @Nullable Integer count, Tasks tasks) {
        if (patterns.size() < FEWEST_GENES) {
            return List.of();
        }
        int fewest = count == null ? 1 : count;
        int pieces = Math.max(fewest, Math.min(Math.max(PIECES, 2 * fewest), patterns.size() / 2));
        Grouping grouping = new Grouping(patterns, Pieces.centres(patterns, pieces), tasks).refined(FIRST_STEPS);
        while (grouping.centres.size() > fewest) {
            Pair next = grouping.nextToJoin();
            if (next.isDistinct && count == null) {
                break;
            }
            grouping = grouping.joined(next);
        }
        Grouping last = grouping.refined(LAST_STEPS);
        return last.groups.stream()
                .filter(group -> count == null ? last.isEnough(group) : group.genes > 0)
                .map(Group::centre)
                .toList();
    }

    /** The few false calls are faint, and some resemble each other by chance. */
    private boolean isEnough(Group group) {
        return group.genes >= FEWEST_GENES && group.weight >= Math.min(LEAST_WEIGHT, LARGE * weight);
    }

    /** By steps of k-means. */
    private Grouping refined(int steps) {
        Grouping grouping = this;
        for (int step = 0; step < steps; step++) {
            grouping = new Grouping(
                    patterns,
                    grouping.groups.stream()
                            .filter(group -> group.genes > 0)
                            .map(Group::centre)
                            .toList(),
                    tasks);
        }
        return grouping;
    }

    private Grouping joined(Pair pair) {
        List<Centre> next = new ArrayList<>(groups.stream().map(Group::centre).toList());
        double[] sum = groups.get(pair.a).sum.clone();
        Pattern.addScaled(1, groups.get(pair.b).sum, sum);
        next.set(pair.a, Centre.of(sum, groups.get(pair.a).genes + groups.get(pair.b).genes));
        next.remove(pair.b);
        return new Grouping(patterns, next, tasks);
    }

    /** The pair whose joining adds least to the squares within groups (Ward 1963), with the distinct pairs last. */
    private Pair nextToJoin() {
        Pair best = pair(0, 1);
        for (int b = 2; b < centres.size(); b++) {
            for (int a = 0; a < b; a++) {
                Pair pair = pair(a, b);
                best = (pair.isDistinct == best.isDistinct ? pair.cost < best.cost : best.isDistinct) ? pair : best;
            }
        }
        return best;
    }

    private Pair pair(int a, int b) {
        Group first = groups.get(a);
        Group second = groups.get(b);
        double correlation =
                Orthonormal.dot(centres.get(a).direction(), centres.get(b).direction());
        double cost = (1 - correlation) / (1 / first.weight + 1 / second.weight);
        int genes = Math.min(first.genes, second.genes);
        if (genes < FEWEST_GENES) {
            return new Pair(a, b, false, cost);
        }
        double ahead = first.leads[b] / first.weight;
        double behind = second.leads[a] / second.weight;
        double variance = (first.squares[b] - ahead * first.leads[b] + second.squares[a] - behind * second.leads[a])
                / (first.weight + second.weight);
        boolean hasGap = ahead + behind > (GAP + CHANCE / Math.sqrt(genes)) * Math.sqrt(Math.max(0, variance));
        boolean areLarge = Math.min(first.weight, second.weight) >= LARGE * weight;
        return new Pair(a, b, hasGap || (areLarge && correlation < Pattern.ALIKE), cost);
    }
}
