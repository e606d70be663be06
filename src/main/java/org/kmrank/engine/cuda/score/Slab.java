package org.kmrank.engine.cuda.score;

import java.nio.DoubleBuffer;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.kmrank.engine.CourseModel;
import org.kmrank.engine.GeneSet;

/**
 * The genes that go through the card together: equal stretches of successive sets of a batch, all under one model and
 * all rotated or none. So the rounds of a null share their launches, and a genome is cut into many.
 *
 * @param first the place of its first gene among those of the whole batch
 */
record Slab(List<Stretch> stretches, int first) {
    /** Some successive genes of the set that has this index in its batch. */
    record Stretch(int index, GeneSet set, int from, int count) {}

    /** About 64 MiB. It does not follow the free memory, as a product's last bits may depend on its size. */
    private static final long MOST_DOUBLES = 1 << 23;

    /** Takes the doubles that the most demanding gene of a set needs. */
    static List<Slab> cut(List<GeneSet> sets, ToLongFunction<GeneSet> doublesOfAGene) {
        List<Slab> slabs = new ArrayList<>();
        int first = 0;
        for (int index = 0; index < sets.size(); index++) {
            GeneSet set = sets.get(index);
            int most = (int) Math.max(1, MOST_DOUBLES / doublesOfAGene.applyAsLong(set));
            for (int from = 0; from < set.rows().length; from += most) {
                Stretch stretch = new Stretch(index, set, from, Math.min(most, set.rows().length - from));
                if (slabs.isEmpty() || !slabs.getLast().takes(stretch, most)) {
                    slabs.add(new Slab(new ArrayList<>(), first));
                }
                slabs.getLast().stretches.add(stretch);
                first += stretch.count;
            }
        }
        return slabs;
    }

    @SuppressWarnings("ReferenceEquality") // A model's arrays have no other.
    private boolean takes(Stretch next, int most) {
        return next.set.model() == model()
                && (next.set.rotation() != null) == isRotated()
                && next.count == stretches.getFirst().count
                && genes() + next.count <= most;
    }

    CourseModel model() {
        return stretches.getFirst().set.model();
    }

    boolean isRotated() {
        return stretches.getFirst().set.rotation() != null;
    }

    int genes() {
        return stretches.size() * stretches.getFirst().count;
    }

    /** Its genes' rows of the table. */
    int[] rows() {
        IntBuffer rows = IntBuffer.allocate(genes());
        stretches.forEach(stretch -> rows.put(stretch.set.rows(), stretch.from, stretch.count));
        return rows.array();
    }

    /** A figure for each of its genes, from those of each whole set. */
    double[] of(Function<Stretch, double[]> ofSet) {
        DoubleBuffer figures = DoubleBuffer.allocate(genes());
        stretches.forEach(stretch -> figures.put(ofSet.apply(stretch), stretch.from, stretch.count));
        return figures.array();
    }
}
