package org.kmrank.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.kmrank.api.Analyser;
import org.kmrank.cli.Kmrank;
import org.kmrank.data.Experiment;
import org.kmrank.data.Remark;
import org.kmrank.data.Series;
import org.kmrank.engine.Monitor;
import org.kmrank.engine.Workers;
import org.kmrank.engine.cpu.CpuBackend;
import org.kmrank.rank.RankSettings;
import org.kmrank.rank.Ranker;
import org.kmrank.rank.Ranking;
import org.kmrank.simulate.Scenario;
import org.kmrank.simulate.Simulation;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.w3c.dom.Document;

/** Uses the reports as a reader does. After every test, the console is empty and nothing was fetched. */
class ReportInBrowserTest {
    private static final String HOSTILE = "</script><img src=x onerror=alert(1)>";
    private static final String GENES = "#table tbody td:nth-child(2)";
    private static final int TIMES = 12;

    @TempDir
    private static Path folder;

    private static Browser browser;
    private static Path table;
    private static Path ranked;

    @BeforeAll
    static void start() throws IOException {
        if (!"1".equals(System.getenv("KMRANK_REQUIRE_BROWSER_TESTS"))) {
            assumeTrue(Browser.isInstalled(), "chromium and chromedriver are not on the PATH");
        }
        browser = new Browser(folder);
        table = write("cycle.tsv", 200, "t");
        ranked = run("rank", table, "--curves");
    }

    @AfterAll
    static void stop() {
        if (browser != null) {
            browser.close();
        }
    }

    @AfterEach
    void isQuietOfflineAndWhole() {
        assertThat(browser.console()).isEmpty();
        assertThat(browser.requests()).isEmpty();
        assertThat(browser.texts("img, figure > svg:empty")).isEmpty();
        assertThat(browser.find("main").getDomProperty("innerHTML")).doesNotContain("NaN", "undefined", "Infinity");
    }

    /** The first 40 genes cycle, each with a phase of its own. The last is constant, and gene 3 lacks a cell. */
    private static Path write(String name, int genes, String... series) throws IOException {
        Random random = new Random(1);
        StringBuilder text = new StringBuilder("gene");
        for (String prefix : series) {
            IntStream.range(0, TIMES)
                    .forEach(t -> text.append('\t').append(prefix).append(10 * t));
        }
        for (int gene = 0; gene < genes; gene++) {
            text.append('\n').append(gene == 0 ? HOSTILE : gene == genes - 1 ? "flat" : "Y" + gene + "/ABC" + gene);
            for (int t = 0; t < TIMES * series.length; t++) {
                double value = (gene < 40 ? 2 * Math.sin(0.8 * t + gene) : 0) + 0.3 * random.nextGaussian();
                text.append('\t').append(gene == genes - 1 ? "1" : gene == 3 && t == 5 ? "NA" : String.valueOf(value));
            }
        }
        return Files.writeString(folder.resolve(name), text.append('\n'));
    }

    private static Path run(Object... arguments) throws IOException {
        Path results = Files.createTempDirectory(folder, "results");
        List<String> words =
                new ArrayList<>(Arrays.stream(arguments).map(String::valueOf).toList());
        words.addAll(List.of("--backend", "cpu", "-o", results.toString()));
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        assertThat(Kmrank.run(OutputStream.nullOutputStream(), err, words.toArray(String[]::new)))
                .as(() -> err.toString(UTF_8))
                .isZero();
        return results;
    }

    private static void open(Path results) {
        browser.open(results.resolve("report.html"));
    }

    private static List<Map<String, String>> rows(Path file) throws IOException {
        List<String[]> lines = Files.readAllLines(file).stream()
                .map(line -> line.split("\t", -1))
                .toList();
        String[] names = lines.getFirst();
        return lines.stream()
                .skip(1)
                .map(cells -> IntStream.range(0, names.length)
                        .boxed()
                        .collect(Collectors.toMap(i -> names[i], i -> cells[i])))
                .toList();
    }

    /** A column of the numbers behind a plot is that of a result table, to the digits shown. */
    private static void assertShown(String panel, int column, List<Map<String, String>> rows, String name) {
        List<String> shown = browser.texts(panel + " details td:nth-child(" + column + ")");
        assertThat(shown).hasSize(TIMES).hasSameSizeAs(rows);
        for (int t = 0; t < TIMES; t++) {
            assertThat(Double.parseDouble(shown.get(t).replace('\u2212', '-')))
                    .isCloseTo(Double.parseDouble(rows.get(t).get(name)), within(0.006));
        }
    }

    @Test
    void findsAGeneAndShowsItsOwnNumbers() throws IOException {
        open(ranked);
        List<Map<String, String>> ranking = rows(ranked.resolve("ranking.tsv"));
        assertThat(browser.texts(GENES))
                .isEqualTo(
                        ranking.stream().limit(15).map(row -> row.get("gene")).toList());
        assertThat(browser.text("#headline")).startsWith("199 genes ranked · 1 set aside");

        browser.type("textarea", "abc3");
        assertThat(browser.texts(GENES)).hasSize(11).allMatch(gene -> gene.contains("ABC3"));
        assertThat(browser.text("#gene h3")).isEqualTo("Y3/ABC3");
        assertThat(browser.find("#gene .observed").getDomAttribute("d").split("M", -1))
                .hasSize(1 + TIMES - 1);
        assertThat(browser.find("#gene .curve").getDomAttribute("d").split("L", -1))
                .hasSize(TIMES);
        browser.click("#gene summary");
        List<Map<String, String>> curve = rows(ranked.resolve("curves.tsv")).stream()
                .filter(row -> row.get("gene").equals("Y3/ABC3"))
                .toList();
        assertShown("#gene", 3, curve, "fitted");
        assertShown("#gene", 4, curve, "se");

        String gene = browser.texts(GENES).getLast();
        browser.click("#table tbody tr:last-child");
        Map<String, String> row = ranking.stream()
                .filter(each -> each.get("gene").equals(gene))
                .findFirst()
                .orElseThrow();
        assertThat(browser.text("#gene h3")).isEqualTo(gene);
        assertThat(browser.texts("#gene dd").getFirst()).isEqualTo(row.get("rank"));
        assertThat(Double.parseDouble(browser.texts("#gene dd").get(1)))
                .isCloseTo(Double.parseDouble(row.get("score")), withinPercentage(0.5));
    }

    @Test
    void takesAPastedListAndSorts() {
        open(ranked);
        browser.search("y1\nABC20, \"Y100/ABC100\" nosuch\tflat\n" + HOSTILE);
        assertThat(browser.texts(GENES))
                .containsExactlyInAnyOrder("Y1/ABC1", "Y20/ABC20", "Y100/ABC100", "flat", HOSTILE);
        assertThat(browser.text(".unknown")).isEqualTo("Not found: nosuch");
        assertThat(browser.text("#heatmap b")).startsWith("Top 4 genes of the search");

        browser.click("#table th:nth-child(2) button");
        assertThat(browser.texts(GENES)).containsExactly(HOSTILE, "flat", "Y1/ABC1", "Y20/ABC20", "Y100/ABC100");
        browser.click("#table th:nth-child(4) button");
        assertThat(browser.texts(GENES)).endsWith("Y100/ABC100", "flat");
        browser.click("#table th:nth-child(4) button");
        assertThat(browser.texts(GENES)).startsWith("Y100/ABC100").endsWith("flat");

        browser.search("flat");
        assertThat(browser.texts("#gene dd")).containsExactly("constant");
    }

    @Test
    void keyboardReachesEveryControlAndGene() {
        open(ranked);
        long controls = (Long) browser.evaluate(
                "document.querySelectorAll('a, button, select, textarea, summary, tr[tabindex=\"0\"]').length");
        Set<WebElement> reached = new HashSet<>();
        for (int press = 0; press < controls; press++) {
            browser.press(Keys.TAB);
            reached.add(browser.focused());
        }
        assertThat(reached).hasSize((int) controls).contains(browser.find("#copy"));

        browser.type("tr[aria-current]", Keys.PAGE_DOWN, Keys.ARROW_DOWN);
        assertThat(browser.texts("#gene dd").getFirst()).isEqualTo("17");
        browser.press(Keys.END);
        assertThat(browser.text("#gene h3")).isEqualTo("flat");
    }

    @Test
    void hostileNameStaysTextInThePageAndInSavedPlots() throws Exception {
        open(ranked);
        browser.search(HOSTILE);
        assertThat(browser.texts(GENES)).containsExactly(HOSTILE);
        assertThat(browser.text("#gene h3")).isEqualTo(HOSTILE);
        assertThat(browser.texts("#heatmap text")).anyMatch(text -> text.startsWith("</script><img"));

        browser.click("#gene figure button:nth-of-type(1)");
        browser.click("#gene figure button:nth-of-type(2)");
        Path svg = folder.resolve("script-img-src-x-onerror-alert-1.svg");
        Path png = folder.resolve("script-img-src-x-onerror-alert-1.png");
        browser.waitUntil(() -> svg.toFile().length() > 0 && png.toFile().length() > 0);
        Document drawing =
                DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(svg.toFile());
        assertThat(drawing.getDocumentElement().getTextContent()).contains(HOSTILE, "Expression");
        assertThat(drawing.getElementsByTagName("img").getLength()).isZero();
        var picture = ImageIO.read(png.toFile());
        assertThat(picture.getRGB(0, 0, picture.getWidth(), picture.getHeight(), null, 0, picture.getWidth()))
                .as("the curve's blue")
                .contains(0xff0072b2);
    }

    @Test
    void showsSeveralSeriesOnANarrowScreen() throws IOException {
        open(run("rank", write("two.tsv", 60, "wt_", "mut_")));
        assertThat(browser.texts("#gene figure b"))
                .map(title -> title.replaceAll("\\d", ""))
                .containsExactly("mut: rank ", "wt: rank ");
        browser.type("#checks select", Keys.ARROW_DOWN);
        assertThat(browser.text("#heatmap b")).endsWith(", wt");
        assertThat(browser.text("#paragraph")).contains("Each of the 2 series", "Fisher");
        try {
            browser.resize(360, 740);
            assertThat((Long) browser.evaluate("document.documentElement.scrollWidth"))
                    .isLessThanOrEqualTo(360);
        } finally {
            browser.resize(1360, 900);
        }
    }

    @Test
    void papersMethodOnAPanelHasNoP() throws IOException {
        open(run("rank", write("panel.tsv", 5, "t"), "--method", "paper", "--restarts", 2, "--seed", 77));
        assertThat(browser.texts(GENES)).hasSize(5);
        assertThat(browser.texts("#table th")).doesNotContain("q");
        assertThat(browser.texts("#diagnostics b"))
                .contains("Hankel singular values", "Convergence")
                .doesNotContain("Histogram of p");
        assertThat(browser.text("#paragraph"))
                .contains("4 genes", "paper method, seed 77", "fitted 2 times", "0.05%")
                .doesNotContain("Bayes");
        assertThat(browser.text("#citable")).contains("10.1155/2009/284251", "10.1093/bioinformatics/bti197");
    }

    @Test
    void warningsComeFirstAndAFullPageSaysWhatItLeftOut() throws IOException {
        Series series =
                Series.screen("", Simulation.of(Scenario.MODULES, 50, 8).draw(1).course());
        Experiment experiment =
                new Experiment(List.of(series), List.of(Remark.info("Read it."), Remark.warning(HOSTILE)));
        Workers workers = new Workers(1);
        Ranking ranking = new Ranker(new CpuBackend(workers), workers, Monitor.NONE)
                .rank(experiment, RankSettings.builder().dimension(2).build());
        Path file = folder.resolve("full.html");
        try (OutputStream out = Files.newOutputStream(file)) {
            new RankingReport(ranking, 10 * 3 * 8)
                    .page(experiment, Analyser.builder().build().curves(ranking), "1")
                    .writeTo(out);
        }
        browser.open(file);
        assertThat(browser.texts(".warning, header li")).startsWith("Warning: " + HOSTILE, "Read it.");
        browser.click("#table tbody tr:nth-child(10)");
        assertThat(browser.texts("#gene .curve")).hasSize(1);
        browser.click("#table tbody tr:nth-child(11)");
        assertThat(browser.text("#gene")).contains("only the top 10 genes");
    }

    @Test
    void networkFollowsTheSearchAndTheSlider() throws IOException {
        Path results = run(
                "connect", table, "--pair", "Y1", "Y2", "--pair", HOSTILE, "Y2", "--pair", "Y3", HOSTILE, "--pair",
                "Y1", "flat", "--drift", 1);
        open(results);
        assertThat(browser.text(".warning")).contains("No link can be fitted");
        assertThat(browser.texts("#graph .link")).hasSize(3);
        browser.click("#table tbody tr:last-child");
        assertThat(browser.texts("#pair dt")).containsExactly("Not fitted");

        browser.search(HOSTILE);
        assertThat(browser.texts("#graph .link")).hasSize(2);
        browser.click("#table tbody tr:last-child");
        assertThat(browser.text("#pair h3")).isEqualTo("Y3/ABC3 → " + HOSTILE);
        browser.click("#pair summary");
        List<Map<String, String>> link = rows(results.resolve("coefficients.tsv")).stream()
                .filter(row -> row.get("source").equals("Y3/ABC3"))
                .toList();
        assertShown("#pair", 4, link, "beta");

        String widths = "[...document.querySelectorAll('.link')].map(link => link.getAttribute('stroke-width'))";
        Object before = browser.evaluate(widths);
        browser.type("#time", Keys.ARROW_RIGHT, Keys.ARROW_RIGHT);
        assertThat(browser.text("#now")).isEqualTo("20");
        assertThat(browser.evaluate(widths)).isNotEqualTo(before);
    }

    @Test
    void scanOfSeveralSeriesShowsEach() throws IOException {
        Path results = run("connect", write("links.tsv", 8, "wt_", "mut_"), "--all", "--top", 5);
        open(results);
        browser.type("#network select", Keys.ARROW_DOWN);
        assertThat(browser.texts(GENES))
                .isEqualTo(rows(results.resolve("edges.tsv")).stream()
                        .filter(row -> row.get("series").equals("wt"))
                        .map(row -> row.get("target"))
                        .toList());
        assertThat(browser.text("#graph b")).isEqualTo("5 links, wt");
    }

    @Test
    void powerDrawsACurveForEachNumberOfReplicates() throws IOException {
        Path results = run(
                "power",
                "--sets",
                2,
                "--genes",
                50,
                "--time-points",
                "5,8",
                "--replicates",
                "1,2",
                "--partitionings",
                1);
        open(results);
        assertThat(browser.texts("#curves .curve")).hasSize(2);
        assertThat(browser.texts("#curves text")).contains("1 replicate", "2 replicates", "Times");
        assertThat(Double.parseDouble(browser.texts("#table td:nth-child(10)").getLast()))
                .isCloseTo(
                        Double.parseDouble(
                                rows(results.resolve("power.tsv")).getLast().get("goodness")),
                        within(0.0006));
    }

    @Test
    void sameResultsGiveTheSameBytes() throws IOException {
        assertThat(run("rank", table, "--threads", 1).resolve("report.html"))
                .hasSameBinaryContentAs(ranked.resolve("report.html"));
    }

    @Test
    void recordsWouldShowAnErrorAndARequest() throws IOException {
        Files.writeString(folder.resolve("other.js"), "missing();");
        browser.open(Files.writeString(folder.resolve("faulty.html"), "<main></main><script src=other.js></script>"));
        assertThat(browser.console()).singleElement().asString().contains("missing is not defined");
        assertThat(browser.requests()).anyMatch(url -> url.endsWith("other.js"));
    }
}
