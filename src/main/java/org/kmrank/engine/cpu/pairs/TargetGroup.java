package org.kmrank.engine.cpu.pairs;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.kmrank.engine.PairScan;

/**
 * Targets that are scanned in the same way. Those that lack the same samples, as after a failed array, are as good as
 * complete once the source lacks them too, and then cost a third as much.
 *
 * @param lacking the samples that they all lack; empty for mixed targets
 * @param areAlike whether none lacks any other
 */
record TargetGroup(BitSet lacking, boolean areAlike, List<TargetBlock> panels) {
    /** For fewer targets, working out each source's gains would take longer than it saves. */
    private static final int FEWEST_ALIKE = 48;

    static List<TargetGroup> of(PairScan scan) {
        Map<BitSet, List<Integer>> byLack = new LinkedHashMap<>();
        for (int target = 0; target < scan.targetCount(); target++) {
            byLack.computeIfAbsent(lacking(scan, target), _ -> new ArrayList<>())
                    .add(target);
        }
        List<TargetGroup> groups = new ArrayList<>();
        List<Integer> mixed = new ArrayList<>();
        byLack.forEach((lacking, targets) -> {
            if (lacking.isEmpty() || targets.size() >= FEWEST_ALIKE) {
                groups.add(new TargetGroup(lacking, true, TargetBlock.pack(scan, targets, false)));
            } else {
                mixed.addAll(targets);
            }
        });
        if (!mixed.isEmpty()) {
            groups.add(new TargetGroup(new BitSet(), false, TargetBlock.pack(scan, mixed, true)));
        }
        return groups;
    }

    private static BitSet lacking(PairScan scan, int target) {
        BitSet lacking = new BitSet();
        for (int s = 0; s < scan.sampleCount(); s++) {
            if (Double.isNaN(scan.targets()[target * scan.sampleCount() + s])) {
                lacking.set(s);
            }
        }
        return lacking;
    }
}
