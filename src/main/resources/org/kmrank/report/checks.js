// Plots that say whether a series' ranking can be trusted.

const CHECK_HEIGHT = 250;
const P_BINS = 20;
const MOST_HANKEL_VALUES = 30;

/** A comparison has no fits. */
function checkFigures(series, pick) {
  return [
    HAS_P && pFigure(series),
    series.fits && [
      scoreAgainst(series, pick, "variance", "Variance", "A gene can vary much without being regulated."),
      scoreAgainst(series, pick, "largest", "Largest absolute expression", "A high level does not make a gene regulated."),
      series.hankel.count > 0 && hankelFigure(series),
      convergenceFigure(series),
    ],
  ];
}

function checkFigure(series, title, caption, draw, hint) {
  return figure({ title: inSeries(title, series), caption, hint, height: CHECK_HEIGHT,
    draw: (svg, width) => draw((options) => plot(svg, { ...options, width, height: CHECK_HEIGHT }), svg, width) });
}

/** Logarithmic if the values span more than two powers of ten. */
function scaleFor(values) {
  const [low, high] = d3.extent(values);
  return low > 0 && high > 100 * low ? d3.scaleLog().domain([low / 1.2, high * 1.2]) : padded(values);
}

function scoreAgainst(series, pick, name, axisLabel, caption) {
  const points = bestOf(series).map((gene) => [series.figures[name][gene], series.figures.score[gene], gene]);
  const topCount = Math.ceil(points.length / 20);
  return checkFigure(series, `Score against ${name === "largest" ? "largest value" : name}`, caption, (frame, svg, width) => {
    const top = legend(svg, [{ text: "Top 5%", colour: BLUE, mark: "dot" }, { text: "Others", colour: FAINT, mark: "dot" }], width);
    const marks = frame({ x: scaleFor(points.map((p) => p[0])), y: scaleFor(points.map((p) => p[1])), xLabel: axisLabel, yLabel: "Score", top });
    const size = points.length > 500 ? 2.5 : 6;
    marks.dots(points.slice(topCount), FAINT, size);
    marks.dots(points.slice(0, topCount), BLUE, size);
    marks.explain(points, ([, score, gene]) => `${nameOf(gene)}\nScore ${digits(score)}`, ([, , gene]) => pick(gene));
  }, "Click a point to see its gene.");
}

function pFigure(series) {
  const p = series.figures.p.filter((value) => !isNaN(value));
  const counts = Array(P_BINS).fill(0);
  p.forEach((value) => counts[Math.min(P_BINS - 1, Math.floor(value * P_BINS))]++);
  const caption = "Flat, along the dashed line, if there is nothing to find. Real effects pile up at the left. "
    + "A pile at the right means that the test errs on the safe side.";
  return checkFigure(series, "Histogram of p", caption, (frame, svg) => {
    const highest = d3.max(counts);
    const { x, y, level } = frame({ x: d3.scaleLinear(), y: d3.scaleLinear().domain([0, 1.05 * highest]),
      yTicks: d3.ticks(0, highest, 4).filter(Number.isInteger), xLabel: "p", yLabel: "Genes" });
    counts.forEach((count, bin) => svg.append("rect").attr("fill", BLUE).attr("x", x(bin / P_BINS)).attr("y", y(count))
      .attr("width", x(1 / P_BINS) - x(0) - 1).attr("height", y(0) - y(count)));
    level(p.length / P_BINS);
  });
}

const wholeTicks = (last) => d3.ticks(1, last, 6).filter(Number.isInteger);
const someOf = (drawn, count, noun) => (drawn < count ? `A line for ${drawn} of the ${counted(count, noun)}` : `A line for each ${noun}`);

function hankelFigure(series) {
  const { drawn, count } = series.hankel;
  const lines = drawn.map(({ scaled }) => Array.from(unpackColumn(scaled), (value, i) => [i + 1, value]));
  const dimensions = d3.extent(drawn, (spectrum) => spectrum.dimension);
  const last = Math.min(lines[0].length, Math.max(MOST_HANKEL_VALUES, dimensions[1] + 5));
  const threshold = d3.median(drawn, (spectrum) => +spectrum.threshold) ?? 0;
  const caption = `${someOf(drawn.length, count, "examined partition")}, scaled by its largest value. Dots mark those that were kept as `
    + `regulators (${rangeText(dimensions)}); the dashed line is the median threshold.`;
  return checkFigure(series, "Hankel singular values", caption, (frame) => {
    const marks = frame({ x: d3.scaleLinear().domain([1, last]), xTicks: wholeTicks(last),
      y: d3.scaleLinear().domain([0, 1.05 * Math.max(1, threshold)]), xLabel: "Index", yLabel: "Scaled value" });
    lines.forEach((line) => marks.line(line.slice(0, last), FAINT, 1));
    marks.dots(lines.flatMap((line, i) => line.slice(0, drawn[i].dimension)).filter(([, value]) => !isNaN(value)), BLUE, 4);
    marks.level(threshold);
  });
}

function convergenceFigure(series) {
  const LEAST_GAIN = 1e-12;
  const { count, stops, traces } = series.fits;
  const lines = traces.map((trace) => d3.pairs(unpackColumn(trace), (before, after) => (after - before) / Math.abs(before))
    .map((gain, i) => [i + 1, Math.max(LEAST_GAIN, gain)]).filter(([, gain]) => Number.isFinite(gain)));
  const gains = [...lines.flat().map(([, gain]) => gain), ...(DATA.tolerance > 0 ? [DATA.tolerance] : [])];
  const last = Math.max(2, d3.max(lines, (line) => line.length));
  const caption = `${whole(stops.converged)} of ${counted(count, "fit")} converged`
    + (stops.max_iterations > 0 ? `, ${whole(stops.max_iterations)} stopped at the limit of iterations` : "")
    + (stops.non_finite > 0 ? `, ${whole(stops.non_finite)} turned non-finite and were left out` : "")
    + `. ${someOf(traces.length, count, "fit")}${DATA.tolerance > 0 ? "; a fit ends when it falls below the dashed tolerance" : ""}.`;
  return checkFigure(series, "Convergence", caption, (frame) => {
    const marks = frame({ x: d3.scaleLinear().domain([1, last]), xTicks: wholeTicks(last), xLabel: "Iteration",
      y: d3.scaleLog().domain([(d3.min(gains) ?? 1) / 2, (d3.max(gains) ?? 1) * 2]), yLabel: "Relative gain in log-likelihood" });
    lines.forEach((line) => marks.line(line, BLUE, 1).attr("opacity", 0.35));
    if (DATA.tolerance > 0) marks.level(DATA.tolerance);
  });
}
