package org.kmrank.engine.cuda.pairs;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.kmrank.data.InputException;
import org.kmrank.engine.PairScan;
import org.kmrank.engine.PairScanner;
import org.kmrank.engine.cuda.runtime.DeviceArray;
import org.kmrank.engine.cuda.runtime.DeviceMemory;
import org.kmrank.engine.cuda.runtime.Gpu;
import org.kmrank.engine.cuda.runtime.Kernel;
import org.kmrank.engine.cuda.runtime.Program;
import org.kmrank.engine.cuda.runtime.Struct;

/** Keeps the targets of a pair scan on the card. Only the pairs that reach the floor come back. */
public final class CudaPairScanner implements PairScanner {
    public static final Program PROGRAM =
            new Program("pairs.cu", 128).with("MIN_SHARED", PairScan.MIN_SHARED).with("EXACT_FIT", PairScan.EXACT_FIT);

    /** A launch has room for all of its pairs to be hits, and this many keep a card busy for milliseconds. */
    private static final int PAIRS_PER_LAUNCH = 1 << 22;

    /** A card that drives a screen ends a kernel after a few seconds. The slowest takes this many in far less. */
    private static final long FILTER_STEPS_PER_LAUNCH = 1L << 32;

    private final Gpu gpu;
    private final PairScan scan;
    private final Kernel kernel;
    private final DeviceMemory memory;
    private final Struct targets;
    private final DeviceArray.Ints hitCount;
    private Room room;
    private boolean isClosed;

    /** The memory of a launch of up to so many sources. A hit is named by source times targets plus target. */
    private record Room(
            DeviceMemory scope,
            int sourceCount,
            DeviceArray.Doubles sources,
            DeviceArray.Ints pairs,
            DeviceArray.Doubles statistics) {}

    public CudaPairScanner(Gpu gpu, PairScan scan) {
        this.gpu = gpu;
        this.scan = scan;
        kernel = gpu.kernels.get(PROGRAM, "scanPairs");
        memory = gpu.memory();
        try {
            targets = Struct.of(
                    memory.doubles(bySample(scan)),
                    memory.doubles(scan.gaps()),
                    memory.doubles(scan.drifts()),
                    scan.targetCount(),
                    scan.sampleCount(),
                    scan.drifts().length);
            hitCount = memory.ints(1);
            room = roomForUpTo(1);
        } catch (RuntimeException problem) {
            memory.free();
            throw problem instanceof DeviceMemory.Exhausted ? noRoom() : problem;
        }
    }

    @Override
    public List<Hit> scan(double[] sources, double floor) {
        int width = scan.sampleCount();
        int count = scan.targetCount() == 0 ? 0 : sources.length / width;
        return gpu.run(() -> {
            if (isClosed) {
                throw new IllegalStateException("The pair scanner is closed.");
            }
            long pairs = Math.min(PAIRS_PER_LAUNCH, FILTER_STEPS_PER_LAUNCH / width / scan.drifts().length);
            int wanted = Math.min(count, Math.clamp(pairs / (scan.targetCount() + 1), 1, Kernel.MAX_ROWS));
            if (wanted > room.sourceCount) {
                Room larger = roomForUpTo(wanted);
                room.scope.close();
                room = larger;
            }
            List<Hit> hits = new ArrayList<>();
            for (int first = 0; first < count; first += room.sourceCount) {
                int end = Math.min(count, first + room.sourceCount);
                launch(Arrays.copyOfRange(sources, first * width, end * width), floor);
                collect(first, hits);
            }
            // Threads report in any order.
            hits.sort(Comparator.comparingInt(Hit::source).thenComparingInt(Hit::target));
            return hits;
        });
    }

    private void launch(double[] sources, double floor) {
        room.sources.write(sources);
        hitCount.clear();
        int samplesInRange =
                scan.samplesInRange(Arrays.stream(scan.drifts()).max().orElseThrow(), largestSquares(sources));
        kernel.launch(
                kernel.blocksFor(scan.targetCount()),
                sources.length / scan.sampleCount(),
                targets,
                room.sources,
                samplesInRange,
                floor,
                Struct.of(hitCount, room.pairs, room.statistics));
    }

    private void collect(int firstSource, List<Hit> hits) {
        int count = hitCount.read()[0];
        int[] pairs = room.pairs.slice(0, count).read();
        double[] statistics = room.statistics.slice(0, count).read();
        for (int i = 0; i < count; i++) {
            hits.add(
                    new Hit(firstSource + pairs[i] / scan.targetCount(), pairs[i] % scan.targetCount(), statistics[i]));
        }
    }

    private Room roomForUpTo(int mostSources) {
        for (int count = mostSources; count > 0; count /= 2) {
            DeviceMemory scope = gpu.memory();
            long pairs = (long) count * scan.targetCount();
            try {
                return new Room(
                        scope,
                        count,
                        scope.doubles((long) count * scan.sampleCount()),
                        scope.ints(pairs),
                        scope.doubles(pairs));
            } catch (DeviceMemory.Exhausted _) {
                scope.close();
            }
        }
        throw noRoom();
    }

    private double largestSquares(double[] sources) {
        double largest = 0;
        for (int from = 0; from < sources.length; from += scan.sampleCount()) {
            double squares = 0;
            for (int cell = from; cell < from + scan.sampleCount(); cell++) {
                squares += Double.isNaN(sources[cell]) ? 0 : sources[cell] * sources[cell];
            }
            largest = Math.max(largest, squares);
        }
        return largest;
    }

    /** The targets with a row for each sample, so that a warp reads neighbours. */
    private static double[] bySample(PairScan scan) {
        int width = scan.sampleCount();
        int count = scan.targetCount();
        double[] values = new double[width * count];
        for (int target = 0; target < count; target++) {
            for (int s = 0; s < width; s++) {
                values[s * count + target] = scan.targets()[target * width + s];
            }
        }
        return values;
    }

    private static InputException noRoom() {
        return new InputException(
                "The card has too little free memory for the genes of the scan; free some, or use --backend cpu.");
    }

    @Override
    public void close() {
        if (!isClosed) {
            isClosed = true;
            gpu.release(room.scope);
            gpu.release(memory);
        }
    }
}
