package org.kmrank.io.design;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.kmrank.data.Series;
import org.kmrank.io.design.SampleName.Figure;
import org.kmrank.io.design.SampleName.Role;
import org.kmrank.io.design.SampleName.Token;

/**
 * Picks the number in each sample's name that can be its time: the one that varies among the names that are otherwise
 * the same, replicate marks aside.
 */
final class TimeFigures {
    /**
     * One number of one name, taken for the time.
     *
     * @param series what is left of the name without the time and the replicate marks
     */
    record Choice(int sample, SampleName name, Figure figure, String series) {
        String key() {
            return series.toLowerCase(Locale.ROOT);
        }

        String digits() {
            return name.tokens().get(figure.at()).text();
        }

        /** The lone letter that is joined to the front of the number, or empty. */
        String letter() {
            String word =
                    figure.at() == 0 ? "" : name.tokens().get(figure.at() - 1).lower();
            return word.length() == 1
                            && Character.isLetter(word.charAt(0))
                            && name.tokens().get(figure.at()).before().isEmpty()
                    ? word
                    : "";
        }

        /** The word that is joined to the end of the number, unless it starts another. */
        String suffix() {
            List<Token> rest =
                    name.tokens().subList(figure.at() + 1, name.tokens().size());
            boolean isSuffix = !rest.isEmpty()
                    && rest.getFirst().before().matches("°?")
                    && (rest.size() == 1 || !rest.get(1).before().isEmpty());
            return isSuffix ? rest.getFirst().text() : "";
        }

        /** Whether the name says nothing but the number and perhaps a replicate. */
        boolean isBare() {
            return series.isEmpty() && figure.at() == 0;
        }
    }

    /** The choices of the names that have one, and whether some name has two that are equally good. */
    record Result(List<Choice> choices, boolean isTied) {}

    /** The numbers at one place in all the names that are built alike. */
    private record Column(List<String> numbers, int distinct) {}

    private record Merit(boolean isMarked, boolean makesSeries, Role role, int distinct) {}

    private static final Comparator<Merit> KIND = Comparator.comparing(Merit::isMarked)
            .thenComparing(Merit::makesSeries)
            .thenComparing(merit -> merit.isMarked || !merit.makesSeries ? merit.role : Role.UNMARKED);
    private static final Pattern LETTERED_REPLICATE = Pattern.compile("rep[a-l]");
    private static final int LOWEST_ID = 1000;
    private static final int MOST_STEPS_PER_GAP = 10;

    private final List<SampleName> names;
    private final Map<String, List<SampleName>> alike;
    private final Map<String, Column> columns = new HashMap<>();
    private final boolean lastNumbersCount;
    private final boolean lettersCount;

    private TimeFigures(List<SampleName> names) {
        this.names = names;
        alike = names.stream().collect(Collectors.groupingBy(SampleName::skeleton));
        Set<Double> lastNumbers = new HashSet<>();
        Set<String> letters = new HashSet<>();
        for (SampleName name : names) {
            Figure last = name.trailingFigure();
            if (last != null && last.role() == Role.UNMARKED) {
                lastNumbers.add(last.value().doubleValue());
            }
            IntStream.range(0, name.tokens().size())
                    .filter(i -> isLetterAfterNumber(name, i))
                    .forEach(i -> letters.add(name.tokens().get(i).lower()));
        }
        lastNumbersCount = lastNumbers.stream().allMatch(n -> n == Math.rint(n) && n <= 2 * lastNumbers.size() + 1);
        lettersCount = letters.contains("a") && letters.stream().allMatch(letter -> letter.matches("[a-l]"));
    }

    static Result choose(List<SampleName> names) {
        return new TimeFigures(names).choose();
    }

    private Result choose() {
        List<List<Choice>> options =
                IntStream.range(0, names.size()).mapToObj(this::options).toList();
        if (options.stream().allMatch(choices -> choices.size() < 2)) {
            return new Result(options.stream().flatMap(List::stream).toList(), false);
        }
        Map<String, List<Choice>> peers =
                options.stream().flatMap(List::stream).collect(Collectors.groupingBy(TimeFigures::place));
        Map<String, Merit> merits = new HashMap<>();
        Function<Choice, Merit> merit =
                choice -> merits.computeIfAbsent(place(choice), place -> merit(peers.getOrDefault(place, List.of())));
        List<Choice> chosen = new ArrayList<>();
        boolean isTied = false;
        for (List<Choice> choices : options) {
            if (choices.size() == 1) {
                chosen.add(choices.getFirst());
            } else if (choices.size() > 1) {
                // Among equals, the later number is the time: names go from the general to the particular.
                List<Choice> ranked = choices.reversed().stream()
                        .sorted(Comparator.comparing(
                                merit, KIND.thenComparingInt(Merit::distinct).reversed()))
                        .toList();
                Merit best = merit.apply(ranked.get(0));
                chosen.add(ranked.get(0));
                isTied |= best.makesSeries && KIND.compare(best, merit.apply(ranked.get(1))) == 0;
            }
        }
        return new Result(chosen, isTied);
    }

    /** Choices are compared with those that leave the same rest, and take the same place among the numbers. */
    private static String place(Choice choice) {
        long earlier = choice.name.figures().stream()
                .filter(figure -> figure.canBeTime() && figure.at() < choice.figure.at())
                .count();
        return earlier + " " + choice.key();
    }

    private static Merit merit(List<Choice> choices) {
        List<Double> values = choices.stream()
                .map(choice -> seconds(choice.figure).doubleValue())
                .distinct()
                .toList();
        Role role = choices.stream()
                .map(choice -> choice.figure.role())
                .max(Comparator.naturalOrder())
                .orElseThrow();
        return new Merit(
                role != Role.UNMARKED && values.size() > 1,
                values.size() >= Series.MIN_REPLICATED_TIMES && areTimes(choices, values),
                role,
                values.size());
    }

    private static BigDecimal seconds(Figure figure) {
        Unit unit = figure.unit();
        return unit == null ? figure.value() : unit.convert(figure.value(), Unit.SECONDS);
    }

    /** Whether the numbers of one series are times: a word or unit says so, or they are bare, or make a schedule. */
    static boolean areTimes(List<Choice> choices, Collection<Double> values) {
        double[] times = values.stream().mapToDouble(v -> v).distinct().sorted().toArray();
        // In cdc15.70 the point divides two numbers.
        boolean shareTheirWholePart =
                times[0] >= 2 && times.length > 2 && (long) times[0] == (long) times[times.length - 1];
        if (choices.stream().anyMatch(choice -> choice.figure.isMarked())) {
            return true;
        }
        if (times[0] > 0
                && choices.stream()
                        .allMatch(choice -> !choice.suffix().isEmpty()
                                && choice.suffix().equals(choices.getFirst().suffix()))) {
            // As in 25C or 8cell, a unit that is no time's.
            return false;
        }
        if (choices.stream().allMatch(Choice::isBare)) {
            return times[0] < LOWEST_ID || isSchedule(times);
        }
        return !shareTheirWholePart && isSchedule(times);
    }

    /** Sample numbers count up from 1 or more. Times start at 0, have fractions, go in larger steps, or spread out. */
    private static boolean isSchedule(double[] times) {
        if (times[0] <= 0 || Arrays.stream(times).anyMatch(time -> time != Math.rint(time))) {
            return true;
        }
        long[] gaps = IntStream.range(1, times.length)
                .mapToLong(t -> (long) (times[t] - times[t - 1]))
                .toArray();
        if (gaps.length < 2) {
            return false;
        }
        boolean spreadOut = times[0] <= 2 * gaps[0]
                && gaps[gaps.length - 1] >= 4 * gaps[0]
                && IntStream.range(1, gaps.length).allMatch(t -> gaps[t] >= gaps[t - 1])
                && gaps[gaps.length - 2] > 1;
        long step = Arrays.stream(gaps).reduce(0, TimeFigures::gcd);
        // Scattered ids have a small common step by chance.
        boolean isFilled = Arrays.stream(gaps).sum() <= MOST_STEPS_PER_GAP * step * gaps.length;
        return spreadOut || (step > 1 && (isFilled || step % 5 == 0));
    }

    private static long gcd(long a, long b) {
        return b == 0 ? a : gcd(b, a % b);
    }

    private List<Choice> options(int sample) {
        SampleName name = names.get(sample);
        return name.figures().stream()
                .filter(figure -> figure.canBeTime() && !isEcho(name, figure))
                .map(figure -> new Choice(sample, name, figure, rest(name, figure)))
                .toList();
    }

    private String rest(SampleName name, Figure time) {
        boolean[] isDropped = new boolean[name.tokens().size()];
        for (Figure figure : name.figures()) {
            if (figure.at() == time.at()
                    || figure.role() == Role.SERIAL
                    || isEcho(name, figure)
                    || numbersSamples(name, figure, time)) {
                Arrays.fill(isDropped, figure.first(), figure.last() + 1, true);
            }
        }
        StringBuilder rest = new StringBuilder();
        for (int i = 0; i < isDropped.length; i++) {
            Token token = name.tokens().get(i);
            boolean marksReplicate = LETTERED_REPLICATE.matcher(token.lower()).matches()
                    || (lettersCount && i > time.last() && isLetterAfterNumber(name, i));
            if (!isDropped[i] && !marksReplicate) {
                boolean isGlued = rest.isEmpty() || (token.before().isEmpty() && !isDropped[i - 1]);
                rest.append(isGlued ? "" : "_").append(token.text());
            }
        }
        return rest.toString();
    }

    /** The 2 of 6h_2, or a number that no two samples share beside a time that is marked as one. */
    private boolean numbersSamples(SampleName name, Figure figure, Figure time) {
        if (figure.role() == Role.UNMARKED
                && lastNumbersCount
                && figure.at() > time.at()
                && figure.equals(name.trailingFigure())
                && !name.tokens().get(figure.at()).before().isEmpty()) {
            return true;
        }
        return time.isMarked() && figure.canBeTime() && isUnique(name, figure.at());
    }

    private boolean isUnique(SampleName name, int at) {
        Column column = column(name, at);
        return column.numbers.size() > 1 && column.distinct == column.numbers.size();
    }

    /** A number that only says again what an earlier one said, as in the path wt_5/wt_5.bam. */
    private boolean isEcho(SampleName name, Figure figure) {
        Column column = column(name, figure.at());
        return column.distinct > 1
                && name.figures().stream()
                        .anyMatch(earlier -> earlier.at() < figure.at()
                                && earlier.canBeTime()
                                && column(name, earlier.at()).numbers.equals(column.numbers));
    }

    private Column column(SampleName name, int at) {
        return columns.computeIfAbsent(at + " " + name.skeleton(), _ -> {
            List<String> numbers = alike.getOrDefault(name.skeleton(), List.of()).stream()
                    .map(other -> other.tokens().get(at).text())
                    .toList();
            return new Column(numbers, new HashSet<>(numbers).size());
        });
    }

    /** A lone letter that follows the first number, and is neither a unit nor the start of another figure. */
    private static boolean isLetterAfterNumber(SampleName name, int i) {
        Token token = name.tokens().get(i);
        return token.text().length() == 1
                && !token.isNumber()
                && name.figures().stream().anyMatch(figure -> figure.at() < i)
                && name.figures().stream()
                        .noneMatch(figure -> (figure.first() <= i && i <= figure.last())
                                || (figure.at() == i + 1
                                        && name.tokens().get(i + 1).before().isEmpty()));
    }
}
