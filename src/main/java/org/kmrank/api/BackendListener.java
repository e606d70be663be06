package org.kmrank.api;

import org.kmrank.data.Remark;

/** Hears where each call of an {@link Analyser} runs, on the thread that made the call. */
public interface BackendListener {
    BackendListener NONE = new BackendListener() {};

    /** A back end is about to be chosen, for roughly so many floating-point operations. */
    default void starting(double flops) {}

    /** The work starts on this back end. If that is a card which then fails, it starts again on the processor. */
    default void running(String description) {}

    /** A card failed under {@link BackendChoice#AUTO}, and the processor has done the work. */
    default void fellBack(Remark warning) {}
}
