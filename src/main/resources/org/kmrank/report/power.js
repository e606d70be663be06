// The report of a power study: for each study, the goodness of ranking against the setting that it varies.

const SETTINGS = {
  times: { label: "Number of times", describe: (count) => counted(count, "time") },
  replicates: { label: "Replicates", describe: (count) => counted(count, "replicate") },
  genes: { label: "Genes", describe: (count) => counted(count, "gene") },
  restarts: { label: "Restarts", describe: (count) => counted(count, "restart") },
  lag: { label: "Lag", describe: (lag) => `lag ${lag}` },
  method: { label: "Method", describe: (method) => `${method} method` },
  fitted: { label: "Fitted", describe: (how) => `fitted ${how}` },
};

/** The setting along the axis, and the one that tells lines apart. Any other that varies gets plots of its own. */
const STUDIES = {
  size: { title: "Size of the experiment", along: "times", lines: "method" },
  restarts: { title: "Restarts of each fit", along: "restarts", lines: "times" },
  lag: { title: "Lag of the Hankel matrix", along: "lag", lines: "genes" },
  partitions: { title: "Whole or in partitions", along: "times", lines: "fitted" },
};
const POWER_HEIGHT = 300;

const varies = (outcomes, setting) => new Set(outcomes.map((outcome) => outcome[setting])).size > 1;

function studySection([study, outcomes]) {
  const varied = ["times", "replicates", "genes"].filter((setting) => varies(outcomes, setting));
  const { title, along, lines } = STUDIES[study] ?? { title: "Your designs", along: varied[0] ?? "times", lines: varied[1] ?? "method" };
  const apart = varied.filter((setting) => setting !== along && setting !== lines);
  const plots = d3.groups(outcomes, (outcome) => apart.map((setting) => SETTINGS[setting].describe(outcome[setting])).join(", "));
  const extent = d3.extent(outcomes.flatMap(({ goodness, se, byVariance, varianceSe }) =>
    [0, 1, goodness - se, goodness + se, byVariance - varianceSe, byVariance + varianceSe]));
  return element("section", {}, element("h2", {}, title), element("div", { class: "thirds" }, plots.map(([name, own]) => figure({
    title: name || "Goodness of ranking", name: name ? `${title}, ${name}` : title, height: POWER_HEIGHT,
    caption: `Each point is the mean of ${whole(DATA.sets)} simulated data sets, and its bar reaches one standard error each way.`,
    draw: (svg, width) => drawCurves(svg, width, own, { along, lines, extent }),
  }))));
}

function drawCurves(svg, width, outcomes, { along, lines, extent }) {
  const curves = d3.groups(d3.sort(outcomes, (outcome) => outcome[along]), (outcome) => outcome[lines])
    .map(([value, own], i) => ({ own, text: SETTINGS[lines].describe(value), colour: colourOf(i) }));
  const top = legend(svg, [...curves, { text: "ranked by variance", colour: GREY, mark: "dashed" }], width);
  const xTicks = d3.sort(new Set(outcomes.map((outcome) => outcome[along])));
  const marks = plot(svg, { x: padded(xTicks), xTicks, y: padded(extent), xLabel: SETTINGS[along].label,
    yLabel: "Goodness of ranking", width, top, height: POWER_HEIGHT });
  const pointsOf = (own, name) => own.map((outcome) => [outcome[along], outcome[name], outcome]);
  const bars = (own, mean, error, colour) => own.forEach(({ [along]: x, [mean]: y, [error]: se }) =>
    marks.line([[x, y - se], [x, y + se]], colour, 1.2).attr("class", "bar"));
  // Lines that differ only in how they rank share their data sets, and so their ranking by variance.
  const sharesSets = ["method", "fitted"].includes(lines);
  for (const { own, colour } of sharesSets ? [{ ...curves[0], colour: GREY }] : curves) {
    bars(own, "byVariance", "varianceSe", colour);
    marks.line(pointsOf(own, "byVariance"), colour, 1.2).attr("stroke-dasharray", DASHED);
    marks.dots(pointsOf(own, "byVariance"), colour, 3.5);
  }
  for (const { own, colour } of curves) {
    bars(own, "goodness", "se", colour);
    marks.line(pointsOf(own, "goodness"), colour).attr("class", "curve");
    marks.dots(pointsOf(own, "goodness"), colour, 6);
  }
  marks.explain(pointsOf(outcomes, "goodness"), ([, , outcome]) =>
    `${[lines, along].map((setting) => SETTINGS[setting].describe(outcome[setting])).join(", ")}\n${digits(outcome.goodness)} ± ${digits(outcome.se, 2)}`);
}

/** A row names only the settings that differ between rows; the summary has the rest. */
function resultsTable(outcomes) {
  const varied = Object.keys(SETTINGS).filter((setting) => varies(outcomes, setting));
  const design = (outcome) => present([STUDIES[outcome.study]?.title,
    (varied.length > 0 ? varied : ["times"]).map((setting) => SETTINGS[setting].describe(outcome[setting]))]).join(", ");
  const estimate = (label, mean, error, hint) => ({ label, hint, descends: true, value: (row) => +outcomes[row][mean],
    show: (value, row) => (isNaN(value) ? NONE : `${digits(value)} ± ${digits(outcomes[row][error], 2)}`) });
  return new Table({
    noun: "row", pageSize: 20, keys: [], rows: () => d3.range(outcomes.length),
    columns: [
      { label: "Design", value: (row) => design(outcomes[row]), isText: true, wraps: true },
      estimate("Goodness", "goodness", "se"),
      estimate("By variance", "byVariance", "varianceSe", "The goodness of ranking the same sets by variance"),
      estimate(`Found at q < ${CALLED}`, "found", "foundSe", "The number of true genes that are significant"),
      estimate("False share", "falseShare", "falseShareSe", "The share of the significant genes that are false"),
      ...DATA.topPercents.map((share, i) => ({ label: `In top ${share}%`, value: (row) => outcomes[row].hits[i], descends: true,
        hint: `The number of true genes in the top ${share}% of the ranking` })),
      !isNaN(outcomes[0].dimension) && { label: "Regulators", value: (row) => outcomes[row].dimension, hint: "The mean number of hidden regulators of a fit" },
    ],
  });
}

showRun();
byId("curves").append(...d3.groups(DATA.outcomes, (outcome) => outcome.study).map(studySection));
byId("table").append(resultsTable(DATA.outcomes).node);
start();
