// What all plots share: the frame with its buttons, axes, marks, legends and the pointer's tip.

// Okabe and Ito's colours, and ColorBrewer's red and blue, which readers with any common colour blindness can tell apart.
const BLUE = "#0072b2";
const ORANGE = "#d55e00";
const PALETTE = [BLUE, ORANGE, "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"];
const INK = "#1f2933";
const GREY = "#59636e";
const FAINT = "#b8c0c9";
const DASHED = "5 4";
const NOT_TO_SCALE = ", not to scale";

const colourOf = (index) => PALETTE[index % PALETTE.length];

/** Blue at -limit, red at +limit, and grey for no value. */
const diverging = (limit) => d3.scaleQuantize([-limit, limit], d3.quantize(d3.interpolateRdBu, 33).reverse()).unknown("#9aa3ad");

const FONT = "Arial, Helvetica, sans-serif";
const RULER = element("canvas").getContext("2d");

function textWidth(text, size = 12, weight = "normal") {
  RULER.font = `${weight} ${size}px ${FONT}`;
  return RULER.measureText(text).width;
}

/** Text is never cut. It breaks at spaces, and within a word only if that fills a line. */
function wrapped(text, width, size, weight) {
  const fits = (line) => textWidth(line.trimEnd(), size, weight) <= width;
  const lines = [""];
  for (const piece of text.split(/(?<= )/).flatMap((word) => (fits(word) ? [word] : [...word]))) {
    if (lines.at(-1) !== "" && !fits(lines.at(-1) + piece)) lines.push("");
    lines[lines.length - 1] += piece;
  }
  return lines;
}

/** Writes text below top, and returns where it ends. */
function paragraph(svg, text, { left = 0, top, width, size = 12, weight, colour = GREY }) {
  const lines = wrapped(text, width - left, size, weight);
  const block = svg.append("text").attr("font-size", size).attr("font-weight", weight).attr("fill", colour);
  lines.forEach((line, i) => block.append("tspan").attr("x", left).attr("y", top + size + i * (size + 3)).text(line));
  return top + lines.length * (size + 3);
}

/**
 * A plot. draw(svg, width) runs whenever the width changes or redraw() is called, and may return another height.
 * A saved file bears the name and the caption; the title and the hint are for the page alone.
 */
function figure({ title, name = title, caption, hint, height, draw }) {
  const svg = d3.create("svg").attr("role", "img").attr("aria-label", name).attr("height", height)
    .attr("font-family", FONT).attr("font-size", 12).attr("fill", INK);
  const button = (format, save) => element("button", {
    "aria-label": `Save ${name} as ${format}`, title: `Save as ${format}`, onclick: () => save(standalone(svg.node(), name, caption)) }, format);
  // The ruler has the plot's width and no height, so drawing never resizes it.
  const ruler = element("div");
  const node = element("figure", {},
    element("div", { class: "figure-head" }, element("b", {}, title), button("SVG", saveSvg), button("PNG", savePng)),
    ruler, svg.node(), caption && element("figcaption", {}, caption, hint && element("span", { class: "on-screen" }, ` ${hint}`)));
  node.redraw = () => {
    const width = ruler.clientWidth;
    if (!node.isConnected) observer.disconnect();
    if (width === 0) return;
    svg.selectChildren().remove();
    const drawn = draw(svg, width) ?? height;
    svg.attr("height", drawn).attr("viewBox", [0, 0, width, drawn]);
  };
  const observer = new ResizeObserver(node.redraw);
  observer.observe(ruler);
  return node;
}

const label = (svg, text, x, y, anchor = "start") =>
  svg.append("text").attr("x", x).attr("y", y).attr("text-anchor", anchor).attr("fill", GREY).text(text);

/** A linear scale with a little room around the values. */
function padded(values) {
  const [low = 0, high = 1] = d3.extent(values);
  const room = 0.05 * (high - low || Math.abs(high) || 1);
  return d3.scaleLinear([low - room, high + room], [0, 1]);
}

/** Times such as 0, 5, 15 .. 1440 would crowd one corner, so they are spaced evenly. */
function timeAxis(times) {
  const [shortest, longest] = d3.extent(d3.pairs(times, (a, b) => b - a));
  const isWide = times.length <= 30 && longest > 12 * shortest;
  return {
    x: isWide ? d3.scaleLinear().domain(times) : d3.scaleLinear().domain(d3.extent(times)),
    xTicks: isWide || times.length <= 8 ? times : undefined,
    xLabel: inTimeUnit("Time") + (isWide ? NOT_TO_SCALE : ""),
  };
}

/** The times of several series, ascending. */
const timesOf = (allSeries) => d3.sort(new Set(allSeries.flatMap((series) => series.times)));

/** Those of the ticks whose labels have room. */
function spaced(ticks, x, format) {
  let free = -Infinity;
  return ticks.filter((tick) => {
    const half = 3.5 * format(tick).length + 4;
    if (x(tick) - half < free) return false;
    free = x(tick) + half;
    return true;
  });
}

function ticksOf(scale, count, given) {
  const isLog = "base" in scale;
  if (given) return { values: given, format: timeText };
  const [low, high] = scale.domain().map(Math.abs);
  const isExtreme = Math.max(low, high) >= 1e6 || Math.max(low, high) < 1e-3;
  if (!isLog) return { values: scale.ticks(count), format: scale.tickFormat(count, isExtreme ? "~e" : undefined) };
  const powers = d3.ticks(Math.log10(low), Math.log10(high), count).filter(Number.isInteger);
  return {
    values: powers.length > 1 ? powers.map((power) => +`1e${power}`) : scale.ticks(count).filter((tick) => /^[125]e/.test(tick.toExponential())),
    format: (tick) => d3.format(tick < 1e-3 || tick >= 1e5 ? "~e" : "~r")(tick),
  };
}

function bottomAxis(svg, { x, xTicks, xLabel }, bottom) {
  const [left, right] = d3.extent(x.range());
  const { values, format } = ticksOf(x, Math.max(3, (right - left) / 70), xTicks);
  svg.append("g").attr("transform", `translate(0,${bottom})`).attr("color", FAINT)
    .call(d3.axisBottom(x).tickValues(spaced(values, x, format)).tickFormat(format).tickSize(4).tickSizeOuter(0))
    .attr("font-size", 11).attr("font-family", null).selectAll("text").attr("fill", GREY);
  if (xLabel) label(svg, xLabel, (left + right) / 2, bottom + 32, "middle");
}

/** Gives the scales x and y their ranges, draws their axes, and returns marks that take points as [x, y]. */
function plot(svg, options) {
  const { x, y, yLabel, width, height, top = 8 } = options;
  const [left, right, bottom] = [56, width - 14, height - 40];
  x.range(d3.quantize(d3.interpolate(left + 6, right), x.domain().length));
  y.range([bottom, top]);
  const { values, format } = ticksOf(y, Math.max(3, (bottom - top) / 48), options.yTicks);
  for (const tick of values) {
    svg.append("path").attr("d", `M${left},${y(tick)}H${right}`).attr("stroke", "#edf0f3");
    label(svg, format(tick), left - 4, y(tick) + 4, "end").attr("font-size", 11);
  }
  label(svg, yLabel, -(top + bottom) / 2, 11, "middle").attr("transform", "rotate(-90)");
  bottomAxis(svg, options, bottom);

  const stroke = (path, colour, thickness) =>
    svg.append("path").attr("d", path).attr("fill", "none").attr("stroke", colour).attr("stroke-width", thickness)
      .attr("stroke-linecap", "round").attr("stroke-linejoin", "round");
  const isKnown = (point) => Number.isFinite(point[1]);
  return {
    x, y,
    line: (points, colour, thickness = 2) =>
      stroke(d3.line((p) => x(p[0]), (p) => y(p[1])).defined(isKnown)(points), colour, thickness),
    /** Takes [x, low, high]. */
    band: (points, colour) =>
      svg.append("path").attr("class", "band").attr("fill", colour).attr("opacity", 0.16)
        .attr("d", d3.area((p) => x(p[0]), (p) => y(p[1]), (p) => y(p[2])).defined(isKnown)(points)),
    /** One path for all, with each spot once, which keeps a genome's points quick. */
    dots: (points, colour, size) => {
      const round = points.length > 2000 ? Math.round : (at) => at.toFixed(1);
      return stroke([...new Set(points.map((p) => `M${round(x(p[0]))},${round(y(p[1]))}h0`))].join(""), colour, size);
    },
    /** Open circles, for points to take note of. */
    rings: (points, colour) => points.map((p) => svg.append("circle").attr("class", "ring").attr("cx", x(p[0])).attr("cy", y(p[1]))
      .attr("r", 4.5).attr("fill", "none").attr("stroke", colour).attr("stroke-width", 1.5)),
    /** Takes [x, y, text, colour], and leaves out a name that would cover an earlier one. */
    names: (points) => {
      const taken = [];
      for (const [u, v, text, colour] of points) {
        const half = textWidth(text, 10) / 2;
        const [across, down] = [Math.max(left + half, Math.min(width - half, x(u))), y(v) - 7];
        if (taken.some((other) => Math.abs(other.down - down) < 10 && Math.abs(other.across - across) < other.half + half + 2)) continue;
        taken.push({ across, down, half });
        label(svg, text, across, down, "middle").attr("font-size", 10).attr("fill", colour);
      }
    },
    level: (value) => stroke(`M${left},${y(value)}H${right}`, GREY, 1).attr("stroke-dasharray", DASHED),
    /** Tells of the point nearest to the pointer. */
    explain: (points, describe, pick) => pointAt(svg, ([px, py]) => {
      const distance = (p) => Math.hypot(x(p[0]) - px, y(p[1]) - py);
      const nearest = d3.least(points, distance);
      return nearest && distance(nearest) < 24 ? nearest : undefined;
    }, describe, pick),
  };
}

/** Takes [x, y, width, height, colour]. There is one path a colour, as there may be a hundred thousand cells. */
function drawCells(svg, cells) {
  const short = (length) => Math.round(1000 * length) / 1000;
  for (const [colour, same] of d3.group(cells, (cell) => cell[4])) {
    svg.append("path").attr("class", "cells").attr("fill", colour).attr("shape-rendering", "crispEdges")
      .attr("d", same.map(([x, y, width, height]) => `M${short(x)},${short(y)}h${short(width)}v${short(height)}h${-short(width)}z`).join(""));
  }
}

/** The band around a curve, as band() takes it. */
const bandOf = (times, curve, errors) => times.map((time, t) => [time, curve[t] - BAND * errors[t], curve[t] + BAND * errors[t]]);

/** Shows describe(thing) beside the pointer for the thing that find([x, y]) gives, and calls pick(thing) on a click. */
function pointAt(svg, find, describe, pick) {
  const tip = byId("tip");
  const thingAt = (event) => find(d3.pointer(event, svg.node()));
  svg.on("pointerleave", () => (tip.hidden = true));
  svg.on("pointermove", (event) => {
    const thing = thingAt(event);
    tip.hidden = thing === undefined;
    svg.node().style.cursor = pick && !tip.hidden ? "pointer" : "";
    if (tip.hidden) return;
    tip.textContent = describe(thing);
    tip.style.left = `${Math.max(0, Math.min(event.clientX + 12, innerWidth - tip.offsetWidth - 24))}px`;
    tip.style.top = `${event.clientY - tip.offsetHeight - 10}px`;
  });
  svg.on("click", (event) => {
    const thing = thingAt(event);
    tip.hidden = true;
    if (pick && thing !== undefined) pick(thing);
  });
}

const KEYS = {
  line: { d: "M0,0h18", "stroke-width": 2 },
  thin: { d: "M0,0h18", "stroke-width": 1, opacity: 0.55 },
  thick: { d: "M0,0h18", "stroke-width": 3.5 },
  dashed: { d: "M0,0h18", "stroke-width": 2, "stroke-dasharray": DASHED },
  dot: { d: "M12,0h0", "stroke-width": 6, "stroke-linecap": "round" },
  ring: { d: "M7.5,0a4.5,4.5 0 1 0 9,0a4.5,4.5 0 1 0 -9,0", "stroke-width": 1.5 },
  band: { d: "M0,0h18", "stroke-width": 11, opacity: 0.16 },
};

/** Draws entries of { text, colour, mark: one of KEYS } in rows below top, and returns where they end. */
function legend(svg, entries, width, top = 2) {
  let [x, bottom] = [0, top];
  for (const { text, colour, mark = "line" } of present(entries)) {
    const length = 24 + textWidth(text);
    if (x > 0 && x + length > width) [x, top] = [0, bottom + 2];
    const key = svg.append("path").attr("transform", `translate(${x + 1},${top + 8})`).attr("fill", "none").attr("stroke", colour);
    Object.entries(KEYS[mark]).forEach(([name, value]) => key.attr(name, value));
    bottom = paragraph(svg, text, { left: x + 24, top, width: width + 1 });
    x += length + 14;
  }
  return bottom + 10;
}

/** The key of a scale of colours under its title. Returns where it ends. */
function colourKey(svg, colour, title, width) {
  const [STEPS, STEP] = [21, 6];
  const [low, high] = colour.domain();
  const top = paragraph(svg, title, { top: 0, width }) + 3;
  const [from, to] = [low, high].map(d3.format(low < 0 ? "+.2~g" : ".3~g"));
  const start = textWidth(from) + 4;
  d3.quantize(d3.interpolate(low, high), STEPS).forEach((value, i) =>
    svg.append("rect").attr("x", start + STEP * i).attr("y", top).attr("width", STEP).attr("height", 10)
      .attr("fill", colour(value)).attr("shape-rendering", "crispEdges"));
  label(svg, from, 0, top + 9);
  label(svg, to, start + STEPS * STEP + 4, top + 9);
  return top + 16;
}

/** Takes lines of [x, y], which are overlaid in the colours of the series. */
function sparkline(lines, extent) {
  const [width, height] = [64, 22];
  const x = timeAxis(d3.sort(new Set(lines.flat().map(([time]) => time)))).x;
  x.range(d3.quantize(d3.interpolate(1, width - 1), x.domain().length));
  const y = d3.scaleLinear(extent, [height - 1, 1]);
  const svg = d3.create("svg").attr("width", width).attr("height", height).attr("aria-hidden", true);
  lines.forEach((line, s) => svg.append("path").attr("d", d3.line((p) => x(p[0]), (p) => y(p[1])).defined((p) => !isNaN(p[1]))(line))
    .attr("fill", "none").attr("stroke", colourOf(s)).attr("stroke-width", 1.3));
  return svg.node();
}
