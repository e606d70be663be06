package org.kmrank.connect;

import java.util.List;
import org.kmrank.engine.Backend;
import org.kmrank.engine.Monitor;
import org.kmrank.engine.PairScan;
import org.kmrank.engine.PairScanner;
import org.kmrank.engine.PairScanner.Hit;

/** Sends the scans of one run to a back end, and tells what share of their pairs is done. */
final class Scanning {
    private static final int FIRST_PAIRS = 1 << 12;
    /** Bounds the memory even if every pair of a batch is a hit. */
    private static final int MAX_PAIRS = 1 << 22;

    private final Backend backend;
    private final long pairsInAll;
    private final Monitor monitor;
    private long pairsDone;

    Scanning(Backend backend, long pairsInAll, Monitor monitor) {
        this.backend = backend;
        this.pairsInAll = pairsInAll;
        this.monitor = monitor;
    }

    Backend backend() {
        return backend;
    }

    /** Counts pairs as scanned. */
    void advance(long pairs) {
        pairsDone += pairs;
        monitor.report("scanning", pairsDone, pairsInAll);
    }

    Batches start(PairScan scan, List<double[]> sources) {
        return new Batches(backend.load(scan), scan.targetCount(), sources);
    }

    /** The sources of a scan, in batches that start small and double, so that the floor has risen before one is large. */
    final class Batches implements AutoCloseable {
        private final PairScanner scanner;
        private final int targets;
        private final List<double[]> sources;
        private int done;

        private Batches(PairScanner scanner, int targets, List<double[]> sources) {
            this.scanner = scanner;
            this.targets = targets;
            this.sources = sources;
        }

        boolean hasNext() {
            return done < sources.size();
        }

        /** The next batch's pairs that reach the floor. They name their source by its place in the whole list. */
        List<Hit> next(double floor) {
            int first = done;
            int size = Math.clamp(first, Math.ceilDiv(FIRST_PAIRS, targets), Math.ceilDiv(MAX_PAIRS, targets));
            done = Math.min(sources.size(), first + size);
            List<Hit> hits = scanner.scan(Rows.join(sources.subList(first, done)), floor);
            advance((long) (done - first) * targets);
            return hits.stream()
                    .map(hit -> new Hit(first + hit.source(), hit.target(), hit.statistic()))
                    .toList();
        }

        @Override
        public void close() {
            scanner.close();
        }
    }
}
