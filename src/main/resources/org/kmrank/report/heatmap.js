// The top genes of the list as a heat map, in blocks by cluster and in the order in which they peak.

const HEAT_LIMIT = 2;
const MOST_LABELLED = 100;
const WIDEST_CELL = 40;
const BLOCK_TITLE = 19;

const heatCount = choice("rows", "Genes", () => ["30", "100", "300", "1000"].map((count) => [count, count]), { usual: "300" });
const heatValues = choice("values", "Values", () => [["fitted", "fitted curves"], ...(PANELS[0].observed ? [["observed", "observations"]] : [])]);

const LAST_BLOCKS = [DATA.clusters.length > 0 ? "In no cluster" : "Significant", "Not significant"];

const blockOf = (gene) => OVERALL.figures.cluster?.[gene] || DATA.clusters.length + (isCalled(OVERALL, gene) ? 1 : 2);
const blockName = (block) => LAST_BLOCKS[block - DATA.clusters.length - 1] ?? `Cluster ${block}`;

/** Both views are scaled by the observations' deviation, so a flat curve stays pale. Differences keep their unit. */
function heatRow(panel, gene, isFitted) {
  const observed = panel.observed?.(gene);
  const [mean, deviation] = observed ? [d3.mean(observed), d3.deviation(observed)] : [0, 1];
  const scaled = (values) => values.map((value) => (value - mean) / deviation);
  const curve = scaled(panel.fitted(gene));
  return {
    gene, block: blockOf(gene),
    // A difference that goes down comes after those that go up, by its lowest point.
    peak: panel.figures.phase?.[gene] ?? (panel.figures.difference?.[gene] < 0 ? curve.length + d3.minIndex(curve) : d3.maxIndex(curve)),
    lateness: d3.sum(curve, (z, t) => z * (t - (curve.length - 1) / 2)),
    z: isFitted ? curve : scaled(meansOverTime(panel, observed)),
  };
}

/** Names the genes of a search that the map lacks, as a reader would miss them. */
function missingFromMap(panel, shown) {
  if (!searched()?.isExact) return "";
  const why = (gene) => (!isRanked(panel, gene) ? setAside(panel, gene) : "further down the ranking");
  return d3.groups(listedGenes().filter((gene) => !shown.includes(gene)), why)
    .map(([reason, genes]) => ` Not drawn, as ${reason}: ${listed(genes.map(nameOf))}.`).join("");
}

function heatmapFigure(panel, pick) {
  const wanted = narrowing() && new Set(listedGenes());
  const genes = bestOf(panel).filter((gene) => gene < DATA.drawn && (!wanted || wanted.has(gene))).slice(0, +heatCount.value());
  if (genes.length === 0) return quiet(`The list holds no gene to draw.${missingFromMap(panel, genes)}`);
  const isFitted = heatValues.value() === "fitted";
  const rows = d3.sort(genes.map((gene) => heatRow(panel, gene, isFitted)), (row) => row.block, (row) => row.peak, (row) => row.lateness);
  const significant = HAS_P ? ` Significant${PANELS.length > 1 ? ` in ${panel.name}` : ""} (q below ${CALLED}): ${whole(d3.sum(genes, (gene) => isCalled(panel, gene)))} of ${whole(genes.length)}.` : "";
  const key = panel.observed
    ? `${isFitted ? "Fitted" : "Mean observed"} expression, in standard deviations from the gene's mean${isFitted ? "" : "; grey if missing"}`
    : `Fitted difference: ${panel.name}, in ${VALUE_UNIT}`;
  const limit = panel.observed ? HEAT_LIMIT : +d3.quantile(rows.flatMap((row) => row.z.map(Math.abs)), 0.95).toPrecision(2) || 1;
  const node = figure({
    title: inSeries(present([`Top ${counted(rows.length, "gene")}`, narrowing() || undefined, isFitted ? "fitted" : "observed"]).join(", "), panel),
    caption: `Each row is a gene, in the order of their ${panel.figures.phase ? "phases" : "peaks"}.${significant}${missingFromMap(panel, genes)}`,
    hint: `Click a row to see its gene.${rows.length > MOST_LABELLED ? ` Up to ${MOST_LABELLED} rows are labelled.` : ""}`, height: 560,
    draw(svg, width) {
      const colour = diverging(limit);
      const bottom = drawRows(svg, width, panel, rows, colour, colourKey(svg, colour, key, width));
      pointAt(svg, ([, y]) => rows.find((row) => y >= row.y && y < row.y + row.height),
        ({ gene }) => `${nameOf(gene)}\n${inSeries(`Rank ${whole(rankIn(panel, gene))}`, panel)}`, ({ gene }) => pick(gene));
      return bottom + 40;
    },
  });
  node.style.maxWidth = `${400 + WIDEST_CELL * panel.times.length}px`;
  return node;
}

/** Gives each row its y and height, and returns where they end. */
function drawRows(svg, width, panel, rows, colour, top) {
  const isLabelled = rows.length <= MOST_LABELLED;
  const left = isLabelled ? Math.min(0.6 * width, 8 + d3.max(rows, (row) => textWidth(nameOf(row.gene), 11))) : 0;
  const rowHeight = isLabelled ? Math.min(24, 400 / rows.length) : 520 / rows.length;
  let y = top;
  for (const [block, own] of d3.groups(rows, (row) => row.block)) {
    if (HAS_P) {
      y += BLOCK_TITLE;
      label(svg, `${blockName(block)}: ${whole(own.length)} shown`, 0, y - 4).attr("font-weight", "bold").attr("fill", INK).attr("font-size", 11);
    }
    for (const row of own) {
      const place = { top: y + Math.max(0, rowHeight - 14) / 2, width: left - 6, size: 11 };
      const end = isLabelled ? paragraph(svg, nameOf(row.gene), place) : y;
      Object.assign(row, { y, height: Math.max(rowHeight, end - y) });
      y += row.height;
    }
  }
  const across = (width - left) / panel.times.length;
  drawCells(svg, rows.flatMap((row) => row.z.map((z, t) => [left + t * across, row.y, across, row.height, colour(z)])));
  const x = d3.scaleLinear(panel.times, panel.times.map((_, t) => left + (t + 0.5) * across));
  const [shortest, longest] = d3.extent(d3.pairs(panel.times, (a, b) => b - a));
  bottomAxis(svg, { x, xTicks: panel.times.filter((time) => x(time) > 8 && x(time) < width - 10),
    xLabel: inTimeUnit("Time") + (longest > 1.01 * shortest ? NOT_TO_SCALE : "") }, y);
  return y;
}
