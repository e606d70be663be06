package org.kmrank.cli;

import org.jspecify.annotations.Nullable;
import org.kmrank.api.Analyser;
import org.kmrank.compare.CompareSettings;
import org.kmrank.compare.Comparer;
import org.kmrank.compare.Comparison;
import org.kmrank.data.Experiment;
import org.kmrank.io.ClusterTable;
import org.kmrank.io.ComparisonTables;
import org.kmrank.io.QualityTable;
import org.kmrank.io.RankedList;
import org.kmrank.io.results.RunJson;
import org.kmrank.report.ComparisonReport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

@Command(
        name = "compare",
        description = "Rank the genes by how differently they respond between conditions.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  kmrank compare counts.tsv --samples sheet.csv > comparison.tsv",
            "  kmrank compare counts.tsv --samples sheet.csv --reference wt -o results"
        })
final class CompareCommand implements Runnable {
    @Spec
    private CommandSpec spec;

    @ParentCommand
    private Kmrank kmrank;

    @Mixin
    private InputOptions input;

    @Option(
            names = "--reference",
            paramLabel = "SERIES",
            description =
                    "The series that the others are set against (default: one named like a control, else the first).")
    private @Nullable String reference;

    @Mixin
    private EffectOptions effects;

    @Mixin
    private BackendOptions backends;

    @Mixin
    private OutputOptions output;

    private record Compared(Experiment experiment, Comparison comparison) {}

    @Override
    public void run() {
        CompareSettings settings = CompareSettings.builder()
                .reference(reference)
                .period(effects.period())
                .minChange(effects.minChange())
                .clusters(effects.clusters())
                .build();
        Outputs<Compared> files = files();
        Recorder recorder = new Recorder(kmrank, spec, output);
        Analyser analyser = recorder.analyser(backends);
        Experiment experiment = recorder.read(input, read -> Comparer.check(read, settings), files);
        Comparison comparison = analyser.compare(experiment, settings);
        comparison.remarks().forEach(kmrank::note);
        recorder.write(
                files, new Compared(experiment, comparison), experiment, shared -> RunJson.with(shared, comparison));
    }

    private Outputs<Compared> files() {
        return output.<Compared>files(kmrank)
                .add(
                        "comparison.tsv",
                        run -> ComparisonTables.genes(run.comparison).withNames(run.experiment.names()))
                .add("signed.rnk", run -> RankedList.signed(run.comparison))
                .add(
                        "clusters.tsv",
                        run -> ClusterTable.of(
                                run.comparison.clusters(),
                                run.comparison.contrasts().size() > 1))
                .add("quality.tsv", run -> QualityTable.of(run.comparison.quality()))
                .add(Outputs.REPORT, run -> ComparisonReport.of(run.experiment, run.comparison, Kmrank.version()));
    }
}
