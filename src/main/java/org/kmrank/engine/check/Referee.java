package org.kmrank.engine.check;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Predicate;
import org.ejml.data.DMatrixRMaj;
import org.kmrank.engine.Backend;
import org.kmrank.engine.DisagreementException;

/** Decides which calls are checked, and tells a wrong number from rounding. Any thread may ask. */
final class Referee {
    /** As a share of the processor's number, or of 1 if that is larger. Back ends agree to 1e-8 on well-posed work. */
    private static final double TOLERANCE = 1e-6;

    /** A check is due once the card has done so many times its work. */
    private static final double WORK_BETWEEN_CHECKS = 200;

    private static final int CALLS_ALWAYS_CHECKED = 3;

    /** A change of the inputs by this share means nothing, and makes every step round anew. */
    private static final double JOLT = 1e-13;

    private static final int JOLTS = 8;

    /** The card's rounding may be so many times the largest effect of a jolt. */
    private static final double ROOM_FOR_ROUNDING = 100;

    final Backend cpu;
    private final Map<List<?>, Account> accounts = new ConcurrentHashMap<>();
    private final AtomicLong draws = new AtomicLong();

    /** Gives the same numbers, or a copy with other last digits. */
    interface Jolt {
        double[] of(double[] values);

        default DMatrixRMaj of(DMatrixRMaj matrix) {
            return DMatrixRMaj.wrap(matrix.numRows, matrix.numCols, of(matrix.data));
        }
    }

    /** The work of one kind that no check has answered for. */
    private static final class Account {
        private double unchecked = CALLS_ALWAYS_CHECKED * WORK_BETWEEN_CHECKS;

        synchronized boolean isDueAfter(double work) {
            unchecked += Math.min(work, WORK_BETWEEN_CHECKS);
            boolean isDue = unchecked >= WORK_BETWEEN_CHECKS;
            unchecked -= isDue ? WORK_BETWEEN_CHECKS : 0;
            return isDue;
        }
    }

    Referee(Backend cpu) {
        this.cpu = cpu;
    }

    /**
     * Whether to check a call: one of the first of its kind, a large one, or one of many small ones.
     *
     * @param work the call's, in units of its check's
     * @param kind all that may decide which kernels run
     */
    boolean isDue(double work, Object... kind) {
        return accounts.computeIfAbsent(List.of(kind), _ -> new Account()).isDueAfter(work);
    }

    /** For choosing a sample. */
    SplittableRandom random() {
        return new SplittableRandom(draws.incrementAndGet());
    }

    /**
     * Throws unless the card's numbers are the processor's. Ill-posed work, such as a gene without noise, magnifies
     * rounding beyond any fixed tolerance. So a larger difference stands only if jolting the inputs can't explain it.
     *
     * @param onCpu makes the same numbers, from inputs that it first passes through the jolt
     */
    void confirm(String what, double[] ofCard, Function<Jolt, double[]> onCpu) {
        double[] expected = onCpu.apply(values -> values);
        require(ofCard.length == expected.length, what + " has the wrong length");
        double[] allowed = Arrays.stream(expected)
                .map(number -> Double.isFinite(number) ? TOLERANCE * Math.max(1, Math.abs(number)) : 0)
                .toArray();
        SplittableRandom random = new SplittableRandom(1);
        for (int i = 0, jolts = 0; i < expected.length; i++) {
            while (distance(ofCard[i], expected[i]) > allowed[i]) {
                if (jolts++ == JOLTS) {
                    throw new DisagreementException(String.format(
                            Locale.ROOT, "%s has %.9g where the processor has %.9g", what, ofCard[i], expected[i]));
                }
                double[] jolted = onCpu.apply(values -> Arrays.stream(values)
                        .map(value -> value * (1 + random.nextDouble(-JOLT, JOLT)))
                        .toArray());
                Arrays.setAll(allowed, j -> Math.max(allowed[j], ROOM_FOR_ROUNDING * distance(jolted[j], expected[j])));
            }
        }
    }

    static void require(boolean isRight, String failure) {
        if (!isRight) {
            throw new DisagreementException(failure);
        }
    }

    /** NaN is infinitely far from any number. */
    private static double distance(double one, double other) {
        double gap = Math.abs(one - other);
        return Double.compare(one, other) == 0 ? 0 : Double.isNaN(gap) ? Double.POSITIVE_INFINITY : gap;
    }

    /** The place of the first number that is not finite, or -1. Such an answer is always checked. */
    static int firstOdd(double[] numbers) {
        for (int i = 0; i < numbers.length; i++) {
            if (!Double.isFinite(numbers[i])) {
                return i;
            }
        }
        return -1;
    }

    /** The first of some answers that is odd. Failing that, any of them if a check is due, and else -1. */
    <T> int choose(List<T> answers, Predicate<T> isOdd, boolean isDue) {
        for (int i = 0; i < answers.size(); i++) {
            if (isOdd.test(answers.get(i))) {
                return i;
            }
        }
        return isDue && !answers.isEmpty() ? random().nextInt(answers.size()) : -1;
    }

    static double[] joined(double[]... parts) {
        return Arrays.stream(parts).flatMapToDouble(Arrays::stream).toArray();
    }

    /** Some rows of a table that is so many cells wide. */
    static double[] rows(double[] table, int width, int[] rows) {
        double[] chosen = new double[rows.length * width];
        for (int i = 0; i < rows.length; i++) {
            System.arraycopy(table, rows[i] * width, chosen, i * width, width);
        }
        return chosen;
    }
}
