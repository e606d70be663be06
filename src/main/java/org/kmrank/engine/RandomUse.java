package org.kmrank.engine;

import java.util.SplittableRandom;

/** The uses of randomness in a ranking, each with streams of its own. */
public enum RandomUse {
    SPLIT(1),
    START(2),
    HANKEL_NOISE(3),
    WHOLE_FIT(5),
    FOLDS(6);

    private final int key;

    RandomUse(int key) {
        this.key = key;
    }

    public long seed(long seed, long... place) {
        return Seeds.derive(Seeds.derive(seed, key), place);
    }

    public SplittableRandom random(long seed, long... place) {
        return new SplittableRandom(seed(seed, place));
    }
}
