// The report of a power study: for each study, the goodness of ranking against the setting that it varies.

const SETTINGS = {
  times: { label: "Times", describe: (count) => counted(count, "time") },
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
  const extent = d3.extent(outcomes.flatMap(({ goodness, se, byVariance }) => [0, 1, goodness - se, goodness + se, byVariance]));
  return element("section", {}, element("h2", {}, title), element("div", { class: "thirds" }, plots.map(([name, own]) => figure({
    title: name || "Goodness of ranking", name: name ? `${title}, ${name}` : title, height: POWER_HEIGHT,
    draw: (svg, width) => drawCurves(svg, width, own, { along, lines, extent }),
  }))));
}

function drawCurves(svg, width, outcomes, { along, lines, extent }) {
  const curves = d3.groups(d3.sort(outcomes, (outcome) => outcome[along]), (outcome) => outcome[lines])
    .map(([value, own], i) => ({ own, text: SETTINGS[lines].describe(value), colour: PALETTE[i % PALETTE.length] }));
  const top = legend(svg, [...curves, { text: "ranked by variance", colour: GREY, mark: "dashed" }], width);
  const xTicks = d3.sort(new Set(outcomes.map((outcome) => outcome[along])));
  const marks = plot(svg, { x: padded(xTicks), xTicks, y: padded(extent), xLabel: SETTINGS[along].label,
    yLabel: "Goodness of ranking", width, top, height: POWER_HEIGHT });
  const pointsOf = (own, name) => own.map((outcome) => [outcome[along], outcome[name], outcome]);
  // Lines that differ only in how they rank share their data sets, and so their ranking by variance.
  const sharesSets = ["method", "fitted"].includes(lines);
  for (const { own, colour } of sharesSets ? [{ ...curves[0], colour: GREY }] : curves) {
    marks.line(pointsOf(own, "byVariance"), colour, 1.2).attr("stroke-dasharray", DASHED);
    marks.dots(pointsOf(own, "byVariance"), colour, 3.5);
  }
  for (const { own, colour } of curves) {
    own.forEach(({ [along]: x, goodness, se }) => marks.line([[x, goodness - se], [x, goodness + se]], colour, 1.2));
    marks.line(pointsOf(own, "goodness"), colour).attr("class", "curve");
    marks.dots(pointsOf(own, "goodness"), colour, 6);
  }
  marks.explain(pointsOf(outcomes, "goodness"), ([, , outcome]) =>
    `${[lines, along].map((setting) => SETTINGS[setting].describe(outcome[setting])).join(", ")}\n${digits(outcome.goodness)} ± ${digits(outcome.se, 2)}`);
}

function resultsTable(outcomes) {
  const column = (name, label, more) => ({ label, value: (row) => outcomes[row][name], ...more });
  const fixed = { show: (value) => d3.format(".3f")(value), descends: true };
  return new Table({
    count: outcomes.length, noun: "row", pageSize: 20,
    columns: [
      column("study", "Study", { isText: true }),
      ...Object.entries(SETTINGS).map(([name, { label }]) =>
        column(name, label, typeof outcomes[0][name] === "string" ? { isText: true } : { show: whole })),
      column("dimension", "Mean dimension"),
      column("goodness", "Goodness", fixed), column("se", "Standard error", fixed), column("byVariance", "By variance", fixed),
      ...[["found", "Found at q < 0.05"], ["falseShare", "False share"]].map(([name, label]) =>
        ({ label, value: (row) => Number(outcomes[row][name]), descends: true })),
    ],
  });
}

byId("headline").textContent = `Goodness is 1 for a perfect ranking and 0 for a random one. Each point is the mean of ${whole(DATA.sets)} `
  + "simulated data sets, and its bar reaches one standard error each way.";
byId("curves").append(...d3.groups(DATA.outcomes, (outcome) => outcome.study).map(studySection));
byId("table").append(resultsTable(DATA.outcomes).node);
showMethods();
