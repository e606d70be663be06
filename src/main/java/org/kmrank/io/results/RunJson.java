package org.kmrank.io.results;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.jr.ob.JSON;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.kmrank.compare.Comparison;
import org.kmrank.connect.Network;
import org.kmrank.data.Experiment;
import org.kmrank.data.InputException;
import org.kmrank.data.Sampling;
import org.kmrank.data.Series;
import org.kmrank.io.Json;
import org.kmrank.io.table.TableFile;
import org.kmrank.rank.FitRecord;
import org.kmrank.rank.Ranking;
import org.kmrank.rank.SeriesRanking;
import org.kmrank.text.TextCells;
import org.kmrank.text.Words;

/** The record of a run, {@code run.json}. Every release reads the formats of all earlier ones. */
public final class RunJson {
    /** Rises when a field is removed or changes its meaning, not when one is added. */
    private static final int FORMAT = 1;

    private RunJson() {}

    /**
     * What a record says of its folder.
     *
     * @param files the SHA-256 of each, by its name
     * @param isComplete false for the records of 0.2.0 and earlier, which list no page
     */
    public record Listing(String command, Map<String, String> files, boolean isComplete) {}

    /** All that the records of every command share. The maps give the SHA-256 of each file by its name. */
    public static Json of(String version, String command, Map<String, String> tables, Map<String, String> pages) {
        return new Json()
                .put("format", FORMAT)
                .put("version", version)
                .put("command", command)
                .put("finished", Instant.now().truncatedTo(ChronoUnit.SECONDS).toString())
                .put("results", tables)
                .put("pages", pages);
    }

    /** Adds what it takes to repeat the run. */
    public static Json with(
            Json shared,
            Map<String, Run.Input> read,
            Map<String, ?> settings,
            String device,
            Experiment experiment,
            Map<String, Double> secondsOfPhases) {
        Json inputs = new Json();
        read.forEach((name, input) -> inputs.put(
                name,
                new Json()
                        .put("path", input.path())
                        .put("from_results", input.fromResults())
                        .put("sha256", input.sha256())));
        return shared.put("inputs", inputs)
                .put("settings", settings)
                .put("backend", Run.backendOf(device))
                .put("device", device)
                .put("java", Runtime.version().toString())
                .put("system", System.getProperty("os.name") + " " + System.getProperty("os.arch"))
                .put("seconds", secondsOfPhases)
                .put("design", design(experiment));
    }

    public static Json with(Json shared, Ranking ranking) {
        List<Json> fits = new ArrayList<>();
        for (SeriesRanking series : ranking.series()) {
            series.fits().forEach(fit -> fits.add(fit(series.series().name(), fit)));
        }
        return shared.put("notes", ranking.notes()).put("fits", fits);
    }

    public static Json with(Json shared, Comparison comparison) {
        return shared.put("notes", comparison.notes()).put("reference", comparison.reference());
    }

    public static Json with(Json shared, Network network) {
        return shared.put("notes", network.notes()).put("pairs_tried", network.pairsTried());
    }

    private static Json design(Experiment experiment) {
        return new Json()
                .put("genes", experiment.genes().size())
                .put("series", experiment.series().stream().map(RunJson::series).toList())
                .put("summary", experiment.summary());
    }

    private static Json series(Series series) {
        Sampling sampling = series.course().sampling();
        Map<String, Integer> statuses = new TreeMap<>();
        series.statuses().forEach(status -> statuses.merge(status.label(), 1, Integer::sum));
        return new Json()
                .put("name", series.name())
                .put("times", sampling.times())
                .put(
                        "replicates",
                        IntStream.range(0, sampling.timeCount())
                                .map(sampling::replicates)
                                .toArray())
                .put("statuses", statuses);
    }

    private static Json fit(String series, FitRecord fit) {
        Json json = new Json()
                .put("series", series)
                .put("partitioning", fit.partitioning() + 1)
                .put("partition", fit.partition() + 1)
                .put("restart", fit.restart() + 1)
                .put("genes", fit.genes())
                .put("dimension", fit.dimension())
                .put("iterations", fit.trace().length)
                .put("stop", fit.stop().label());
        // JSON has no NaN.
        Arrays.stream(fit.trace())
                .filter(Double::isFinite)
                .reduce((_, later) -> later)
                .ifPresent(last -> json.put("log_likelihood", last));
        return json;
    }

    /** Refuses a file that is no record of a run, or one of a later format. */
    public static Listing readListing(Path file) {
        Fields record = open(file);
        Map<String, String> files = record.object("results").map(Fields::text);
        boolean isComplete = record.values.containsKey("pages");
        if (isComplete) {
            files.putAll(record.object("pages").map(Fields::text));
        }
        return new Listing(record.text("command"), files, isComplete);
    }

    /** Refuses also the record of a command that can't be repeated. */
    public static Run read(Path file) {
        Fields record = open(file);
        return new Run(
                record.text("version"),
                record.text("command"),
                record.object("inputs").map((inputs, key) -> input(inputs.object(key))),
                record.object("settings").values,
                record.text("device"),
                record.object("results").map(Fields::text));
    }

    private static Fields open(Path file) {
        String name = TextCells.oneLine(file.toString());
        Fields record = new Fields(name, parse(file, name));
        int format = record.get("format", Integer.class);
        if (format != FORMAT) {
            throw new InputException(name + " has format " + format + ", and this kmrank reads format " + FORMAT
                    + "; install a later release.");
        }
        return record;
    }

    private static Run.Input input(Fields input) {
        return new Run.Input(input.text("path"), input.text("from_results"), input.text("sha256"));
    }

    private static Map<String, ?> parse(Path file, String name) {
        try (InputStream in = Files.newInputStream(file)) {
            @Nullable Map<String, Object> fields = JSON.std.mapFrom(in);
            return fields == null ? Map.of() : fields;
        } catch (JsonProcessingException problem) {
            throw new InputException(name + " is not the run.json of a run: it is no whole JSON object.", problem);
        } catch (IOException problem) {
            throw TableFile.unreadable(name, problem);
        }
    }

    private record Fields(String file, Map<String, ?> values) {
        <T> T get(String key, Class<T> type) {
            Object value = values.get(key);
            if (!type.isInstance(value)) {
                throw new InputException(
                        file + " is not the run.json of a run: " + Words.quote(key) + " is missing or malformed.");
            }
            return type.cast(value);
        }

        String text(String key) {
            return TextCells.oneLine(get(key, String.class));
        }

        @SuppressWarnings("unchecked") // The keys of a JSON object are texts.
        Fields object(String key) {
            return new Fields(file, get(key, Map.class));
        }

        <T> Map<String, T> map(BiFunction<Fields, String, T> reader) {
            Map<String, T> read = new LinkedHashMap<>();
            values.keySet().forEach(key -> read.put(key, reader.apply(this, key)));
            return read;
        }
    }
}
