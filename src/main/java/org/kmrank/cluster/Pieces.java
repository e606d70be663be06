package org.kmrank.cluster;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.kmrank.stats.Orthonormal;

/** Cuts patterns into pieces, each time across the longest axis of the piece where that gains most. Nothing is random. */
final class Pieces {
    private static final int POWER_STEPS = 6;

    /** The gain is what the weighted squares within pieces lose by the cut. */
    private record Piece(double[] mean, List<Pattern> above, List<Pattern> below, double gain) {}

    private Pieces() {}

    /** The centres of at most so many pieces. */
    static List<Centre> centres(List<Pattern> patterns, int count) {
        List<Piece> pieces = new ArrayList<>(List.of(piece(patterns)));
        while (pieces.size() < count) {
            Piece best = Collections.max(pieces, Comparator.comparingDouble(Piece::gain));
            if (best.gain == 0) {
                break;
            }
            pieces.set(pieces.indexOf(best), piece(best.above));
            pieces.add(piece(best.below));
        }
        return pieces.stream()
                .map(piece -> Centre.of(piece.mean, piece.above.size() + piece.below.size()))
                .toList();
    }

    private static Piece piece(List<Pattern> patterns) {
        double[] mean = mean(patterns);
        double[] axis = longestAxis(patterns, mean);
        double middle = Orthonormal.dot(mean, axis);
        List<Pattern> above = new ArrayList<>();
        List<Pattern> below = new ArrayList<>();
        for (Pattern pattern : patterns) {
            (Orthonormal.dot(pattern.direction(), axis) > middle ? above : below).add(pattern);
        }
        if (above.isEmpty() || below.isEmpty()) {
            return new Piece(mean, above, below, 0);
        }
        double[] apart = mean(above);
        Pattern.addScaled(-1, mean(below), apart);
        return new Piece(mean, above, below, Orthonormal.dot(apart, apart) / (1 / weight(above) + 1 / weight(below)));
    }

    /** By the power method, from the pattern that is least like the mean. */
    private static double[] longestAxis(List<Pattern> patterns, double[] mean) {
        double[] axis = Collections.min(
                        patterns, Comparator.comparingDouble(of -> Orthonormal.dot(of.direction(), mean)))
                .direction()
                .clone();
        Pattern.addScaled(-1, mean, axis);
        for (int step = 0; step < POWER_STEPS; step++) {
            double middle = Orthonormal.dot(mean, axis);
            double[] next = new double[mean.length];
            for (Pattern pattern : patterns) {
                double along = Orthonormal.dot(pattern.direction(), axis) - middle;
                Pattern.addScaled(pattern.weight() * along, pattern.direction(), next);
            }
            axis = Pattern.unit(next);
        }
        return axis;
    }

    private static double[] mean(List<Pattern> patterns) {
        double total = weight(patterns);
        double[] mean = new double[patterns.getFirst().direction().length];
        for (Pattern pattern : patterns) {
            Pattern.addScaled(pattern.weight() / total, pattern.direction(), mean);
        }
        return mean;
    }

    private static double weight(List<Pattern> patterns) {
        double total = 0;
        for (Pattern pattern : patterns) {
            total += pattern.weight();
        }
        return total;
    }
}
