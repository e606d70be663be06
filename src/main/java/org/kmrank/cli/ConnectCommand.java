package org.kmrank.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;
import org.kmrank.api.Analyser;
import org.kmrank.connect.ConnectSettings;
import org.kmrank.connect.ConnectSettings.Scaling;
import org.kmrank.connect.Connectivity;
import org.kmrank.connect.GenePair;
import org.kmrank.connect.Network;
import org.kmrank.data.Experiment;
import org.kmrank.data.InputException;
import org.kmrank.io.GeneLists;
import org.kmrank.io.LinkTables;
import org.kmrank.io.results.RunJson;
import org.kmrank.model.Method;
import org.kmrank.report.NetworkReport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

@Command(
        name = "connect",
        description = "Show how the link between two genes changes over time, for some pairs or for all.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  kmrank connect cycle.tsv --pair CLN2 CLB2",
            "  kmrank connect cycle.tsv --all --genes ranking.tsv --top-genes 200 -o net"
        })
final class ConnectCommand implements Runnable {
    private static final int DEFAULT_TOP = 100;
    private static final double FLOPS_OF_A_PAIR = 1e7;

    @Spec
    private CommandSpec spec;

    @ParentCommand
    private Kmrank kmrank;

    @Option(
            names = "--pair",
            arity = "2",
            paramLabel = "SOURCE TARGET",
            hideParamSyntax = true,
            description = "Two genes, by id in any letter case or by either half of A/B. Repeatable.")
    private List<String> pairNames = new ArrayList<>();

    @Option(names = "--pairs", paramLabel = "LIST", description = "A file with a source and a target on each line.")
    private @Nullable Path pairList;

    @Option(names = "--all", description = "Try every ordered pair, and keep those whose link changes most.")
    private boolean isAll;

    @Option(names = "--genes", paramLabel = "LIST", description = "With --all: only these; a plain list or a ranking.")
    private @Nullable Path geneList;

    @Option(names = "--top-genes", paramLabel = "N", description = "With --genes: only the first N of the list.")
    private @Nullable Integer topGenes;

    @Option(
            names = "--top",
            paramLabel = "K",
            description = "With --all: the pairs to keep of each series (default: " + DEFAULT_TOP + ").")
    private @Nullable Integer top;

    @Option(
            names = "--method",
            paramLabel = "default|paper",
            description = "The default winsorises outliers first; paper leaves them as they are.")
    private Method method = Method.DEFAULT;

    @Option(
            names = "--drift",
            paramLabel = "Q",
            description = "How fast the link may change (default: each pair's own, by maximum likelihood).")
    private @Nullable Double drift;

    @Option(names = "--no-standardize", description = "Fit the values as they are: not centred, scaled or winsorised.")
    private boolean isUnscaled;

    @Mixin
    private InputOptions input;

    @Mixin
    private BackendOptions compute;

    @Mixin
    private OutputOptions output;

    @Override
    public void run() {
        checkUsage();
        ConnectSettings settings = settings();
        Outputs<Connected> files = files(settings);
        // Even a small scan draws enough null pairs to need the vector kernels.
        kmrank.startup().expect(isAll ? Startup.ANY_AMOUNT : 0);
        Recorder recorder = new Recorder(kmrank, spec, output);
        Analyser analyser = recorder.analyser(compute);
        List<GenePair> pairs = recorder.reading(this::pairs);
        kmrank.startup().expect(pairs.size() * FLOPS_OF_A_PAIR);
        List<String> scanned = new ArrayList<>();
        int kept = Objects.requireNonNullElse(top, DEFAULT_TOP);
        Experiment experiment = recorder.read(
                input,
                read -> {
                    if (isAll) {
                        scanned.addAll(genesToScan(read));
                        Connectivity.checkScan(read, scanned, kept, settings);
                    } else {
                        Connectivity.checkPairs(read, pairs);
                    }
                },
                files);
        Network network;
        if (isAll) {
            // Set, so that the record holds it.
            top = kept;
            network = analyser.connectAll(experiment, scanned, kept, settings);
            kmrank.note("Tried " + network.pairsTried() + " ordered pairs, all of which q accounts for.");
        } else {
            network = analyser.connect(experiment, pairs, settings);
        }
        network.remarks().forEach(kmrank::note);
        recorder.write(files, new Connected(experiment, network), experiment, shared -> RunJson.with(shared, network));
    }

    private record Connected(Experiment experiment, Network network) {
        LinkTables tables() {
            return new LinkTables(network, experiment.series().size() > 1);
        }
    }

    private Outputs<Connected> files(ConnectSettings settings) {
        return output.<Connected>files(kmrank)
                .add("edges.tsv", run -> run.tables().edges().withNames(run.experiment.names()))
                .add("coefficients.tsv", run -> run.tables().coefficients().withNames(run.experiment.names()))
                .add(Outputs.REPORT, run -> NetworkReport.of(run.experiment, settings, run.network, Kmrank.version()))
                .orPrint(run -> isAll
                        ? run.tables().ranking().withNames(run.experiment.names())
                        : run.tables().coefficients().withNames(run.experiment.names()));
    }

    private void checkUsage() {
        if (isAll == (!pairNames.isEmpty() || pairList != null)) {
            throw new InputException("Give either pairs, with --pair SOURCE TARGET or --pairs LIST, or --all.");
        }
        if (!isAll && (geneList != null || top != null)) {
            throw new InputException("--genes and --top narrow a scan, so need --all.");
        }
        if (topGenes != null && (geneList == null || topGenes < 2)) {
            throw new InputException("--top-genes must be at least 2, and needs --genes.");
        }
    }

    private ConnectSettings settings() {
        Scaling ofMethod = method == Method.PAPER ? Scaling.STANDARDISE : Scaling.TAME_AND_STANDARDISE;
        return new ConnectSettings(
                isUnscaled ? Scaling.NONE : ofMethod,
                drift == null ? OptionalDouble.empty() : OptionalDouble.of(drift),
                compute.seed());
    }

    private List<GenePair> pairs() {
        List<GenePair> pairs = new ArrayList<>();
        for (int i = 0; i < pairNames.size(); i += 2) {
            pairs.add(new GenePair(pairNames.get(i), pairNames.get(i + 1)));
        }
        if (pairList != null) {
            kmrank.protect(pairList);
            pairs.addAll(GeneLists.readPairs(pairList));
        }
        return pairs;
    }

    private List<String> genesToScan(Experiment experiment) {
        if (geneList == null) {
            return experiment.genes();
        }
        kmrank.protect(geneList);
        return GeneLists.read(geneList, experiment.names().withIds(experiment.genes())).stream()
                .distinct()
                .limit(Objects.requireNonNullElse(topGenes, Integer.MAX_VALUE))
                .toList();
    }
}
