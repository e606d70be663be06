// The clusters of the significant genes: for each its mean course, its spread and its first genes.

const CLUSTER_HEIGHT = 170;
const NAMED_MEMBERS = 3;

function clusterFigures(showGenes) {
  const members = d3.group(d3.range(IDS.length), (gene) => OVERALL.figures.cluster[gene]);
  return DATA.clusters.map(({ courses }, c) => {
    const genes = members.get(c + 1);
    const drawn = d3.sort(courses.map(({ series, times, mean, sd }) => ({
      s: SERIES.findIndex(({ name }) => name === series), name: PANELS.find((panel) => (panel.series ?? panel.name) === series).name, times,
      line: times.map((time, t) => [time, +mean[t]]), band: times.map((time, t) => [time, mean[t] - sd[t], +mean[t] + +sd[t]]),
    })), ({ s }) => s);
    const heights = drawn.flatMap(({ line, band }) => [...line, ...band].flatMap(([, ...values]) => values));
    const ink = SERIES.length > 1 ? GREY : BLUE;
    return element("div", {},
      figure({
        title: `Cluster ${c + 1}: ${counted(genes.length, "gene")}`, height: CLUSTER_HEIGHT + 28,
        draw(svg, width) {
          const top = legend(svg, [SERIES.length > 1 && drawn.map(({ s, name }) => ({ text: name, colour: colourOf(s), mark: "thick" })),
            { text: "mean fitted", colour: ink }, { text: "± 1 SD", colour: ink, mark: "band" }], width);
          const marks = plot(svg, { ...timeAxis(timesOf(drawn)), y: padded([0, ...heights]), yLabel: SIZE_LABEL, width, top, height: top + CLUSTER_HEIGHT });
          marks.level(0);
          drawn.forEach(({ s, band }) => marks.band(band, colourOf(s)));
          drawn.forEach(({ s, line }) => marks.line(line, colourOf(s)).attr("class", "curve"));
          marks.explain(drawn.flatMap(({ line }) => line), ([time, value]) => `At ${timed(timeText(time))}: ${digits(value)}`);
          return top + CLUSTER_HEIGHT;
        },
      }),
      element("p", { class: "quiet" }, `${listed(genes.map((gene) => namesOf(gene)[0]), NAMED_MEMBERS)}. `,
        element("button", { class: "link", "aria-label": `List the genes of cluster ${c + 1}`, onclick: () => showGenes(c + 1) }, "List them")));
  });
}

function clusterNote() {
  const unclustered = d3.sum(IDS, (_, gene) => isCalled(OVERALL, gene) && isNaN(OVERALL.figures.cluster[gene]));
  return `Significant genes, grouped by the shape and direction of their ${SIZE} from the ${BASELINE}, whatever its size. The earliest come first.`
    + (unclustered > 0 ? ` ${counted(unclustered, "significant gene")} ${unclustered === 1 ? "fits" : "fit"} no cluster.` : "");
}
