package org.kmrank.simulate;

import org.kmrank.data.InputException;

/**
 * A second condition beside the control, in which most genes do just the same.
 *
 * @param differing how many genes do not; they are regulated ones, as far as those go
 * @param size the typical difference in units of a gene's noise: an offset itself, or a shape's deviation over the times
 */
public record Treatment(int differing, Difference difference, double size) {
    public enum Difference {
        /** A smooth rise, fall or pulse, from no difference at the first time. */
        SHAPE,
        /** The same at all times. */
        OFFSET
    }

    public Treatment {
        if (!(size > 0 && Double.isFinite(size))) {
            throw new InputException("--difference-size must be a number above 0, not " + size + ".");
        }
    }
}
