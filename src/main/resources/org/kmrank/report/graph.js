// The network at one time. Genes stand along a track, with their names on one side and the links on the other, and each end of a
// link has a place of its own. So no name covers another or an arrow. The track is a ring where that fits, and otherwise a column.

const MOST_LINKS = 100;
const NAME_SIZE = 11;
/** The least room along the track for a gene, and for the end of a link. */
const GENE_ROOM = 13;
const END_ROOM = 8;
const HEAD_LENGTH = 8;
const SMALLEST_RADIUS = 110;

/** Depth first from the hubs, and to the lesser neighbours first, which keeps most links short. */
function genesInOrder(links) {
  const neighbours = d3.rollup(links.flatMap(({ ends }) => [ends, ends.toReversed()]), (own) => own.map(([, other]) => other), ([gene]) => gene);
  const degree = (gene) => neighbours.get(gene).length;
  const order = new Set();
  const visit = (gene) => {
    if (order.has(gene)) return;
    order.add(gene);
    d3.sort(neighbours.get(gene), degree).forEach(visit);
  };
  d3.sort(neighbours.keys(), (gene) => -degree(gene)).forEach(visit);
  return [...order];
}

/** Gives each gene its stretch of the track, and each link its two places. The ends of a gene are ordered so that its links nest. */
function placeAlong(links) {
  const order = genesInOrder(links);
  let length = 0;
  const nodes = order.map((gene, place) => {
    const ends = links.flatMap((link) => [0, 1].filter((end) => link.ends[end] === gene).map((end) =>
      ({ link, end, ahead: (order.indexOf(link.ends[1 - end]) - place + order.length) % order.length })));
    const room = Math.max(GENE_ROOM, END_ROOM * ends.length + 4);
    const middle = length + room / 2;
    d3.sort(ends, ({ ahead }) => -ahead, ({ link, end }) => (link.ends[1 - end] > gene ? link.pair : -link.pair))
      .forEach(({ link, end }, i) => (link.places[end] = middle + END_ROOM * (i - (ends.length - 1) / 2)));
    length += room;
    return { gene, middle, from: middle - room / 2 + 2, to: middle + room / 2 - 2 };
  });
  return { nodes, length };
}

/** at(place, depth) is a point beside the track, with the links at positive depths; reach is the depth of a link's bend. */
function trackFor(length, nameWidth, width, top) {
  const radius = Math.max(SMALLEST_RADIUS, length / (2 * Math.PI));
  const outer = radius + nameWidth + 12;
  if (2 * outer <= width) {
    const angle = (place) => 2 * Math.PI * place / length;
    const at = (place, depth) => [width / 2 + (radius - depth) * Math.sin(angle(place)), top + outer - (radius - depth) * Math.cos(angle(place))];
    return { at, bottom: top + 2 * outer, turn: (place) => angle(place) * 180 / Math.PI - 90,
      reach: (a, b) => 14 + 0.4 * Math.hypot(...d3.zip(at(a, 0), at(b, 0)).map(([u, v]) => u - v)) };
  }
  const left = Math.min(nameWidth + 12, 0.7 * width);
  return { at: (place, depth) => [left + depth, top + place], bottom: top + length + 4, turn: () => 180, nameRoom: left - 12,
    reach: (a, b) => 16 + 1.25 * (width - left - 20) * Math.sqrt(Math.abs(a - b) / length) };
}

function arrow({ at, reach }, [from, to]) {
  const bend = reach(from, to);
  const controls = [at(from, 2), at(from, bend), at(to, bend + HEAD_LENGTH), at(to, 2 + HEAD_LENGTH)];
  const [tip, base] = [at(to, 2), controls[3]];
  const side = [0.45 * (tip[1] - base[1]), 0.45 * (base[0] - tip[0])];
  const weights = (u) => [(1 - u) ** 3, 3 * u * (1 - u) ** 2, 3 * u * u * (1 - u), u ** 3];
  return {
    shaft: `M${controls[0]}C${controls.slice(1).join(" ")}`,
    head: `M${tip}L${[base[0] + side[0], base[1] + side[1]]}L${[base[0] - side[0], base[1] - side[1]]}z`,
    points: [...d3.quantize(weights, 40).map((w) => [0, 1].map((axis) => d3.sum(w, (weight, i) => weight * controls[i][axis]))), tip],
  };
}

/** From a point to the nearest stretch of a line. */
function distanceTo(points, [x, y]) {
  return d3.min(d3.pairs(points), ([[x0, y0], [x1, y1]]) => {
    const [dx, dy] = [x1 - x0, y1 - y0];
    const along = Math.max(0, Math.min(1, ((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy)));
    return Math.hypot(x0 + along * dx - x, y0 + along * dy - y);
  });
}

function drawGene(svg, track, { gene, middle, from, to }) {
  svg.append("path").attr("d", d3.line()(d3.quantize(d3.interpolate(from, to), 12).map((place) => track.at(place, -2))))
    .attr("fill", "none").attr("stroke", INK).attr("stroke-width", 4);
  const turn = track.turn(middle);
  const isUpright = turn <= 90;
  label(svg, nameOf(gene), 0, 4, isUpright ? "start" : "end").attr("class", "name").attr("fill", INK)
    .attr("font-size", NAME_SIZE * Math.min(1, (track.nameRoom ?? Infinity) / textWidth(nameOf(gene), NAME_SIZE)))
    .attr("transform", `translate(${track.at(middle, -8)}) rotate(${isUpright ? turn : turn - 180})`);
}

const LINK_KEY = [
  { text: "positive", colour: ORANGE }, { text: "negative", colour: BLUE }, { text: "95% band includes 0", colour: GREY, mark: "dashed" },
  { text: `changes significantly (q below ${CALLED})`, colour: INK, mark: "thick" }, { text: "no significant change", colour: INK, mark: "thin" },
];

/** timeIndex() gives the slider's place; call the figure's redraw() when it moves. */
function graphFigure(series, listedPairs, timeIndex, pick) {
  const fitted = listedPairs.filter((pair) => isFitted(series, pair));
  const links = fitted.slice(0, MOST_LINKS).map((pair) => ({ pair, ends: endsOf(series, pair), places: [], beta: series.beta(pair), se: series.se(pair) }));
  if (links.length === 0) return quiet("The list holds no fitted pair to draw.");
  const { nodes, length } = placeAlong(links);
  const limit = d3.quantile(links.flatMap((link) => link.beta.map(Math.abs)), 0.9) || 1;
  const changing = d3.sum(links, (link) => changes(series, link.pair));
  const title = inSeries(links.length < fitted.length ? `The first ${links.length} of ${counted(fitted.length, "link")}` : counted(links.length, "link"), series);
  return figure({
    title, name: `Network: ${title.replace("The", "the")}`, height: 600,
    caption: "An arrow runs from a source to the target that was regressed on it, and does not show that one acts on the other.",
    hint: "The search and the filter above narrow the network. Click a link to see its pair.",
    draw(svg, width) {
      const t = timeIndex();
      const heading = `Fitted links at ${timeUnit() ? "" : "time "}${timed(timeText(series.times[t]))}. `
        + (changing === 0 ? "None changes significantly over time." : `Significant change over time in ${whole(changing)} of ${whole(links.length)}.`);
      const top = legend(svg, LINK_KEY, width, paragraph(svg, heading, { top: 2, width, weight: "bold", colour: INK }) + 2);
      const track = trackFor(length, d3.max(nodes, ({ gene }) => textWidth(nameOf(gene), NAME_SIZE)), width, top);
      for (const link of links) {
        const { shaft, head, points } = arrow(track, link.places);
        const isClear = Math.abs(link.beta[t]) > BAND * link.se[t];
        const colour = !isClear ? GREY : link.beta[t] > 0 ? ORANGE : BLUE;
        const isBold = changes(series, link.pair);
        const group = svg.append("g").attr("class", "arrow").attr("data-pair", link.pair).attr("opacity", isBold ? null : KEYS.thin.opacity);
        group.append("path").attr("d", shaft).attr("fill", "none").attr("stroke", colour).attr("stroke-dasharray", isClear ? null : DASHED)
          .attr("stroke-width", isBold ? 2 + 2 * Math.min(1, Math.abs(link.beta[t]) / limit) : 1);
        group.append("path").attr("d", head).attr("fill", colour);
        link.points = points;
      }
      nodes.forEach((node) => drawGene(svg, track, node));
      pointAt(svg, (point) => {
        const nearest = d3.least(links, (link) => distanceTo(link.points, point));
        return distanceTo(nearest.points, point) < 12 ? nearest : undefined;
      }, ({ pair, beta, se }) => `${pairName(series, pair)}\nLink ${digits(beta[t])} ± ${digits(se[t], 2)}; q = ${digits(series.figures.q[pair], 2)}`,
      ({ pair }) => pick(pair));
      return track.bottom;
    },
  });
}
