package org.kmrank.data;

import java.util.List;
import org.kmrank.text.Words;

/**
 * One biological sample: a row of the table of samples.
 *
 * @param name as in the input; empty if it has none. Only a baseline that series share has one name in several
 * @param series the strain, condition or repeat; empty if the input has one unnamed series
 * @param subject the donor, animal or culture that was sampled repeatedly; empty if there is none
 * @param batches its batch under each column of batches
 */
public record Sample(String name, double time, String series, String subject, List<String> batches) {
    public Sample {
        // Adding zero turns -0.0 into 0.0, which are one time.
        time += 0.0;
        batches = List.copyOf(batches);
    }

    /** A sample of which only the time is known. */
    public static Sample at(double time) {
        return new Sample("", time, "", "", List.of());
    }

    /** As users know it. */
    public String label() {
        return name.isEmpty() ? "time " + Words.number(time) : name;
    }

    public Sample withTime(double other) {
        return new Sample(name, other, series, subject, batches);
    }

    public Sample withSeries(String other) {
        return new Sample(name, time, other, subject, batches);
    }
}
