package org.kmrank.engine.pairs;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.kmrank.data.Tasks;
import org.kmrank.engine.PairScan;

/** The targets of a scan, as the screens and the exact score take them. */
public record Targets(PairScan scan, List<UnitGene> genes) {
    public static Targets of(PairScan scan, Tasks tasks) {
        BitSet none = new BitSet();
        UnitGene[] genes = new UnitGene[scan.targetCount()];
        tasks.forEachIndex(
                genes.length, row -> genes[row] = UnitGene.of(scan.targets(), row, scan.sampleCount(), none));
        return new Targets(scan, Arrays.asList(genes));
    }

    /**
     * Every target in one group.
     *
     * @param fewestAlike so many targets, or all, must lack the same samples to repay gains of their own
     * @param panel the targets that a screen takes side by side
     */
    public List<TargetGroup> groups(int fewestAlike, int panel) {
        Map<BitSet, List<Integer>> byLack = new LinkedHashMap<>();
        for (int target = 0; target < genes.size(); target++) {
            byLack.computeIfAbsent(genes.get(target).missing(), _ -> new ArrayList<>())
                    .add(target);
        }
        List<TargetGroup> groups = new ArrayList<>();
        List<Integer> mixed = new ArrayList<>();
        byLack.forEach((lacking, members) -> {
            if (members.size() >= Math.min(fewestAlike, genes.size())) {
                groups.add(pack(lacking, true, members, panel));
            } else {
                mixed.addAll(members);
            }
        });
        if (!mixed.isEmpty()) {
            groups.add(pack(new BitSet(), false, mixed, panel));
        }
        return groups;
    }

    private TargetGroup pack(BitSet lacking, boolean areAlike, List<Integer> members, int panel) {
        int samples = scan.sampleCount();
        int[] rows = new int[members.size()];
        float[] values = new float[Math.multiplyExact(Math.ceilDiv(rows.length, panel) * panel, samples)];
        float[] seen = new float[areAlike ? 0 : values.length];
        for (int i = 0; i < rows.length; i++) {
            rows[i] = members.get(i);
            UnitGene gene = genes.get(rows[i]);
            for (int s = 0, at = i / panel * panel * samples + i % panel; s < samples; s++, at += panel) {
                values[at] = (float) gene.values()[s];
                if (!areAlike && !gene.missing().get(s)) {
                    seen[at] = 1;
                }
            }
        }
        return new TargetGroup(lacking, areAlike, rows, values, seen);
    }
}
