// Puts the report of a network together.

const LIST_KEYS = [...SEARCH_KEYS, "q", "series"];
const pairsOf = (series) => d3.range(series.figures.source.length);
const keyOf = (pair) => endsOf(chosenPanel(), pair).map((gene) => IDS[gene]).join("\t");

const listedPairs = derived(LIST_KEYS, () => {
  const series = chosenPanel();
  return pairsOf(series).filter((pair) => (!qLimit.value() || series.figures.q[pair] < qLimit.value())
    && (!searched() || endsOf(series, pair).some((gene) => searched().genes.has(gene))));
});

/** The genes of the chosen series' pairs, and of those that are listed. */
const linkedGenes = derived(LIST_KEYS, () =>
  [pairsOf(chosenPanel()), listedPairs()].map((pairs) => new Set(pairs.flatMap((pair) => endsOf(chosenPanel(), pair)))));

function whyUnlisted(gene) {
  const series = chosenPanel();
  const { status, isTried } = (series.ofGenes ??= unpack(series.genes).figures);
  const [kept, shown] = linkedGenes();
  if (status[gene]) return `set aside${SERIES.length > 1 ? ` in ${series.name}` : ""} (${status[gene]})`;
  if (kept.has(gene)) return shown.has(gene) ? "" : "hidden by the filter";
  if (!isTried[gene]) return DATA.isScan ? "not scanned" : "in no pair that was asked for";
  return `${DATA.isScan ? "scanned" : "fitted"}, but in none of the ${counted(series.figures.source.length, "pair")} shown`;
}

function pairTable() {
  const figureOf = (name) => (pair) => chosenPanel().figures[name][pair];
  const end = (label, name) => ({ label, value: (pair) => nameOf(figureOf(name)(pair)), show: (_, pair) => nameCell(figureOf(name)(pair)), isText: true, wraps: true });
  const linkCell = (series, pair) => sparkline([d3.zip(series.times, series.beta(pair))], d3.extent([0, ...series.beta(pair)]));
  const ids = (pair) => endsOf(chosenPanel(), pair).map((gene) => IDS[gene]);
  return new Table({
    noun: "pair", keys: LIST_KEYS, rows: listedPairs,
    columns: [
      end("Source", "source"), end("Target", "target"),
      { label: "Link", show: (_, pair) => linkCell(chosenPanel(), pair), isText: true, isOptional: true },
      { label: "q", value: figureOf("q"), show: (q) => digits(q, 2), hint: "The false discovery rate among all pairs tried" },
      { label: "Statistic", value: figureOf("statistic"), descends: true, isOptional: true, hint: "How much better a changing link fits than a constant one" },
      { label: "Drift", value: figureOf("drift"), descends: true, isOptional: true, hint: "How fast the link changes" },
    ],
    selection: {
      keyOf, rowOf: (key) => key && pairsOf(chosenPanel()).find((pair) => keyOf(pair) === key),
      first: (pairs) => pairs.find((pair) => !searched() || endsOf(chosenPanel(), pair).some((gene) => searched().named.has(gene))),
    },
    list: { name: () => inSeries("Pairs", chosenPanel()), ids, columns: () => [
      ["source", (pair) => ids(pair)[0]], ["target", (pair) => ids(pair)[1]], ...["statistic", "drift", "p", "q"].map((name) => [name, figureOf(name)])] },
  });
}

/** The state holds the index of a sampled time. */
const timeIndex = () => (state.time in chosenPanel().times ? +state.time || 0 : 0);

function timeSlider() {
  const now = element("output");
  views.push(() => {
    slider.max = chosenPanel().times.length - 1;
    now.value = slider.ariaValueText = timed(timeText(chosenPanel().times[timeIndex()]));
  });
  const slider = field("input", "time", { type: "range", min: 0, step: 1 }, { shown: () => `${timeIndex()}` });
  return element("label", { class: "slider" }, "Time", slider, now);
}

showRun();
showSamples(designFigure);
byId("list").prepend(searchBox());
byId("filters").append(panelChoice.menu(), qLimit.menu());
view("found", LIST_KEYS, () => [qLimit.value() !== "" && element("div", {}, `Filtered to q below ${qLimit.value()}.`), searchReport(whyUnlisted)]);
const table = pairTable();
byId("list").append(table.node);
const noPair = () => quiet(listedPairs().length > 0 ? "Choose a pair from the list to see it." : "There is no pair to show.");
view("detail", table.keys, () => (table.current === undefined ? noPair() : pairDetail(chosenPanel(), table.current)));
foldable("numbers", "Show the numbers", table.keys, () => (table.current === undefined ? noPair() : pairNumbers(chosenPanel(), table.current)));

byId("clock").append(panelChoice.menu(), timeSlider());
view("graph", LIST_KEYS, () => graphFigure(chosenPanel(), listedPairs(), timeIndex, (pair) => goTo("detail", { show: keyOf(pair), page: undefined })));
views.push(derived(["time"], () => byId("graph").firstChild.redraw?.()));
start();
