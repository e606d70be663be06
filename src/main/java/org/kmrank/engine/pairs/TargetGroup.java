package org.kmrank.engine.pairs;

import java.util.BitSet;

/**
 * Targets that are screened in the same way. Those that lack the same samples, as after a failed array, are as good as
 * complete once the source lacks them too, and then share its {@link Gains}. Mixed targets need a whole filter each.
 *
 * @param lacking the samples that they all lack; empty for mixed targets
 * @param areAlike whether none lacks any other
 * @param rows of the targets in the scan
 * @param values panel after panel, each with a row for each sample; 0 for missing cells and past the last target
 * @param seen laid out alike, 1 for each cell that is there; empty if the targets are alike
 */
public record TargetGroup(BitSet lacking, boolean areAlike, int[] rows, float[] values, float[] seen) {}
