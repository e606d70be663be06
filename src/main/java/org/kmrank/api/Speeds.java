package org.kmrank.api;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.kmrank.engine.Workers;
import org.kmrank.engine.cpu.CpuBackend;
import org.kmrank.engine.cuda.runtime.KernelCache;

/**
 * How long jobs have taken on this machine, in a small file of the cache. It only saves time: a line that can't be read
 * is left out, and what can't be written, or is overwritten by another run, is measured again.
 *
 * @param machine all that the times depend on but the card; the file's first line
 */
record Speeds(Path file, String machine) {
    static final String CPU = "cpu";

    /** In place of a card that failed. */
    static final String FAILURE = "failure";

    /** Machines and their loads change. */
    private static final Duration MEMORY = Duration.ofDays(30);

    /** A card may have failed only because another program held its memory. */
    private static final Duration MEMORY_OF_A_FAILURE = Duration.ofDays(1);

    private static final int MOST_LINES = 200;

    /**
     * One job.
     *
     * @param device {@link #CPU}, {@link #FAILURE} or the card's description
     * @param start the seconds of starting the back end
     * @param seconds those of the work
     * @param when in seconds since 1970
     */
    record Timing(String kind, String device, double size, double start, double seconds, long when) {
        Timing(String kind, double size, String device, double start, double seconds) {
            this(kind, device, size, start, seconds, Instant.now().getEpochSecond());
        }

        static Timing failure(Job<?> job) {
            return new Timing(job.kind(), job.size(), FAILURE, 0, 0);
        }

        boolean isOfCard() {
            return !device.equals(CPU) && !device.equals(FAILURE);
        }

        /** 1 for a job of the same size. */
        double farness(double other) {
            return Math.max(size / other, other / size);
        }

        private boolean isCurrent() {
            long age = Instant.now().getEpochSecond() - when;
            return age >= 0 && age < (device.equals(FAILURE) ? MEMORY_OF_A_FAILURE : MEMORY).toSeconds();
        }

        private boolean replaces(Timing older) {
            return kind.equals(older.kind)
                    && ((device.equals(older.device) && farness(older.size) < 1.5)
                            || (isOfCard() && older.device.equals(FAILURE)));
        }

        private String line() {
            return kind + "\t" + device + "\t" + size + "\t" + start + "\t" + seconds + "\t" + when;
        }

        private static Optional<Timing> parse(String line) {
            String[] cells = line.split("\t", -1);
            try {
                return Optional.of(new Timing(
                                cells[0],
                                cells[1],
                                Double.parseDouble(cells[2]),
                                Double.parseDouble(cells[3]),
                                Double.parseDouble(cells[4]),
                                Long.parseLong(cells[5])))
                        .filter(one -> one.size > 0 && one.start >= 0 && one.seconds >= 0)
                        .filter(one -> Double.isFinite(one.size + one.start + one.seconds));
            } catch (NumberFormatException | IndexOutOfBoundsException _) {
                return Optional.empty();
            }
        }
    }

    /** The nodes of a cluster share a home, so each has a file of its own. */
    static Speeds ofUser(Map<String, String> environment, int threads) {
        String machine = String.join(
                " ",
                "kmrank",
                Speeds.class.getPackage().getImplementationVersion(),
                hostName(environment),
                new CpuBackend(new Workers(threads)).description(),
                environment.get("CUDA_VISIBLE_DEVICES"));
        Path folder = KernelCache.ofUser(environment).folder().resolveSibling("speeds");
        return new Speeds(folder.resolve(Integer.toHexString(machine.hashCode()).concat(".tsv")), machine);
    }

    /** Asking the network for it may take seconds. */
    private static String hostName(Map<String, String> environment) {
        try {
            return Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
        } catch (IOException _) {
            return environment.getOrDefault("COMPUTERNAME", "");
        }
    }

    /** The newest first. */
    List<Timing> read() {
        try {
            List<String> lines = Files.isRegularFile(file) ? Files.readAllLines(file) : List.of();
            return lines.isEmpty() || !lines.getFirst().equals(machine)
                    ? List.of()
                    : lines.stream()
                            .flatMap(line -> Timing.parse(line).stream())
                            .filter(Timing::isCurrent)
                            .toList();
        } catch (IOException _) {
            return List.of();
        }
    }

    void add(Timing timing) {
        Stream<Timing> kept =
                Stream.concat(Stream.of(timing), read().stream().filter(older -> !timing.replaces(older)));
        String text = kept.limit(MOST_LINES).map(Timing::line).collect(Collectors.joining("\n", machine + "\n", "\n"));
        KernelCache.replace(file, text.getBytes(StandardCharsets.UTF_8));
    }
}
