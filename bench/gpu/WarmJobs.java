import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.kmrank.bench.CardJob;
import org.kmrank.bench.Stopwatch;
import org.kmrank.connect.ConnectSettings;
import org.kmrank.connect.Connectivity;
import org.kmrank.data.Experiment;
import org.kmrank.data.Series;
import org.kmrank.engine.Backend;
import org.kmrank.engine.Monitor;
import org.kmrank.engine.Workers;
import org.kmrank.engine.check.CheckedBackend;
import org.kmrank.engine.cpu.CpuBackend;
import org.kmrank.engine.cuda.CudaBackend;
import org.kmrank.rank.RankSettings;
import org.kmrank.rank.Ranker;
import org.kmrank.simulate.PowerStudy;

/**
 * Times the jobs of {@code kmrank devices --check} without reading, writing or starting: the fastest of a few runs in
 * one process. The host's time is that in which no thread is within a call of the back end, so what would remain with
 * kernels that do nothing. It includes the checks of a card's answers, and is exact on one thread; on several, the host's
 * work that overlaps a call is hidden.
 *
 * <p>Arguments: full or small; cuda, or cpu to stand in for the card; the threads, or 0 for all; and any of the jobs.
 */
public final class WarmJobs {
    private static final int MOST_RUNS = 4;
    private static final double SECONDS_FOR_RUNS = 6;

    private record Timing(double first, double seconds, double host, Map<String, Double> calls) {}

    /** The time within a back end's calls. Each moment goes to the call that started last. */
    private static final class SeamClock {
        final Map<String, Double> seconds = new TreeMap<>();
        private String current;
        private int callers;
        private long since;

        synchronized void step(String call, int entering) {
            long now = System.nanoTime();
            if (callers > 0) {
                seconds.merge(current, (now - since) / 1e9, Double::sum);
            }
            current = entering > 0 ? call : current;
            callers += entering;
            since = now;
        }

        Object watch(Class<?> type, Object target) {
            return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (_, method, arguments) -> {
                step(method.getName(), 1);
                try {
                    Object answer = method.invoke(target, arguments);
                    return answer instanceof AutoCloseable ? watch(method.getReturnType(), answer) : answer;
                } catch (InvocationTargetException thrown) {
                    throw thrown.getCause();
                } finally {
                    step(method.getName(), -1);
                }
            });
        }
    }

    public static void main(String[] arguments) {
        boolean isSmall = arguments[0].equals("small");
        Workers workers = arguments[2].equals("0") ? Workers.all() : new Workers(Integer.parseInt(arguments[2]));
        List<CardJob> jobs = Stream.of(arguments)
                .skip(3)
                .map(name -> CardJob.valueOf(name.toUpperCase(Locale.ROOT)))
                .toList();
        System.out.println("job\tcpu_s\tcard_first_s\tcard_s\tgain\thost_s\thost_over_cpu\tseconds_in_calls");
        try (Backend cpu = new CpuBackend(workers);
                Backend card = arguments[1].equals("cuda") ? CudaBackend.open() : cpu) {
            for (CardJob job : jobs.isEmpty() ? List.of(CardJob.values()) : jobs) {
                Consumer<Backend> work = work(job, isSmall, workers);
                Timing onCpu = time(work, cpu, false);
                Timing onCard = time(work, card, true);
                System.out.printf(
                        Locale.ROOT,
                        "%s\t%.3f\t%.3f\t%.3f\t%.2f\t%.3f\t%.0f%%\t%s%n",
                        job.description(isSmall),
                        onCpu.seconds,
                        onCard.first,
                        onCard.seconds,
                        onCpu.seconds / onCard.seconds,
                        onCard.host,
                        100 * onCard.host / onCpu.seconds,
                        onCard.calls.entrySet().stream()
                                .filter(call -> call.getValue() >= 0.0005)
                                .map(call -> String.format(Locale.ROOT, "%s %.3f", call.getKey(), call.getValue()))
                                .collect(Collectors.joining(", ")));
            }
        }
    }

    private static Consumer<Backend> work(CardJob job, boolean isSmall, Workers workers) {
        RankSettings settings = RankSettings.builder().build();
        if (job == CardJob.POWER) {
            PowerStudy.Arm arm = new PowerStudy.Arm("", job.simulation(isSmall), settings);
            return backend -> new PowerStudy(List.of(arm), job.series(isSmall), 1).run(backend, workers, Monitor.NONE);
        }
        Experiment experiment = new Experiment(
                workers.map(
                        job.courses(isSmall, workers),
                        course -> Series.screen(course.sampling().samples().getFirst().series(), course)),
                List.of());
        return job == CardJob.PAIRS
                ? backend -> new Connectivity(ConnectSettings.DEFAULT, backend, workers).scan(experiment, 100)
                : backend -> new Ranker(backend, workers, Monitor.NONE).rank(experiment, settings);
    }

    private static Timing time(Consumer<Backend> work, Backend backend, boolean isChecked) {
        Timing best = null;
        double spent = 0;
        for (int run = 0; run < 2 || (run < MOST_RUNS && spent < SECONDS_FOR_RUNS); run++) {
            SeamClock clock = new SeamClock();
            Backend watched = (Backend) clock.watch(Backend.class, backend);
            Backend used = isChecked ? new CheckedBackend(watched, new CpuBackend(new Workers(1))) : watched;
            double seconds = Stopwatch.REAL.round(() -> work.accept(used), 0);
            double host = seconds - clock.seconds.values().stream().mapToDouble(call -> call).sum();
            if (best == null || seconds < best.seconds) {
                best = new Timing(best == null ? seconds : best.first, seconds, host, clock.seconds);
            }
            spent += seconds;
        }
        return best;
    }
}
