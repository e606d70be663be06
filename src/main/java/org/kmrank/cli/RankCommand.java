package org.kmrank.cli;

import java.util.List;
import org.kmrank.api.Analyser;
import org.kmrank.data.Experiment;
import org.kmrank.data.InputException;
import org.kmrank.io.ClusterTable;
import org.kmrank.io.CurveTable;
import org.kmrank.io.QualityTable;
import org.kmrank.io.RankedList;
import org.kmrank.io.RankingTables;
import org.kmrank.io.results.RunJson;
import org.kmrank.rank.Capacity;
import org.kmrank.rank.FittedCurves;
import org.kmrank.rank.RankSettings;
import org.kmrank.rank.Ranking;
import org.kmrank.report.RankingReport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

@Command(
        name = "rank",
        description = "Rank the genes by how strongly they are regulated.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  kmrank rank cycle.tsv > ranking.tsv",
            "  kmrank rank counts.tsv --samples sheet.csv -o results",
            "  kmrank rank liver.tsv --period 20..28 -o results",
            "  kmrank rank cycle.tsv --method paper --backend cuda"
        })
final class RankCommand implements Runnable {
    @Spec
    private CommandSpec spec;

    @ParentCommand
    private Kmrank kmrank;

    @Mixin
    private InputOptions input;

    @Mixin
    private HankelOptions hankel;

    @Mixin
    private FitOptions fit;

    @Mixin
    private PartitionOptions partitions;

    @Mixin
    private BackendOptions backends;

    @Mixin
    private OutputOptions output;

    @Mixin
    private EffectOptions effects;

    @Option(names = "--curves", description = "With -o: also write each gene's fitted curve, as curves.tsv.")
    private boolean writesCurves;

    @Override
    public void run() {
        if (writesCurves && !output.hasFolder()) {
            throw new InputException("--curves writes curves.tsv to a folder, so needs -o DIR.");
        }
        RankSettings settings = partitions
                .addTo(fit.addTo(hankel.settings(backends)))
                .period(effects.period())
                .minChange(effects.minChange())
                .clusters(effects.clusters())
                .build();
        fit.settle(settings);
        partitions.settle(settings);
        Outputs<Ranked> files = files();
        Recorder recorder = new Recorder(kmrank, spec, output);
        Analyser analyser = recorder.analyser(backends);
        Experiment experiment = recorder.read(input, read -> Capacity.check(read, settings), files);
        Ranking ranking = analyser.rank(experiment, settings);
        ranking.remarks().forEach(kmrank::note);
        recorder.write(
                files,
                new Ranked(experiment, ranking, analyser.curves(ranking)),
                experiment,
                shared -> RunJson.with(shared, ranking));
    }

    private record Ranked(Experiment experiment, Ranking ranking, List<FittedCurves> curves) {}

    private Outputs<Ranked> files() {
        Outputs<Ranked> files = output.<Ranked>files(kmrank)
                .add("ranking.tsv", run -> RankingTables.genes(run.ranking).withNames(run.experiment.names()))
                .add("ranking.rnk", run -> RankedList.of(run.ranking))
                .add("signed.rnk", run -> RankedList.signed(run.ranking))
                .add(
                        "clusters.tsv",
                        run -> ClusterTable.of(
                                run.ranking.clusters(), run.ranking.series().size() > 1))
                .add("regulators.tsv", run -> RankingTables.regulators(run.ranking))
                .add("trajectories.tsv", run -> RankingTables.trajectories(run.ranking))
                .add("quality.tsv", run -> QualityTable.of(run.ranking.quality()))
                .add(
                        Outputs.REPORT,
                        run -> RankingReport.of(run.experiment, run.ranking, run.curves, Kmrank.version()));
        return writesCurves ? files.add("curves.tsv", run -> CurveTable.of(run.ranking, run.curves)) : files;
    }
}
