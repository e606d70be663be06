package org.kmrank.fit;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.stream.Collector;
import java.util.stream.IntStream;
import org.kmrank.data.Heap;
import org.kmrank.data.TimeCourse;
import org.kmrank.data.TimeGrid;
import org.kmrank.engine.Backend;
import org.kmrank.engine.FitJob;
import org.kmrank.engine.FitSettings;
import org.kmrank.engine.Monitor;
import org.kmrank.engine.Partition;
import org.kmrank.engine.Seeds;
import org.kmrank.engine.Workers;
import org.kmrank.engine.Workspace;
import org.kmrank.model.Fit;

/**
 * Turns what the methods want into batches for a back end. The time courses of one call share their sampling, and go to
 * the back end as one table, so that many small data sets fill a card as well as one large one.
 */
public record BatchFitter(Backend backend, Workers workers, Monitor monitor) {
    /** A long run is cut into about this many batches so that it can tell its progress, but none below a full one. */
    private static final int PROGRESS_STEPS = 20;

    public record HankelQuery(TimeCourse course, Partition genes, int lag) {}

    /** Successive restarts of one partition. */
    public record FitOrder(
            TimeCourse course, Partition genes, int dimension, int firstRestart, int restarts, long seed) {
        private long numbers() {
            return (genes.size() + course.timeCount() + 3L * dimension) * (dimension + 1) * restarts;
        }
    }

    public List<double[]> hankelValues(List<HankelQuery> queries) {
        if (queries.isEmpty()) {
            return List.of();
        }
        monitor.report("choosing dimensions", 0, 1);
        Stack stack = new Stack(queries.stream().map(HankelQuery::course).toList());
        double[][] values = new double[queries.size()][];
        try (Workspace workspace = backend.load(stack.whole)) {
            for (int lag :
                    queries.stream().mapToInt(HankelQuery::lag).distinct().toArray()) {
                int[] places = IntStream.range(0, values.length)
                        .filter(q -> queries.get(q).lag == lag)
                        .toArray();
                List<double[]> answers = workspace.hankelValues(
                        Arrays.stream(places)
                                .mapToObj(queries::get)
                                .map(query -> stack.place(query.course, query.genes))
                                .toList(),
                        lag);
                for (int i = 0; i < places.length; i++) {
                    values[places[i]] = answers.get(i);
                }
            }
        }
        return List.of(values);
    }

    /**
     * Runs all orders. Their fits would not fit in memory together, so only a digest of each order's is collected.
     *
     * @param digest takes an order's fits and its index, on any thread
     */
    public <D, A, R> R fit(
            String phase,
            List<FitOrder> orders,
            FitSettings settings,
            BiFunction<List<Fit>, Integer, D> digest,
            Collector<D, A, R> collector) {
        A digests = collector.supplier().get();
        long total = orders.stream().mapToLong(FitOrder::restarts).sum();
        long mostJobs = Math.max(backend.fullBatch(), total / PROGRESS_STEPS);
        monitor.report(phase, 0, total);
        Stack stack = new Stack(orders.stream().map(FitOrder::course).toList());
        try (Workspace workspace = backend.load(stack.whole)) {
            long done = 0;
            for (int from = 0, to = 0; from < orders.size(); from = to) {
                long jobs = 0;
                for (long numbers = 0; to < orders.size() && numbers < Heap.BATCH.doubles() && jobs < mostJobs; to++) {
                    numbers += orders.get(to).numbers();
                    jobs += orders.get(to).restarts;
                }
                int first = from;
                List<List<Fit>> fits = runBatch(workspace, stack, orders.subList(from, to), settings);
                workers.mapIndices(fits.size(), o -> digest.apply(fits.get(o), first + o))
                        .forEach(one -> collector.accumulator().accept(digests, one));
                done += jobs;
                monitor.report(phase, done, total);
            }
        }
        return collector.finisher().apply(digests);
    }

    private List<List<Fit>> runBatch(Workspace workspace, Stack stack, List<FitOrder> orders, FitSettings settings) {
        TimeGrid grid = TimeGrid.of(stack.whole.sampling());
        List<FitJob> jobs = new ArrayList<>();
        int[] firstJob = new int[orders.size() + 1];
        for (int o = 0; o < orders.size(); o++) {
            FitOrder order = orders.get(o);
            Partition genes = stack.place(order.course, order.genes);
            for (int restart = 0; restart < order.restarts; restart++) {
                jobs.add(FitJob.seeded(
                        genes, order.dimension, Seeds.derive(order.seed, order.firstRestart + restart), grid));
            }
            firstJob[o + 1] = jobs.size();
        }
        List<Fit> fits = workspace.fit(jobs, settings);
        return IntStream.range(0, orders.size())
                .mapToObj(o -> fits.subList(firstJob[o], firstJob[o + 1]))
                .toList();
    }

    /** Time courses, one below the other. */
    private static final class Stack {
        final TimeCourse whole;
        private final IdentityHashMap<TimeCourse, Integer> firstRows = new IdentityHashMap<>();

        Stack(List<TimeCourse> courses) {
            List<String> genes = new ArrayList<>();
            for (TimeCourse course : courses) {
                if (firstRows.putIfAbsent(course, genes.size()) == null) {
                    genes.addAll(course.genes());
                }
            }
            TimeCourse first = courses.getFirst();
            if (firstRows.size() == 1) {
                whole = first;
                return;
            }
            double[] values = new double[Math.multiplyExact(genes.size(), first.sampleCount())];
            for (Map.Entry<TimeCourse, Integer> part : firstRows.entrySet()) {
                double[] cells = part.getKey().values();
                System.arraycopy(cells, 0, values, part.getValue() * first.sampleCount(), cells.length);
            }
            whole = new TimeCourse(genes, first.sampling(), values);
        }

        Partition place(TimeCourse course, Partition genes) {
            int first = Objects.requireNonNull(firstRows.get(course));
            return first == 0
                    ? genes
                    : new Partition(
                            Arrays.stream(genes.rows()).map(row -> first + row).toArray());
        }
    }
}
