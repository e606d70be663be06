package org.kmrank.connect;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.kmrank.connect.ConnectSettings.Scaling;
import org.kmrank.data.Series;
import org.kmrank.engine.Workers;
import org.kmrank.stats.Winsorising;

/** The genes of one series that take part in a scan. */
record SeriesScan(Series series, List<Profile> genes, ConnectSettings settings) {
    /** A gene that can't be winsorised is left out, as its few unequal cells would fill the top and drown the rest. */
    static SeriesScan of(Series series, int[] rows, ConnectSettings settings, GeneRemarks remarks, Workers workers) {
        List<Profile> profiles = Profile.of(series, rows, settings.scaling(), workers);
        boolean[] lacksSpread = new boolean[rows.length];
        if (settings.scaling() == Scaling.TAME_AND_STANDARDISE) {
            workers.forEachIndex(
                    rows.length,
                    i -> lacksSpread[i] =
                            Winsorising.lacksSpread(series.course().row(rows[i])));
        }
        List<Profile> genes = new ArrayList<>();
        List<String> setAside = new ArrayList<>();
        List<String> mostlyEqual = new ArrayList<>();
        for (int i = 0; i < rows.length; i++) {
            Profile gene = profiles.get(i);
            if (gene.isSetAside()) {
                setAside.add(gene.gene());
            } else if (lacksSpread[i]) {
                mostlyEqual.add(gene.gene());
            } else {
                genes.add(gene);
            }
        }
        remarks.onScan(series.name(), genes, setAside, mostlyEqual);
        return new SeriesScan(series, genes, settings);
    }

    long pairCount() {
        return (long) genes.size() * (genes.size() - 1);
    }

    /** All that the back end is asked for, the nulls included. */
    long pairsScanned() {
        return (long) genes.size() * genes.size()
                + ScanNull.Plan.of(genes.size()).pairsScanned();
    }

    /** The top pairs with their p, best first. */
    List<Edge> best(int top, Scanning scanning, Workers workers) {
        LinkFitter fitter = new LinkFitter(series, settings.drift());
        List<Link> best = BestPairs.find(fitter, genes, top, scanning, workers);
        double[] p = new ScanNull(fitter, genes, settings.seed(), scanning, workers).p(best);
        return IntStream.range(0, p.length)
                .mapToObj(i -> new Edge(best.get(i), p[i], Double.NaN))
                .toList();
    }
}
