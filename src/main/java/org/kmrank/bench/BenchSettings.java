package org.kmrank.bench;

import java.util.List;
import java.util.Set;
import org.kmrank.data.InputException;
import org.kmrank.engine.Seeds;

/**
 * What to time, and for how long. The processor's peak is always timed, as the rest is held against it.
 *
 * @param rounds how often each figure is taken
 * @param seconds the least that a round lasts; the warm-up grows with it, and 0 times single cold batches
 */
public record BenchSettings(List<Shape> shapes, Set<Work> works, int rounds, double seconds, long seed) {
    private static final int MAX_ROUNDS = 100;
    private static final int MAX_SECONDS = 10;

    public static final BenchSettings DEFAULT =
            new BenchSettings(Shape.STANDARD, Set.of(Work.values()), 5, 0.08, Seeds.DEFAULT);

    public BenchSettings {
        shapes = shapes.stream().distinct().toList();
        works = Set.copyOf(works);
        if (rounds < 1 || rounds > MAX_ROUNDS) {
            throw new InputException("--rounds must be from 1 to " + MAX_ROUNDS + ", not " + rounds + ".");
        }
        if (!(seconds >= 0 && seconds <= MAX_SECONDS)) {
            throw new InputException("--seconds must be from 0 to " + MAX_SECONDS + ", not " + seconds + ".");
        }
    }
}
