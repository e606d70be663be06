package org.kmrank.compare;

import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.kmrank.data.InputException;
import org.kmrank.text.Words;

/** Which series the others are set against. It decides signs, and nothing else. */
public final class Reference {
    private static final Pattern CONTROL = Pattern.compile(
            "(?i)(?<!\\p{L})(control|ctrl|ctl|mock|wt|wild.?type|untreated|unstimulated|uninfected|resting|vehicle|dmso"
                    + "|pbs|sham|placebo|reference)(?!\\p{L})");

    private Reference() {}

    /** The only one that is named like a control; else the first. */
    public static String usual(List<String> series) {
        List<String> controls = series.stream().filter(CONTROL.asPredicate()).toList();
        return controls.size() == 1 ? controls.getFirst() : series.getFirst();
    }

    /** The one asked for; else the usual one. */
    static String among(List<String> series, @Nullable String asked) {
        if (series.size() < 2) {
            throw new InputException("compare needs two series or more, and the input was read as one; name them in the"
                    + " headers, as wt_0 and mut_0, or in a column of a sample sheet.");
        }
        if (asked == null) {
            return usual(series);
        }
        List<String> named = series.contains(asked)
                ? List.of(asked)
                : series.stream().filter(asked::equalsIgnoreCase).toList();
        if (named.size() != 1) {
            throw new InputException("--reference " + Words.quote(asked) + " is none of the series, which are "
                    + Words.list(series) + ".");
        }
        return named.getFirst();
    }
}
