// The hidden regulators of a series, one plot each.

function regulatorFigures(series) {
  if (series.regulators.length === 0) return [quiet("The fits to the top genes found no regulator.")];
  const extent = d3.extent(series.regulators.flatMap(({ trajectory, quadrature }) => [...trajectory, ...quadrature]));
  const height = 210;
  return series.regulators.map((regulator, r) => {
    const { kind, period, trajectory, quadrature } = regulator;
    const title = `${r + 1}. ${capitalised(kind)}`
      + (kind === "oscillating" && !isNaN(period) ? `, period ${timed(digits(period))}` : "");
    const colour = kind === "artefact" ? ORANGE : BLUE;
    return figure({
      title: inSeries(title, series), name: inSeries(`Regulator ${title}`, series), caption: describeRegulator(regulator), height,
      draw(svg, width) {
        const top = legend(svg, [{ text: "fitted", colour }, quadrature.length > 0 && { text: "a quarter cycle later", colour, mark: "dashed" }], width);
        const marks = plot(svg, { ...timeAxis(series.times), y: padded(extent), yLabel: "Scaled level", width, top, height });
        const points = d3.zip(series.times, trajectory);
        marks.line(d3.zip(series.times, quadrature), colour, 1.3).attr("stroke-dasharray", DASHED).attr("opacity", 0.6);
        marks.line(points, colour);
        marks.explain(points, ([time, value]) => `At ${timed(timeText(time))}: ${digits(value)}`);
      },
    });
  });
}

const KIND_NOTES = {
  artefact: "Flips sign from one time to the next, and was not removed. ",
  transient: "Turns back, and is not seen to repeat. ",
  uncertain: "The fits disagree on it, or no significant gene bears it out. ",
};

function describeRegulator({ kind, isRemoved, share, halfLife, support, periodLow, periodHigh }) {
  if (isRemoved) return `Flips sign from one time to the next. It held ${percent(share)} of a typical gene's variance, and was removed.`;
  return (KIND_NOTES[kind] ?? "")
    + (kind === "oscillating" && !isNaN(periodLow) ? `Its period lies from ${digits(periodLow)} to ${timed(digits(periodHigh))}. ` : "")
    + `${percent(share)} of the top genes' variance${isNaN(halfLife) ? "" : `; half-life ${timed(digits(halfLife))}`}; found by ${percent(support)} of the fits.`;
}
