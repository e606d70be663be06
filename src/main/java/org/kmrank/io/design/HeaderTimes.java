package org.kmrank.io.design;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.kmrank.data.Remark;
import org.kmrank.data.Series;
import org.kmrank.io.design.Renaming.Verdict;
import org.kmrank.io.design.TimeFigures.Choice;
import org.kmrank.text.Words;

/**
 * The times and series that the names of the samples give.
 *
 * @param times each sample's time; NaN if its name gives none
 * @param series each sample's series; empty if it has no time, or there is one series
 * @param unit the unit of the times, if the names give one
 * @param doubt why the names cannot be relied on, if so
 */
record HeaderTimes(
        double[] times,
        List<String> series,
        @Nullable Unit unit,
        List<Remark> notes,
        @Nullable String doubt) {
    private static final Pattern DATE_OR_HOUR_OF_DAY = Pattern.compile("(?i)(?<!\\d)((19|20)\\d\\d([-/.]\\d\\d?){2}"
            + "|(\\d\\d?[-/.]){2}(19|20)\\d\\d|\\d\\d?/\\d\\d?/\\d\\d|\\d\\d? ?am(?!\\p{L}))(?!\\d)");
    /** A bound, a guess, a dash for a minus, or a fraction's sign: these change the number that they touch. */
    private static final Pattern UNREAD_SIGN = Pattern.compile("([<>≤≥≈]|(?<![^ _])[~–]) ?\\d|\\d[\\p{No}?]");

    private static final Pattern AVERAGE = Pattern.compile("(^|_)(mean|avg|average|(avg_)?signal)(?=_|$)");
    private static final Pattern UNCERTAINTY =
            Pattern.compile("(^|_)(sd|se|sem|std|stdev|stderr|(detection_)?p_?val(ue)?|padj|fdr)(?=_|$)");

    static HeaderTimes of(List<String> names) {
        return new Reading(names).read();
    }

    /** The time in each cell of a sheet's column, whatever else the cells say. */
    static HeaderTimes ofCells(List<String> cells) {
        return new Reading(cells).readCells();
    }

    private static final class Reading {
        private final List<String> names;
        private final double[] times;
        private final List<String> series;
        private final List<Remark> notes = new ArrayList<>();
        private final TimeFigures.Result figures;
        private final List<Choice> choices;
        private final @Nullable Unit unit;
        private @Nullable String doubt;

        Reading(List<String> names) {
            this.names = names;
            times = new double[names.size()];
            Arrays.fill(times, Double.NaN);
            series = new ArrayList<>(Collections.nCopies(names.size(), ""));
            figures = TimeFigures.choose(SampleName.parse(names));
            choices = figures.choices();
            unit = units(choices).stream().findFirst().orElse(null);
        }

        HeaderTimes readCells() {
            if (!choices.isEmpty()) {
                convert(choices, new Renaming(Verdict.FRACTIONS, 0));
            }
            checkCommas();
            checkPadding(choices);
            checkDates();
            return new HeaderTimes(times, series, unit, notes, doubt);
        }

        HeaderTimes read() {
            Renaming renaming = Renaming.of(choices);
            Map<String, List<Choice>> groups =
                    choices.stream().collect(Collectors.groupingBy(Choice::key, TreeMap::new, Collectors.toList()));
            groups.values().forEach(group -> convert(group, renaming));
            List<List<Choice>> timed = new ArrayList<>(groups.values().stream()
                    .filter(group -> !isUncertainty(group.getFirst().key(), groups.keySet()))
                    .filter(group -> TimeFigures.areTimes(group, distinctTimes(group)))
                    .toList());
            // A group with one time can only be a baseline.
            double start = timed.stream()
                    .flatMap(List::stream)
                    .mapToDouble(this::timeOf)
                    .min()
                    .orElse(0);
            timed.removeIf(group -> distinctTimes(group).size() == 1
                    && (timeOf(group.getFirst()) > start
                            || (start != 0 && !group.getFirst().figure().isMarked())));
            if (areTags(timed)) {
                timed.clear();
            }
            int numbered = 0;
            for (List<Choice> group : groups.values()) {
                if (!timed.contains(group)) {
                    boolean isUncertainty = isUncertainty(group.getFirst().key(), groups.keySet());
                    numbered += !isUncertainty && distinctTimes(group).size() >= Series.MIN_TIMES ? group.size() : 0;
                    group.forEach(choice -> times[choice.sample()] = Double.NaN);
                }
            }
            name(timed);
            int timedCount = timed.stream().mapToInt(List::size).sum();
            boolean hasCourse =
                    timed.stream().anyMatch(group -> distinctTimes(group).size() >= Series.MIN_REPLICATED_TIMES);
            if (timedCount <= numbered || (!hasCourse && 2 * timedCount < names.size())) {
                doubt = "the headers " + Words.list(untimed())
                        + " give no times, as a number needs a unit, a word such "
                        + "as T or day, or a plain schedule to be taken for one";
            } else if (figures.isTied()) {
                doubt = "two numbers in headers such as "
                        + Words.quote(names.get(timed.getFirst().getLast().sample())) + " could be the time";
            } else {
                checkCommas();
                explain(renaming);
                checkMidnight();
                checkSigns(timed.stream().flatMap(List::stream).toList());
                timed.forEach(this::checkPadding);
                checkLetters(timed.stream().flatMap(List::stream).toList());
            }
            checkDates();
            return new HeaderTimes(times, series, unit, notes, doubt);
        }

        /** wt_sd beside wt or wt_mean holds no expression; SD beside LD may be short days. */
        private static boolean isUncertainty(String key, Set<String> keys) {
            String measured = without(UNCERTAINTY, key);
            return !measured.equals(key)
                    && keys.stream().anyMatch(other -> without(AVERAGE, other).equals(measured));
        }

        private static String without(Pattern word, String key) {
            return word.matcher(key).replaceAll("").replaceFirst("^_", "");
        }

        /** 20:00, 00:00, 04:00 run on into the next day, and sorting them would put the night first. */
        private void checkMidnight() {
            double[] hours = choices.stream()
                    .mapToDouble(choice -> times[choice.sample()])
                    .toArray();
            long falls = IntStream.range(1, hours.length)
                    .filter(i -> hours[i] < hours[i - 1])
                    .count();
            if (choices.stream().allMatch(choice -> choice.digits().contains(":"))
                    && falls == 1
                    && hours[hours.length - 1] <= hours[0]) {
                doubt = "the headers from "
                        + Words.quote(names.get(choices.getFirst().sample()))
                        + " on look like times of day that pass midnight";
            }
        }

        /** A day of the month or an hour on the clock would pass for the time. */
        private void checkDates() {
            choices.stream()
                    .filter(choice ->
                            !choice.figure().isMarked() || choice.digits().contains(":"))
                    .map(choice -> names.get(choice.sample()))
                    .filter(name -> DATE_OR_HOUR_OF_DAY.matcher(name).find())
                    .findFirst()
                    .ifPresent(name ->
                            doubt = Words.quote(name) + " holds a date or a time of day, not the time since the start");
        }

        /** Those with digits, if any, as the others are more likely to be no samples. */
        private List<String> untimed() {
            List<String> untimed = IntStream.range(0, times.length)
                    .filter(i -> Double.isNaN(times[i]))
                    .mapToObj(names::get)
                    .toList();
            List<String> numbered =
                    untimed.stream().filter(name -> name.matches(".*\\d.*")).toList();
            return 2 * numbered.size() > untimed.size() ? numbered : untimed;
        }

        private double timeOf(Choice choice) {
            return times[choice.sample()];
        }

        /** Groups whose bare numbers run side by side from above zero, and never meet, hold the numbers of animals. */
        private boolean areTags(List<List<Choice>> groups) {
            List<List<Double>> numbers =
                    groups.stream().map(this::distinctTimes).toList();
            List<Double> all = numbers.stream().flatMap(List::stream).toList();
            return groups.size() > 1
                    && groups.stream()
                            .flatMap(List::stream)
                            .noneMatch(choice -> choice.figure().isMarked())
                    && Collections.min(all) > 0
                    && Set.copyOf(all).size() == all.size()
                    && numbers.stream().mapToDouble(Collections::min).max().orElseThrow()
                            < numbers.stream()
                                    .mapToDouble(Collections::max)
                                    .min()
                                    .orElseThrow();
        }

        /**
         * Where the letter before a time differs between names, it must name series that start together. Otherwise it is
         * part of the time, as in E13 and P2, or the numbers are replicates, as in C1 and H1.
         */
        private void checkLetters(List<Choice> timed) {
            Map<String, Choice> starts = new TreeMap<>();
            Set<Integer> places = timed.stream()
                    .filter(choice -> !choice.letter().isEmpty())
                    .map(choice -> choice.figure().at())
                    .collect(Collectors.toSet());
            for (Choice choice : choices) {
                choice.name().figures().stream()
                        .filter(figure -> figure.canBeTime() && places.contains(figure.at()))
                        .map(figure -> new Choice(choice.sample(), choice.name(), figure, ""))
                        .filter(lettered -> !lettered.letter().isEmpty())
                        .forEach(lettered -> starts.merge(
                                lettered.letter(),
                                lettered,
                                BinaryOperator.minBy(
                                        Comparator.comparing(one -> one.figure().value()))));
            }
            List<Choice> firsts = List.copyOf(starts.values());
            if (firsts.size() > 1
                    && firsts.stream().anyMatch(first -> !first.figure().isMarked())
                    && !firsts.stream().allMatch(first -> timeOf(first) == timeOf(firsts.getFirst()))) {
                doubt = "the letters before the numbers of "
                        + Words.list(firsts.stream()
                                .map(first -> names.get(first.sample()))
                                .toList()) + " differ, so these may be no times, or times on different scales";
            }
        }

        private void checkSigns(List<Choice> timed) {
            timed.stream()
                    .map(choice -> names.get(choice.sample()))
                    .filter(name -> UNREAD_SIGN.matcher(name).find())
                    .findFirst()
                    .ifPresent(
                            name -> doubt = "a sign beside the number in " + Words.quote(name) + " is not understood");
        }

        /** Beside 1h, 05h may be half an hour. */
        private void checkPadding(List<Choice> group) {
            if (group.stream().anyMatch(choice -> choice.digits().matches("[1-9]"))) {
                group.stream()
                        .filter(choice -> choice.digits().matches("0+[1-9]\\d*"))
                        .findFirst()
                        .ifPresent(padded -> doubt = Words.quote(names.get(padded.sample()))
                                + " has a leading zero that other times lack, so may mean "
                                + padded.figure().value().intValue() + " or 0."
                                + padded.digits().substring(1));
            }
        }

        private List<Double> distinctTimes(List<Choice> group) {
            return group.stream()
                    .map(choice -> times[choice.sample()])
                    .distinct()
                    .toList();
        }

        private static Set<Unit> units(List<Choice> choices) {
            Set<Unit> units = EnumSet.noneOf(Unit.class);
            for (Choice choice : choices) {
                Unit unit = choice.figure().unit();
                if (unit != null) {
                    units.add(unit);
                }
            }
            return units;
        }

        /** Puts the times of one series in the shortest unit of the file. */
        private void convert(List<Choice> group, Renaming renaming) {
            Set<Unit> units = units(group);
            for (Choice choice : group) {
                BigDecimal value = choice.figure().value();
                if (renaming.isCopy(choice)) {
                    value = value.setScale(0, RoundingMode.DOWN);
                }
                Unit own = choice.figure().unit();
                boolean mayBeMonths = own == Unit.M
                        && !units.contains(Unit.HOURS)
                        && units.stream().anyMatch(other -> other.compareTo(Unit.HOURS) > 0);
                if (mayBeMonths || (own == null && units.size() > 1 && value.signum() != 0)) {
                    doubt = "the unit of " + Words.quote(names.get(choice.sample())) + " is unclear";
                }
                Unit from = own != null ? own : units.stream().findFirst().orElse(null);
                double time = (from == null || unit == null ? value : from.convert(value, unit)).doubleValue();
                if (Double.isInfinite(time)) {
                    doubt = Words.quote(names.get(choice.sample())) + " is too large a time";
                }
                times[choice.sample()] = time;
            }
        }

        private void checkCommas() {
            List<Choice> withComma = choices.stream()
                    .filter(choice -> choice.digits().contains(","))
                    .toList();
            if (!withComma.isEmpty()
                    && choices.stream().anyMatch(choice -> choice.digits().matches("[1-9]\\d{0,2}\\.\\d{3}"))) {
                doubt = Words.quote(names.get(withComma.getFirst().sample()))
                        + " has a comma where other times have a point";
            } else if (!withComma.isEmpty()
                    && withComma.stream().allMatch(choice -> choice.digits().matches("[1-9]\\d{0,2},\\d{3}"))) {
                doubt = "the comma in "
                        + Words.quote(names.get(withComma.getFirst().sample()))
                        + " may be a decimal mark or a thousands separator";
            }
        }

        private void explain(Renaming renaming) {
            choices.stream().filter(renaming::isCopy).findFirst().ifPresent(copy -> {
                String header = Words.quote(names.get(copy.sample()));
                String time = Long.toString(copy.figure().value().longValue());
                if (renaming.verdict() == Verdict.REPLICATES) {
                    notes.add(Remark.info("Headers such as " + header + " were read as replicates of time " + time
                            + ", not as fractions."));
                    return;
                }
                String list = TimeList.format(times);
                doubt = header + " may be R's name for a second sample at time " + time + ", or the time "
                        + copy.digits()
                        + (list.isEmpty() ? "" : " (the first reading is --times " + list + ")");
            });
        }

        /** Series are named by what their samples' names have in common, less what all the series share. */
        private void name(List<List<Choice>> groups) {
            if (groups.size() < 2) {
                return;
            }
            List<List<String>> words = groups.stream()
                    .map(group -> group.stream()
                            .map(Choice::series)
                            .min(Comparator.naturalOrder())
                            .orElseThrow())
                    .map(name -> List.of(name.split("_")))
                    .toList();
            int lead = shared(words);
            int trail = shared(words.stream()
                    .map(list -> list.subList(lead, list.size()).reversed())
                    .toList());
            for (int i = 0; i < groups.size(); i++) {
                String name =
                        String.join("_", words.get(i).subList(lead, words.get(i).size() - trail));
                groups.get(i).forEach(choice -> series.set(choice.sample(), name.isEmpty() ? "unnamed" : name));
            }
        }

        /** How many leading words all lists share, leaving each at least one. */
        private static int shared(Collection<List<String>> lists) {
            for (int count = 0; ; count++) {
                int at = count;
                if (lists.stream().anyMatch(list -> list.size() <= at + 1)
                        || lists.stream().map(list -> list.get(at)).distinct().count() > 1) {
                    return count;
                }
            }
        }
    }
}
