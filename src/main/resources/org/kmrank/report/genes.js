// The list of genes, with its filters. A gene is its place in the ranking, from 0.

/** The figures of the ranking as a whole, which are those of its one panel unless there are several. */
const OVERALL = DATA.overall ? unpack(DATA.overall) : PANELS[0];
if (DATA.clusters.length > 0) OVERALL.figures.cluster = unpackColumn(DATA.clusterOf);
const HAS_P = OVERALL.figures.p.some((p) => !isNaN(p));

const isRanked = (panel, gene) => panel.figures.status[gene] === "";
const setAside = (panel, gene) => `set aside${panel === OVERALL ? "" : ` in ${panel.name}`} (${panel.figures.status[gene]})`;
const isCalled = (panel, gene) => panel.figures.q[gene] < CALLED;

/** A panel's ranked genes, best first by its own score. */
function bestOf(panel) {
  const { score } = panel.figures;
  return (panel.best ??= d3.range(IDS.length).filter((gene) => isRanked(panel, gene)).sort((a, b) => score[b] - score[a]));
}

const rankIn = (panel, gene) => (!isRanked(panel, gene) ? NaN : 1 + (panel === OVERALL ? gene : bestOf(panel).indexOf(gene)));

const has = (name) => name in OVERALL.figures || name in PANELS[0].figures;
/** The column of the whole ranking, or else that of the chosen panel. */
const columnOf = (name) => OVERALL.figures[name] ?? chosenPanel().figures[name];

/** The name of a gene's effect size. */
const SIZE = DATA.differences ? "difference" : "change";
const BASELINE = DATA.differences ? "reference" : "first time";
const SIZE_LABEL = capitalised(SIZE) + (SERIES[0].isLog2 ? " (log2)" : "");
const VALUE_UNIT = SERIES[0].isLog2 ? "log2 units" : "the unit of the input";

const inWords = (word) => word.replaceAll("_", " ");
const twoDigits = (value) => digits(value, 2);
const plusMinus = (text, error) => (text === NONE || !Number.isFinite(error) ? text : `${text} ± ${twoDigits(error)}`);

/**
 * What may be known of a gene, by the name of its column in the result table. show(value, ofGene) may ask for its other figures.
 * Those that are listed are columns of the page's table too.
 */
const FIGURES = [
  { name: "q", label: "q", show: twoDigits, isListed: HAS_P, hint: "The share of false finds to expect among the genes with this p or less" },
  { name: "p", label: "p", show: twoDigits },
  { name: "q_shape", label: "q of shape", show: twoDigits, isListed: !has("rhythm"), isOptional: true, hint: "The same for a difference beyond a constant offset" },
  { name: SIZE, label: SIZE_LABEL, show: (size, ofGene) => plusMinus(signed(size), ofGene(`${SIZE}_se`)), isListed: !has("phase"), descends: true,
    hint: `The largest fitted ${SIZE} from the ${BASELINE}, in ${VALUE_UNIT}` },
  { name: `${SIZE}_time`, label: "Largest at", show: (time) => timed(isNaN(time) ? NONE : timeText(time)) },
  { name: "changes_most_in", label: "In series", isText: true },
  { name: "shape", label: "Shape", isText: true, isWords: true, wraps: true, isListed: !has("phase"), isOptional: true },
  { name: "period", label: "Period", show: (period) => timed(digits(period)) },
  { name: "phase", label: "Peak", show: (phase, ofGene) => timed(plusMinus(digits(phase), ofGene("phase_se"))), isListed: true,
    hint: "The phase: the time of a peak, from 0 up to the period" },
  { name: "amplitude", label: "Amplitude", show: (size, ofGene) => plusMinus(digits(size), ofGene("amplitude_se")), isListed: true, isOptional: true, descends: true,
    hint: `Half the way from trough to peak, in ${VALUE_UNIT}` },
  { name: "rhythm", label: "Rhythm", isText: true, isListed: true, isOptional: true },
  { name: "q_rhythm", label: "q of rhythm", show: twoDigits },
  { name: "amplitude_ratio", label: "Ratio of amplitudes" },
  { name: "phase_shift", label: "Shift of phase", show: (shift) => timed(signed(shift)) },
  { name: "cluster", label: "Cluster", show: whole, isListed: true, isOptional: true },
  { name: "score", label: "Score", isListed: !HAS_P, descends: true, hint: "What genes are ranked by; only its order means anything" },
  { name: "rests_on", label: "Rests on the sample", isText: true },
].filter(({ name }) => has(name));

const LISTED_OF_A_PANEL = FIGURES.filter(({ name, isListed }) => isListed && !(name in OVERALL.figures));

function figureText({ name, show = (value) => digits(value), isText, isWords }, ofGene) {
  return isText ? (isWords ? inWords(ofGene(name)) : ofGene(name)) || NONE : show(ofGene(name), ofGene);
}

const FILTER_KEYS = ["q", "size", "shape", "rhythm", "cluster"];
const LIST_KEYS = [...SEARCH_KEYS, ...FILTER_KEYS, "series"];

/** The figures that sort genes into a few kinds, each with a menu of those. */
const KINDS = FIGURES.filter(({ name }) => ["shape", "rhythm", "cluster"].includes(name)).map(({ name, label }) => {
  const kinds = d3.sort(new Set([OVERALL, ...PANELS].flatMap(({ figures }) => [...new Set(figures[name])]).filter(Boolean)));
  return { name, ...choice(name, label, () => [["", "any"], ...kinds.map((kind) => [`${kind}`, inWords(`${kind}`)])], { outdates: LIST_PLACE }) };
});

/** What the filter of size goes by. */
const FILTERED_SIZE = has("amplitude") ? "amplitude" : SIZE;

const filterControls = () => [
  LISTED_OF_A_PANEL.length > 0 && panelChoice.menu(),
  HAS_P && qLimit.menu(),
  element("label", {}, `${capitalised(FILTERED_SIZE)} of at least `, field("input", "size", { inputmode: "decimal", placeholder: "0" }, { outdates: LIST_PLACE })),
  KINDS.map(({ menu }) => menu()),
];

/** The filters in force, as { text, passes(gene) }. */
const filters = derived(LIST_KEYS, () => {
  const [q, size] = [HAS_P && qLimit.value(), Math.abs(state.size?.replace(",", "."))];
  const sizes = columnOf(FILTERED_SIZE);
  return [
    q && { text: `q below ${q}`, passes: (gene) => OVERALL.figures.q[gene] < q },
    size > 0 && { text: `${FILTERED_SIZE} of at least ${has("amplitude") ? "" : "±"}${size}`, passes: (gene) => Math.abs(sizes[gene]) >= size },
    ...KINDS.map(({ name, value }) => {
      const [column, kind] = [columnOf(name), value()];
      return kind && { text: `${name} ${inWords(kind)}`, passes: (gene) => `${column[gene]}` === kind };
    }),
  ].filter(Boolean);
});

const passesFilters = (gene) => filters().every(({ passes }) => passes(gene));

/** In the order of the ranking. */
const listedGenes = derived(LIST_KEYS, () => {
  const tests = filters();
  return (searched() ? d3.sort(searched().genes) : d3.range(IDS.length)).filter((gene) => tests.every(({ passes }) => passes(gene)));
});

/** How the list was narrowed, for a title; empty if it was not. */
const narrowing = () => present([searched() && "from the search", filters().map(({ text }) => text)]).join(", ");

function whyUnlisted(gene) {
  if (!isRanked(OVERALL, gene)) return setAside(OVERALL, gene);
  return passesFilters(gene) ? "" : "hidden by the filters";
}

/** A comparison fits only the differences, so its series show their means. */
const courseOf = (series, gene) => series.fitted?.(gene) ?? meansOverTime(series, series.observed(gene));

/** The courses, on the scale of the observations so that noise looks flat. */
function courseCell(gene) {
  if (!isRanked(OVERALL, gene)) return element("small", {}, OVERALL.figures.status[gene]);
  if (gene >= DATA.drawn) return "";
  return sparkline(SERIES.map((series) => d3.zip(series.times, courseOf(series, gene))), d3.extent(SERIES.flatMap((series) => series.observed(gene))));
}

function geneTable() {
  const columnFor = (figure) => ({ ...figure,
    value: (gene) => columnOf(figure.name)[gene],
    // Errors are left to the gene's own panel.
    show: (_, gene) => figureText(figure, (name) => (name === figure.name ? columnOf(name)[gene] : NaN)) });
  const savedColumns = () => [
    ["rank", (gene) => rankIn(OVERALL, gene)], ["gene", (gene) => IDS[gene]],
    ...NAMES.map(({ label, texts }) => [label, (gene) => texts[gene]]),
    ...Object.keys({ ...OVERALL.figures, ...chosenPanel().figures }).filter((name) => name !== "largest").map((name) => {
      const column = columnOf(name);
      return [name in OVERALL.figures ? name : `${name}_${chosenPanel().series ?? chosenPanel().name}`, (gene) => (column[gene] === "" ? (name === "status" ? "ok" : NaN) : column[gene])];
    }),
  ];
  return new Table({
    noun: "gene", keys: LIST_KEYS, rows: listedGenes,
    columns: [
      { label: "Rank", value: (gene) => rankIn(OVERALL, gene), show: whole },
      { label: "Gene", value: nameOf, show: (_, gene) => nameCell(gene), isText: true, wraps: true },
      { label: "Course", show: (_, gene) => courseCell(gene), isText: true, isOptional: true },
      FIGURES.filter((figure) => figure.isListed).map(columnFor),
    ],
    selection: {
      keyOf: (gene) => IDS[gene],
      rowOf: (id) => (IDS.includes(id) ? IDS.indexOf(id) : undefined),
      // A gene that merely contains the text is never shown unasked.
      first: (genes) => genes.find((gene) => searched()?.named.has(gene) ?? true),
    },
    list: { name: () => `Genes ${narrowing()}`, ids: (gene) => [IDS[gene]], columns: savedColumns },
  });
}
