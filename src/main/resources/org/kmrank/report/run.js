// What every report says of its run: warnings, the design as it was read, and the methods.

function showMethods() {
  document.title = `${document.querySelector("h1").textContent} · kmrank ${DATA.version}`;
  byId("paragraph").textContent = DATA.methods;
  byId("copy").addEventListener("click", () => {
    getSelection().selectAllChildren(byId("citable"));
    // Unlike the Clipboard API, this needs no permission and no secure address.
    byId("copied").textContent = document.execCommand("copy") ? "Copied." : "Selected; copy it with the keyboard.";
  });
}

function showReading() {
  byId("warnings").replaceChildren(...DATA.warnings.map((line) => element("p", { class: "warning" }, line)));
  for (const list of ["summary", "notes"]) {
    byId(list).replaceChildren(...DATA[list].map((line) => element("li", {}, line)));
  }
  byId("design").replaceChildren(designFigure(DATA.series));
}

/** A dot for each sample, with replicates stacked. */
function designFigure(allSeries) {
  const replicates = allSeries.map((series) => d3.rollup(series.timeOfSample, (samples) => samples.length, (t) => t));
  const most = d3.max(replicates, (counts) => d3.max(counts.values()));
  const rise = Math.min(6, 36 / most);
  const rowHeight = 16 + rise * most;
  const bottom = 4 + rowHeight * allSeries.length;
  return figure({
    title: "Samples", height: bottom + 38,
    draw(svg, width) {
      const axis = timeAxis(d3.sort(new Set(allSeries.flatMap((series) => series.times))));
      const left = 14 + 7 * d3.max(allSeries, (series) => shortened(series.name, 16).length);
      axis.x.range(d3.quantize(d3.interpolate(left, width - 14), axis.x.domain().length));
      allSeries.forEach((series, s) => {
        const middle = 4 + (s + 0.5) * rowHeight;
        const spots = [...replicates[s]].flatMap(([t, count]) =>
          d3.range(count).map((i) => `M${axis.x(series.times[t])},${middle + rise * (i - (count - 1) / 2)}h0`));
        label(svg, shortened(series.name, 16), 0, middle + 4);
        svg.append("path").attr("d", spots.join("")).attr("stroke", BLUE).attr("stroke-width", 5).attr("stroke-linecap", "round");
      });
      bottomAxis(svg, axis, bottom);
    },
  });
}

/** With several series, gives each section that shows one a menu. All menus move together. */
function offerSeries(choose) {
  if (DATA.series.length === 1) return;
  const menus = [...document.querySelectorAll(".series")].map((place) => {
    const menu = element("select", { onchange: () => {
      menus.forEach((other) => (other.selectedIndex = menu.selectedIndex));
      choose(menu.selectedIndex);
    } }, DATA.series.map((series) => element("option", {}, series.name)));
    place.append(element("label", {}, "Series ", menu));
    return menu;
  });
}

const inSeries = (title, series) => (DATA.series.length > 1 ? `${title}, ${series.name}` : title);
