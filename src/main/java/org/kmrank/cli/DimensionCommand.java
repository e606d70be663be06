package org.kmrank.cli;

import org.kmrank.api.Analyser;
import org.kmrank.data.Series;
import org.kmrank.io.RankingTables;
import org.kmrank.rank.HankelSpectrum;
import org.kmrank.rank.RankSettings;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "dimension",
        description = "Print the Hankel singular values, and how many regulators they suggest.",
        footerHeading = "%nExamples:%n",
        footer = {"  kmrank dimension cycle.tsv --method paper --lag 2"})
final class DimensionCommand implements Runnable {
    @ParentCommand
    private Kmrank kmrank;

    @Mixin
    private InputOptions input;

    @Mixin
    private HankelOptions hankel;

    @Mixin
    private BackendOptions backends;

    @Mixin
    private OutputOptions output;

    @Override
    public void run() {
        RankSettings settings = hankel.settings(backends).build();
        Outputs<HankelSpectrum> files =
                output.<HankelSpectrum>files(kmrank).add("dimension.tsv", RankingTables::hankel);
        Analyser analyser = kmrank.analyser(backends).build();
        Series series = input.read(kmrank, read -> {
                    settings.check(read.only().course().sampling());
                    files.check();
                })
                .only();
        files.write(analyser.dimension(series, settings));
    }
}
