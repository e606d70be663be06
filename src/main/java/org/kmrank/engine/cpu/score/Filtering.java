package org.kmrank.engine.cpu.score;

import static org.kmrank.engine.cpu.simd.GeneColumns.WIDTH;

import org.kmrank.engine.cpu.score.PackedModel.Family;
import org.kmrank.engine.cpu.simd.GeneColumns;
import org.kmrank.engine.cpu.simd.GeneColumns.Row;

/** Takes sum_i f_i terms_i off a figure, under every component and for a block's worth of columns. */
final class Filtering {
    /** Room for the terms of the family at hand, a row for each of its vectors. */
    final GeneColumns terms;
    /** A row for each component. */
    final GeneColumns left;

    private final GeneColumns ofLevels;

    Filtering(PackedModel packed) {
        terms = Projections.buffer(packed.mostVectors() + 1);
        left = Projections.buffer(packed.components());
        ofLevels = Projections.buffer(packed.mostLevels());
    }

    /** A noise starts from the figure under white noise, and a kernel from what its noise left. */
    void subtract(Family family, Row white, int columns) {
        Row before = family.isNoise() ? white : left.row(family.noise());
        System.arraycopy(before.data(), before.at(), terms.data, terms.index(family.rank(), 0), WIDTH);
        terms.resized(family.rank() + 1, columns).project(family.lessFilters(), ofLevels);
        System.arraycopy(
                ofLevels.data, ofLevels.index(0, 0), left.data, left.index(family.first(), 0), family.levels() * WIDTH);
    }
}
