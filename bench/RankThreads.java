import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Set;
import org.kmrank.api.Analyser;
import org.kmrank.api.BackendChoice;
import org.kmrank.api.Benchmark;
import org.kmrank.bench.BenchSettings;
import org.kmrank.bench.Throughput;
import org.kmrank.bench.Work;
import org.kmrank.data.Experiment;
import org.kmrank.data.Sampling;
import org.kmrank.data.Series;
import org.kmrank.engine.Monitor;
import org.kmrank.engine.Workers;
import org.kmrank.rank.RankSettings;
import org.kmrank.simulate.Scenario;
import org.kmrank.simulate.Simulation;

/**
 * Arguments: GENES TIMES ROUNDS MOST_SECONDS_TO_WARM. Prints for each round the seconds of a warm default ranking on one
 * thread and on two, and what the second thread then adds to the FMA peak, as a ratio.
 */
public final class RankThreads {
    /** While the JIT is busier than this it takes the second core, which favours one thread. */
    private static final double SHARE_COMPILING_WHEN_WARM = 0.05;

    public static void main(String[] arguments) {
        int genes = Integer.parseInt(arguments[0]);
        Sampling sampling = Sampling.even(Integer.parseInt(arguments[1]));
        Simulation simulation = new Simulation(Scenario.MODULES, genes, genes / 5, sampling, 0);
        Experiment experiment = new Experiment(List.of(Series.screen("", simulation.draw(1).course())), List.of());

        warmUp(experiment, Double.parseDouble(arguments[3]));
        for (int round = 0; round < Integer.parseInt(arguments[2]); round++) {
            System.out.println(seconds(experiment, 1) + "\t" + seconds(experiment, 2) + "\t" + gainOfThePeak());
        }
    }

    private static void warmUp(Experiment experiment, double mostSeconds) {
        CompilationMXBean jit = ManagementFactory.getCompilationMXBean();
        for (double spent = 0; spent < mostSeconds; ) {
            long before = jit.getTotalCompilationTime();
            double seconds = seconds(experiment, 1) + seconds(experiment, 2);
            if ((jit.getTotalCompilationTime() - before) / 1e3 < SHARE_COMPILING_WHEN_WARM * seconds) {
                return;
            }
            spent += seconds;
        }
    }

    private static double seconds(Experiment experiment, int threads) {
        Analyser analyser = Analyser.builder().backend(BackendChoice.CPU).threads(threads).build();
        long start = System.nanoTime();
        analyser.rank(experiment, RankSettings.builder().build());
        return (System.nanoTime() - start) / 1e9;
    }

    private static double gainOfThePeak() {
        BenchSettings settings = new BenchSettings(List.of(), Set.of(Work.FMA), 3, 0.02, 1);
        List<Throughput> rows = Benchmark.run(settings, BackendChoice.CPU, List.of(), new Workers(2), Monitor.NONE).rows();
        return rows.isEmpty() ? Double.NaN : rows.getLast().gflops() / rows.getFirst().gflops();
    }
}
