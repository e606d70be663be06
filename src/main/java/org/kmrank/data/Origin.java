package org.kmrank.data;

/**
 * What is known of the table behind an experiment. A text is empty if it is not known.
 *
 * @param file as the user gave it
 * @param unusedSamples the table's samples that are in no series, by the user's choice or for lack of a time
 * @param timeUnit as it would follow a number
 */
public record Origin(String file, int unusedSamples, String timeUnit) {
    public static final Origin UNKNOWN = new Origin("", 0, "");
}
