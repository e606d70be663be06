package org.kmrank.io.design;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.kmrank.data.InputException;
import org.kmrank.io.table.Limits;
import org.kmrank.io.table.NumberCells;
import org.kmrank.text.Words;

/** The notation of {@code --times}: numbers and {@code first:step:last} ranges, joined by commas. */
public final class TimeList {
    private static final int SHORTEST_RANGE = 4;
    private static final int LONGEST_ADVICE = 200;
    /** Lets 0:0.3333333333:1 and 0:0.3333333334:1 both reach 1. */
    private static final BigDecimal SLACK = new BigDecimal("1e-6");

    private TimeList() {}

    public static double[] parse(String list) {
        List<BigDecimal> times = new ArrayList<>();
        for (String item : list.split(",", -1)) {
            List<BigDecimal> parts =
                    Arrays.stream(item.split(":", -1)).map(TimeList::number).toList();
            if (parts.size() == 1) {
                times.add(parts.getFirst());
            } else if (parts.size() == 3) {
                addRange(times, parts.get(0), parts.get(1), parts.get(2));
            } else {
                throw new InputException("--times: " + Words.quote(item) + " is not of the form first:step:last.");
            }
        }
        return times.stream().mapToDouble(BigDecimal::doubleValue).toArray();
    }

    /** The times in this notation; empty if one is missing or the list would be too long to suggest. */
    static String format(double[] times) {
        if (!Arrays.stream(times).allMatch(Double::isFinite)) {
            return "";
        }
        List<String> items = new ArrayList<>();
        int first = 0;
        while (first < times.length) {
            int last = Math.min(first + 1, times.length - 1);
            double step = times[last] - times[first];
            while (last + 1 < times.length && times[last + 1] - times[last] == step) {
                last++;
            }
            boolean isRange = step != 0 && last - first + 1 >= SHORTEST_RANGE;
            items.add(text(times[first]) + (isRange ? ":" + text(step) + ":" + text(times[last]) : ""));
            first = isRange ? last + 1 : first + 1;
        }
        String list = String.join(",", items);
        return list.length() > LONGEST_ADVICE ? "" : list;
    }

    private static String text(double time) {
        return BigDecimal.valueOf(time).stripTrailingZeros().toPlainString();
    }

    private static void addRange(List<BigDecimal> times, BigDecimal first, BigDecimal step, BigDecimal last) {
        if (step.signum() == 0 || last.subtract(first).signum() == -step.signum()) {
            throw new InputException(
                    "--times: a step of " + step + " does not lead from " + first + " to " + last + ".");
        }
        double steps = Math.floor(last.subtract(first)
                .divide(step, 9, RoundingMode.HALF_UP)
                .add(SLACK)
                .doubleValue());
        if (times.size() + steps >= Limits.SAMPLES) {
            throw new InputException("--times gives more times than the limit of " + Limits.SAMPLES + " samples.");
        }
        for (int i = 0; i <= steps; i++) {
            times.add(first.add(step.multiply(BigDecimal.valueOf(i))));
        }
    }

    private static BigDecimal number(String item) {
        String text = item.strip();
        if (!NumberCells.isNumber(text) || Double.isInfinite(NumberCells.valueOf(text))) {
            throw new InputException(
                    "--times: " + Words.quote(text) + " is not a number; write a list such as 0,10,25 or 0:5:245.");
        }
        return BigDecimal.valueOf(NumberCells.valueOf(text));
    }
}
