package org.kmrank.bench;

import java.util.List;
import java.util.function.Consumer;
import org.kmrank.connect.PlainScan;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.PairScan;
import org.kmrank.engine.PairScanner;
import org.kmrank.engine.PairScanner.Hit;

/** A scan of pairs. A task is one source against all genes. */
final class PairLoad implements Load {
    private static final int CHECKED_SOURCES = 2;

    /** Few pairs reach this, as when a scan is under way and keeps only its best. */
    private static final double FLOOR = 25;

    /** The largest batch of a real scan. */
    private static final int MOST_PAIRS = 1 << 22;

    private final Shape shape;
    private final PairScan scan;
    private final List<Hit> expected;

    PairLoad(Shape shape, TimeCourse course) {
        this.shape = shape;
        PlainScan plain = new PlainScan(course);
        scan = plain.scan();
        expected = plain.hits(CHECKED_SOURCES);
    }

    @Override
    public Work work() {
        return Work.PAIRS;
    }

    @Override
    public Shape shape() {
        return shape;
    }

    @Override
    public long countOfATask() {
        return shape.genes();
    }

    /** For a complete pair, each sample takes a product and a sum, and then five operations for each drift. */
    @Override
    public double flopsOfOne() {
        return shape.times() * (2 + 5.0 * scan.drifts().length);
    }

    @Override
    public int mostTasks(Target target) {
        return MOST_PAIRS / Math.max(shape.genes(), shape.times());
    }

    @Override
    public double check(Target target) {
        try (PairScanner scanner = target.backend().load(scan)) {
            List<Hit> hits = scanner.scan(sources(CHECKED_SOURCES), Double.NEGATIVE_INFINITY);
            return compare(hits, expected, target.backend().description());
        }
    }

    @Override
    public void withBatch(Target target, int tasks, Consumer<Runnable> user) {
        String device = target.backend().description();
        double[] sources = sources(tasks);
        List<Hit> high = expected.stream()
                .filter(hit -> hit.source() == 0 && hit.statistic() >= FLOOR)
                .toList();
        try (PairScanner scanner = target.backend().load(scan)) {
            user.accept(() -> compare(
                    scanner.scan(sources, FLOOR).stream()
                            .takeWhile(hit -> hit.source() == 0)
                            .toList(),
                    high,
                    device));
        }
    }

    private static double compare(List<Hit> actual, List<Hit> expected, String device) {
        WrongAnswerException.unless(
                actual.size() == expected.size(),
                device,
                "a scan gave " + actual.size() + " pairs, not " + expected.size());
        double error = 0;
        for (int i = 0; i < expected.size(); i++) {
            Hit hit = actual.get(i);
            Hit plain = expected.get(i);
            WrongAnswerException.unless(
                    hit.source() == plain.source() && hit.target() == plain.target(),
                    device,
                    "a scan gave other pairs");
            error = Math.max(
                    error,
                    WrongAnswerException.unlessClose(hit.statistic(), plain.statistic(), device, "a pair's statistic"));
        }
        return error;
    }

    /** The genes in turn, and from the first again if there are too few. */
    private double[] sources(int count) {
        double[] genes = scan.targets();
        double[] sources = new double[count * shape.times()];
        for (int at = 0; at < sources.length; at += genes.length) {
            System.arraycopy(genes, 0, sources, at, Math.min(genes.length, sources.length - at));
        }
        return sources;
    }
}
