package org.kmrank.io.design;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.kmrank.data.Experiment;
import org.kmrank.data.InputException;
import org.kmrank.data.Remark;
import org.kmrank.data.Sampling;
import org.kmrank.data.Tasks;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.Workers;
import org.kmrank.io.InputSettings;
import org.kmrank.io.design.Design.Timed;
import org.kmrank.io.table.Columns;
import org.kmrank.io.table.GeneIds;
import org.kmrank.io.table.GeneRows;
import org.kmrank.io.table.Header;
import org.kmrank.io.table.ReadAhead;
import org.kmrank.io.table.Rows;
import org.kmrank.io.table.TableFile;
import org.kmrank.io.table.ValueStore;
import org.kmrank.prepare.Preparation;

/** Reads a table of genes by samples, and prepares each of its series for analysis. */
public final class ExperimentReader {
    /** An experiment, and lines that list what its summary only counts: each time's columns, and genes set aside. */
    public record Inspection(Experiment experiment, List<String> details) {}

    private ExperimentReader() {}

    public static Experiment read(InputSettings settings) {
        return read(settings, Workers.all());
    }

    public static Experiment read(InputSettings settings, Workers workers) {
        return TableFile.read(
                settings.file(), rows -> read(rows, settings, workers).experiment());
    }

    public static Inspection inspect(InputSettings settings, Workers workers) {
        return TableFile.read(settings.file(), rows -> {
            Summary summary = read(rows, settings, workers);
            return new Inspection(summary.experiment(), summary.details());
        });
    }

    private static Summary read(Rows rows, InputSettings settings, Workers workers) {
        Header header = Header.read(rows);
        if (workers.threads() == 1) {
            return read(rows, header, rows::forEachRemaining, settings, Tasks.IN_TURN);
        }
        try (ReadAhead rest = new ReadAhead(rows)) {
            return read(rows, header, rest::forEach, settings, workers);
        }
    }

    private static Summary read(Rows rows, Header header, GeneRows.Rest rest, InputSettings settings, Tasks tasks) {
        Columns columns = Columns.of(header, rows);
        Design design = Design.of(rows, header, columns, settings);
        List<Timed> samples = design.series().values().stream()
                .flatMap(List::stream)
                .sorted(Comparator.comparingInt(timed -> timed.sample().column()))
                .toList();
        GeneRows genes = GeneRows.read(
                rows,
                rest,
                header,
                columns,
                samples.stream().mapToInt(timed -> timed.sample().column()).toArray());
        GeneIds.Unique ids = genes.ids().unique();

        Summary summary = new Summary(rows, header, columns, design, genes);
        List<InputException> failures = new ArrayList<>();
        for (String name : design.series().keySet()) {
            int[] order = order(samples, name, genes.values());
            List<Timed> own = IntStream.of(order).mapToObj(samples::get).toList();
            Sampling sampling =
                    Sampling.of(own.stream().mapToDouble(Timed::time).toArray());
            TimeCourse raw = new TimeCourse(ids.ids(), sampling, genes.values().gather(order));
            try {
                summary.add(Preparation.inPlace(name, raw, settings.transform(), tasks), own);
            } catch (InputException unusable) {
                failures.add(unusable);
                summary.note(Remark.omission(
                        "Left out" + (name.isEmpty() ? "" : " series " + name) + ": " + unusable.getMessage()));
            }
        }
        if (failures.size() == design.series().size()) {
            throw new InputException(rows.name() + ": " + failures.getFirst().getMessage(), failures.getFirst());
        }
        ids.notes().forEach(summary::note);
        return summary;
    }

    /** A series' samples by time, and replicates by their values, so that no name or place of a column matters. */
    private static int[] order(List<Timed> samples, String series, ValueStore values) {
        return IntStream.range(0, samples.size())
                .filter(i -> samples.get(i).series().equals(series))
                .boxed()
                .sorted(Comparator.<Integer>comparingDouble(i -> samples.get(i).time())
                        .thenComparing(values::compareColumns))
                .mapToInt(i -> i)
                .toArray();
    }
}
