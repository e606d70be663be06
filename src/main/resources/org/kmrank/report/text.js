// Elements and words. All text goes in through text nodes, so a gene's name can never become markup.

const byId = (id) => document.getElementById(id);

/** The nodes and texts of nested lists, without those that are false or undefined. */
const present = (children) => [children].flat(Infinity).filter((child) => child !== false && child !== undefined);

/** Attributes that start with "on" are listeners; those and children that are false or undefined are left out. */
function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value !== undefined) node.setAttribute(name, value);
  }
  node.append(...present(children));
  return node;
}

const NONE = "–";

/** So many significant digits, with an exponent only where zeros would have to be counted. */
function digits(value, count = 3) {
  if (!Number.isFinite(+value)) return NONE;
  const size = Math.abs(value);
  if (size === 0) return "0";
  // A line may break after a hyphen, and not after a minus sign.
  if (size < 1e-3 || size >= 1e6) return d3.format(`.${Math.max(1, count - 2)}e`)(value).replace("-", "−");
  return d3.format(`.${count}r`)(value);
}

const whole = (value) => (isNaN(value) ? NONE : d3.format(",d")(value));
const percent = (share) => d3.format(".0%")(share);
const timeText = d3.format(".6~r");
const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
const capitalised = (text) => text[0].toUpperCase() + text.slice(1);
const signed = (value) => (value > 0 ? "+" : "") + digits(value);
const isOrAre = (count) => (count === 1 ? "is" : "are");
const rangeText = ([low, high]) => (low === high ? `${low}` : `${low} to ${high}`);

/** The first few, and how many follow. */
function listed(names, most = 20) {
  return names.slice(0, most).join(", ") + (names.length > most ? ` and ${whole(names.length - most)} more` : "");
}

/** The reader may name the unit where the input did not. */
const timeUnit = () => state.unit ?? DATA.timeUnit;
const inTimeUnit = (title) => (timeUnit() ? `${title} (${timeUnit()})` : title);
const timed = (text) => (timeUnit() && text !== NONE ? `${text} ${timeUnit()}` : text);

const quiet = (text) => element("p", { class: "quiet" }, text);

/** Labelled figures in a row, but for those that have no value. */
const facts = (pairs) =>
  element("dl", {}, pairs
    .filter(([, value]) => value !== NONE)
    .map(([label, value]) => element("div", {}, element("dt", {}, label), element("dd", {}, value))));

/** A plain table, such as of the numbers behind a plot. */
function grid(headers, rows) {
  const row = (tag, cells) => element("tr", {}, present(cells).map((cell) => element(tag, {}, cell)));
  return element("table", { class: "grid" }, row("th", headers), rows.map((cells) => row("td", cells)));
}
