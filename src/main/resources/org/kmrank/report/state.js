// All that a reader has chosen is one state, which lives in the address after its #. The page is drawn from that alone.

const stateOfAddress = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
let state = stateOfAddress();

/** Any plot may show a time or a gene's name. */
const SHOWN_EVERYWHERE = ["unit", "names"];
const views = [];
/** Browsers refuse a flood of new addresses, so within a gesture the address follows after a pause of so many milliseconds. */
const PAUSE = 150;
let lastGesture, pending;

/** A function that computes anew only when one of these keys of the state has changed. */
function derived(keys, compute) {
  let seen, value;
  return () => {
    const now = JSON.stringify([...keys, ...SHOWN_EVERYWHERE].map((key) => state[key]));
    if (now !== seen) [value, seen] = [compute(), now];
    return value;
  };
}

/** Fills an element with what these keys of the state make. */
const view = (id, keys, make) => views.push(derived(keys, () => byId(id).replaceChildren(...present(make()))));

const render = () => views.forEach((draw) => draw());

/** Sets keys, or drops those that are undefined. The changes of one gesture, such as typing, are one step for Back. */
function update(changes, gesture) {
  const entries = Object.entries({ ...state, ...changes }).filter(([, value]) => value !== undefined && value !== "");
  const address = new URLSearchParams(entries);
  if (`${address}` === `${new URLSearchParams(state)}`) return;
  const goesOn = gesture && gesture === lastGesture;
  if (!goesOn) catchUp();
  [state, lastGesture] = [Object.fromEntries(address), gesture];
  clearTimeout(pending);
  if (goesOn) pending = setTimeout(catchUp, PAUSE);
  else history.pushState(null, "", `#${address}`);
  render();
}

function catchUp() {
  if (pending) history.replaceState(null, "", `#${new URLSearchParams(state)}`);
  pending = undefined;
}

/** Changes that drop these keys. */
const without = (keys) => Object.fromEntries(keys.map((key) => [key, undefined]));

function goTo(id, changes = {}) {
  update({ ...changes, at: id });
  byId(id).scrollIntoView();
}

/** A field that shows a key and sets it, dropping the keys that it outdates. Browsers must not restore it by themselves. */
function field(tag, key, attributes, { shown = () => state[key] ?? "", outdates = [] } = {}) {
  const isMenu = tag === "select";
  const node = element(tag, { ...attributes, name: key, autocomplete: "off",
    [isMenu ? "onchange" : "oninput"]: () => update({ ...without(outdates), [key]: node.value }, !isMenu && key) });
  // Setting a value that is there already would move the caret.
  views.push(() => node.value !== shown() && (node.value = shown()));
  return node;
}

/** One of options(), which are [value, text]. A value that is none of them counts as the usual one. */
function choice(key, title, options, { usual, outdates } = {}) {
  const value = () => (options().some(([known]) => known === state[key]) ? state[key] : usual ?? options()[0][0]);
  const menu = () => {
    const label = element("label", {}, `${title} `);
    let offered;
    views.push(() => {
      if (offered === JSON.stringify(options())) return;
      offered = JSON.stringify(options());
      label.hidden = options().length < 2;
      label.lastChild.replaceChildren(...options().map(([known, text]) => element("option", { value: known }, text)));
    });
    label.append(field("select", key, {}, { shown: value, outdates }));
    return label;
  };
  return { value, menu };
}

/** Folds an element by a key, so that it stays open whatever it comes to hold. Its content is made only while it is open. */
function foldable(id, summary, keys, make) {
  const toggle = (event) => {
    event.preventDefault();
    update({ [id]: state[id] ? undefined : "open" });
  };
  const content = element("div", { class: "scrolls" });
  byId(id).append(element("summary", { onclick: toggle }, summary), content);
  views.push(derived([id, ...keys], () => {
    byId(id).open = Boolean(state[id]);
    content.replaceChildren(...present(state[id] && make()));
  }));
}

/** Call once all views are declared. */
function start() {
  addEventListener("popstate", () => {
    [state, lastGesture, pending] = [stateOfAddress()];
    render();
  });
  addEventListener("beforeunload", catchUp);
  render();
  // On Back and on reloading, the browser itself returns to where the reader was. Plots have their heights after a frame.
  if (performance.getEntriesByType("navigation")[0]?.type !== "navigate") return;
  requestAnimationFrame(() => requestAnimationFrame(() => byId(state.at)?.scrollIntoView()));
}
