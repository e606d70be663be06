package org.kmrank.io.design;

import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.function.Consumer;
import org.kmrank.data.Experiment;
import org.kmrank.data.InputException;
import org.kmrank.data.Origin;
import org.kmrank.data.Remark;
import org.kmrank.data.Tasks;
import org.kmrank.engine.Workers;
import org.kmrank.io.InputSettings;
import org.kmrank.io.table.Columns;
import org.kmrank.io.table.GeneIds;
import org.kmrank.io.table.GeneRows;
import org.kmrank.io.table.Header;
import org.kmrank.io.table.ReadAhead;
import org.kmrank.io.table.Rows;
import org.kmrank.io.table.SampleColumn;
import org.kmrank.io.table.TableFile;
import org.kmrank.prepare.Preparation;
import org.kmrank.prepare.RawTable;
import org.kmrank.text.Words;

/** Reads a table of genes by samples, and prepares it for analysis. */
public final class ExperimentReader {
    private ExperimentReader() {}

    public static Experiment read(InputSettings settings) {
        return read(settings, Workers.all());
    }

    public static Experiment read(InputSettings settings, Workers workers) {
        return read(settings, workers, _ -> {});
    }

    /** The same, showing the design as far as it is understood before it is used or refused. */
    public static Experiment read(InputSettings settings, Workers workers, Consumer<List<Placement>> watcher) {
        return TableFile.read(settings.file(), rows -> {
            Header header = Header.read(rows);
            if (workers.threads() == 1) {
                return read(rows, header, rows::forEachRemaining, settings, Tasks.IN_TURN, watcher);
            }
            try (ReadAhead rest = new ReadAhead(rows)) {
                return read(rows, header, rest::forEach, settings, workers, watcher);
            }
        });
    }

    private static Experiment read(
            Rows rows,
            Header header,
            GeneRows.Rest rest,
            InputSettings settings,
            Tasks tasks,
            Consumer<List<Placement>> watcher) {
        Columns columns = Columns.of(header, rows);
        Draft draft = draft(rows, header, columns, settings);
        watcher.accept(draft.placements());
        Design design = Design.of(draft, rows);
        SortedMap<Integer, RawTable.Column> used = design.columns();
        GeneRows genes = GeneRows.read(
                rows,
                rest,
                header,
                columns,
                used.keySet().stream().mapToInt(i -> i).toArray());
        GeneIds.Unique ids = genes.ids().unique();
        Experiment prepared;
        try {
            RawTable raw = new RawTable(
                    ids.ids(), List.copyOf(used.values()), genes.values().toArray());
            prepared = Preparation.of(raw, settings.transform(), tasks);
        } catch (InputException unusable) {
            throw new InputException(rows.name() + ": " + unusable.getMessage(), unusable);
        }

        List<Remark> remarks = new ArrayList<>();
        remarks.add(Remark.info(
                "Read " + rows.name() + " (" + (header.format().isEmpty() ? "" : header.format() + ", ") + rows.form()
                        + (genes.hasDecimalCommas() ? ", decimal commas" : "") + "): "
                        + Words.count(ids.ids().size(), "gene") + ", " + used.size()
                        + (used.size() == columns.samples().size()
                                ? ""
                                : " of " + columns.samples().size()) + " samples, "
                        + design.series().size() + " series; times from " + draft.source() + "."));
        remarks.addAll(prepared.remarks());
        remarks.addAll(onLayout(header, columns));
        remarks.addAll(design.remarks());
        remarks.addAll(genes.notes());
        remarks.addAll(ids.notes());
        Origin origin = new Origin(rows.name(), columns.samples().size() - used.size(), Unit.symbol(draft.unit()));
        return new Experiment(prepared.series(), remarks, prepared.isOnOneScale(), genes.names(ids.ids()), origin);
    }

    private static Draft draft(Rows rows, Header header, Columns columns, InputSettings settings) {
        List<SampleColumn> samples = columns.select(rows, settings.columns());
        String times = settings.times();
        InputSettings.Sheet sheet = settings.sheet();
        if (times != null && sheet != null) {
            throw new InputException("--times and --samples both give the times; use one of them.");
        }
        HeaderDesign headers = new HeaderDesign(rows, header, samples);
        try {
            Draft draft = sheet != null
                    ? SampleSheet.join(sheet, samples, columns.samples())
                    : times != null ? headers.withTimes(TimeList.parse(times)) : headers.read();
            return draft.withBaselineShared();
        } catch (InputException refusal) {
            return Draft.unknown(samples, refusal);
        }
    }

    private static List<Remark> onLayout(Header header, Columns columns) {
        List<Remark> remarks = new ArrayList<>();
        if (header.skipped() > 0) {
            remarks.add(Remark.info("Skipped " + Words.count(header.skipped(), "line") + " above the header."));
        }
        if (columns.id() > 0) {
            remarks.add(Remark.info("Gene ids are from column " + (columns.id() + 1) + "."));
        }
        if (!columns.names().isEmpty()) {
            remarks.add(Remark.info("Kept, as names of genes: "
                    + Words.list(List.copyOf(columns.names().values())) + "."));
        }
        if (!columns.annotations().isEmpty()) {
            remarks.add(
                    Remark.info("Passed over, as descriptions of genes: " + Words.list(columns.annotations()) + "."));
        }
        return remarks;
    }
}
