package org.kmrank.text;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** Pieces of the sentences that users read. */
public final class Words {
    private static final int LONGEST_LIST = 8;
    private static final int LONGEST_TEXT = 60;

    private Words() {}

    /** A user's text, short and harmless on a terminal. */
    public static String excerpt(String text) {
        return TextCells.oneLine(shortened(text, LONGEST_TEXT));
    }

    public static String shortened(String text, int length) {
        return text.length() > length ? text.substring(0, length) + "..." : text;
    }

    public static String quote(String text) {
        return "'" + excerpt(text) + "'";
    }

    /** The first few items, and how many follow. */
    public static String list(List<String> items) {
        String first = items.stream().limit(LONGEST_LIST).map(Words::excerpt).collect(Collectors.joining(", "));
        return items.size() > LONGEST_LIST ? first + " and " + (items.size() - LONGEST_LIST) + " more" : first;
    }

    public static String count(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    public static String number(double value) {
        BigDecimal rounded = new BigDecimal(value, new MathContext(6)).stripTrailingZeros();
        return Math.abs(rounded.scale()) > 9 ? rounded.toString() : rounded.toPlainString();
    }

    public static String cause(IOException problem) {
        return switch (problem) {
            case NoSuchFileException _ -> "no such file";
            case AccessDeniedException _ -> "permission denied";
            case FileSystemException other -> Objects.requireNonNullElse(other.getReason(), "the system refused");
            default -> Objects.requireNonNullElse(problem.getMessage(), "it ends too early");
        };
    }
}
