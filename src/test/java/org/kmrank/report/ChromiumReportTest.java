package org.kmrank.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.kmrank.api.Analyser;
import org.kmrank.data.Experiment;
import org.kmrank.data.Series;
import org.kmrank.engine.Workers;
import org.kmrank.engine.cpu.CpuBackend;
import org.kmrank.rank.RankSettings;
import org.kmrank.rank.Ranking;
import org.kmrank.simulate.Scenario;
import org.kmrank.simulate.Simulation;
import org.openqa.selenium.Keys;

/** Beside the contract, what needs Chromium's own records or is the same in any browser. */
class ChromiumReportTest extends ReportContract {
    @Override
    Browser start(Path downloads) {
        return Browser.chromium(downloads);
    }

    @Test
    void keyboardReachesEveryControl() {
        open(Run.PAIRS);
        browser.evaluate("addEventListener('focusin', (event) => (event.target.wasReached = true))");
        String controls =
                "all('a, button, select, input, textarea, summary, tr[tabindex=\"0\"]').filter(node => node.checkVisibility())";
        browser.press(Keys.TAB
                .toString()
                .repeat(browser.strings(controls + ".map(node => node.tagName)").size()));
        assertThat(browser.strings(controls + ".filter(node => !node.wasReached).map(node => node.outerHTML)"))
                .isEmpty();
    }

    @Test
    void paperShowsEveryPlotAndNoControl() {
        open(Run.STRAINS);
        try {
            browser.resize(720);
            browser.showAs("print");
            assertThat(
                            browser.strings(
                                    "all('nav, select, textarea, figure button, .pager button').filter(node => node.checkVisibility()).map(node => node.tagName)"))
                    .isEmpty();
            assertThat(
                            browser.strings(
                                    "all('figure svg').map(svg => svg.getBoundingClientRect()).map(box => box.height > 50 && box.height < 900 && box.right <= 720)"))
                    .hasSizeGreaterThan(8)
                    .containsOnly("true");
        } finally {
            browser.showAs("screen");
        }
    }

    @Test
    void aFullPageSaysWhatItLeftOutAndTheReaderCanNameTheUnit() throws IOException {
        Series series =
                Series.screen("", Simulation.of(Scenario.MODULES, 50, 8).draw(1).course());
        Experiment experiment = new Experiment(List.of(series), List.of("Read it.", "Warning: " + Run.HOSTILE));
        Analyser analyser =
                Analyser.builder().backend(_ -> new CpuBackend(new Workers(1))).build();
        Ranking ranking =
                analyser.rank(experiment, RankSettings.builder().dimension(2).build());
        Path file = downloads.resolve("full.html");
        try (OutputStream out = Files.newOutputStream(file)) {
            RankingReport.of(experiment, ranking, analyser.curves(ranking), "1", 10 * 3 * 8)
                    .writeTo(out);
        }
        browser.open(file);
        assertThat(browser.texts("#cautions li")).startsWith(Run.HOSTILE);
        browser.click("#list tbody tr:nth-child(10)");
        browser.type("[name=unit]", "days");
        assertThat(browser.texts("#detail text")).contains("Time (days)");
        browser.click("#list tbody tr:nth-child(11)");
        assertThat(browser.text("#detail")).contains("only the top 10 genes");
    }

    @Test
    void sameResultsGiveTheSameBytes() {
        Run.RHYTHM.runInto(downloads.resolve("again"), "--threads", "1");
        assertThat(downloads.resolve("again/report.html")).hasSameBinaryContentAs(Run.RHYTHM.report());
        open(Run.POWER);
    }

    @Test
    void aFaultWouldShowOnThePageAndInTheRecords() throws IOException {
        browser.open(Files.writeString(
                downloads.resolve("faulty.html"),
                Files.readString(Run.POWER.report()) + "<script>missing();</script>"));
        assertThat(browser.text("[role=alert]")).contains("missing is not defined");
        assertThat(browser.console()).singleElement().asString().contains("missing is not defined");
        Files.writeString(downloads.resolve("other.js"), "");
        browser.open(
                Files.writeString(downloads.resolve("asking.html"), "<main></main><script src=other.js></script>"));
        assertThat(browser.requests()).anyMatch(url -> url.endsWith("other.js"));
    }
}
