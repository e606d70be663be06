package org.kmrank.io.design;

import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Pattern;
import org.kmrank.text.Words;

/** What the label of a sheet's column says that it holds. The last word decides, so mouse_strain is no mouse. */
enum ColumnKind {
    TECHNICAL_REPLICATE("tech(nical)? ?rep(l|licates?)?"),
    /** Numbers the samples of each time afresh, so is no subject. */
    REPLICATE("(bio(logical)?)?rep(l|lica|licates?)?"),
    SUBJECT("subj(ect)?|donor|patient|individual|participant|volunteer|person|animal|mouse|rat|pig|"
            + "culture|flask|vessel|(bio)?reactor|fermenter"),
    BATCH("batch"),
    LIBRARY("(bio)?sample|library|specimen"),
    RUN("lane|run|flow ?cell"),
    /** No subject has two of these. */
    INBORN("genotype|strain|sex|gender|species"),
    BOOKKEEPING("plate|well|date|files?|fastq|strandedness|rin|notes?|comments?"),
    OTHER(".*");

    private static final Pattern TIME = Pattern.compile("(.* )?(time(point)?s?|t|tp|zt|ct|age|sec(ond)?s?|"
            + "min(ute)?s?|h|h(ou)?rs?|hp[if]|days?|dp[ifa]|weeks?|months?)( .*)?|time.*");

    private final Pattern labels;

    ColumnKind(String lastWords) {
        labels = Pattern.compile("(.* )?(" + lastWords + ")( ?(id|no|nr|num|number|name|code|label|accession|ch))*");
    }

    static ColumnKind of(String label) {
        String words = words(label);
        return Arrays.stream(values())
                .filter(kind -> kind.labels.matcher(words).matches())
                .findFirst()
                .orElseThrow();
    }

    static boolean mayHoldTimes(String label) {
        return TIME.matcher(words(label)).matches();
    }

    /** Whether samples that differ in such a column may be different conditions. */
    boolean mayNameSeries() {
        return this == OTHER || this == INBORN || this == LIBRARY;
    }

    /** Sampling_Time and samplingTime are both "sampling time". */
    static String words(String label) {
        return Words.excerpt(label)
                .replaceAll("(?<=[a-z])(?=[A-Z])|\\P{L}+", " ")
                .strip()
                .toLowerCase(Locale.ROOT);
    }
}
