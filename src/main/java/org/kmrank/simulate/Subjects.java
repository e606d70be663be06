package org.kmrank.simulate;

import org.kmrank.data.InputException;

/**
 * Donors, animals or cultures that are sampled repeatedly: the k-th replicate of every time comes from the k-th subject.
 * Their sizes are standard deviations, in units of a gene's noise.
 *
 * @param level of each subject's own level
 * @param course of each subject's own smooth course
 * @param arePaired whether the same subjects are in both conditions, and not each in one
 */
public record Subjects(double level, double course, boolean arePaired) {
    public Subjects {
        if (!(level >= 0 && course >= 0 && Double.isFinite(level + course))) {
            throw new InputException("--subject-level and --subject-course must be numbers from 0 up, not %s and %s."
                    .formatted(level, course));
        }
    }
}
