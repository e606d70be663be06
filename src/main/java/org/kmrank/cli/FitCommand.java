package org.kmrank.cli;

import java.util.Collections;
import org.kmrank.api.Analyser;
import org.kmrank.data.Remark;
import org.kmrank.data.Series;
import org.kmrank.io.ModelJson;
import org.kmrank.model.Stop;
import org.kmrank.rank.RankSettings;
import org.kmrank.rank.WholeModel;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "fit",
        description = "Fit one model to all genes, and print its parameters as JSON.",
        footerHeading = "%nExamples:%n",
        footer = {"  kmrank fit cycle.tsv --dimension 2 --restarts 10 > model.json"})
final class FitCommand implements Runnable {
    @ParentCommand
    private Kmrank kmrank;

    @Mixin
    private InputOptions input;

    @Mixin
    private HankelOptions hankel;

    @Mixin
    private FitOptions fit;

    @Mixin
    private BackendOptions backends;

    @Mixin
    private OutputOptions output;

    @Override
    public void run() {
        RankSettings settings = fit.addTo(hankel.settings(backends)).build();
        Analyser analyser = kmrank.analyser(backends).build();
        Series series = input.read(kmrank, read -> {
                    settings.check(read.only().course().sampling());
                    output.check(kmrank, "fit.json");
                })
                .only();
        WholeModel.Fitted fitted = analyser.fit(series, settings);
        int failed = Collections.frequency(fitted.restarts(), Stop.NON_FINITE);
        if (failed > 0) {
            kmrank.note(Remark.warning(
                    failed + " of " + settings.restarts() + " restarts turned non-finite and were left out."));
        }
        output.write(kmrank, "fit.json", ModelJson.of(fitted));
    }
}
