package org.kmrank.io.design;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.kmrank.data.Series;
import org.kmrank.io.design.TimeFigures.Choice;

/**
 * What the .1 of X0.1 means. R and pandas rename a repeated 0 to 0.1, 0.2 and so on, and people number replicates that
 * way too.
 *
 * @param copies the highest suffix that may number a copy
 */
record Renaming(Verdict verdict, int copies) {
    enum Verdict {
        FRACTIONS,
        REPLICATES,
        UNCLEAR
    }

    private static final Pattern POINTED = Pattern.compile("(\\d{1,9})\\.(\\d+)");
    private static final Set<String> QUARTERS = Set.of("25", "5", "75");
    private static final int ALL_TENTHS = 9;

    static Renaming of(List<Choice> choices) {
        Set<String> suffixes = new HashSet<>();
        choices.forEach(choice -> suffixes.add(suffix(choice)));
        int copies = 0;
        while (suffixes.contains(Integer.toString(copies + 1))) {
            copies++;
        }
        Renaming fractions = new Renaming(Verdict.FRACTIONS, 0);
        Renaming replicates = new Renaming(Verdict.REPLICATES, copies);
        TreeSet<Long> wholes = new TreeSet<>();
        Set<Long> repeated = new HashSet<>();
        Set<String> otherFractions = new HashSet<>();
        for (Choice choice : choices) {
            long whole = choice.figure().value().longValue();
            wholes.add(whole);
            if (replicates.isCopy(choice)) {
                repeated.add(whole);
            } else if (!suffix(choice).isEmpty()) {
                otherFractions.add(suffix(choice));
            }
        }
        if (repeated.isEmpty()
                || !QUARTERS.containsAll(otherFractions)
                || (copies >= ALL_TENTHS && wholes.last() - wholes.first() < wholes.size())) {
            return fractions;
        }
        if (repeated.size() > 2 && 2 * repeated.size() >= wholes.size()) {
            return replicates;
        }
        boolean nothingSuggestsR = choices.stream().allMatch(Choice::isBare) || !otherFractions.isEmpty();
        return wholes.size() < Series.MIN_TIMES || (repeated.size() == 1 && nothingSuggestsR)
                ? fractions
                : new Renaming(Verdict.UNCLEAR, copies);
    }

    boolean isCopy(Choice choice) {
        String suffix = suffix(choice);
        return !suffix.isEmpty()
                && suffix.length() <= 2
                && suffix.charAt(0) != '0'
                && Integer.parseInt(suffix) <= copies;
    }

    /** The digits after the point. A number that a unit follows was not renamed, as the suffix would come last. */
    private static String suffix(Choice choice) {
        Matcher pointed = POINTED.matcher(choice.digits());
        return choice.figure().last() == choice.figure().at() && pointed.matches() ? pointed.group(2) : "";
    }
}
