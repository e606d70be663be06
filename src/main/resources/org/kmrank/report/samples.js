// The samples: how the input was read, and when they were taken.

/** Takes what makes the section's figures. */
function showSamples(makeFigures) {
  foldable("reading", "How the input was read and treated", [], () => element("ul", {}, DATA.notes.map((line) => element("li", {}, line))));
  byId("labels").append(...present([
    DATA.timeUnit === "" && element("label", {}, "The input names no unit of time. Label the plots with ", field("input", "unit", { placeholder: "h" })),
    naming.menu(),
  ]));
  view("sample-figures", [], makeFigures);
}

/** A dot for each sample, with replicates stacked. */
function designFigure() {
  const replicates = SERIES.map((series) => d3.rollup(series.timeOfSample, (samples) => samples.length, (t) => t));
  const most = d3.max(replicates, (counts) => d3.max(counts.values()));
  const rise = Math.min(7, 42 / most);
  return figure({
    title: "When samples were taken", caption: "Each dot is a sample.", height: 100,
    draw(svg, width) {
      const axis = timeAxis(timesOf(SERIES));
      axis.x.range(d3.quantize(d3.interpolate(14, width - 14), axis.x.domain().length));
      let top = 0;
      SERIES.forEach((series, s) => {
        if (series.name) top = paragraph(svg, series.name, { top, width });
        const spots = [...replicates[s]].flatMap(([t, count]) => d3.range(count).map((i) => `M${axis.x(series.times[t])},${top + 6 + rise * i}h0`));
        svg.append("path").attr("d", spots.join("")).attr("stroke", colourOf(s)).attr("stroke-width", 5).attr("stroke-linecap", "round");
        top += 10 + rise * most;
      });
      bottomAxis(svg, axis, top);
      return top + 38;
    },
  });
}
