package org.kmrank.io;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.kmrank.compare.Comparison;
import org.kmrank.compare.GeneDifference;
import org.kmrank.rank.GeneScore;
import org.kmrank.rank.Ranking;
import org.kmrank.stats.Ranks;

/** A ranking in GSEA's RNK format: an id and a score on each line, best first, with no header. */
public final class RankedList {
    private RankedList() {}

    /** Leaves out the genes that were set aside. */
    public static Content of(Ranking ranking) {
        return of(ranking, row -> ranking.genes().get(row).score());
    }

    /** The same with the sign of each gene's change, so that those that go up come first and those that go down last. */
    public static Content signed(Ranking ranking) {
        return of(
                ranking,
                row -> Math.signum(ranking.effect(row).change())
                        * ranking.genes().get(row).score());
    }

    /** A comparison's scores, with the sign of each gene's largest difference. */
    public static Content signed(Comparison comparison) {
        List<GeneDifference> genes = comparison.genes();
        return of(
                genes.stream().map(GeneDifference::gene).toList(),
                row -> Math.signum(genes.get(row).difference()) * genes.get(row).score());
    }

    private static Content of(Ranking ranking, IntToDoubleFunction score) {
        return of(ranking.genes().stream().map(GeneScore::gene).toList(), score);
    }

    /** Takes the score of each of these genes, and leaves out those with NaN. */
    public static Content of(List<String> genes, IntToDoubleFunction score) {
        return out -> {
            double[] scores =
                    IntStream.range(0, genes.size()).mapToDouble(score).toArray();
            int[] order = Arrays.stream(Ranks.descending(scores))
                    .filter(row -> !Double.isNaN(scores[row]))
                    .toArray();
            List<String> ids =
                    plainIds(Arrays.stream(order).mapToObj(genes::get).toList());
            new Table(order.length)
                    .text("gene", ids::get)
                    // GSEA reads single precision.
                    .number("score", row -> Math.clamp(scores[order[row]], -Float.MAX_VALUE, Float.MAX_VALUE))
                    .withoutHeader()
                    .writeTo(out);
        };
    }

    /** An id that needs no change keeps its name, whatever the others become. */
    private static List<String> plainIds(List<String> ids) {
        Set<String> taken = new HashSet<>();
        List<String> plain = new ArrayList<>(ids);
        for (int row = 0; row < ids.size(); row++) {
            String stem = plain(ids.get(row));
            if (!stem.equals(ids.get(row))) {
                if (taken.isEmpty()) {
                    taken.addAll(ids);
                }
                String name = stem;
                for (int copy = 2; !taken.add(name); copy++) {
                    name = stem + ".dup" + copy;
                }
                plain.set(row, name);
            }
        }
        return plain;
    }

    /** Without what GSEA or R's read.table takes for a separator, a quote or a comment, or a spreadsheet for a formula. */
    private static String plain(String id) {
        String plain = id;
        for (int i = 0; i < id.length(); i++) {
            char c = id.charAt(i);
            if (Character.isSpaceChar(c) || Character.isISOControl(c) || c == '"' || c == '\'' || c == '#') {
                plain = plain.replace(c, '_');
            }
        }
        boolean isMisread =
                id.equals("NA") || id.equalsIgnoreCase("name") || (!id.isEmpty() && "=+-@".indexOf(id.charAt(0)) >= 0);
        return isMisread ? "_" + plain : plain;
    }
}
