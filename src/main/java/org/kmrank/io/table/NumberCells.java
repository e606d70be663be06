package org.kmrank.io.table;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.kmrank.data.InputException;
import org.kmrank.text.Words;

/** Reads the numbers of one table, which must agree on their decimal mark. */
public final class NumberCells {
    private static final Set<String> MISSING = Set.of("", "na", "nan", "-nan", "null", "#n/a", "n/a", "<na>", "#nv");
    private static final Pattern NUMBER = Pattern.compile("[-+−]?(\\d+[.,]?\\d*+|[.,]\\d++)([eE][-+−]?\\d++)?");
    private static final Pattern GROUPED =
            Pattern.compile("[-+]?[1-9]\\d{0,2}([.,' \u00a0\u202f]\\d{3}){1,6}([.,]\\d+)?");
    private static final Pattern INFINITE = Pattern.compile("(?i)[-+]?inf(inity)?");
    private static final int LONGEST_NUMBER = 400;
    private static final double[] POWERS_OF_TEN = {
        1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15
    };

    /** The first cell with a mark, and whether some cell has shown that the mark cannot be grouping thousands. */
    private static final class Mark {
        @Nullable
        Row row;

        int cell;
        boolean isDecimal;
    }

    private final Rows rows;
    private final Mark point = new Mark();
    private final Mark comma = new Mark();
    /** Whole numbers of several digits, as counts under a thousand would be beside grouped ones. */
    private boolean hasWholeNumbers;

    private final char[] scratch = new char[LONGEST_NUMBER];

    public NumberCells(Rows rows) {
        this.rows = rows;
    }

    public static boolean isMissing(String text) {
        return MISSING.contains(text.toLowerCase(Locale.ROOT));
    }

    public static boolean isNumber(String text) {
        return text.length() <= LONGEST_NUMBER && NUMBER.matcher(text).matches();
    }

    /** The value of a text for which {@link #isNumber} holds. */
    public static double valueOf(String text) {
        return JavaDoubleParser.parseDouble(text.replace(',', '.').replace('−', '-'));
    }

    static long countIn(Row row) {
        return row.texts().stream().filter(NumberCells::isNumber).count();
    }

    void read(Row row, int[] cells, double[] values) {
        for (int i = 0; i < cells.length; i++) {
            double value = readShort(row, cells[i]);
            values[i] = Double.isNaN(value) ? read(row, cells[i]) : value;
        }
    }

    /**
     * Most cells are a few digits and perhaps a point. The digits and the power of ten are then both exact doubles, so
     * one division rounds correctly, in a third of the general parser's time. NaN for any other cell.
     */
    private double readShort(Row row, int cell) {
        int length = row.length(cell);
        if (length == 0 || length >= POWERS_OF_TEN.length) {
            return Double.NaN;
        }
        char[] chars = row.chars();
        int start = row.start(cell);
        int first = chars[start] == '-' ? start + 1 : start;
        int end = start + length;
        int pointAt = -1;
        long digits = 0;
        for (int i = first; i < end; i++) {
            if (isDigit(chars[i])) {
                digits = 10 * digits + (chars[i] - '0');
            } else if (chars[i] == '.' && pointAt < 0 && i > first && point.isDecimal) {
                pointAt = i;
            } else {
                return Double.NaN;
            }
        }
        if (first == end) {
            return Double.NaN;
        }
        hasWholeNumbers |= pointAt < 0 && end - first > 1;
        double size = digits / POWERS_OF_TEN[pointAt < 0 ? 0 : end - 1 - pointAt];
        return first == start ? size : -size;
    }

    /** The value of a cell; NaN if it is missing. */
    public double read(Row row, int cell) {
        int length = row.length(cell);
        if (length == 0) {
            return Double.NaN;
        }
        char[] chars = row.chars();
        int start = row.start(cell);
        // The parser would also take Java's 1d, 1f, NaN and control characters at either end.
        if (!isDigit(chars[start + length - 1]) || chars[start] < '+' || length > LONGEST_NUMBER) {
            return readOdd(row, cell);
        }
        try {
            double value = point.isDecimal
                    ? JavaDoubleParser.parseDouble(chars, start, length)
                    : readWatchingMarks(row, cell, start, length);
            return Double.isInfinite(value) ? readOdd(row, cell) : value;
        } catch (NumberFormatException _) {
            return readOdd(row, cell);
        }
    }

    /** Refuses a table in which 1,234 or 1.234 could mean two things, and tells whether it has decimal commas. */
    public boolean finish() {
        Row withComma = comma.row;
        Row withPoint = point.row;
        if (withComma != null && !comma.isDecimal && (hasWholeNumbers || !rows.hasSemicolons())) {
            throw ambiguous(withComma, comma.cell);
        }
        if (withPoint != null && !point.isDecimal && hasWholeNumbers && !rows.isWorkbook()) {
            throw ambiguous(withPoint, point.cell);
        }
        return withComma != null;
    }

    private double readWatchingMarks(Row row, int cell, int start, int length) {
        char[] chars = row.chars();
        int at = 0;
        while (at < length && chars[start + at] != '.' && chars[start + at] != ',') {
            at++;
        }
        if (at == length) {
            hasWholeNumbers |= length > 2;
            return JavaDoubleParser.parseDouble(chars, start, length);
        }
        System.arraycopy(chars, start, scratch, 0, length);
        scratch[at] = '.';
        double value = JavaDoubleParser.parseDouble(scratch, 0, length);
        note(chars[start + at] == ',' ? comma : point, row, cell);
        return value;
    }

    private double readOdd(Row row, int cell) {
        String text = row.text(cell);
        if (isMissing(text)) {
            return Double.NaN;
        }
        if (!isNumber(text) || Double.isInfinite(valueOf(text))) {
            throw rows.problem(row, cell, Words.quote(text) + " " + fault(text));
        }
        if (text.contains(",") || text.contains(".")) {
            note(text.contains(",") ? comma : point, row, cell);
        }
        return valueOf(text);
    }

    private static String fault(String text) {
        if (isNumber(text)) {
            return "is too large a number";
        }
        if (INFINITE.matcher(text).matches()) {
            return "is no measurement; if it is the logarithm of zero, give the values before the logarithm, "
                    + "or write NA";
        }
        return GROUPED.matcher(text).matches()
                ? "has thousands separators; save the numbers without them"
                : "is not a number; write NA for a missing value";
    }

    private void note(Mark mark, Row row, int cell) {
        if (mark.row == null) {
            Mark other = mark == point ? comma : point;
            Row earlier = other.row;
            if (earlier != null) {
                throw rows.problem(
                        row,
                        cell,
                        Words.quote(row.text(cell)) + " and " + Words.quote(earlier.text(other.cell)) + " on line "
                                + earlier.line() + " mix points and commas; save the numbers with one decimal mark "
                                + "and no thousands separators");
            }
            mark.row = row;
            mark.cell = cell;
        }
        mark.isDecimal = mark.isDecimal || !couldGroupThousands(row, cell);
    }

    /** One to three digits, the first not zero, then the mark and three digits. */
    private static boolean couldGroupThousands(Row row, int cell) {
        char[] chars = row.chars();
        int first = row.start(cell) + (isDigit(chars[row.start(cell)]) ? 0 : 1);
        int mark = row.start(cell) + row.length(cell) - 4;
        return mark > first && mark <= first + 3 && chars[first] != '0' && (chars[mark] == '.' || chars[mark] == ',');
    }

    private InputException ambiguous(Row row, int cell) {
        return rows.problem(
                row,
                cell,
                Words.quote(row.text(cell)) + " may have a decimal mark or a thousands separator; save the numbers "
                        + "without thousands separators, or with four decimals");
    }

    private static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }
}
