// One pair: the two genes' profiles above the coefficient of their link. A pair is its place in its series' list, from 0.

const PROFILES_HEIGHT = 200;
const LINK_HEIGHT = 220;

const endsOf = (series, pair) => [series.figures.source[pair], series.figures.target[pair]];
const pairName = (series, pair) => endsOf(series, pair).map(nameOf).join(" → ");
const isFitted = (series, pair) => !isNaN(series.figures.statistic[pair]);
const changes = (series, pair) => series.figures.q[pair] < CALLED;

function pairDetail(series, pair) {
  const { statistic, drift, p, q } = series.figures;
  const verdict = changes(series, pair) ? "changes significantly" : "does not change significantly, so its movements may be chance";
  return [
    element("h3", {}, pairName(series, pair)),
    isFitted(series, pair)
      ? facts([["Statistic", digits(statistic[pair])], ["Drift", digits(drift[pair])], ["p", digits(p[pair], 2)], ["q", digits(q[pair], 2)]])
      : facts([["Not fitted", "a gene was set aside, or the two share too few samples"]]),
    figure({
      title: "Profiles and link", name: inSeries(pairName(series, pair), series), height: PROFILES_HEIGHT + LINK_HEIGHT + 28,
      caption: "Above, dots are observations and lines join their means. Below is the target's fitted slope on the source, in its 95% band."
        + (isFitted(series, pair) ? ` With q = ${digits(q[pair], 2)} the link ${verdict}.` : ""),
      draw(svg, width) {
        const top = drawProfiles(svg, width, series, pair) - 8;
        const band = bandOf(series.times, series.beta(pair), series.se(pair));
        const marks = plot(svg, { ...timeAxis(series.times), y: padded([0, ...band.flatMap(([, low, high]) => [low, high])]),
          yLabel: "Link (fitted slope)", width, top, height: top + LINK_HEIGHT });
        const points = d3.zip(series.times, series.beta(pair));
        marks.level(0);
        marks.band(band, INK);
        marks.line(points, INK).attr("class", "curve");
        marks.explain(points, ([time, value]) => `At ${timed(timeText(time))}: ${digits(value)}`);
        return top + LINK_HEIGHT;
      },
    }),
  ];
}

/** Returns where they end. */
function drawProfiles(svg, width, series, pair) {
  const genes = endsOf(series, pair).map((gene, end) => {
    const values = series[["x", "y"][end]](pair);
    const excess = new Map(series.outliers[gene] ?? []);
    const points = observations(series, values);
    return { text: `${nameOf(gene)} (${["source", "target"][end]})`, colour: colourOf(end), mark: ["line", "dashed"][end], values, points,
      outliers: points.filter(([, , sample]) => excess.has(sample)).map(([time, value, sample]) => [time, value + excess.get(sample), value]) };
  });
  const outliers = genes.flatMap((gene) => gene.outliers);
  const top = legend(svg, [genes, outliers.length > 0 && { text: "outlier as measured, joined to the value that was fitted", colour: GREY, mark: "ring" }], width);
  const marks = plot(svg, { ...timeAxis(series.times), xLabel: "", y: padded([...genes.flatMap((gene) => gene.values), ...outliers.map(([, value]) => value)]),
    yLabel: DATA.isStandardised ? "Standardised expression" : series.unit, width, top, height: top + PROFILES_HEIGHT });
  for (const { colour, values, mark, points, outliers } of genes) {
    marks.line(d3.zip(series.times, meansOverTime(series, values)), colour, 1.5).attr("stroke-dasharray", mark === "dashed" ? DASHED : null);
    marks.dots(points, colour, values.length > 100 ? 2.5 : 5);
    outliers.forEach(([time, measured, fitted]) => marks.line([[time, fitted], [time, measured]], colour, 1).attr("stroke-dasharray", "1 3"));
    marks.rings(outliers, colour);
  }
  return top + PROFILES_HEIGHT;
}

function pairNumbers(series, pair) {
  const columns = [meansOverTime(series, series.x(pair)), meansOverTime(series, series.y(pair)), series.beta(pair), series.se(pair)];
  return grid([inTimeUnit("Time"), "Source, as fitted", "Target, as fitted", "Link", "Standard error"],
    series.times.map((time, t) => [timeText(time), columns.map((column) => digits(column[t]))]));
}
