// The hidden regulators of a series, one plot each.

function regulatorFigures(series) {
  if (series.regulators.length === 0) return [quiet("The fits to the top genes found no regulator.")];
  const extent = d3.extent(series.regulators.flatMap(({ trajectory, quadrature }) => [...trajectory, ...quadrature]));
  const height = 190;
  return series.regulators.map((regulator, r) => {
    const { kind, period, trajectory, quadrature } = regulator;
    const title = `${r + 1}. ${capitalised(kind)}`
      + (kind === "oscillating" && !isNaN(period) ? `, period ${timed(digits(period))}` : "");
    const colour = kind === "artefact" ? ORANGE : BLUE;
    return figure({
      title, name: inSeries(`Regulator ${title}`, series), caption: describeRegulator(regulator), height,
      draw(svg, width) {
        const marks = plot(svg, { ...timeAxis(series.times), y: padded(extent), yLabel: "Level, scaled to unit size", width, height });
        const points = d3.zip(series.times, trajectory);
        marks.line(d3.zip(series.times, quadrature), colour, 1.3).attr("stroke-dasharray", DASHED).attr("opacity", 0.6);
        marks.line(points, colour);
        marks.explain(points, ([time, value]) => `At ${timed(timeText(time))}: ${digits(value)}`);
      },
    });
  });
}

function describeRegulator({ kind, isRemoved, share, halfLife, support }) {
  if (isRemoved) return `Flips sign from one time to the next. It held ${percent(share)} of a typical gene's variance, and was removed.`;
  return (kind === "artefact" ? "Flips sign from one time to the next, and was not removed. " : "")
    + `${percent(share)} of the top genes' variance${isNaN(halfLife) ? "" : `; half-life ${timed(digits(halfLife))}`}; found by ${percent(support)} of the fits.`;
}
