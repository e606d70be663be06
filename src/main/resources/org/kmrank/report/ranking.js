// Puts the report of a ranking or of a comparison together.

const pickGene = (gene) => goTo("detail", { show: IDS[gene], page: undefined });

if (!PANELS[0].regulators) byId("regulators").remove();
if (DATA.clusters.length === 0) byId("clusters").remove();
showRun();
showSamples(qualityFigures);
byId("reading").before(element("details", { id: "checked" }));
foldable("checked", "Each sample's numbers", [], checkNumbers);
document.querySelectorAll(".series").forEach((controls) => controls.append(panelChoice.menu()));

if (DATA.clusters.length > 0) {
  byId("cluster-note").append(clusterNote());
  view("cluster-figures", [], () => clusterFigures((cluster) => goTo("genes", { ...without([...SEARCH_KEYS, ...FILTER_KEYS, ...LIST_PLACE]), cluster })));
}

byId("list").prepend(searchBox());
byId("filters").append(...present(filterControls()));
view("found", LIST_KEYS, () => [
  LISTED_OF_A_PANEL.map(({ label }) => element("div", {}, `${label} is that of ${chosenPanel().name}; the other columns cover all series.`)),
  filters().length > 0 && element("div", {}, `Filtered to ${filters().map(({ text }) => text).join(", ")}.`),
  searchReport(whyUnlisted),
]);
const table = geneTable();
byId("list").append(table.node);
view("detail", table.keys, () => geneDetail(table.current));
foldable("numbers", "Show the numbers", table.keys, () => geneNumbers(table.current));

byId("heat-controls").append(heatCount.menu(), heatValues.menu());
view("heatmap", [...LIST_KEYS, "rows", "values"], () => heatmapFigure(chosenPanel(), pickGene));
if (PANELS[0].regulators) view("modes", ["series"], () => regulatorFigures(chosenPanel()));
view("diagnostics", ["series"], () => checkFigures(chosenPanel(), pickGene));
start();
