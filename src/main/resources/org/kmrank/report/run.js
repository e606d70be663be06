// What every report says of its run: the answer, what to distrust, and the methods.

/** Call once the sections that the run has nothing for are removed. */
function showRun() {
  document.title = `${DATA.title} · kmrank`;
  document.querySelector("h1").textContent = DATA.title;
  byId("summary").append(DATA.question, " ", element("b", {}, DATA.answer), " ", DATA.basis);
  byId("cautions").append(...DATA.cautions.map((line) => element("li", {}, line)));
  byId("paragraph").textContent = DATA.methods;
  byId("references").append(...DATA.references.map((line) => element("p", { class: "reference" }, line)));
  byId("copy").append(copyButton("Copy the methods", () => [DATA.methods, ...DATA.references].join("\n\n")));
  document.querySelector("nav").append(...[...document.querySelectorAll("[data-nav]")].map(({ id, dataset }) =>
    element("a", { href: `#at=${id}`, onclick(event) {
      event.preventDefault();
      goTo(id);
    } }, dataset.nav)));
}

/** What sections show one at a time: the series, or in a comparison their differences from the reference. */
const PANELS = DATA.differences?.map(unpack) ?? SERIES;

const panelChoice = choice("series", "Series", () => PANELS.map(({ name }) => [name, name]), { outdates: ["time", "page"] });
const chosenPanel = () => PANELS.find(({ name }) => name === panelChoice.value());

const inSeries = (title, panel) => (SERIES.length > 1 && panel.name ? `${title}, ${panel.name}` : title);
