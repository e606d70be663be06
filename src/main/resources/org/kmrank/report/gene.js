// One gene: its figures, and its observations and fitted curves.

const COURSE_HEIGHT = 320;

function geneDetail(gene) {
  if (gene === undefined) return quiet(listedGenes().length > 0 ? "Choose a gene from the list to see it." : "There is no gene to show.");
  const known = (panel) => FIGURES.filter(({ name }) => name in panel.figures);
  const textOf = (panel, figure) => figureText(figure, (name) => panel.figures[name]?.[gene]);
  const ofPanels = known(PANELS[0]).filter((figure) => !["p", "score"].includes(figure.name) && PANELS.some((panel) => textOf(panel, figure) !== NONE));
  return [
    element("h3", {}, nameOf(gene)),
    NAMES.filter(({ texts }) => texts !== SYMBOLS && texts[gene]).map(({ texts }) => quiet(texts[gene])),
    !listedGenes().includes(gene) && quiet("This gene is not in the list, which the search or the filters have narrowed."),
    isRanked(OVERALL, gene)
      ? facts([["Rank", whole(gene + 1)], ...known(OVERALL).map((figure) => [figure.label, textOf(OVERALL, figure)])])
      : facts([["Set aside", OVERALL.figures.status[gene]]]),
    gene < DATA.drawn ? courseFigures(gene) : quiet(`To stay quick to open, this page holds the time courses of only the top ${counted(DATA.drawn, "gene")}.`),
    PANELS.length > 1 && element("div", { class: "scrolls" }, grid(["Series", PANELS.map(({ name }) => name)], [
      ["Rank", PANELS.map((panel) => (isRanked(panel, gene) ? whole(rankIn(panel, gene)) : panel.figures.status[gene]))],
      ...ofPanels.map((figure) => [figure.label, PANELS.map((panel) => textOf(panel, figure))]),
    ])),
  ];
}

function verdict(gene) {
  if (!isRanked(OVERALL, gene)) return `${capitalised(setAside(OVERALL, gene))}.`;
  return `Rank ${whole(gene + 1)}` + (HAS_P ? `; q = ${twoDigits(OVERALL.figures.q[gene])}, ${isCalled(OVERALL, gene) ? "" : "not "}significant.` : ".");
}

/** Series are overlaid, unless their levels can't be compared. */
function courseFigures(gene) {
  const groups = DATA.isOnOneScale ? [SERIES] : SERIES.map((series) => [series]);
  const height = groups.length > 1 || DATA.differences ? 230 : COURSE_HEIGHT;
  return [...groups.map((group) => curvesFigure(gene, group, {
    title: inSeries("Expression over time", groups.length > 1 ? group[0] : {}), yLabel: group[0].unit, height,
    caption: verdict(gene) + (DATA.curvesLeaveOut ? ` Curves leave out ${DATA.curvesLeaveOut}, which the dots still hold.` : ""),
  })), DATA.differences && isRanked(OVERALL, gene) && curvesFigure(gene, PANELS, {
    title: `Difference from ${SERIES[0].name}`, yLabel: SIZE_LABEL, height, baseline: 0, caption: verdict(gene),
  })];
}

/** Takes series or differences. The former have observations, and either may have a fitted curve. */
function curvesFigure(gene, all, { title, caption, yLabel, height, baseline }) {
  const courses = all.map((one) => {
    const curve = courseOf(one, gene);
    return { one, colour: colourOf(SERIES.findIndex(({ name }) => name === (one.series ?? one.name))),
      line: d3.zip(one.times, curve), band: one.se ? bandOf(one.times, curve, one.se(gene)) : [],
      points: one.observed ? observations(one, one.observed(gene)).map((point) => [...point, one]) : [] };
  });
  const heights = courses.flatMap(({ points, band }) => [...points.map(([, value]) => value), ...band.flatMap(([, low, high]) => [low, high])]);
  const flagged = courses.flatMap(({ one, points }) => points.filter(([, , sample]) => FLAGS.get(one.name)[sample]));
  const ink = SERIES.length > 1 ? GREY : courses[0].colour;
  return figure({
    title, name: `${nameOf(gene)}: ${title[0].toLowerCase()}${title.slice(1)}`, caption, height,
    draw(svg, width) {
      const top = legend(svg, [
        SERIES.length > 1 && courses.map(({ one, colour }) => ({ text: one.name, colour, mark: "thick" })),
        all[0].observed && { text: "observed", colour: ink, mark: "dot" },
        all[0].se ? [{ text: "fitted", colour: ink }, { text: "95% band", colour: ink, mark: "band" }] : { text: "mean", colour: ink },
        flagged.length > 0 && { text: "flagged sample", colour: FLAG_COLOUR, mark: "ring" },
      ], width);
      const marks = plot(svg, { ...timeAxis(timesOf(all)), y: padded(present([heights, baseline])), yLabel, width, top, height: height + top - 28 });
      if (baseline !== undefined) marks.level(baseline);
      courses.forEach(({ band, colour }) => marks.band(band, colour));
      for (const { line, points, colour } of courses) {
        marks.line(line, colour).attr("class", "curve");
        marks.dots(points, colour, all.length > 2 ? 4.5 : 6).attr("class", "observed").attr("opacity", 0.8);
      }
      marks.rings(flagged, FLAG_COLOUR);
      marks.explain(courses.flatMap(({ points, line }) => (points.length > 0 ? points : line)), ([time, value, sample, series]) =>
        `${series?.samples[sample] ? `${series.samples[sample]}\n` : ""}At ${timed(timeText(time))}: ${digits(value)}`);
      return height + top - 28;
    },
  });
}

function geneNumbers(gene) {
  if (!(gene < DATA.drawn)) return quiet("There are none.");
  const all = [...new Set([...SERIES, ...PANELS])];
  return grid([all.length > 1 && "Series", inTimeUnit("Time"), "Observed", "Fitted", "Standard error"], all.flatMap((one) => {
    const [values, curve, errors] = [one.observed?.(gene) ?? [], one.fitted?.(gene) ?? [], one.se?.(gene) ?? []];
    return one.times.map((time, t) => [all.length > 1 && one.name, timeText(time),
      values.filter((_, sample) => one.timeOfSample[sample] === t).map((value) => digits(value)).join(", "), digits(curve[t]), twoDigits(errors[t])]);
  }));
}
