package org.kmrank.engine.cuda.pairs;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.kmrank.data.InputException;
import org.kmrank.engine.PairScan;
import org.kmrank.engine.cuda.runtime.DeviceArray;
import org.kmrank.engine.cuda.runtime.DeviceMemory;
import org.kmrank.engine.cuda.runtime.Gpu;
import org.kmrank.engine.cuda.runtime.Kernel;
import org.kmrank.engine.cuda.runtime.Program;
import org.kmrank.engine.cuda.runtime.Struct;
import org.kmrank.engine.pairs.Margins;
import org.kmrank.engine.pairs.TargetGroup;
import org.kmrank.engine.pairs.UnitGene;

/** The targets of a pair scan on the card, with room for the sources and survivors of one launch. */
public final class CardScreen {
    /** The targets that a warp takes with shared gains. Of mixed ones it takes half as many. */
    static final int PANEL = 256;

    private static final int WARP = 32;
    private static final int TILE = 3;
    private static final int FLOATS_OF_A_STEP = 3 * TILE + 3;
    private static final int TERMS = 3;

    public static final Program PROGRAM = new Program("pairs.cu", 128)
            .with("PANEL", PANEL)
            .with("TILE", TILE)
            .with("LEAST_ERROR", (double) Margins.LEAST_ERROR)
            .with("LEAST_SQUARES", (double) Margins.LEAST_SQUARES);

    /** A launch has room for all of its pairs to survive. */
    private static final int PAIRS_PER_LAUNCH = 1 << 23;

    /** A card that drives a screen ends a kernel after a few seconds. The slowest takes this many in far less. */
    private static final long FILTER_STEPS_PER_LAUNCH = 1L << 34;

    private static final long MOST_FLOATS_OF_STEPS = 1 << 24;

    private record Group(TargetGroup targets, Struct onCard) {}

    /** Sources as the kernels take them, and the fewest samples that any of their filters may take without scaling. */
    private record Batch(int count, double[] values, double[] terms, int samplesInRange) {}

    private final Gpu gpu;
    private final PairScan scan;
    private final Margins margins;
    private final int tiles;
    private final int mostSources;
    private final DeviceMemory memory;
    private final Struct scanOnCard;
    private final List<Group> groups = new ArrayList<>();
    private final DeviceArray.Doubles values;
    private final DeviceArray.Doubles terms;
    private final DeviceArray.Floats steps;
    private final DeviceArray.Floats penalties;
    private final DeviceArray.Ints survivorCount;
    private final DeviceArray.Ints survivors;

    private CardScreen(Gpu gpu, DeviceMemory memory, PairScan scan, List<TargetGroup> targets, int mostSources) {
        this.gpu = gpu;
        this.memory = memory;
        this.scan = scan;
        this.mostSources = mostSources;
        margins = new Margins(scan);
        tiles = Math.ceilDiv(scan.drifts().length, TILE);
        long cells = (long) mostSources * scan.sampleCount();
        values = memory.doubles(cells);
        terms = memory.doubles((long) mostSources * TERMS);
        steps = memory.floats(cells * tiles * FLOATS_OF_A_STEP);
        penalties = memory.floats((long) mostSources * tiles * TILE);
        survivorCount = memory.ints(1);
        survivors = memory.ints((long) mostSources * scan.targetCount());
        scanOnCard = Struct.of(
                memory.doubles(scan.gaps()),
                memory.doubles(scan.drifts()),
                scan.sampleCount(),
                scan.drifts().length,
                tiles);
        for (TargetGroup group : targets) {
            Struct onCard = Struct.of(memory.floats(group.values()), memory.floats(group.seen()), group.rows().length);
            groups.add(new Group(group, onCard));
        }
    }

    /** Within a task of the card. A launch takes as many sources as the free memory allows. */
    static CardScreen open(Gpu gpu, PairScan scan, List<TargetGroup> targets) {
        int targetCount = Math.max(1, scan.targetCount());
        long stepsOfOne = (long) scan.sampleCount() * (scan.drifts().length + TILE);
        long pairs = Math.min(PAIRS_PER_LAUNCH, FILTER_STEPS_PER_LAUNCH / stepsOfOne);
        long wanted = Math.min(pairs / targetCount, MOST_FLOATS_OF_STEPS * TILE / FLOATS_OF_A_STEP / stepsOfOne);
        // A scan seldom has more sources than targets.
        for (int sources = Math.clamp(wanted, 1, targetCount); sources > 0; sources /= 2) {
            DeviceMemory memory = gpu.memory();
            try {
                return new CardScreen(gpu, memory, scan, targets, sources);
            } catch (DeviceMemory.Exhausted _) {
                memory.close();
            } catch (RuntimeException problem) {
                memory.free();
                throw problem;
            }
        }
        throw new InputException(
                "The card has too little free memory for the genes of the scan; free some, or use --backend cpu.");
    }

    int mostSources() {
        return mostSources;
    }

    /** For each of some rows of the sources, the targets with which it may reach the floor. */
    int[][] survivors(double[] sources, int from, int to, double floor) {
        int[][] bySource = new int[to - from][0];
        for (Group group : groups) {
            Batch batch = batch(sources, from, to, group.targets, floor);
            int[] pairs = gpu.run(() -> launch(batch, group, floor));
            // Threads report in any order.
            Arrays.sort(pairs);
            int[] rows = group.targets.rows();
            for (int source = 0, first = 0, end = 0; source < bySource.length; source++, first = end) {
                while (end < pairs.length && pairs[end] / rows.length == source) {
                    end++;
                }
                int known = bySource[source].length;
                bySource[source] = Arrays.copyOf(bySource[source], known + end - first);
                for (int i = first; i < end; i++) {
                    bySource[source][known + i - first] = rows[pairs[i] % rows.length];
                }
            }
        }
        return bySource;
    }

    private Batch batch(double[] sources, int from, int to, TargetGroup group, double floor) {
        int width = scan.sampleCount();
        double[] unit = new double[(to - from) * width];
        double[] ownTerms = new double[(to - from) * TERMS];
        double largestDrift = Arrays.stream(scan.drifts()).max().orElseThrow();
        int samplesInRange = width;
        for (int i = 0; i < to - from; i++) {
            UnitGene source = UnitGene.of(sources, from + i, width, group.lacking());
            for (int s = 0; s < width; s++) {
                unit[i * width + s] = source.missing().get(s) ? Double.NaN : source.values()[s];
            }
            ownTerms[i * TERMS] = source.squares();
            ownTerms[i * TERMS + 1] = margins.ofResiduals(source);
            ownTerms[i * TERMS + 2] = margins.shareAtFloor(source, floor);
            samplesInRange = Math.min(samplesInRange, margins.samplesInRange(source, largestDrift));
        }
        return new Batch(to - from, unit, ownTerms, samplesInRange);
    }

    private int[] launch(Batch batch, Group group, double floor) {
        values.write(batch.values);
        terms.write(batch.terms);
        survivorCount.clear();
        Struct sources = Struct.of(values, terms, steps, penalties, batch.count);
        Struct found = Struct.of(survivorCount, survivors);
        Kernel prepare = gpu.kernels.get(PROGRAM, "prepareSources");
        prepare.launch(prepare.blocksFor((long) batch.count * tiles * TILE), 1, scanOnCard, sources);
        int columns = prepare.blocksFor((long) batch.count * WARP);
        int targets = group.targets.rows().length;
        if (group.targets.areAlike()) {
            gpu.kernels
                    .get(PROGRAM, "screenAlike")
                    .launch(columns, Math.ceilDiv(targets, PANEL), scanOnCard, sources, group.onCard, found);
        } else {
            gpu.kernels
                    .get(PROGRAM, "screenMixed")
                    .launch(
                            columns,
                            Math.ceilDiv(targets, PANEL / 2),
                            scanOnCard,
                            sources,
                            group.onCard,
                            batch.samplesInRange,
                            (double) margins.roughFloor(floor),
                            found);
        }
        return survivors.slice(0, survivorCount.read()[0]).read();
    }

    void close() {
        gpu.release(memory);
    }
}
