// The genes' names, and the search for them. A gene is its place in IDS.

const IDS = DATA.ids;
/** Columns of { label, texts } that stood beside the ids. Those without phrases hold symbols. */
const NAMES = DATA.names.map((column) =>
  ({ ...column, areSymbols: 10 * d3.sum(column.texts, (text) => text.includes(" ")) < d3.sum(column.texts, Boolean) }));
const SYMBOLS = NAMES.find((column) => column.areSymbols)?.texts;

const naming = choice("names", "Label genes by", () =>
  [["both", "symbol and id"], ...(SYMBOLS ? [["symbol", "symbol"], ["id", "id"]] : [])]);

/** What a gene is called, in one or two parts. */
function namesOf(gene) {
  const [symbol, id] = [SYMBOLS?.[gene] || IDS[gene], IDS[gene]];
  return { both: [...new Set([symbol, id])], symbol: [symbol], id: [id] }[naming.value()];
}

const nameOf = (gene) => namesOf(gene).join(" · ");

function nameCell(gene) {
  const [first, second] = namesOf(gene);
  return [first, second && element("small", {}, second)];
}

/** The .7 of ENSMUSG00000020992.7 is a version. The .11 of SPAC212.11 is not. */
const unversioned = (name) => name.replace(/^([a-z_]+\d{6,})\.\d+$/, "$1");

/** A function from a name to the genes that bear it: as an id, or else as a symbol or a half of A/B, in any case and version. */
function indexOfNames() {
  const [byOwnId, byAlias] = [new Map(), new Map()];
  const add = (index, name, gene) => (index.has(name) ? index.get(name).push(gene) : index.set(name, [gene]));
  IDS.forEach((id, gene) => {
    const lowered = id.toLowerCase();
    add(byOwnId, lowered, gene);
    for (const half of lowered.split("/")) if (unversioned(half) !== lowered) add(byAlias, unversioned(half), gene);
    for (const { texts } of NAMES) if (texts[gene]) add(byAlias, unversioned(texts[gene].toLowerCase()), gene);
  });
  return (name) => {
    const lowered = name.toLowerCase();
    return byOwnId.get(lowered) ?? byAlias.get(unversioned(lowered)) ?? byOwnId.get(unversioned(lowered));
  };
}

let bearersOf;

/** Names may hold spaces and commas, so text is split further only where it is no name. */
function namesIn(text, separators = [/[\n\r\t]/, /[,;]/, /\s/]) {
  const name = text.trim();
  if (name === "") return [];
  if (bearersOf(name)) return [name];
  if (separators.length === 0) return [name.replace(/^["']|["']$/g, "")];
  return name.split(separators[0]).flatMap((part) => namesIn(part, separators.slice(1)));
}

const SEARCH_KEYS = ["search", "partial"];

/**
 * What the search found, or undefined without one. Genes that only contain the text are taken where no gene bears it, or on
 * request, and isExact tells.
 */
const searched = derived(SEARCH_KEYS, () => {
  const text = state.search?.trim();
  if (!text) return undefined;
  bearersOf ??= indexOfNames();
  const typed = text.toLowerCase();
  const containing = d3.range(IDS.length).filter((gene) =>
    IDS[gene].toLowerCase().includes(typed) || NAMES.some(({ texts }) => texts[gene].toLowerCase().includes(typed)));
  const names = containing.length > 0 ? [text] : [...new Set(namesIn(text))];
  const named = new Set(names.flatMap((name) => bearersOf(name) ?? []));
  const others = containing.filter((gene) => !named.has(gene));
  const isExact = named.size > 0 && !state.partial;
  return { names, named, others, isExact, genes: new Set(isExact ? named : [...named, ...others]), absent: names.filter((name) => !bearersOf(name)) };
});

/** Says what became of each name. whyUnlisted(gene) is a phrase for one that is in the input and not simply in the list. */
function searchReport(whyUnlisted) {
  if (!searched()) return [];
  const { names, named, others, isExact, genes, absent } = searched();
  const contain = `${whole(others.length)}${named.size > 0 ? " more" : ""} ${others.length === 1 ? "contains" : "contain"} it`;
  const first = names.length > 1
    ? `Of ${counted(names.length, "name")}, ${whole(names.length - absent.length)} ${isOrAre(names.length - absent.length)} in the input.`
      + (absent.length > 0 ? ` Not in the input: ${listed(absent)}.` : "")
    : `${named.size === 0 ? "No gene is" : `${counted(named.size, "gene")} ${isOrAre(named.size)}`} named ${names[0]}`
      + (others.length > 0 ? `; ${contain}.` : ".");
  const reasons = d3.groups([...genes], whyUnlisted).filter(([reason]) => reason);
  return [
    first, " ",
    named.size > 0 && others.length > 0 && element("button", { class: "link",
      onclick: () => update({ ...without(LIST_PLACE), partial: isExact ? "yes" : undefined }) }, isExact ? "List those too" : "Leave those out"),
    reasons.map(([reason, own]) => element("div", {}, `${capitalised(reason)}: ${listed(own.map(nameOf))}.`)),
  ];
}

function searchBox() {
  const hint = "Search for a gene, or paste a list";
  const box = field("textarea", "search", { placeholder: hint, "aria-label": hint, spellcheck: "false" }, { outdates: ["partial", ...LIST_PLACE] });
  views.push(() => (box.rows = Math.min(3, box.value.split("\n").length)));
  return box;
}

const qLimit = choice("q", "q", () => [["", "any"], ...[0.1, 0.05, 0.01, 0.001].map((q) => [`${q}`, `below ${q}`])], { outdates: LIST_PLACE });
