package org.kmrank.io.table;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The cells of one line, trimmed. They share one array, so that a number never has to become a string. */
public final class Row {
    private final long line;
    private final char[] chars;
    private final int[] ends;

    private Row(long line, char[] chars, int[] ends) {
        this.line = line;
        this.chars = chars;
        this.ends = ends;
    }

    /** Counted from 1. */
    public long line() {
        return line;
    }

    public int size() {
        return ends.length;
    }

    /** The size without the empty cells at the end. */
    public int extent() {
        int extent = ends.length;
        while (extent > 0 && isEmpty(extent - 1)) {
            extent--;
        }
        return extent;
    }

    /** The number of cells that are not empty. */
    public int filled() {
        int filled = 0;
        for (int cell = 0; cell < ends.length; cell++) {
            filled += isEmpty(cell) ? 0 : 1;
        }
        return filled;
    }

    public boolean isEmpty(int cell) {
        return length(cell) == 0;
    }

    public boolean isComment() {
        return !isEmpty(0) && chars[0] == '#';
    }

    /** Empty past the end of the row. */
    public String text(int cell) {
        return isEmpty(cell) ? "" : new String(chars, start(cell), length(cell));
    }

    public List<String> texts() {
        return IntStream.range(0, extent()).mapToObj(this::text).toList();
    }

    char[] chars() {
        return chars;
    }

    int start(int cell) {
        return cell == 0 ? 0 : ends[cell - 1];
    }

    int length(int cell) {
        return cell < ends.length ? ends[cell] - start(cell) : 0;
    }

    /** Collects cells, and can be used again for the next row. */
    static final class Builder {
        private static final char NO_BREAK_SPACE = 0xA0;
        private static final char BYTE_ORDER_MARK = 0xFEFF;

        private char[] chars = new char[1024];
        private int[] ends = new int[64];
        private int length;
        private int size;

        void add(char[] text, int offset, int count) {
            int from = offset;
            int to = offset + count;
            while (from < to && isSpace(text[from])) {
                from++;
            }
            while (from < to && isSpace(text[to - 1])) {
                to--;
            }
            if (length + to - from > chars.length) {
                chars = Arrays.copyOf(chars, 2 * (length + to - from));
            }
            if (size == ends.length) {
                ends = Arrays.copyOf(ends, 2 * size);
            }
            System.arraycopy(text, from, chars, length, to - from);
            length += to - from;
            ends[size++] = length;
        }

        int size() {
            return size;
        }

        Row take(long line) {
            Row row = new Row(line, Arrays.copyOf(chars, length), Arrays.copyOf(ends, size));
            length = 0;
            size = 0;
            return row;
        }

        private static boolean isSpace(char c) {
            return (c <= ' ' || c >= NO_BREAK_SPACE)
                    && (Character.isWhitespace(c) || c == NO_BREAK_SPACE || c == BYTE_ORDER_MARK);
        }
    }
}
