package org.kmrank.connect;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.kmrank.engine.PairScanner.Hit;
import org.kmrank.engine.Workers;

/**
 * The pairs with the largest statistic, from a coarse scan and in bounded memory. The scan's statistic is a lower
 * bound, so a pair waits for its own fit until it is further behind than the scan can fall short.
 */
final class BestPairs {
    private static final int MOST_WAITING = 200_000;
    private static final int FITS_PER_TASK = 256;

    private record Refined(int source, int target, Link link) {
        double statistic() {
            return link.statistic();
        }
    }

    private final LinkFitter fitter;
    private final List<Profile> genes;
    private final int top;
    private final Workers workers;
    private final List<Hit> waiting = new ArrayList<>();
    private final List<Refined> best = new ArrayList<>();
    private double floor = Double.NEGATIVE_INFINITY;

    private BestPairs(LinkFitter fitter, List<Profile> genes, int top, Workers workers) {
        this.fitter = fitter;
        this.genes = genes;
        this.top = top;
        this.workers = workers;
    }

    /** Best first, and in the order of the genes among equals. */
    static List<Link> find(LinkFitter fitter, List<Profile> genes, int top, Scanning scanning, Workers workers) {
        BestPairs pairs = new BestPairs(fitter, genes, top, workers);
        double[] targets = Rows.join(genes.stream().map(Profile::normalised).toList());
        List<double[]> sources = genes.stream().map(fitter::asSource).toList();
        try (Scanning.Batches batches = scanning.start(fitter.coarseScan(targets), sources)) {
            while (batches.hasNext()) {
                pairs.take(batches.next(pairs.floor));
            }
        }
        pairs.refine();
        return pairs.best.stream().map(Refined::link).toList();
    }

    private void take(List<Hit> hits) {
        hits.stream().filter(hit -> hit.source() != hit.target()).forEach(waiting::add);
        raiseFloor();
        if (waiting.size() > MOST_WAITING) {
            refine();
        }
    }

    private void raiseFloor() {
        double[] bounds = DoubleStream.concat(
                        waiting.stream().mapToDouble(Hit::statistic),
                        best.stream().mapToDouble(Refined::statistic))
                .sorted()
                .toArray();
        if (bounds.length >= top && bounds[bounds.length - top] > fitter.lowestStatistic()) {
            floor = Math.max(floor, bounds[bounds.length - top] - LinkFitter.COARSE_SHORTFALL);
            waiting.removeIf(hit -> hit.statistic() < floor);
        }
    }

    /** Fits the most promising first, which raises the floor over many of the others. */
    private void refine() {
        waiting.sort(Comparator.comparingDouble(Hit::statistic).reversed());
        while (!waiting.isEmpty()) {
            List<Hit> next = waiting.subList(0, Math.min(waiting.size(), Math.clamp(2L * top, 2_000, MOST_WAITING)));
            List<List<Hit>> tasks = IntStream.iterate(0, from -> from < next.size(), from -> from + FITS_PER_TASK)
                    .mapToObj(from -> next.subList(from, Math.min(next.size(), from + FITS_PER_TASK)))
                    .toList();
            workers.map(tasks, task -> task.stream().map(this::fit).toList()).forEach(best::addAll);
            next.clear();
            best.removeIf(pair -> !pair.link.isFitted());
            best.sort(Comparator.comparingDouble(Refined::statistic)
                    .reversed()
                    .thenComparingInt(Refined::source)
                    .thenComparingInt(Refined::target));
            best.subList(Math.min(top, best.size()), best.size()).clear();
            raiseFloor();
        }
    }

    private Refined fit(Hit hit) {
        return new Refined(hit.source(), hit.target(), fitter.fit(genes.get(hit.source()), genes.get(hit.target())));
    }
}
