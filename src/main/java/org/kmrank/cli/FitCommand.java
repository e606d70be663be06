package org.kmrank.cli;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.kmrank.api.Analyser;
import org.kmrank.data.Remark;
import org.kmrank.data.Series;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.FitSettings;
import org.kmrank.io.ModelJson;
import org.kmrank.model.Stop;
import org.kmrank.rank.RankSettings;
import org.kmrank.rank.WholeModel;
import org.kmrank.text.Words;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "fit",
        description = "Fit one model to all genes, and print its parameters as JSON.",
        footerHeading = "%nExamples:%n",
        footer = {"  kmrank fit cycle.tsv --dimension 2 --restarts 10 > model.json"})
final class FitCommand implements Runnable {
    private static final double ROUNDING = 1e-9;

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
        Outputs<WholeModel.Fitted> files =
                output.<WholeModel.Fitted>files(kmrank).add("fit.json", ModelJson::of);
        Analyser analyser = kmrank.analyser(backends).build();
        Series series = input.read(kmrank, read -> {
                    settings.check(read.only().course().sampling());
                    files.check();
                })
                .only();
        WholeModel.Fitted fitted = analyser.fit(series, settings);
        int failed = Collections.frequency(fitted.restarts(), Stop.NON_FINITE);
        if (failed > 0) {
            kmrank.note(Remark.warning(
                    failed + " of " + settings.restarts() + " restarts turned non-finite and were left out."));
        }
        List<String> floored = genesAtTheFloor(series.usable(), fitted);
        if (!floored.isEmpty()) {
            kmrank.note(Remark.warning(
                    "the noise variance R has reached its floor for " + Words.count(floored.size(), "gene")
                            + " (" + Words.list(floored)
                            + "). The model fits these exactly, so the floor and not the data sets "
                            + "their R and their part of the likelihood; try a smaller --dimension."));
        }
        files.write(fitted);
    }

    private static List<String> genesAtTheFloor(TimeCourse course, WholeModel.Fitted fitted) {
        List<String> genes = new ArrayList<>();
        for (int gene = 0; gene < course.geneCount(); gene++) {
            double center = fitted.center()[gene];
            double meanSquare = Arrays.stream(course.row(gene))
                    .filter(Double::isFinite)
                    .map(value -> (value - center) * (value - center))
                    .average()
                    .orElseThrow();
            if (fitted.fit().model().R()[gene] <= (1 + ROUNDING) * FitSettings.NOISE_FLOOR * meanSquare) {
                genes.add(course.genes().get(gene));
            }
        }
        return genes;
    }
}
