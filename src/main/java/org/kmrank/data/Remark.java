package org.kmrank.data;

import java.util.List;

/** Something that the user should know of how the data were read or treated. */
public record Remark(Level level, String text) {
    private static final String WARNING_LEAD = "Warning: ";

    public enum Level {
        INFO,
        /** Some of the input takes no part in the result. */
        OMISSION,
        WARNING
    }

    public static Remark info(String text) {
        return new Remark(Level.INFO, text);
    }

    public static Remark omission(String text) {
        return new Remark(Level.OMISSION, text);
    }

    /** The text follows "Warning: ", so starts in lower case. */
    public static Remark warning(String text) {
        return new Remark(Level.WARNING, text);
    }

    /** The same remark, as one about the named series; as it is, if the series has no name. */
    public Remark about(String series) {
        return series.isEmpty() ? this : new Remark(level, series + ": " + text);
    }

    public String sentence() {
        return level == Level.WARNING ? WARNING_LEAD + text : text;
    }

    static Remark ofSentence(String sentence) {
        return sentence.startsWith(WARNING_LEAD) ? warning(sentence.substring(WARNING_LEAD.length())) : info(sentence);
    }

    public static List<String> sentences(List<Remark> remarks) {
        return remarks.stream().map(Remark::sentence).toList();
    }
}
