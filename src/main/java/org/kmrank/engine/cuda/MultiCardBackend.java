package org.kmrank.engine.cuda;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.Backend;
import org.kmrank.engine.FitJob;
import org.kmrank.engine.FitSettings;
import org.kmrank.engine.GeneScorer;
import org.kmrank.engine.PairScan;
import org.kmrank.engine.PairScanner;
import org.kmrank.engine.Partition;
import org.kmrank.engine.ScoreTable;
import org.kmrank.engine.Workers;
import org.kmrank.engine.Workspace;
import org.kmrank.model.Fit;

/**
 * Several cards as one back end. Each holds all the data, and takes a stretch of every batch in proportion to its rated
 * speed. The shares do not depend on who finishes first, so a rerun gives the same bytes.
 */
final class MultiCardBackend implements Backend {
    /** One card's stretch of a batch. */
    private record Share(int card, int from, int to) {
        <T> List<T> of(List<T> batch) {
            return batch.subList(from, to);
        }
    }

    private final List<Backend> cards;
    private final double[] speeds;

    MultiCardBackend(List<Backend> cards, double[] speeds) {
        this.cards = cards;
        this.speeds = speeds;
    }

    @Override
    public String description() {
        return cards.stream().map(Backend::description).collect(Collectors.joining(" and "));
    }

    @Override
    public int fullBatch() {
        return cards.stream().mapToInt(Backend::fullBatch).sum();
    }

    @Override
    public Workspace load(TimeCourse course) {
        List<Workspace> parts = onEach(card -> card.load(course), Workspace::close);
        return new Workspace() {
            @Override
            public List<double[]> hankelValues(List<Partition> partitions, int lag) {
                return share(
                        partitions.size(),
                        p -> partitions.get(p).size(),
                        share -> parts.get(share.card).hankelValues(share.of(partitions), lag));
            }

            @Override
            public List<Fit> fit(List<FitJob> jobs, FitSettings settings) {
                return share(
                        jobs.size(),
                        j -> (double) jobs.get(j).partition().size()
                                * jobs.get(j).dimension(),
                        share -> parts.get(share.card).fit(share.of(jobs), settings));
            }

            @Override
            public void close() {
                closeAll(parts, Workspace::close);
            }
        };
    }

    @Override
    public GeneScorer load(ScoreTable table) {
        return cards.getFirst().load(table);
    }

    @Override
    public PairScanner load(PairScan scan) {
        List<PairScanner> parts = onEach(card -> card.load(scan), PairScanner::close);
        int width = scan.sampleCount();
        return new PairScanner() {
            @Override
            public List<Hit> scan(double[] sources, double floor) {
                return share(sources.length / width, _ -> 1, share -> {
                    double[] own = Arrays.copyOfRange(sources, share.from * width, share.to * width);
                    return parts.get(share.card).scan(own, floor).stream()
                            .map(hit -> new Hit(share.from + hit.source(), hit.target(), hit.statistic()))
                            .toList();
                });
            }

            @Override
            public void close() {
                closeAll(parts, PairScanner::close);
            }
        };
    }

    @Override
    public void close() {
        closeAll(cards, Backend::close);
    }

    /** Works on all cards at once, and joins their answers in the batch's order. */
    private <R> List<R> share(int count, IntToDoubleFunction cost, Function<Share, List<R>> work) {
        double costPerSpeed = IntStream.range(0, count).mapToDouble(cost).sum()
                / Arrays.stream(speeds).sum();
        List<Share> shares = new ArrayList<>();
        double credit = 0;
        for (int card = 0, to = 0; card < cards.size(); card++) {
            int from = to;
            credit += card == cards.size() - 1 ? Double.POSITIVE_INFINITY : speeds[card] * costPerSpeed;
            while (to < count && credit >= cost.applyAsDouble(to) / 2) {
                credit -= cost.applyAsDouble(to++);
            }
            shares.add(new Share(card, from, to));
        }
        return new Workers(cards.size())
                .map(shares, work).stream().flatMap(List::stream).toList();
    }

    private <T> List<T> onEach(Function<Backend, T> load, Consumer<T> close) {
        List<T> parts = new ArrayList<>();
        try {
            cards.forEach(card -> parts.add(load.apply(card)));
        } catch (RuntimeException problem) {
            closeAll(parts, close);
            throw problem;
        }
        return parts;
    }

    /** A fault of one card must not keep the others' memory. */
    private static <T> void closeAll(List<T> parts, Consumer<T> close) {
        if (!parts.isEmpty()) {
            try {
                close.accept(parts.getFirst());
            } finally {
                closeAll(parts.subList(1, parts.size()), close);
            }
        }
    }
}
