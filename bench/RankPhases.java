import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.kmrank.api.Analyser;
import org.kmrank.api.BackendChoice;
import org.kmrank.data.Experiment;
import org.kmrank.data.Sampling;
import org.kmrank.data.Series;
import org.kmrank.model.Method;
import org.kmrank.rank.RankSettings;
import org.kmrank.simulate.Scenario;
import org.kmrank.simulate.Simulation;

/**
 * Times the phases of rankings once the JIT is warm: by genes, by threads, and on widely uneven times. The argument is the fewest
 * genes, by default 6,000.
 */
public final class RankPhases {
    public static void main(String[] arguments) {
        int fewest = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 6000;
        Sampling even = Sampling.even(48);
        for (int warmUp = 0; warmUp < 3; warmUp++) {
            time(fewest, even, Method.DEFAULT, 2);
        }
        System.out.println("| genes | times | method | threads | seconds in all | fitting | scoring |\n|---|---|---|---|---|---|---|");
        for (int genes : new int[] {fewest, 4 * fewest, 16 * fewest}) {
            show(genes, even, Method.DEFAULT, 2);
        }
        show(4 * fewest, even, Method.DEFAULT, 1);
        for (Method method : Method.values()) {
            show(4 * fewest, Sampling.even(8), method, 2);
            show(4 * fewest, Sampling.of(0, 5, 15, 30, 60, 120, 480, 1440), method, 2);
        }
    }

    private static void show(int genes, Sampling sampling, Method method, int threads) {
        Map<String, Double> first = time(genes, sampling, method, threads);
        Map<String, Double> second = time(genes, sampling, method, threads);
        Map<String, Double> starts = first.get("end") < second.get("end") ? first : second;
        System.out.printf(
                "| %d | %d, ending at %.0f | %s | %d | %.2f | %.2f | %.2f |%n",
                genes,
                sampling.timeCount(),
                sampling.time(sampling.timeCount() - 1),
                method,
                threads,
                starts.get("end"),
                starts.get("scoring") - starts.get("fitting"),
                starts.get("finding regulators") - starts.get("scoring"));
    }

    /** The second at which each phase began. */
    private static Map<String, Double> time(int genes, Sampling sampling, Method method, int threads) {
        Simulation simulation = new Simulation(Scenario.MODULES, genes, genes / 5, sampling, 0);
        Experiment experiment = new Experiment(List.of(Series.screen("", simulation.draw(1).course())), List.of());
        Map<String, Double> starts = new LinkedHashMap<>();
        long start = System.nanoTime();
        Analyser.builder()
                .backend(BackendChoice.CPU)
                .threads(threads)
                .monitor((phase, _, _) -> starts.putIfAbsent(phase, (System.nanoTime() - start) / 1e9))
                .build()
                .rank(experiment, RankSettings.builder().method(method).build());
        starts.put("end", (System.nanoTime() - start) / 1e9);
        return starts;
    }
}
