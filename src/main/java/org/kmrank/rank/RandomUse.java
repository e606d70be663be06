package org.kmrank.rank;

import java.util.SplittableRandom;
import org.kmrank.engine.Seeds;

/** The uses of randomness in a ranking, each with streams of its own. */
enum RandomUse {
    SPLIT(1),
    START(2),
    HANKEL_NOISE(3),
    NULL_GENES(4),
    WHOLE_FIT(5);

    private final int key;

    RandomUse(int key) {
        this.key = key;
    }

    long seed(long seed, long... place) {
        return Seeds.derive(Seeds.derive(seed, key), place);
    }

    SplittableRandom random(long seed, long... place) {
        return new SplittableRandom(seed(seed, place));
    }
}
