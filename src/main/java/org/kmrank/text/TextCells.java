package org.kmrank.text;

/** Keeps a user's text as text in a result table. */
public final class TextCells {
    private TextCells() {}

    /** The text on one line, behind an apostrophe if it could start a formula, and quoted if it holds a quote. */
    public static String protect(String text) {
        String line = oneLine(text);
        String guarded = startsFormula(line) ? "'" + line : line;
        return guarded.indexOf('"') < 0 ? guarded : '"' + guarded.replace("\"", "\"\"") + '"';
    }

    /** Takes off the apostrophe that {@link #protect} put on. */
    public static String unguard(String cell) {
        return cell.startsWith("'") && startsFormula(cell) ? cell.substring(1) : cell;
    }

    /** The text with a space for each tab, line break or other control character. */
    public static String oneLine(String text) {
        String line = text;
        for (int i = 0; i < text.length(); i++) {
            if (Character.isISOControl(text.charAt(i))) {
                line = line.replace(text.charAt(i), ' ');
            }
        }
        return line;
    }

    // Looking past apostrophes guards '=x as well, so that unguarding gives every text back.
    private static boolean startsFormula(String text) {
        int first = 0;
        while (first < text.length() && (text.charAt(first) == '\'' || text.charAt(first) == ' ')) {
            first++;
        }
        return first < text.length() && "=+-@".indexOf(text.charAt(first)) >= 0;
    }
}
