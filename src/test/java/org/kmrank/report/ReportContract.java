package org.kmrank.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.kmrank.report.Run.HOSTILE;
import static org.kmrank.report.Run.id;
import static org.kmrank.report.Run.name;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;
import org.w3c.dom.Document;

/** Uses the reports as a reader does, in one session of a browser. After every test the page is whole, and nothing was fetched. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ReportContract {
    private static final int NARROW = 390;
    private static final String LISTED = "#list tbody tr";
    private static final String LISTED_IDS = "#list tbody td:nth-child(2) small";

    Browser browser;
    Path downloads;

    abstract Browser start(Path downloads);

    @BeforeAll
    void startBrowser(@TempDir Path folder) {
        downloads = folder;
        browser = start(folder);
    }

    @AfterAll
    void stopBrowser() {
        if (browser != null) {
            browser.close();
        }
    }

    @AfterEach
    void isQuietOfflineAndWhole() {
        assertWhole();
        assertThat(browser.console()).isEmpty();
        assertThat(browser.requests()).isEmpty();
        browser.resize(Browser.WIDE);
    }

    private void assertWhole() {
        assertThat(browser.strings("""
                [...all('img, figure > svg:empty, [role=alert]').map(node => node.outerHTML),
                 ...all('main')[0].innerHTML.match(/.{0,60}(NaN|undefined|Infinity|\\[object|…)/g) ?? []]""")).isEmpty();
    }

    void open(Run run) {
        browser.open(run.report());
    }

    private static double number(String shown) {
        return Double.parseDouble(shown.replace('\u2212', '-'));
    }

    private static long called(List<Map<String, String>> rows) {
        return rows.stream()
                .filter(row -> !row.get("q").equals("NA") && number(row.get("q")) < 0.05)
                .count();
    }

    /** A column of the numbers behind a plot starts as that of a result table, to the digits shown. */
    private void assertShown(int column, Stream<Map<String, String>> rows, String name) {
        List<Double> expected = rows.map(row -> Double.valueOf(row.get(name))).toList();
        List<String> shown = browser.texts("#numbers td:nth-child(" + column + ")");
        assertThat(expected).isNotEmpty();
        for (int t = 0; t < expected.size(); t++) {
            assertThat(number(shown.get(t)))
                    .isCloseTo(expected.get(t), within(0.006 * Math.max(1, Math.abs(expected.get(t)))));
        }
    }

    private Path save(String button) {
        List<Path> before = saved();
        browser.click(button);
        browser.waitUntil(() -> !before.containsAll(saved()));
        return saved().stream()
                .filter(file -> !before.contains(file))
                .findFirst()
                .orElseThrow();
    }

    private List<Path> saved() {
        return Stream.of(Objects.requireNonNull(downloads.toFile().listFiles()))
                .filter(file -> file.length() > 0 && file.getName().matches("[^.].*\\.(svg|png|tsv)"))
                .map(File::toPath)
                .toList();
    }

    private static Document drawing(Path svg) throws Exception {
        return DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(svg.toFile());
    }

    @Test
    void opensWithTheAnswerAndWhatToDistrust() throws IOException {
        open(Run.STRAINS);
        long called = called(Run.STRAINS.rows("ranking.tsv"));
        assertThat(browser.text("#summary"))
                .startsWith("Which genes change over time by more than 0.1 in log2 (1.07-fold), in any series? "
                        + called + " genes are significant")
                .contains(
                        "36 samples of 2 series (wt, mut)",
                        "from 0 to 180 min",
                        "Of 300 genes, 295 were tested and 5 set aside");
        assertThat(browser.texts("#cautions li").getFirst()).contains("mut_60min_rep2");
        assertThat(browser.texts("nav a"))
                .containsSubsequence("Summary", "Samples", "Clusters", "Genes", "Diagnostics");
        assertThat(browser.evaluate("document.title")).isEqualTo("Regulated genes in counts.tsv · kmrank");
        browser.click("#reading summary");
        assertThat(browser.text("main"))
                .contains("too few reads", "patterns that genes share")
                .doesNotContain("too_few", "dimension");
    }

    @Test
    void methodsAreTrueOfTheRun() {
        open(Run.STRAINS);
        assertThat(browser.text("#paragraph"))
                .contains(
                        "partitions of 58 to 59 genes",
                        "in mut, 10 genes with too few samples reaching 10 reads",
                        "mut_60min_rep2",
                        "Fisher")
                .doesNotContain("630", "subject");
        assertThat(browser.text("#references"))
                .contains("Bremer", "Langsrud", "edgeR", "McCarthy")
                .doesNotContain("Cui");
        open(Run.PAPER);
        assertThat(browser.text("#paragraph"))
                .contains("299 genes", "paper method, seed 77", "fitted 2 times", "0.05%", "1 gene without variation")
                .doesNotContain("Bayes");
        assertThat(browser.texts("#references p")).singleElement().asString().contains("10.1155/2009/284251");
        assertThat(browser.texts("#list th, #diagnostics b"))
                .contains("Score", "Convergence")
                .doesNotContain("q", "Histogram of p");
    }

    @Test
    void aRhythmIsNamedAtTheTopAndTimesHaveTheirUnit() throws IOException {
        open(Run.RHYTHM);
        assertThat(browser.text("h1")).isEqualTo("Genes with a period of 20 to 28 h in cycle.tsv");
        assertThat(browser.text("#summary")).startsWith("Which genes have a rhythm with a period of 20 to 28 h?");
        assertThat(browser.texts("svg text"))
                .filteredOn(text -> text.startsWith("Time"))
                .hasSizeGreaterThan(3)
                .containsOnly("Time (h)");
        assertThat(browser.text("#modes"))
                .containsPattern("period 2\\d(\\.\\d)? h")
                .contains("Its period lies from");
        assertThat(number(browser.text("td[data-label=Peak]").replace(" h", "")))
                .isCloseTo(number(Run.RHYTHM.rows("ranking.tsv").getFirst().get("phase")), within(0.06));

        open(Run.CLOCKS);
        long lost = Run.CLOCKS.rows("comparison.tsv").stream()
                .filter(row -> row.get("rhythm").equals("lost"))
                .count();
        assertThat(browser.text("#summary")).contains("with a period of 24 h, ko has lost " + lost + ",");
        assertThat(browser.texts("#detail .ring")).as("the noisy sample").hasSize(1);
        assertThat(browser.text("#paragraph")).contains("weight below 1: ko_15h (0.");
        browser.choose("rhythm", "lost");
        assertThat(browser.text("#list .pager span")).endsWith(lost + " genes");
    }

    @Test
    void searchTellsExactFromPartialFromAbsent() {
        open(Run.STRAINS);
        browser.type("textarea", "Per2");
        assertThat(browser.text("#found")).startsWith("No gene is named Per2; 1 contains it.");
        assertThat(browser.texts(LISTED_IDS)).containsExactly(id(1));
        assertThat(browser.texts("#detail figure")).isEmpty();

        browser.search("cdk1");
        assertThat(browser.text("#found")).startsWith("1 gene is named cdk1; 1 more contains it.");
        assertThat(browser.texts(LISTED_IDS)).containsExactly(id(2));
        browser.click("#found button");
        assertThat(browser.texts(LISTED_IDS)).containsExactlyInAnyOrder(id(2), id(3));
        assertThat(browser.text("#detail h3")).isEqualTo(name(2));

        browser.search("nosuch");
        assertThat(browser.text("#found")).startsWith("No gene is named nosuch.");
        assertThat(browser.texts("#detail figure, #detail h3, #heatmap figure")).isEmpty();
    }

    @Test
    void aPastedListIsAccountedForAndSurvivesAClickElsewhere() throws IOException {
        open(Run.STRAINS);
        browser.search(
                "gene10\nENSMUSG00000021003, \"Gene12\" nosuch\tGene290;Gene291 Gene292\nGene299\n=SUM(1)\n" + HOSTILE);
        List<String> ids = IntStream.of(0, 4, 10, 11, 12, 290, 291, 292, 299)
                .mapToObj(Run::id)
                .toList();
        assertThat(browser.texts(LISTED_IDS)).containsExactlyInAnyOrderElementsOf(ids);
        assertThat(browser.text("#found"))
                .contains(
                        "Of 10 names, 9 are in the input. Not in the input: nosuch.",
                        "Set aside (too few reads): " + name(299));
        browser.choose("series", "mut");
        assertThat(browser.text("#heatmap b")).startsWith("Top 5 genes, from the search");
        assertThat(browser.text("#heatmap figcaption"))
                .contains("set aside in mut (too few reads)", name(290), name(291), name(292));

        List<Map<String, String>> list = Run.rowsOf(save("#list .pager button:nth-of-type(2)"));
        assertThat(list).map(row -> row.get("gene")).containsExactlyInAnyOrderElementsOf(ids);
        assertThat(list).map(row -> row.get("symbol")).contains("'=SUM(1)");
        browser.click("#list .pager button");
        browser.paste("textarea");
        assertThat(browser.strings("all('textarea')[0].value.trim().split('\\n')"))
                .containsExactlyInAnyOrderElementsOf(ids);

        String plot = "#diagnostics figure:nth-child(2) svg";
        browser.pointAt(
                        plot,
                        "all(`" + plot
                                + " > path[stroke-linejoin]`)[0].getAttribute('d').match(/M(?<x>[\\d.]+),(?<y>[\\d.]+)h0$/).slice(1).reduce((x, y) => ({x: +x, y: +y}))")
                .click()
                .perform();
        browser.settle();
        assertThat(browser.text("#detail")).contains("This gene is not in the list");
        assertThat(browser.texts(LISTED_IDS)).containsExactlyInAnyOrderElementsOf(ids);
    }

    @Test
    void aGeneHasItsOwnNumbersWhichStayOpen() throws IOException {
        open(Run.STRAINS);
        List<Map<String, String>> ranking = Run.STRAINS.rows("ranking.tsv");
        assertThat(browser.texts(LISTED_IDS))
                .isEqualTo(
                        ranking.stream().limit(15).map(row -> row.get("gene")).toList());
        assertThat(browser.texts("#detail svg text"))
                .startsWith("wt", "mut", "observed", "fitted", "95% band")
                .contains("Time (min)");
        assertThat(browser.texts("#detail figure:first-of-type .curve")).hasSize(2);

        browser.click("#numbers summary");
        browser.type("tr[aria-current]", Keys.PAGE_DOWN, Keys.ARROW_DOWN);
        Map<String, String> gene = ranking.get(16);
        assertThat(browser.text("#detail h3")).endsWith(gene.get("gene"));
        assertThat(browser.texts("#detail dd").getFirst()).isEqualTo("17");
        assertThat(browser.texts("#detail tr:nth-child(2) td + td"))
                .containsExactly(gene.get("rank_wt"), gene.get("rank_mut"));
        List<Map<String, String>> curve = Run.STRAINS.rows("curves.tsv").stream()
                .filter(row -> row.get("gene").equals(gene.get("gene"))
                        && row.get("series").equals("wt"))
                .toList();
        assertShown(4, curve.stream(), "fitted");
        assertShown(5, curve.stream(), "se");

        browser.click("#list th:nth-child(2) button");
        assertThat(browser.texts(LISTED_IDS)).containsSubsequence(id(1), id(2), id(3), id(5), id(10));
    }

    @Test
    void filtersLeaveTheGenesThatTheTableWould() throws IOException {
        open(Run.STRAINS);
        browser.choose("q", "0.001");
        browser.choose("shape", "up");
        browser.type("[name=size]", "2.4");
        List<String> expected = Run.STRAINS.rows("ranking.tsv").stream()
                .filter(row -> row.get("shape").equals("up")
                        && number(row.get("q")) < 0.001
                        && number(row.get("change")) >= 2.4)
                .map(row -> row.get("gene"))
                .toList();
        assertThat(expected).hasSizeBetween(2, 28);
        assertThat(browser.texts(LISTED_IDS))
                .isEqualTo(expected.stream().limit(15).toList());
        assertThat(browser.text("#list .pager span")).endsWith(expected.size() + " genes");
        browser.search("Gene40");
        assertThat(browser.text("#found")).contains("Hidden by the filters: " + name(40));
    }

    @Test
    void eachClusterLeadsToItsGenesAndIsABlockOfTheHeatMap() throws IOException {
        open(Run.STRAINS);
        Map<String, List<String>> members = Run.STRAINS.rows("ranking.tsv").stream()
                .filter(row -> !row.get("cluster").equals("NA"))
                .collect(Collectors.groupingBy(
                        row -> row.get("cluster"),
                        TreeMap::new,
                        Collectors.mapping(row -> row.get("gene"), Collectors.toList())));
        assertThat(members).hasSizeGreaterThan(1);
        assertThat(browser.texts("#clusters b"))
                .isEqualTo(members.entrySet().stream()
                        .map(own -> "Cluster " + own.getKey() + ": "
                                + own.getValue().size() + " genes")
                        .toList());
        assertThat(browser.texts("#clusters .band")).hasSize(2 * members.size());
        assertThat(browser.texts("#heatmap text"))
                .filteredOn(text -> text.endsWith(" shown"))
                .map(text -> text.split(":", -1)[0])
                .containsSubsequence("Cluster 1", "Cluster 2", "Not significant");
        browser.search("nosuch");
        browser.click("#cluster-figures > :nth-child(2) .link");
        assertThat(browser.texts(LISTED_IDS))
                .isEqualTo(
                        members.getOrDefault("2", List.of()).stream().limit(15).toList());
        assertThat(browser.text("#heatmap b")).contains("cluster 2");
    }

    @Test
    void samplesAreCheckedByName() throws IOException {
        open(Run.STRAINS);
        assertThat(browser.texts("#samples figure b"))
                .contains("Principal components", "Correlations between samples", "Depth and weight of each sample");
        assertThat(browser.texts("#samples text[fill='#c1121f']")).containsOnly("mut_60min_rep2");
        browser.click("#checked summary");
        Map<String, String> flags = Run.STRAINS.rows("quality.tsv").stream()
                .collect(Collectors.toMap(
                        row -> row.get("sample"), row -> row.get("flag").replaceFirst("^ok$", "")));
        List<String> names = browser.texts("#checked td:first-child");
        assertThat(names).startsWith("wt_0min_rep1").hasSameSizeAs(flags.keySet());
        assertThat(browser.texts("#checked td:last-child"))
                .isEqualTo(names.stream().map(flags::get).toList());
    }

    @Test
    void aComparisonOverlaysItsSeriesAboveTheirDifference() throws IOException {
        open(Run.COMPARISON);
        List<Map<String, String>> rows = Run.COMPARISON.rows("comparison.tsv");
        assertThat(browser.text("#summary"))
                .startsWith("Which genes differ between wt and mut by more than 1 in log2 (2-fold) at any time? "
                        + called(rows) + " genes are significant");
        assertThat(browser.text("#paragraph"))
                .contains("with wt as the reference", "constant offset", "mut_60min_rep2");
        assertThat(browser.text("#references")).contains("McCarthy").doesNotContain("Bremer", "Cui");
        assertThat(browser.texts("#clusters b"))
                .isNotEmpty()
                .isEqualTo(Run.COMPARISON.rows("clusters.tsv").stream()
                        .map(row -> "Cluster " + row.get("cluster") + ": " + row.get("genes") + " genes")
                        .distinct()
                        .toList());
        browser.search("Gene25");
        assertThat(browser.texts("#detail figure b")).containsExactly("Expression over time", "Difference from wt");
        assertThat(browser.texts("#detail text")).containsSubsequence("wt", "mut", "mean", "mut less wt", "95% band");
        browser.click("#numbers summary");
        double difference = rows.stream()
                .filter(row -> row.get("gene").equals(id(25)))
                .mapToDouble(row -> number(row.get("difference")))
                .sum();
        assertThat(difference).isLessThan(-2);
        assertThat(number(browser.texts("#numbers td:nth-child(4)").getLast())).isCloseTo(difference, within(0.006));
    }

    @Test
    void backReloadAndALinkShowTheSameThing() {
        open(Run.STRAINS);
        String first = browser.text("main");
        browser.choose("series", "mut");
        browser.choose("q", "0.01");
        browser.click(LISTED + ":nth-child(3) td");
        String shown = "[all('main')[0].textContent, ...all('select, input, textarea').map(field => field.value)]";
        List<String> chosen = browser.strings(shown);
        assertThat(chosen).contains("mut", "0.01").doesNotContain("wt");
        assertThat(browser.text("#heatmap b")).endsWith("mut");
        String link = browser.link();

        browser.leave();
        browser.back();
        assertThat(browser.strings(shown)).isEqualTo(chosen);
        browser.reload();
        assertThat(browser.strings(shown)).isEqualTo(chosen);
        IntStream.range(0, 3).forEach(_ -> browser.back());
        assertThat(browser.text("main")).isEqualTo(first);
        browser.open(link);
        assertThat(browser.strings(shown)).isEqualTo(chosen);
    }

    @Test
    void aLinkFromAnotherRunFallsBackOnTheUsual() {
        browser.open(Run.STRAINS.report().toUri()
                + "#series=other&show=other&page=-3&sort=other&q=7&rows=x&cluster=99&shape=x&size=x&at=x");
        assertThat(browser.texts("#detail dd").getFirst()).isEqualTo("1");
        assertThat(browser.text("#list .pager span")).isEqualTo("1–15 of 300 genes");
    }

    @Test
    void theHeatMapSaysWhatItShowsAndEachViewHasItsOwnFile() throws Exception {
        browser.open(Run.STRAINS.report().toUri() + "#series=mut&rows=30");
        assertThat(browser.texts("#heatmap text"))
                .anyMatch(text -> text.startsWith("Fitted expression"))
                .contains("Time (min), not to scale");
        browser.pointAt("#heatmap svg", "{x: 500, y: all('#heatmap svg')[0].viewBox.baseVal.height - 45}")
                .perform();
        String[] tip = browser.text("#tip").split(" · |\n", -1);
        assertThat(Run.STRAINS.rows("ranking.tsv"))
                .filteredOn(row -> row.get("gene").equals(tip[1]))
                .singleElement()
                .satisfies(row -> assertThat(tip[2]).isEqualTo("Rank " + row.get("rank_mut") + ", mut"));
        assertThat(browser.texts("#heatmap text")).contains(tip[0] + " · " + tip[1]);

        Path fitted = save("#heatmap button");
        browser.choose("values", "observed");
        Path observed = save("#heatmap button");
        assertThat(fitted.getFileName().toString()).matches("Top-30-genes-fitted-mut-\\w+\\.svg");
        assertThat(observed.getFileName().toString()).matches("Top-30-genes-observed-mut-\\w+\\.svg");
        assertThat(drawing(observed).getDocumentElement().getTextContent())
                .contains("Mean observed expression", "Significant in mut (q below 0.05)");
    }

    @Test
    void aHostileNameStaysWholeTextInThePageAndInSavedPlots() throws Exception {
        browser.resize(NARROW);
        open(Run.STRAINS);
        browser.search(HOSTILE);
        assertThat(browser.text("#detail h3")).isEqualTo(name(0));
        assertThat(browser.texts("#heatmap text")).contains(name(0));

        Document drawing = drawing(save("#detail figure button"));
        assertThat(drawing.getDocumentElement().getTextContent())
                .contains(name(0) + ": expression over time", "Log2 normalised counts", ", significant.");
        assertThat(drawing.getElementsByTagName("text").item(0).getChildNodes().getLength())
                .as("lines of the long title")
                .isGreaterThan(1);
        assertThat(drawing.getElementsByTagName("img").getLength()).isZero();
        var picture = ImageIO.read(save("#detail figure button:nth-of-type(2)").toFile());
        assertThat(picture.getRGB(0, 0, picture.getWidth(), picture.getHeight(), null, 0, picture.getWidth()))
                .as("the curve's blue")
                .contains(0xff0072b2);
    }

    @Test
    void nothingIsCutOrOffTheScreenAtEitherWidth() {
        String outside = """
                [...all('html, #genes .scrolls, #pairs .scrolls, #table .scrolls, td').filter(node => node.scrollWidth > node.clientWidth + 1),
                 ...all('figure text').filter(text => {
                   const [own, plot] = [text, text.closest('svg')].map(node => node.getBoundingClientRect());
                   return own.left < plot.left - 2 || own.right > plot.right + 2;
                 })].map(node => node.tagName + ' ' + node.textContent.slice(0, 60))""";
        List<Integer> widths = List.of(Browser.WIDE, NARROW);
        for (Run run : Run.values()) {
            open(run);
            for (int width : widths) {
                browser.resize(width);
                assertThat(browser.strings(outside)).as("%s at %d", run, width).isEmpty();
            }
            assertWhole();
            // The next page opens at this width, and is then resized the other way.
            widths = widths.reversed();
        }
    }

    @Test
    void aScanSaysWhatItCoveredAndThatNothingIsSignificant() throws Exception {
        open(Run.SCAN);
        for (String part : List.of("#summary", "#paragraph")) {
            assertThat(browser.text(part))
                    .contains("A list chose 90 of the 300 genes. All ordered pairs of 90 genes were scanned: 8,010.");
        }
        assertThat(browser.text("#summary b")).startsWith("No pair is significant");
        assertThat(browser.text("#references")).contains("Cui").doesNotContain("Bremer");
        assertThat(browser.strings("all('.arrow > :first-child').map(shaft => shaft.getAttribute('stroke-width'))"))
                .hasSize(100)
                .containsOnly("1");
        assertThat(drawing(save("#graph button")).getDocumentElement().getTextContent())
                .contains("Fitted links at 0 h. None changes significantly");

        String linked = Files.readString(Run.SCAN.file("edges.tsv"));
        int unlinked = IntStream.range(5, 90)
                .filter(gene -> !linked.contains(id(gene)))
                .findFirst()
                .orElseThrow();
        browser.search("Gene" + unlinked + " Gene100 Gene299 nosuch");
        assertThat(browser.text("#found"))
                .contains(
                        "Not in the input: nosuch",
                        "Not scanned: " + name(100),
                        "Set aside (constant): " + name(299),
                        "Scanned, but in none of the 100 pairs shown: " + name(unlinked));
        assertThat(browser.texts("#detail figure, #graph figure")).isEmpty();
    }

    @Test
    void everyGeneOfANetworkIsNamedAndEveryArrowCanBeSeenAndPicked() throws IOException {
        List<Map<String, String>> edges = Run.SCAN.rows("edges.tsv");
        open(Run.SCAN);
        for (int width : List.of(Browser.WIDE, NARROW)) {
            browser.resize(width);
            assertThat(browser.texts("#graph .name"))
                    .map(name -> name.split(" · ", -1)[1])
                    .containsExactlyInAnyOrderElementsOf(edges.stream()
                            .flatMap(row -> Stream.of(row.get("source"), row.get("target")))
                            .collect(Collectors.toSet()));
            // The middle of each head is in no name and in no other head, and each head and shaft tells of its own
            // pair.
            assertThat(browser.strings("""
                    all('.arrow').flatMap(({children: [shaft, head], dataset}) => {
                      const svg = shaft.ownerSVGElement, box = head.getBBox();
                      const middle = new DOMPoint(box.x + box.width / 2, box.y + box.height / 2);
                      const covers = (name) => {
                        const {x, y} = middle.matrixTransform(name.transform.baseVal.consolidate().matrix.inverse()), own = name.getBBox();
                        return x > own.x && x < own.x + own.width && y > own.y && y < own.y + own.height;
                      };
                      const told = (point) => {
                        const {x, y} = new DOMPoint(point.x, point.y).matrixTransform(svg.getScreenCTM());
                        svg.dispatchEvent(new PointerEvent('pointermove', {clientX: x, clientY: y}));
                        return all('#tip')[0].textContent.match(/ENSMUSG\\S+/g).join();
                      };
                      const isHidden = all('.name').some(covers) || all('.arrow > :last-child').some(other => other !== head && other.isPointInFill(middle));
                      return isHidden ? [] : [told(middle), told(shaft.getPointAtLength(4))];
                    })"""))
                    .isEqualTo(edges.stream()
                            .map(row -> row.get("source") + "," + row.get("target"))
                            .flatMap(pair -> Stream.of(pair, pair))
                            .toList());
        }
        browser.pointAt("#graph svg", "all('.arrow path')[2 * 57].getPointAtLength(6)")
                .perform();
        assertThat(browser.evaluate("Math.round(all('[name=time]')[0].getBoundingClientRect().top / 100)"))
                .as("the slider stays in sight")
                .isEqualTo(1L);
        browser.pointAt("#graph svg", "all('.arrow path')[2 * 57].getPointAtLength(6)")
                .click()
                .perform();
        assertThat(browser.text("#detail h3"))
                .contains(edges.get(57).get("source") + " → ")
                .endsWith(edges.get(57).get("target"));
    }

    @Test
    void pairsFollowAnExactSearchTheSliderAndBack() throws IOException {
        open(Run.PAIRS);
        assertThat(browser.text("#cautions")).contains("No link can be fitted");
        browser.search("Cdk1");
        assertThat(browser.texts(LISTED)).hasSize(3).noneMatch(row -> row.contains("Cdk14"));
        assertThat(browser.texts(".arrow")).hasSize(2);
        assertThat(browser.text("#detail h3")).isEqualTo(name(2) + " → " + name(5));
        assertThat(browser.texts("#detail .ring")).as("the wild cell").hasSize(1);
        assertThat(browser.text("#detail svg")).contains("outlier as measured");
        browser.click("#numbers summary");
        assertShown(
                4,
                Run.PAIRS.rows("coefficients.tsv").stream()
                        .filter(row -> List.of(row.get("source"), row.get("target"), row.get("series"))
                                .equals(List.of(id(2), id(5), "wt"))),
                "beta");

        browser.choose("series", "mut");
        browser.type("[name=time]", Keys.ARROW_RIGHT, Keys.ARROW_RIGHT);
        browser.leave();
        browser.back();
        assertThat(browser.strings("all('[name=time], [name=series]').map(field => field.value)"))
                .containsExactly("mut", "mut", "2");
        assertThat(browser.text("output")).isEqualTo("30 min");
        assertThat(browser.text("#graph")).contains("2 links, mut", "Fitted links at 30 min");
    }

    @Test
    void powerShowsEveryResultOfItsTable() throws IOException {
        open(Run.POWER);
        assertThat(browser.text("#summary")).contains("the times 0, 1, 2, 4, 8, 16");
        assertThat(browser.texts("#curves .bar"))
                .as("for both designs, of the score and of variance")
                .hasSize(4);
        Map<String, String> row = Run.POWER.rows("power.tsv").getLast();
        Map.of("Goodness", "goodness", "By variance", "variance_goodness", "In top 1%", "top1", "In top 20%", "top20")
                .forEach((label, name) -> assertThat(number(browser.texts("td[data-label='" + label + "']")
                                .getLast()
                                .split(" ", -1)[0]))
                        .isCloseTo(number(row.get(name)), within(0.006)));
        assertThat(number(
                        browser.texts("td[data-label='By variance']").getLast().split(" ", -1)[2]))
                .isCloseTo(number(row.get("variance_se")), within(0.006));
    }
}
