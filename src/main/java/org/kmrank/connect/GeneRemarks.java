package org.kmrank.connect;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.kmrank.connect.ConnectSettings.Scaling;
import org.kmrank.data.Remark;
import org.kmrank.data.Remark.Level;
import org.kmrank.data.Series;
import org.kmrank.engine.PairScan;
import org.kmrank.text.Words;

/** What a user should know about how the genes were treated. */
final class GeneRemarks {
    private final Scaling scaling;
    private final List<Remark> remarks = new ArrayList<>();

    GeneRemarks(Scaling scaling) {
        this.scaling = scaling;
    }

    List<Remark> all() {
        return remarks;
    }

    void onUnknown(List<String> names) {
        onGenes(Level.WARNING, "", names, "the input lacks %s of the list");
    }

    void onLevels(Series series) {
        if (new GroupLevels(series.course().sampling()).degrees() > 0) {
            remarks.add(Remark.info("Took each subject's and batch's own level out of every gene.")
                    .about(series.name()));
        }
    }

    /** Takes the edges of one series. */
    void onPairs(List<Edge> edges) {
        Map<String, Profile> genes = new LinkedHashMap<>();
        for (Edge edge : edges) {
            genes.put(edge.link().source().gene(), edge.link().source());
            genes.put(edge.link().target().gene(), edge.link().target());
        }
        String series = edges.getFirst().link().series();
        onOutliers(series, genes.values());
        List<Edge> unfitted =
                edges.stream().filter(edge -> !edge.link().isFitted()).toList();
        if (!unfitted.isEmpty()) {
            remarks.add(Remark.warning(unfitted(unfitted)).about(series));
        }
    }

    void onScan(String series, List<Profile> genes, List<String> setAside, List<String> mostlyEqual) {
        onGenes(
                Level.OMISSION,
                series,
                setAside,
                "Left out %s set aside as constant, nearly empty or hardly expressed");
        onGenes(
                Level.OMISSION,
                series,
                mostlyEqual,
                "Left out %s with over half of the cells equal, in which outliers can't be told");
        onOutliers(series, genes);
    }

    static String unfitted(List<Edge> edges) {
        List<String> pairs = edges.stream()
                .map(edge -> edge.link().source().gene() + " to "
                        + edge.link().target().gene())
                .distinct()
                .toList();
        return "No link can be fitted for " + GeneFinder.list(pairs)
                + ": a gene is set aside as constant, nearly empty or hardly expressed, or the two share fewer than "
                + PairScan.MIN_SHARED + " samples.";
    }

    private void onOutliers(String series, Collection<Profile> genes) {
        if (scaling != Scaling.TAME_AND_STANDARDISE) {
            return;
        }
        int cells = genes.stream().mapToInt(Profile::tamedCells).sum();
        List<String> winsorised = genes.stream()
                .filter(gene -> gene.tamedCells() > 0)
                .map(Profile::gene)
                .toList();
        onGenes(
                Level.INFO,
                series,
                winsorised,
                "Winsorised " + Words.count(cells, "outlier")
                        + " (pulled in to 3 robust deviations, which --method paper skips) in %s");
    }

    private void onGenes(Level level, String series, List<String> genes, String format) {
        if (!genes.isEmpty()) {
            remarks.add(new Remark(
                            level,
                            format.formatted(Words.count(genes.size(), "gene")) + ": " + GeneFinder.list(genes) + ".")
                    .about(series));
        }
    }
}
