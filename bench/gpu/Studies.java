import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.kmrank.bench.Shape;
import org.kmrank.bench.Stopwatch;
import org.kmrank.connect.ConnectSettings;
import org.kmrank.connect.Connectivity;
import org.kmrank.connect.Edge;
import org.kmrank.data.Experiment;
import org.kmrank.data.Series;
import org.kmrank.engine.Backend;
import org.kmrank.engine.Monitor;
import org.kmrank.engine.Workers;
import org.kmrank.engine.cpu.CpuBackend;
import org.kmrank.engine.cuda.CudaBackend;
import org.kmrank.model.Method;
import org.kmrank.rank.RankSettings;
import org.kmrank.rank.Ranker;
import org.kmrank.simulate.Scenario;
import org.kmrank.simulate.Simulation;

/**
 * Times the paper's power study and the scan of all pairs, with the host's share, on data that are already in memory.
 * Each runs twice, and the second time counts; on the processor, a first run that is long enough stands alone.
 * Argument: full or small.
 */
public final class Studies {
    private static final double PARITY = 1e-8;
    private static final double SECONDS_THAT_HIDE_WARM_UP = 15;
    private static final int RESTARTS = 5;
    private static final int TOP_PAIRS = 100;

    private record Timed<T>(double firstSeconds, double seconds, T result) {
        static <T> Timed<T> of(Function<Backend, T> work, Backend backend) {
            List<T> results = new ArrayList<>();
            Runnable run = () -> results.add(work.apply(backend));
            double first = Stopwatch.REAL.round(run, 0);
            boolean standsAlone = backend instanceof CpuBackend && first > SECONDS_THAT_HIDE_WARM_UP;
            return new Timed<>(first, standsAlone ? first : Stopwatch.REAL.round(run, 0), results.getLast());
        }
    }

    private final Backend cpu;
    private final Backend cuda;

    private Studies(Backend cpu, Backend cuda) {
        this.cpu = cpu;
        this.cuda = cuda;
    }

    public static void main(String[] arguments) {
        boolean isSmall = arguments[0].equals("small");
        boolean agree;
        System.out.println("work\tcpu_s\tcuda_first_s\tcuda_s\tratio\tsame_result");
        try (Backend cpu = new CpuBackend(Workers.all());
                Backend cuda = CudaBackend.open()) {
            Studies studies = new Studies(cpu, cuda);
            agree = studies.power(isSmall ? 2 : 200, isSmall ? 120 : 1000);
            agree &= studies.pairs(isSmall ? 120 : 24_000);
        }
        System.exit(agree ? 0 : 1);
    }

    /** Each set gets its Hankel values, its restarts to convergence and its scores. */
    private boolean power(int sets, int genes) {
        RankSettings settings = RankSettings.builder()
                .method(Method.PAPER)
                .partitionSize(genes)
                .partitionings(1)
                .restarts(RESTARTS)
                .build();
        List<List<Ranker.Request>> designs = IntStream.of(20, 40, 100)
                .mapToObj(times -> Simulation.of(Scenario.PAPER, genes, times))
                .map(simulation -> IntStream.range(0, sets)
                        .mapToObj(set -> new Ranker.Request(simulation.draw(set).course(), settings))
                        .toList())
                .toList();
        return compare(
                "power study: " + sets * RESTARTS + " fits of " + genes + " genes at each of 20, 40 and 100 times",
                backend -> {
                    List<Ranker.Answer> answers = new ArrayList<>();
                    Ranker ranker = new Ranker(backend, Workers.all(), Monitor.NONE);
                    designs.forEach(requests -> answers.addAll(ranker.scoreAll(requests)));
                    return answers;
                },
                (one, other) -> IntStream.range(0, genes)
                        .allMatch(gene -> Math.abs(one.scores()[gene] - other.scores()[gene]) <= PARITY));
    }

    private boolean pairs(int genes) {
        Experiment experiment =
                new Experiment(List.of(Series.screen("", new Shape(genes, 48, 6, 0).course(1))), List.of());
        return compare(
                "all ordered pairs of " + genes + " genes by 48 times",
                backend -> new Connectivity(ConnectSettings.DEFAULT, backend, Workers.all())
                        .scan(experiment, TOP_PAIRS)
                        .edges(),
                (Edge one, Edge other) -> Math.abs(one.link().statistic() / other.link().statistic() - 1) <= PARITY);
    }

    private <T> boolean compare(String name, Function<Backend, List<T>> work, BiPredicate<T, T> isSame) {
        Timed<List<T>> onCard = Timed.of(work, cuda);
        Timed<List<T>> onCpu = Timed.of(work, cpu);
        int count = onCpu.result.size();
        boolean agree = count > 0
                && onCard.result.size() == count
                && IntStream.range(0, count).allMatch(i -> isSame.test(onCard.result.get(i), onCpu.result.get(i)));
        System.out.printf(
                Locale.ROOT,
                "%s\t%.3f\t%.3f\t%.3f\t%.3g\t%s%n",
                name,
                onCpu.seconds,
                onCard.firstSeconds,
                onCard.seconds,
                onCpu.seconds / onCard.seconds,
                agree);
        return agree;
    }
}
