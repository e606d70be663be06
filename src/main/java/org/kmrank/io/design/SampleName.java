package org.kmrank.io.design;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.kmrank.io.table.NumberCells;

/**
 * A sample's name as words and numbers, with what the words next to each number say about it.
 *
 * @param skeleton the words, with # for each number
 */
record SampleName(String text, List<Token> tokens, List<Figure> figures, String skeleton) {
    /** A word or a number, and the punctuation before it. */
    record Token(String before, String text) {
        boolean isNumber() {
            return !Character.isLetter(text.codePointAt(0));
        }

        String lower() {
            return text.toLowerCase(Locale.ROOT);
        }
    }

    /** In rising order of how plainly the number is a time. */
    enum Role {
        /** An accession, or the number of a sample or replicate: no time, and no part of a series' name. */
        SERIAL,
        /** A dose or temperature: no time, but part of a series' name. */
        AMOUNT,
        UNMARKED,
        AFTER_TIME_WORD,
        WITH_UNIT
    }

    /** A number, at a token, which together with its words takes up the tokens from first to last. */
    record Figure(
            int at,
            int first,
            int last,
            Role role,
            BigDecimal value,
            @Nullable Unit unit) {
        boolean isMarked() {
            return role == Role.AFTER_TIME_WORD || role == Role.WITH_UNIT;
        }

        boolean canBeTime() {
            return isMarked() || role == Role.UNMARKED;
        }
    }

    /**
     * What only the other names of the file can tell.
     *
     * @param stems the words that stand directly before a digit: beside t10, the hyphen of t-10 is a minus
     * @param hasLetteredReplicates whether numbers are followed by a, b and c, so that a d is not days
     */
    private record Habits(Set<String> stems, boolean hasLetteredReplicates) {}

    private static final int LONGEST_NAME = 500;
    private static final int MOST_TOKENS = 100;
    private static final Pattern TOKEN =
            Pattern.compile("\\p{L}+|(?<![^ _-])\\.\\d+|\\d+(:\\d\\d:\\d\\d|[.,:]\\d+|p\\d+(?!\\p{L}{4}))?");
    private static final Pattern PRIME = Pattern.compile("(?<=\\d)['’′](?![\\p{L}\\d'’′])");
    private static final Pattern UNIT_AND_LETTER =
            Pattern.compile("(?i)(?<=\\d)(min|hr?|[hd]p[if]|d)([a-l])(?![\\p{L}\\d])");
    private static final Pattern MINUS = Pattern.compile("[-−]");
    private static final Pattern MINUS_AFTER_PUNCTUATION = Pattern.compile(".*[^-][-−]");
    private static final Set<String> TIME_WORDS = words("t tp time timepoint point");
    /** These also tell series apart: light-dark cycles from constant darkness. */
    private static final Set<String> CLOCK_WORDS = words("zt ct");

    private static final Set<String> LEADING_UNITS =
            words("d day days h hr hour hours min minute minutes w wk week month");
    private static final Set<String> SERIAL_WORDS = words("r rep repl replicate replica bio biorep techrep br tr s "
            + "sample samp smp lib library array chip slide run lane l v col column well barcode bc id mouse animal gsm srr "
            + "err drr srx erx drx srs ers samn samd samea");
    /** A sequencer adds these to whatever the sample was called. */
    private static final Set<String> SEQUENCER_WORDS = words("s l");

    private static final Set<String> AMOUNT_WORDS = words("dose conc temp");
    private static final Set<String> AMOUNT_UNITS = words("pm nm um µm μm mm ng ug µg μg mg ml ul gy deg");

    /** The last number that no sequencer added, such as the 2 of 6h_2_S14, if another comes before it. */
    @Nullable
    Figure trailingFigure() {
        List<Figure> own = figures.stream()
                .filter(figure -> figure.role != Role.SERIAL
                        || !SEQUENCER_WORDS.contains(tokens.get(figure.first).lower()))
                .toList();
        return own.size() > 1 ? own.getLast() : null;
    }

    /** What is left of the text without its first number, that number's sign and words, and spaces. */
    String unread() {
        if (figures.isEmpty()) {
            return text;
        }
        Figure figure = figures.getFirst();
        StringBuilder unread = new StringBuilder();
        int end = 0;
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            end += token.before.length() + token.text.length();
            unread.append(
                    i == figure.at
                            ? token.before.replaceFirst(figure.value.signum() < 0 ? "[-−.]$" : "\\+$", "")
                            : token.before);
            unread.append(i < figure.first || i > figure.last ? token.lower() : "");
        }
        return unread.append(text.substring(end).replaceFirst("^\\.$", ""))
                .toString()
                .replaceAll("[\\s_]", "");
    }

    static List<SampleName> parse(List<String> names) {
        List<String> texts = withUnitsFreed(names);
        List<List<Token>> split = texts.stream().map(SampleName::tokens).toList();
        Habits habits = habits(split);
        return IntStream.range(0, texts.size())
                .mapToObj(i -> new SampleName(
                        texts.get(i), split.get(i), figures(split.get(i), habits), skeleton(split.get(i))))
                .toList();
    }

    /** Spells out the minutes of 15', and parts the unit of 6hA from its replicate's letter if there is a 6hB too. */
    private static List<String> withUnitsFreed(List<String> names) {
        Set<String> letters = names.stream()
                .flatMap(name -> UNIT_AND_LETTER.matcher(name).results())
                .map(match -> match.group(2).toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
        boolean areLettered = letters.containsAll(List.of("a", "b"));
        return names.stream()
                .map(name -> name.startsWith("'") ? name : PRIME.matcher(name).replaceAll("min"))
                .map(name -> areLettered ? UNIT_AND_LETTER.matcher(name).replaceAll("$1_$2") : name)
                .toList();
    }

    private static String skeleton(List<Token> tokens) {
        return tokens.stream()
                .map(token -> token.isNumber() ? "#" : token.lower())
                .collect(Collectors.joining(" "));
    }

    private static Set<String> words(String list) {
        return Set.of(list.split(" "));
    }

    private static List<Token> tokens(String name) {
        if (NumberCells.isNumber(name) && Double.isFinite(NumberCells.valueOf(name))) {
            return List.of(new Token("", name));
        }
        List<Token> tokens = new ArrayList<>();
        Matcher token = TOKEN.matcher(name).region(0, Math.min(name.length(), LONGEST_NAME));
        for (int end = 0; tokens.size() < MOST_TOKENS && token.find(); end = token.end()) {
            tokens.add(new Token(name.substring(end, token.start()), token.group()));
        }
        return tokens;
    }

    private static Habits habits(List<List<Token>> names) {
        Set<String> stems = new HashSet<>();
        Set<String> afterNumbers = new HashSet<>();
        for (List<Token> tokens : names) {
            for (int i = 1; i < tokens.size(); i++) {
                if (tokens.get(i).isNumber() && tokens.get(i).before.isEmpty()) {
                    stems.add(tokens.get(i - 1).lower());
                } else if (tokens.get(i - 1).isNumber()) {
                    afterNumbers.add(tokens.get(i).lower());
                }
            }
        }
        return new Habits(stems, afterNumbers.containsAll(List.of("a", "b", "c")));
    }

    private static List<Figure> figures(List<Token> tokens, Habits habits) {
        List<Figure> figures = new ArrayList<>();
        int free = 0;
        for (int at = 0; at < tokens.size(); at++) {
            if (at >= free && tokens.get(at).isNumber()) {
                Figure figure =
                        figure(tokens, at, at > free ? tokens.get(at - 1).lower() : "", habits);
                figures.add(figure);
                free = figure.last + 1;
            }
        }
        return figures;
    }

    /** The word before the number is empty if there is none, or an earlier number has taken it. */
    private static Figure figure(List<Token> tokens, int at, String word, Habits habits) {
        Token number = tokens.get(at);
        BigDecimal value = value(number.text);
        if ((at == 0 ? MINUS : MINUS_AFTER_PUNCTUATION).matcher(number.before).matches()
                || isGluedMinus(number, word, habits)) {
            value = value.negate();
        }
        // R puts an X before a name that starts with a digit.
        boolean ownsWord = TIME_WORDS.contains(word) || LEADING_UNITS.contains(word) || (word.equals("x") && at == 1);
        int first = ownsWord ? at - 1 : at;
        Unit unit = unitAfter(tokens, at, habits);
        if (SERIAL_WORDS.contains(word) && (unit == null || number.before.isEmpty())) {
            return new Figure(at, at - 1, at, Role.SERIAL, value, null);
        }
        if (unit == Unit.HOURS && isMinutesOfHour(tokens, at + 2, habits)) {
            BigDecimal minutes = unit.convert(value, Unit.MINUTES).add(value(tokens.get(at + 2).text));
            int last = unitAfter(tokens, at + 2, habits) == null ? at + 2 : at + 3;
            return new Figure(at, first, last, Role.WITH_UNIT, minutes, Unit.MINUTES);
        }
        if (unit != null) {
            boolean hasOtherUnit = LEADING_UNITS.contains(word) && Unit.spelled(word) != unit;
            return new Figure(at, hasOtherUnit ? at : first, at + 1, Role.WITH_UNIT, value, unit);
        }
        if (LEADING_UNITS.contains(word)) {
            return new Figure(at, first, at, Role.WITH_UNIT, value, Unit.spelled(word));
        }
        if (AMOUNT_WORDS.contains(word)
                || (at + 1 < tokens.size()
                        && AMOUNT_UNITS.contains(tokens.get(at + 1).lower()))) {
            return new Figure(at, at, at, Role.AMOUNT, value, null);
        }
        boolean isMarked = TIME_WORDS.contains(word) || CLOCK_WORDS.contains(word) || number.text.contains(":");
        return new Figure(at, first, at, isMarked ? Role.AFTER_TIME_WORD : Role.UNMARKED, value, null);
    }

    private static boolean isGluedMinus(Token number, String word, Habits habits) {
        return habits.stems.contains(word) && (number.before.equals("-") || (number.before + word).equals(".x"));
    }

    /** The 30 of 1h30 or of 1h 30min. */
    private static boolean isMinutesOfHour(List<Token> tokens, int at, Habits habits) {
        if (at >= tokens.size() || !tokens.get(at).text.matches("[0-5]\\d")) {
            return false;
        }
        Unit unit = unitAfter(tokens, at, habits);
        return unit == Unit.MINUTES
                || unit == Unit.M
                || (unit == null && tokens.get(at).before.isEmpty());
    }

    private static @Nullable Unit unitAfter(List<Token> tokens, int at, Habits habits) {
        if (at + 1 == tokens.size()) {
            return null;
        }
        Token word = tokens.get(at + 1);
        boolean leadsNextNumber = !word.before.isEmpty()
                && at + 2 < tokens.size()
                && tokens.get(at + 2).isNumber()
                && (tokens.get(at + 2).before.isEmpty() || word.lower().matches("day|week|month"));
        // A lone letter may be a sex or a replicate.
        boolean isOtherLetter = word.text.length() == 1
                && !word.lower().equals("h")
                && ((habits.hasLetteredReplicates && word.lower().equals("d"))
                        || !word.text.matches("[a-zDW]")
                        || !word.before.matches("[ .]?"));
        return leadsNextNumber || isOtherLetter ? null : Unit.spelled(word.lower());
    }

    /** Takes 0.5, 0,5, 0p5 and 0:30 alike. */
    private static BigDecimal value(String text) {
        double value = 0;
        for (String part : List.of(text.replace('p', '.').split(":", -1)).reversed()) {
            value = NumberCells.valueOf(part) + value / 60;
        }
        return BigDecimal.valueOf(Math.min(value, Double.MAX_VALUE));
    }
}
