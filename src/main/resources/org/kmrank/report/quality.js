// The checks of the samples: how alike they are, and how much each counted.

/** More samples are named only where they are flagged, and by the pointer. */
const MOST_NAMED_SAMPLES = 50;
const SAMPLE_ROW = 11;
const SAMPLE_NAME_SIZE = 10;
const FLAG_COLOUR = "#c1121f";

/** In the page's order of series. The index is that of the correlations and the components. */
const CHECKS = d3.sort(DATA.quality.samples.map((check, index) => ({ ...check, index, s: SERIES.findIndex(({ name }) => name === check.series) })),
  ({ s }) => s, ({ time }) => time, ({ name }) => name);

/** For each series, the flag of each of its samples; empty for a sound one. */
const FLAGS = d3.rollup(DATA.quality.samples, (own) => own.map(({ flag }) => flag), ({ series }) => series);

const CHECK_FIGURES = [
  { name: "depth", label: "Relative depth" },
  { name: "weight", label: "Weight" },
].filter(({ name }) => CHECKS.some((check) => !isNaN(check[name])));

const aboutSample = (check) => present([check.name, inSeries(`At ${timed(timeText(check.time))}`, SERIES[check.s]), check.flag && capitalised(check.flag) || undefined]).join("\n");

function qualityFigures() {
  const areAlike = CHECKS.every((check) => check.weight === 1 && isNaN(check.depth));
  const figures = present([DATA.quality.components.length > 1 && componentFigure(), DATA.quality.correlations && correlationFigure(),
    !areAlike && CHECK_FIGURES.length > 0 && weightFigure()]);
  // Three columns, whichever figures there are.
  return figures.length < 3 ? [figures, designFigure()] : [element("div", { class: "stack" }, figures[0], designFigure()), figures.slice(1)];
}

function componentFigure() {
  const [first, second] = DATA.quality.components;
  const points = CHECKS.filter((check) => !isNaN(check.correlation)).map((check) => [first.scores[check.index], second.scores[check.index], check]);
  const flagged = points.filter(([, , check]) => check.flag);
  return figure({
    title: "Principal components", height: 310,
    caption: `Each dot is a sample, and replicates should lie together. Lines and numbers follow the ${inTimeUnit("time")}.`,
    draw(svg, width) {
      const top = legend(svg, [SERIES.length > 1 && SERIES.map(({ name }, s) => ({ text: name, colour: colourOf(s), mark: "dot" })),
        flagged.length > 0 && { text: "flagged", colour: FLAG_COLOUR, mark: "ring" }], width);
      const marks = plot(svg, { x: padded(points.map(([x]) => x)), y: padded(points.map(([, y]) => y)), width, top, height: top + 280,
        xLabel: `Component 1 (${percent(first.share)} of the variance)`, yLabel: `Component 2 (${percent(second.share)})` });
      const centres = d3.groups(points, ([, , { s }]) => s).flatMap(([s, own]) => {
        const means = d3.groups(own, ([, , { time }]) => time).map(([time, same]) => [d3.mean(same, ([x]) => x), d3.mean(same, ([, y]) => y), timeText(time), colourOf(s)]);
        marks.line(means, colourOf(s), 1).attr("opacity", 0.35);
        marks.dots(own, colourOf(s), 6);
        return means;
      });
      marks.rings(flagged, FLAG_COLOUR);
      marks.names([...flagged.map(([x, y, { name }]) => [x, y, name, FLAG_COLOUR]), ...centres]);
      marks.explain(points, ([, , check]) => aboutSample(check));
      return top + 280;
    },
  });
}

/** Names a row for each sample below top, and returns the rows' left edge, height and places. */
function sampleRows(svg, width, top) {
  const areNamed = CHECKS.length <= MOST_NAMED_SAMPLES;
  const height = areNamed ? Math.max(SAMPLE_ROW, Math.min(20, 280 / CHECKS.length)) : 400 / CHECKS.length;
  const named = CHECKS.filter((check) => areNamed || check.flag);
  const longest = d3.max(named, ({ name }) => textWidth(name, SAMPLE_NAME_SIZE)) ?? 0;
  const left = 10 + Math.min(longest, width / 2);
  const y = (check) => top + height * CHECKS.indexOf(check);
  for (const check of named) {
    label(svg, check.name, left - 9, y(check) + height / 2 + 3.5, "end")
      .attr("font-size", SAMPLE_NAME_SIZE * Math.min(1, width / 2 / longest)).attr("fill", check.flag ? FLAG_COLOUR : GREY);
  }
  for (const [s, own] of d3.group(CHECKS, (check) => check.s)) {
    svg.append("rect").attr("x", left - 6).attr("y", y(own[0])).attr("width", 3).attr("height", height * own.length).attr("fill", colourOf(s));
  }
  return { left, height, y, bottom: top + height * CHECKS.length, at: (place) => CHECKS[Math.floor((place - top) / height)] };
}

function correlationFigure() {
  const rowOf = unpackRows(DATA.quality.correlations);
  const cells = CHECKS.flatMap((row) => {
    const own = rowOf(row.index);
    return CHECKS.map((column, c) => ({ row, c, value: column === row ? NaN : own[column.index] })).filter(({ value }) => !isNaN(value));
  });
  const [low, high] = d3.extent(cells, ({ value }) => value);
  const shades = d3.scaleQuantize([low, high], d3.quantize(d3.interpolateYlGnBu, 24));
  return figure({
    title: "Correlations between samples", caption: "Rows and columns hold the samples in the same order, by series and time.", height: 400,
    draw(svg, width) {
      const rows = sampleRows(svg, width, colourKey(svg, shades, "Pearson's correlation", width));
      const across = (width - rows.left) / CHECKS.length;
      drawCells(svg, cells.map(({ row, c, value }) => [rows.left + c * across, rows.y(row), across, rows.height, shades(value)]));
      pointAt(svg, ([x, y]) => {
        const pair = [rows.at(y), CHECKS[Math.floor((x - rows.left) / across)]];
        return pair.includes(undefined) ? undefined : pair;
      }, ([row, column]) => `${row.name} and ${column.name}\n${digits(rowOf(row.index)[column.index], 4)}`);
      return rows.bottom + 4;
    },
  });
}

function weightFigure() {
  return figure({
    title: capitalised(`${CHECK_FIGURES.map(({ name }) => name).join(" and ")} of each sample`), height: 400,
    caption: "A weight of 1 is ordinary. A noisy sample counts for less, and one with a weight of 0 was left out. Flagged samples are red.",
    draw(svg, width) {
      const rows = sampleRows(svg, width, 4);
      const across = (width - rows.left) / CHECK_FIGURES.length;
      CHECK_FIGURES.forEach(({ name, label: xLabel }, i) => {
        const x = d3.scaleLinear([0, Math.max(1, d3.max(CHECKS, (check) => +check[name]))], [rows.left + i * across, rows.left + (i + 1) * across - 18]);
        drawCells(svg, CHECKS.filter((check) => !isNaN(check[name])).map((check) =>
          [x(0), rows.y(check), Math.max(1, x(check[name]) - x(0)), 0.8 * rows.height, check.flag ? FLAG_COLOUR : FAINT]));
        bottomAxis(svg, { x, xLabel }, rows.bottom);
      });
      pointAt(svg, ([, y]) => rows.at(y), (check) => [aboutSample(check), ...CHECK_FIGURES.map(({ name, label }) => `${label} ${digits(check[name])}`)].join("\n"));
      return rows.bottom + 38;
    },
  });
}

function checkNumbers() {
  return grid(["Sample", SERIES.length > 1 && "Series", inTimeUnit("Time"), CHECK_FIGURES.map(({ label }) => label), "Correlation with its peers", "Flag"],
    CHECKS.map((check) => [check.name, SERIES.length > 1 && check.series, timeText(check.time),
      CHECK_FIGURES.map(({ name }) => digits(check[name])), digits(check.correlation, 4), check.flag]));
}
